//! A business that is open from 22:00 to 05:00, and the edits that it goes through.

use fastrand::Rng;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

pub(super) const DINNER: usize = 2;
pub(super) const FLOW: usize = 3;
pub(super) const MINUTES: [i64; 4] = [60, 90, 60, 60];
const NAMES: [&str; 4] = ["Cut", "Dye", "Dinner", "Flow"];

/// Two, of which the second has a clock change in Berlin.
pub(super) struct Nights([Date; 2]);

impl Nights {
    pub(super) fn before_a_clock_change(is_spring: bool) -> Self {
        let last = if is_spring {
            date(2027, 3, 27)
        } else {
            date(2027, 10, 30)
        };
        Self([last - 1.day(), last])
    }

    pub(super) fn some_days_before(&self) -> &'static str {
        if self.0[0].month() == 3 {
            "2027-03-20T12:00:00Z"
        } else {
            "2027-10-23T12:00:00Z"
        }
    }

    /// Each night's moment at so many minutes after its first midnight.
    pub(super) fn at(&self, minutes: i64) -> [Timestamp; 2] {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        self.0.map(|day| {
            zone.to_timestamp(day.at(0, 0, 0, 0) + minutes.minutes())
                .unwrap()
        })
    }

    /// Every half hour from before opening time to after closing time.
    pub(super) fn ticks(&self) -> Vec<Timestamp> {
        let nights = self.at(21 * 60 + 30).into_iter().zip(self.at(29 * 60));
        let each =
            |(from, to): (Timestamp, _)| from.series(30.minutes()).take_while(move |it| *it <= to);
        nights.flat_map(each).collect()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Person {
    pub(super) name: String,
    /// Of the first two services.
    does: Vec<usize>,
    pub(super) leaves_at_one: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub(super) name: String,
    pub(super) least: u16,
    pub(super) most: u16,
    pub(super) count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Class {
    /// Minutes after the first midnight of a night.
    start: i64,
    pub(super) seats: u16,
    pub(super) teacher: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Content {
    is_renamed: [bool; 4],
    written_capacity: Option<usize>,
    dyes_one_at_a_time: bool,
    pub(super) buffer: i64,
    pub(super) staff: Vec<Person>,
    pub(super) tables: Vec<Table>,
    pub(super) class: Option<Class>,
}

impl Content {
    /// Some begin with nothing but a capacity.
    pub(super) fn random(dice: &mut Rng) -> Self {
        let mut content = Self {
            written_capacity: Some(2).filter(|_| dice.bool()),
            ..Self::default()
        };
        (0..dice.choice([0, 8, 20]).unwrap()).for_each(|_| content.edit(dice));
        content
    }

    pub(super) fn edit(&mut self, dice: &mut Rng) {
        match dice.u8(..10) {
            0 => self.is_renamed[dice.usize(..4)] ^= true,
            1 => self.written_capacity = dice.choice([None, None, Some(2), Some(4)]).unwrap(),
            2 => (self.buffer, self.dyes_one_at_a_time) = (30 * dice.i64(0..2), dice.bool()),
            3..7 => {
                let name = dice.choice(["Ann", "Bo", "Cy", "Di"]).unwrap();
                self.staff.retain(|person| person.name != name);
                let does = dice
                    .choice([vec![0], vec![1], vec![0, 1], vec![0, 1]])
                    .unwrap();
                let person = Person {
                    name: name.into(),
                    does,
                    leaves_at_one: dice.u8(..4) == 0,
                };
                self.staff.extend((dice.u8(..4) > 0).then_some(person));
            }
            7 | 8 => {
                let (name, least, most) = dice
                    .choice([("Small", 1, 2), ("Middle", 1, 4), ("Long", 4, 5)])
                    .unwrap();
                self.tables.retain(|table| table.name != name);
                let table = Table {
                    name: name.into(),
                    least,
                    most,
                    count: dice.usize(1..3),
                };
                self.tables.extend((dice.u8(..4) > 0).then_some(table));
            }
            _ => {
                self.class = (dice.u8(..5) > 0).then(|| Class {
                    start: dice.choice([23 * 60, 23 * 60 + 30, 27 * 60 + 30]).unwrap(),
                    seats: dice.u16(2..6),
                    teacher: dice.choice(&self.staff).map(|person| person.name.clone()),
                });
            }
        }
        if let Some(class) = &mut self.class {
            class
                .teacher
                .take_if(|name| self.staff.iter().all(|person| person.name != *name));
        }
    }

    pub(super) fn services(&self) -> std::ops::Range<usize> {
        0..FLOW + usize::from(self.class.is_some())
    }

    pub(super) fn name(&self, service: usize) -> String {
        format!(
            "{}{}",
            NAMES[service],
            if self.is_renamed[service] {
                " de luxe"
            } else {
                ""
            }
        )
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.services().find(|&service| self.name(service) == name)
    }

    /// Those who do it or teach it.
    pub(super) fn able(&self, service: usize) -> Vec<String> {
        let teacher = self.class.iter().flat_map(|class| class.teacher.clone());
        let doers = self
            .staff
            .iter()
            .filter(|person| person.does.contains(&service));
        (doers.map(|person| person.name.clone()))
            .chain(teacher.filter(|_| service == FLOW))
            .collect()
    }

    pub(super) fn has_seats(&self, service: usize) -> bool {
        service == FLOW || (service == DINNER && !self.tables.is_empty())
    }

    pub(super) fn is_session(&self, nights: &Nights, start: Timestamp) -> bool {
        self.sessions(nights).contains(&start)
    }

    pub(super) fn sessions(&self, nights: &Nights) -> Vec<Timestamp> {
        self.class
            .iter()
            .flat_map(|class| nights.at(class.start))
            .collect()
    }

    pub(super) fn capacity(&self) -> Option<usize> {
        let is_plain = self.staff.is_empty() && self.tables.is_empty() && self.class.is_none();
        self.written_capacity.or(is_plain.then_some(1))
    }

    pub(super) fn capacity_of(&self, service: usize) -> Option<usize> {
        let is_unlimited =
            self.capacity().is_none() && self.able(service).is_empty() && !self.has_seats(service);
        (is_unlimited || (service == 1 && self.dyes_one_at_a_time)).then_some(1)
    }

    pub(super) fn yaml(&self) -> String {
        let names = |services: &[usize]| Vec::from_iter(services.iter().map(|&it| self.name(it)));
        let service = |at| json!({ "name": self.name(at), "duration": format!("{} min", MINUTES[at]), "capacity": self.capacity_of(at) });
        let person = |it: &Person| json!({ "name": it.name, "services": names(&it.does), "hours": it.leaves_at_one.then_some("22:00-01:00") });
        let table = |it: &Table| json!({ "name": it.name, "seats": format!("{}-{}", it.least, it.most), "count": it.count, "services": names(&[DINNER]) });
        let class = |it: &Class| {
            let starts = format!("Mo-Su {:02}:{:02}", it.start / 60 % 24, it.start % 60);
            json!({ "service": self.name(FLOW), "starts": starts, "seats": it.seats, "staff": it.teacher })
        };
        let booking = json!({
            "services": names(&[0, 1, DINNER]),
            "confirm": "instant",
            "capacity": self.written_capacity,
            "buffer": format!("{} min", self.buffer),
            "staff": Vec::from_iter(self.staff.iter().map(person)),
            "tables": Vec::from_iter(self.tables.iter().map(table)),
            "classes": Vec::from_iter(self.class.iter().map(class)),
        });
        let services = Vec::from_iter(self.services().map(service));
        let yaml = json!({ "name": "Ace", "timezone": "Europe/Berlin", "hours": "22:00-05:00", "services": services, "booking": booking });
        println!("{booking}");
        yaml.to_string()
    }
}
