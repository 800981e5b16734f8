//! Unrolls a recurrence rule in wall time.
//!
//! calcard does that for one rule at a time. Zones and exceptions are applied elsewhere, since its
//! zone rules are older than jiff's, and one endless rule would use up its limit for all the others.

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarEntry, ICalendarProperty,
    ICalendarRecurrenceRule, ICalendarValue,
};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Counted from each rule's first day.
const MOST_OF_ONE: usize = 100_000;
const MOST_OF_ALL: usize = 500_000;

/// How many occurrences a feed has had.
#[derive(Default)]
pub(super) struct Unroller(usize);

impl Unroller {
    /// Each start from `first` to `last`, which stands in for the rule's own `UNTIL`. Nothing if it
    /// cannot be read or repeats too often.
    pub(super) fn starts(
        &mut self,
        rule: &ICalendarRecurrenceRule,
        first: DateTime,
        last: DateTime,
    ) -> Option<Vec<DateTime>> {
        if last < first {
            return Some(Vec::new());
        }
        let rule = ICalendarRecurrenceRule {
            until: rule.count.is_none().then(|| floating(last)),
            ..rule.clone()
        };
        let entry = |name, value| ICalendarEntry {
            name,
            params: Vec::new(),
            values: vec![value],
        };
        let entries = vec![
            entry(
                ICalendarProperty::Dtstart,
                ICalendarValue::PartialDateTime(floating(first).into()),
            ),
            entry(
                ICalendarProperty::Rrule,
                ICalendarValue::RecurrenceRule(rule.into()),
            ),
        ];
        let alone = ICalendar {
            components: vec![ICalendarComponent {
                component_type: ICalendarComponentType::VEvent,
                entries,
                component_ids: Vec::new(),
            }],
        };
        let most = MOST_OF_ALL
            .checked_sub(self.0)
            .filter(|&left| left > 0)?
            .min(MOST_OF_ONE);
        let unrolled = alone.expand_dates(Tz::Floating, most);
        self.0 += unrolled.events.len();
        let wall = |seconds| Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?));
        let starts = unrolled
            .events
            .iter()
            .map(|event| wall(event.start.naive_local().and_utc().timestamp()));
        let mut starts: Vec<DateTime> = starts.collect::<Option<_>>()?;
        let is_whole = starts.len() < most || starts.last().is_some_and(|start| *start > last);
        starts.retain(|start| *start <= last);
        (unrolled.errors.is_empty() && is_whole).then_some(starts)
    }
}

/// What a clock shows then. A date is its midnight.
pub(super) fn wall_time(time: &PartialDateTime) -> Option<DateTime> {
    let part = |part: Option<u8>| part.unwrap_or(0).cast_signed();
    let (year, second) = (time.year?.cast_signed(), part(time.second).min(59));
    DateTime::new(
        year,
        part(time.month),
        part(time.day),
        part(time.hour),
        part(time.minute),
        second,
        0,
    )
    .ok()
}

/// The offset that a time is written with.
pub(super) fn offset_of(time: &PartialDateTime) -> Option<Offset> {
    let minutes = i32::from(time.tz_hour?) * 60 + i32::from(time.tz_minute.unwrap_or(0));
    Offset::from_seconds(minutes * if time.tz_minus { -60 } else { 60 }).ok()
}

/// The values of each of a component's properties of that name.
pub(super) fn values(
    component: &ICalendarComponent,
    name: ICalendarProperty,
) -> impl Iterator<Item = (&ICalendarEntry, &ICalendarValue)> {
    let entries = component
        .entries
        .iter()
        .filter(move |entry| entry.name == name);
    entries.flat_map(|entry| entry.values.iter().map(move |value| (entry, value)))
}

fn floating(wall: DateTime) -> PartialDateTime {
    let [month, day, hour, minute, second] = [
        wall.month(),
        wall.day(),
        wall.hour(),
        wall.minute(),
        wall.second(),
    ]
    .map(|part| Some(part.unsigned_abs()));
    PartialDateTime {
        year: Some(wall.year().unsigned_abs()),
        month,
        day,
        hour,
        minute,
        second,
        ..PartialDateTime::default()
    }
}
