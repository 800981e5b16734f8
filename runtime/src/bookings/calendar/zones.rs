//! What a feed's time zones are.

use std::collections::HashMap;
use std::rc::Rc;

use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent as Component, ICalendarComponentType,
    ICalendarProperty as Property, ICalendarValue as Value,
};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

use super::rule::{Unroller, offset_of, values, wall_time};

/// Outlook's rules start in 1601.
const EARLIEST_YEAR: i16 = 1970;

#[derive(Clone)]
pub(super) enum Zone {
    Known(TimeZone),
    /// By the feed's own rules, in order.
    Own(Rc<[Change]>),
    /// Its times are read as UTC, and may be off by as much as any zone is.
    Unknown,
}

/// A change of the clocks.
pub(super) struct Change {
    at: Timestamp,
    from: Offset,
    to: Offset,
}

impl Zone {
    /// Of a time that is skipped or repeated, RFC 5545 takes the offset from before the change.
    pub(super) fn instant(&self, wall: DateTime) -> Option<Timestamp> {
        match self {
            Self::Known(zone) => zone.to_timestamp(wall).ok(),
            _ => self
                .offset(|change| change.from.max(change.to).to_datetime(change.at) <= wall)
                .to_timestamp(wall)
                .ok(),
        }
    }

    pub(super) fn wall(&self, instant: Timestamp) -> DateTime {
        match self {
            Self::Known(zone) => zone.to_datetime(instant),
            _ => self
                .offset(|change| change.at <= instant)
                .to_datetime(instant),
        }
    }

    fn offset(&self, has_happened: impl Fn(&Change) -> bool) -> Offset {
        let Self::Own(changes) = self else {
            return Offset::UTC;
        };
        let last = changes[..changes.partition_point(has_happened)].last();
        let before_all = || changes.first().map_or(Offset::UTC, |first| first.from);
        last.map_or_else(before_all, |change| change.to)
    }
}

/// The zones of one calendar, each worked out when an event first names it.
pub(super) struct Zones<'a> {
    calendar: &'a ICalendar,
    described: HashMap<String, &'a Component>,
    found: HashMap<&'a str, Zone>,
    until: DateTime,
}

impl<'a> Zones<'a> {
    pub(super) fn of(calendar: &'a ICalendar, until: Timestamp) -> Self {
        let components = calendar.components.iter();
        let zones =
            components.filter(|one| one.component_type == ICalendarComponentType::VTimezone);
        let by_id = |zone: &'a Component| {
            let id =
                Vec::from_iter(values(zone, Property::Tzid).filter_map(|(_, id)| id.as_text()));
            (plain(&id.concat()), zone)
        };
        Self {
            calendar,
            described: zones.map(by_id).collect(),
            found: HashMap::new(),
            until: Offset::MAX.to_datetime(until),
        }
    }

    pub(super) fn named(&mut self, id: &'a str, unroller: &mut Unroller) -> Zone {
        if let Some(zone) = self.found.get(id) {
            return zone.clone();
        }
        // A feed's copy of an IANA zone is often old or cut short. Any other name may mean anything.
        let iana = || {
            TimeZone::get(id.trim_matches(['/', ' ', '"']))
                .ok()
                .map(Zone::Known)
        };
        let zone = (id.contains('/').then(iana).flatten())
            .or_else(|| self.by_own_rules(id, unroller))
            .or_else(iana)
            .or_else(|| by_other_name(id))
            .unwrap_or(Zone::Unknown);
        self.found.entry(id).or_insert(zone).clone()
    }

    fn by_own_rules(&self, id: &str, unroller: &mut Unroller) -> Option<Zone> {
        let mut changes = Vec::new();
        for &at in &self.described.get(&plain(id))?.component_ids {
            let observance = self.calendar.components.get(at as usize)?;
            changes.extend(changes_of(observance, self.until, unroller)?);
        }
        changes.sort_by_key(|change| change.at);
        (!changes.is_empty()).then(|| Zone::Own(changes.into()))
    }
}

/// Programs differ in how they quote and escape a name.
fn plain(id: &str) -> String {
    id.to_lowercase().replace(['\\', '"', ',', ' '], "")
}

/// Windows' names, such as `W. Europe Standard Time`.
fn by_other_name(id: &str) -> Option<Zone> {
    let zone = id.parse::<Tz>().ok()?;
    let known = match zone {
        Tz::Fixed(offset) => TimeZone::fixed(Offset::from_seconds(offset.local_minus_utc()).ok()?),
        _ => TimeZone::get(&zone.name()?).ok()?,
    };
    // `(UTC+00:00) Dublin, Edinburgh, Lisbon, London` tells only the winter's offset.
    let is_fixed = known.following(Timestamp::UNIX_EPOCH).next().is_none();
    (!is_fixed || !id.contains(") ")).then_some(Zone::Known(known))
}

fn changes_of(
    observance: &Component,
    until: DateTime,
    unroller: &mut Unroller,
) -> Option<Vec<Change>> {
    let times =
        |name| values(observance, name).filter_map(|(_, value)| value.as_partial_date_time());
    let [from, to] =
        [Property::Tzoffsetfrom, Property::Tzoffsetto].map(|name| offset_of(times(name).next()?));
    let (to, first) = (to?, wall_time(times(Property::Dtstart).next()?)?);
    let from = from.unwrap_or(to);
    let mut walls = Vec::from_iter(times(Property::Rdate).filter_map(wall_time).chain([first]));
    for (_, rule) in values(observance, Property::Rrule) {
        let Value::RecurrenceRule(rule) = rule else {
            return None;
        };
        // It is in UTC, so a day is added for the zones to the east.
        let own_end = rule
            .until
            .as_ref()
            .and_then(|end| wall_time(end)?.tomorrow().ok());
        let skipped_to = first
            .with()
            .year(EARLIEST_YEAR)
            .build()
            .ok()
            .filter(|_| rule.count.is_none());
        let start = skipped_to.map_or(first, |later| later.max(first));
        let mut starts =
            unroller.starts(rule, start, own_end.map_or(until, |end| end.min(until)))?;
        starts.retain(|wall| *wall != start);
        walls.extend(starts);
    }
    let change = |wall| {
        Some(Change {
            at: from.to_timestamp(wall).ok()?,
            from,
            to,
        })
    };
    walls.into_iter().map(change).collect()
}
