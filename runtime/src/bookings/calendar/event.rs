//! One `VEVENT`, and when it occurs.

use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendarComponent as Component, ICalendarEntry, ICalendarParameterName, ICalendarPeriod,
    ICalendarProperty as Property, ICalendarStatus, ICalendarTransparency, ICalendarValue as Value,
};
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use shopsign_model::slots::Span;

use super::rule::{Unroller, offset_of, values, wall_time};
use super::zones::{Zone, Zones};

/// No zone is further from UTC.
pub(super) const WIDEST_OFFSET: SignedDuration = SignedDuration::from_hours(14);
/// How long an event may be whose end is nonsense.
const UNREAD_LENGTH: SignedDuration = SignedDuration::from_hours(31 * 24);
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A time or a date, as a feed writes it.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) wall: DateTime,
    pub(super) zone: Zone,
    pub(super) at: Timestamp,
    pub(super) is_date: bool,
}

/// Whole days are counted on the wall clock, and the rest as time that passes.
#[derive(Clone, Copy)]
pub(super) enum Length {
    Days(SignedDuration),
    Exact(SignedDuration),
}

pub(super) struct Event {
    pub(super) start: Moment,
    pub(super) length: Length,
    /// The other starts that its rules and `RDATE`s give.
    pub(super) repeats: Vec<Moment>,
    pub(super) periods: Vec<Span>,
    pub(super) left_out: Vec<Moment>,
    /// Whether its start or end is in a zone that is not known.
    pub(super) is_unsure: bool,
}

/// What reading the events of one calendar needs.
pub(super) struct Reader<'a> {
    pub(super) zones: Zones<'a>,
    /// For floating times and dates.
    pub(super) own_zone: Zone,
    pub(super) unroller: &'a mut Unroller,
}

impl Moment {
    /// In the same zone.
    pub(super) fn at_wall(&self, wall: DateTime) -> Option<Self> {
        Some(Self {
            at: self.zone.instant(wall)?,
            wall,
            ..self.clone()
        })
    }

    /// One that ends before it starts is taken to have the two swapped.
    pub(super) fn span(&self, length: Length) -> Option<Span> {
        let end = match length {
            Length::Days(days) => self.zone.instant(self.wall.checked_add(days).ok()?)?,
            Length::Exact(length) => self.at.checked_add(length).ok()?,
        };
        Some((self.at.min(end), self.at.max(end)))
    }
}

impl<'a> Reader<'a> {
    /// With its repeats up to then. Nothing if some of it cannot be read.
    pub(super) fn event(&mut self, event: &'a Component, until: Timestamp) -> Option<Event> {
        let start = self
            .moments(event, Property::Dtstart, &self.own_zone.clone())?
            .pop()?;
        let end = self.moments(event, Property::Dtend, &start.zone)?.pop();
        let length = match (&end, values(event, Property::Duration).next()) {
            (Some(end), _) if start.is_date && end.wall != start.wall => {
                Length::Days(end.wall.duration_since(start.wall))
            }
            (Some(end), _) if !start.is_date => Length::Exact(end.at.duration_since(start.at)),
            (None, Some((_, Value::Duration(length)))) => {
                match SignedDuration::from_secs(length.as_seconds()) {
                    none if none.is_zero() && start.is_date => Length::Days(DAY),
                    days if days.as_secs() % DAY.as_secs() == 0 => Length::Days(days),
                    length => Length::Exact(length),
                }
            }
            (None, Some(_)) => return None,
            _ if start.is_date => Length::Days(DAY),
            _ => Length::Exact(SignedDuration::ZERO),
        };
        let mut repeats = Vec::new();
        for extra in self.moments(event, Property::Rdate, &start.zone)? {
            let at_usual_time = || start.at_wall(extra.wall.date().to_datetime(start.wall.time()));
            repeats.push(if extra.is_date {
                at_usual_time()?
            } else {
                extra
            });
        }
        for (_, rule) in values(event, Property::Rrule) {
            let Value::RecurrenceRule(rule) = rule else {
                return None;
            };
            let own_end = match &rule.until {
                Some(end) => last_start(end, &start.zone)?,
                None => DateTime::MAX,
            };
            for wall in
                self.unroller
                    .starts(rule, start.wall, own_end.min(start.zone.wall(until)))?
            {
                repeats.push(start.at_wall(wall)?);
            }
        }
        let is_unsure = [&start]
            .into_iter()
            .chain(&end)
            .chain(&repeats)
            .any(|moment| matches!(moment.zone, Zone::Unknown));
        Some(Event {
            is_unsure,
            periods: self.periods(event, Property::Rdate)?,
            // One that cannot be read frees nothing.
            left_out: self
                .each_moment(event, Property::Exdate, &start.zone)
                .into_iter()
                .flatten()
                .collect(),
            start,
            length,
            repeats,
        })
    }

    /// Nothing if one cannot be read. Those with no zone are in `floating`.
    pub(super) fn moments(
        &mut self,
        component: &'a Component,
        name: Property,
        floating: &Zone,
    ) -> Option<Vec<Moment>> {
        self.each_moment(component, name, floating)
            .into_iter()
            .collect()
    }

    fn each_moment(
        &mut self,
        component: &'a Component,
        name: Property,
        floating: &Zone,
    ) -> Vec<Option<Moment>> {
        let times = values(component, name).filter(|(_, value)| !matches!(value, Value::Period(_)));
        times
            .map(|(entry, value)| self.moment(entry, value.as_partial_date_time()?, floating))
            .collect()
    }

    fn moment(
        &mut self,
        entry: &'a ICalendarEntry,
        time: &PartialDateTime,
        floating: &Zone,
    ) -> Option<Moment> {
        let (wall, is_date) = (wall_time(time)?, time.hour.is_none());
        let zone = match (offset_of(time), entry.tz_id()) {
            _ if is_date => self.own_zone.clone(),
            (Some(offset), _) => Zone::Known(TimeZone::fixed(offset)),
            (None, Some(id)) => self.zones.named(id, self.unroller),
            (None, None) => floating.clone(),
        };
        Some(Moment {
            at: zone.instant(wall)?,
            wall,
            zone,
            is_date,
        })
    }

    /// Those of a `FREEBUSY` or an `RDATE`, less the free ones. Nothing if one cannot be read.
    pub(super) fn periods(
        &mut self,
        component: &'a Component,
        name: Property,
    ) -> Option<Vec<Span>> {
        let (mut spans, floating) = (Vec::new(), self.own_zone.clone());
        for (entry, value) in values(component, name) {
            let kind = entry.parameter(&ICalendarParameterName::Fbtype);
            let period = match value {
                _ if kind.and_then(|kind| kind.as_text()) == Some("FREE") => continue,
                Value::PartialDateTime(_) => continue,
                Value::Period(period) => period,
                _ => return None,
            };
            let (ICalendarPeriod::Range { start, .. } | ICalendarPeriod::Duration { start, .. }) =
                period;
            let start = self
                .moment(entry, start, &floating)
                .filter(|start| !matches!(start.zone, Zone::Unknown))?;
            spans.push(
                start.span(Length::Exact(match period {
                    ICalendarPeriod::Range { end, .. } => self
                        .moment(entry, end, &floating)?
                        .at
                        .duration_since(start.at),
                    ICalendarPeriod::Duration { duration, .. } => {
                        SignedDuration::from_secs(duration.as_seconds())
                    }
                }))?,
            );
        }
        Some(spans)
    }
}

/// The last start that an `UNTIL` allows.
fn last_start(until: &PartialDateTime, zone: &Zone) -> Option<DateTime> {
    let wall = wall_time(until)?;
    Some(match offset_of(until) {
        _ if until.hour.is_none() => wall.date().to_datetime(Time::MAX),
        Some(offset) => match (offset.to_timestamp(wall), zone) {
            (Ok(end), Zone::Unknown) => Offset::MAX.to_datetime(end),
            (Ok(end), _) => zone.wall(end),
            (Err(_), _) => wall,
        },
        None => wall,
    })
}

/// Google and Outlook mark all-day events as free unless told otherwise, and that is honoured.
pub(super) fn blocks_time(event: &Component) -> bool {
    event.status() != Some(&ICalendarStatus::Cancelled)
        && event.transparency() != Some(&ICalendarTransparency::Transparent)
}

/// All the time that a component which cannot be read could touch, by the dates that can.
pub(super) fn reach(component: &Component) -> Span {
    let days = |name| Vec::from_iter(values(component, name).map(|(_, value)| day_in(value)));
    let (start, end, rules) = (
        days(Property::Dtstart),
        days(Property::Dtend),
        days(Property::Rrule),
    );
    let has_length =
        end.iter().all(Option::is_some) && !component.has_property(&Property::Duration);
    let midnight = |day: Option<Date>| Offset::UTC.to_timestamp(day?.into()).ok();
    let first = midnight(start.iter().chain(&end).flatten().min().copied());
    let later = start
        .iter()
        .chain(end.iter().filter(|day| day.is_some()))
        .chain(&rules)
        .copied();
    let latest = later
        .chain(days(Property::Rdate))
        .map(midnight)
        .collect::<Option<Vec<_>>>();
    let length = if has_length && rules.is_empty() {
        DAY
    } else {
        UNREAD_LENGTH
    };
    let moved = |time: Option<Timestamp>, by| time?.checked_add(by).ok();
    (
        moved(first, -WIDEST_OFFSET).unwrap_or(Timestamp::MIN),
        moved(
            latest.and_then(|days| days.into_iter().max()),
            length + WIDEST_OFFSET,
        )
        .unwrap_or(Timestamp::MAX),
    )
}

/// The date of a time, or the last one of a rule. A day that the month lacks is its last.
fn day_in(value: &Value) -> Option<Date> {
    let day = |time: &PartialDateTime| {
        let month = Date::new(time.year?.cast_signed(), time.month?.cast_signed(), 1).ok()?;
        Some(
            month
                .with()
                .day(time.day?.cast_signed())
                .build()
                .unwrap_or(month.last_of_month()),
        )
    };
    match value {
        Value::PartialDateTime(time) => day(time),
        Value::RecurrenceRule(rule) => day(rule.until.as_ref()?),
        Value::Text(text) => text.rsplit("UNTIL=").next()?.get(..8)?.parse().ok(),
        _ => None,
    }
}
