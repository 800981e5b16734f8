//! The steps from a service to its free times. Each choice is a link, so it needs no script and
//! keeps nothing: all that is chosen so far is in the address.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use shopsign_model::Object;
use shopsign_model::dates;
use shopsign_model::manifest::{Bookable, BookingRules, Label, Slot};
use shopsign_model::phrases::{Phrase, Say};
use shopsign_model::slots::{Offer, Opening, Wish};

use super::page::Pages;
use crate::bookings::Desk;
use crate::leads::shown;
use crate::store::Booking;

const DAYS_AT_ONCE: usize = 9;
/// Each day before the one that is shown must be looked at, so the count starts anew this often.
const MOST_DAYS_COUNTED: i64 = 63;
/// The largest parties that get a link. Larger ones can be named in a call, or phone.
const PARTY_AT_TABLE: u16 = 20;
const PARTY_IN_CLASS: u16 = 6;
const ANYONE: &str = "anyone";

/// What has been picked, as HTML.
#[derive(Default)]
pub(super) struct Picked {
    pub(super) steps: String,
    /// The inputs with which a form names a slot, once there is a day with free times.
    pub(super) times: Option<String>,
}

pub(super) struct Picker<'a> {
    pub(super) pages: &'a Pages<'a>,
    pub(super) desk: &'a Desk<'a>,
    pub(super) rules: &'a BookingRules,
    /// What links lead to, up to where the choices are added.
    pub(super) address: String,
    /// From an address, or from a form that was refused.
    pub(super) asked: &'a Object,
    /// The booking for which another time is wanted.
    pub(super) moving: Option<&'a Booking>,
    /// What was wrong with the time that was sent.
    pub(super) fault: Option<String>,
}

/// A link of one step.
#[derive(Default)]
struct Choice {
    /// What it chooses, after all that the steps before have.
    query: (&'static str, String),
    above: String,
    label: String,
    is_current: bool,
}

type Chosen = Vec<(&'static str, String)>;

impl Picker<'_> {
    fn asked(&self, name: &str) -> Option<String> {
        self.asked
            .get(name)
            .map(shown)
            .filter(|value| !value.is_empty())
    }

    pub(super) async fn run(&self) -> Picked {
        let (mut picked, mut chosen) = (Picked::default(), Chosen::new());
        let Some(wish) = self.wish(&mut picked.steps, &mut chosen) else {
            return picked;
        };
        let diary = match self.desk.whole_diary(self.moving).await {
            Ok(diary) => diary,
            Err(unknown) => {
                let why = unknown.sentences.say(self.pages.words);
                picked.steps += &self.step("day", Phrase::DayLabel, &chosen, Vec::new(), &why);
                return picked;
            }
        };
        let offer = Offer::new(&diary, wish);
        let (day, choices) = self.days(&offer);
        let note = match day {
            Some(_) => String::new(),
            None => format!(
                "{} {}",
                self.pages.say(Phrase::NoTimeIsFree),
                self.pages.ways_in()
            ),
        };
        picked.steps += &self.step("day", Phrase::DayLabel, &chosen, choices, &note);
        picked.times = day.map(|day| self.times(&offer, day, &chosen));
        picked
    }

    /// Adds the steps before the day, and gives what they amount to if none is still open.
    fn wish(&self, steps: &mut String, chosen: &mut Chosen) -> Option<Wish> {
        let rules = self.rules;
        let so_far = self
            .moving
            .and_then(|it| self.desk.wish_to_move(it, None, None).ok());
        let at = match self.moving {
            Some(booking) => booking
                .takes
                .service
                .among(rules.services.iter().map(|it| &it.label))?,
            None => self.service(steps, chosen)?,
        };
        let service = &rules.services[at];
        let staff = self.staff(service, so_far.and_then(|wish| wish.staff), steps, chosen);
        let party = self.party(service, so_far.and_then(|wish| wish.party), steps, chosen);
        (party.is_some() || !service.has_seats()).then_some(Wish {
            service: at,
            staff,
            party,
        })
    }

    fn service(&self, steps: &mut String, chosen: &mut Chosen) -> Option<usize> {
        let labels = self.rules.services.iter().map(|service| &service.label);
        let current = self
            .asked("service")
            .and_then(|name| Label::called(&name, labels.clone()));
        let current = current.or((labels.len() == 1).then_some(0));
        let choices = labels.enumerate().map(|(at, label)| Choice {
            query: ("service", label.name.clone()),
            label: label.name.clone(),
            is_current: current == Some(at),
            ..Choice::default()
        });
        *steps += &self.step(
            "service",
            Phrase::ServiceLabel,
            chosen,
            choices.collect(),
            "",
        );
        chosen.push(("service", self.rules.services[current?].label.name.clone()));
        current
    }

    fn staff(
        &self,
        service: &Bookable,
        so_far: Option<usize>,
        steps: &mut String,
        chosen: &mut Chosen,
    ) -> Option<usize> {
        if service.staff.len() < 2 {
            return None;
        }
        let label = |at: usize| &self.rules.staff[at].label;
        let current = self.asked("staff").map_or(so_far, |name| {
            Label::called(&name, service.staff.iter().map(|&at| label(at)))
                .map(|it| service.staff[it])
        });
        let value = |staff: Option<usize>| staff.map_or(ANYONE, |at| &label(at).name).to_owned();
        let all = [None]
            .into_iter()
            .chain(service.staff.iter().copied().map(Some));
        let choices = all.map(|staff| Choice {
            query: ("staff", value(staff)),
            label: staff.map_or_else(
                || self.pages.say(Phrase::Anyone),
                |at| label(at).name.clone(),
            ),
            is_current: staff == current,
            ..Choice::default()
        });
        *steps += &self.step("staff", Phrase::StaffLabel, chosen, choices.collect(), "");
        chosen.push(("staff", value(current)));
        current
    }

    fn party(
        &self,
        service: &Bookable,
        so_far: Option<u16>,
        steps: &mut String,
        chosen: &mut Chosen,
    ) -> Option<u16> {
        self.rules.largest_party(service)?;
        let fits = |size: &u16| {
            Wish::read(
                self.pages.business,
                &service.label.name,
                None,
                Some((*size).into()),
            )
            .is_ok()
        };
        let asked = self.asked("party_size").and_then(|size| size.parse().ok());
        let current = asked
            .or(so_far)
            .or(service.is_class().then_some(1))
            .filter(fits);
        let most = if service.is_class() {
            PARTY_IN_CLASS
        } else {
            PARTY_AT_TABLE
        };
        let sizes = (1..=most)
            .filter(fits)
            .chain(current.filter(|&size| size > most));
        let choices = sizes.map(|size| Choice {
            query: ("party_size", size.to_string()),
            label: size.to_string(),
            is_current: current == Some(size),
            ..Choice::default()
        });
        let note = format!(
            "{} {}",
            self.pages.say(Phrase::LargerParty),
            self.pages.ways_in()
        );
        let note = if service.is_class() { "" } else { &note };
        *steps += &self.step(
            "party_size",
            Phrase::PartyLabel,
            chosen,
            choices.collect(),
            note,
        );
        chosen.push(("party_size", current?.to_string()));
        current
    }

    fn start(&self) -> Option<Timestamp> {
        self.pages.business.moment(&self.asked("start")?)
    }

    fn midnight(&self, day: Date) -> Timestamp {
        let zone = self.pages.business.zone();
        zone.to_timestamp(day.at(0, 0, 0, 0))
            .unwrap_or(Timestamp::MAX)
    }

    /// The first day from that one on with a free time.
    fn free_day(&self, offer: &Offer<'_>, from: Date) -> Option<Date> {
        let first = offer.free(self.midnight(from), Timestamp::MAX).next()?;
        Some(self.pages.business.date_at(first.at))
    }

    /// The day whose times are shown, and the links to those around it. Days are shown in lots,
    /// which are counted from a fixed day so that they stay in place.
    fn days(&self, offer: &Offer<'_>) -> (Option<Date>, Vec<Choice>) {
        let (business, words) = (self.pages.business, self.pages.words);
        let sent = self
            .start()
            .or(self.moving.map(|it| it.start))
            .map(|start| business.date_at(start));
        let wanted = self.asked("day").and_then(|day| day.parse().ok()).or(sent);
        let today = business.date_at(self.desk.now);
        let ahead = wanted.map_or(0, |day: Date| {
            day.duration_since(today).as_hours().max(0) / 24
        });
        let origin = today.saturating_add((ahead - ahead % MOST_DAYS_COUNTED).days());
        let first = self
            .free_day(offer, origin)
            .or_else(|| self.free_day(offer, today));
        let mut free =
            std::iter::successors(first, |day| self.free_day(offer, day.tomorrow().ok()?))
                .peekable();
        let (mut lot, mut before) = (Vec::new(), None);
        if origin > today && first >= Some(origin) {
            before = origin.checked_sub((DAYS_AT_ONCE as i64).days()).ok();
        }
        while free.peek().is_some() && (lot.is_empty() || lot.last().copied() < wanted) {
            before = lot.first().copied().or(before);
            lot = free.by_ref().take(DAYS_AT_ONCE).collect();
        }
        let current = lot
            .iter()
            .find(|&&day| Some(day) >= wanted)
            .or(lot.last())
            .copied();
        let to_lot = |day: Option<Date>, label| {
            day.map(|day| Choice {
                query: ("day", day.to_string()),
                label: self.pages.say(label),
                ..Choice::default()
            })
        };
        let days = lot.iter().map(|&day| Choice {
            query: ("day", day.to_string()),
            above: day.weekday().say(words),
            label: dates::day_of_month(day, words),
            is_current: current == Some(day),
        });
        let all = (to_lot(before, Phrase::EarlierDays).into_iter())
            .chain(days)
            .chain(to_lot(free.next(), Phrase::LaterDays));
        (current, all.collect())
    }

    fn times(&self, offer: &Offer<'_>, day: Date, chosen: &Chosen) -> String {
        let Pages {
            business,
            parts,
            words,
            ..
        } = self.pages;
        let (zone, end) = (business.zone(), self.midnight(day.saturating_add(1.day())));
        let time = |opening: Opening| {
            let local = opening.at.to_zoned_datetime(zone.clone());
            // Where the clocks go back, a time comes twice.
            let is_twice = zone.to_ambiguous_timestamp(local.datetime()).is_ambiguous();
            let label = local
                .strftime(if is_twice { "%H:%M %Z" } else { "%H:%M" })
                .to_string();
            let seats = opening.seats_left.map(|seats| {
                self.pages.say(Phrase::SeatsLeft {
                    seats: seats.into(),
                })
            });
            let is_checked = self.start() == Some(opening.at);
            parts.time.fill(&[
                ("value", Slot::Escaped(&business.local(opening.at))),
                ("label", Slot::Escaped(&label)),
                ("note", Slot::Escaped(&seats.unwrap_or_default())),
                (
                    "checked",
                    Slot::Raw(if is_checked { " checked" } else { "" }),
                ),
            ])
        };
        let free = offer
            .free(self.midnight(day), end)
            .filter(|opening| opening.at < end);
        let times = parts.times.fill(&[
            ("title", Slot::Escaped(&dates::day(day, words))),
            ("items", Slot::Raw(&free.map(time).collect::<String>())),
            (
                "error",
                Slot::Escaped(self.fault.as_deref().unwrap_or_default()),
            ),
            (
                "zone",
                Slot::Escaped(&business.zone_name().replace('_', " ")),
            ),
        ]);
        let hidden = chosen
            .iter()
            .map(|(name, value)| self.pages.hidden(name, value));
        hidden.chain([times]).collect()
    }

    fn step(
        &self,
        id: &str,
        title: Phrase,
        chosen: &Chosen,
        choices: Vec<Choice>,
        note: &str,
    ) -> String {
        let parts = self.pages.parts;
        let link = |choice: &Choice| {
            let mut query = url::form_urlencoded::Serializer::new(String::new());
            query.extend_pairs(chosen.iter().chain([&choice.query]));
            // The keyboard's place, and the top of a small screen, stay at this step.
            let url = format!("{}{}#{id}", self.address, query.finish());
            parts.choice.fill(&[
                ("url", Slot::Escaped(&url)),
                ("above", Slot::Escaped(&choice.above)),
                ("label", Slot::Escaped(&choice.label)),
                (
                    "current",
                    Slot::Raw(if choice.is_current {
                        " aria-current=\"true\""
                    } else {
                        ""
                    }),
                ),
            ])
        };
        parts.step.fill(&[
            ("id", Slot::Raw(id)),
            ("title", Slot::Escaped(&self.pages.say(title))),
            (
                "items",
                Slot::Raw(&choices.iter().map(link).collect::<String>()),
            ),
            ("note", Slot::Escaped(note)),
        ])
    }
}
