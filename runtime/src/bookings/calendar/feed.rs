//! The busy times in an iCalendar file.

use std::collections::HashMap;
use std::sync::Arc;

use calcard::icalendar::{ICalendar, ICalendarComponentType, ICalendarProperty};
use calcard::{Entry, Parser};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use shopsign_model::slots::{BusyTimes, Calendar, Span};

use super::event::{Reader, reach};
use super::rule::Unroller;
use super::series::Times;
use super::zones::{Zone, Zones};
use crate::delivery::ics::UID_SUFFIX;

/// What a feed says.
#[derive(Default)]
pub struct Agenda {
    /// Of all but the events below.
    pub calendar: Arc<Calendar>,
    /// Those that came from our own `.ics` files, each with its lead's id.
    pub(crate) own: Vec<(String, Span)>,
}

/// For the time from a day before `now` to so far ahead. Floating times and dates are in `zone`.
pub fn read(
    text: &str,
    zone: &TimeZone,
    now: Timestamp,
    ahead: SignedDuration,
) -> Result<Agenda, String> {
    let since = now
        .checked_sub(SignedDuration::from_hours(24))
        .unwrap_or(now);
    let until = now.checked_add(ahead).unwrap_or(now);
    let matters = |(start, end): &Span| *end > since && *start < until;
    let (mut times, mut own, mut unroller) = (Times::default(), Vec::new(), Unroller::default());
    for calendar in calendars(text).ok_or("it is not a whole iCalendar file")? {
        let mut reader = Reader {
            zones: Zones::of(&calendar, until),
            own_zone: Zone::Known(zone.clone()),
            unroller: &mut unroller,
        };
        let (mut series, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
        for component in &calendar.components {
            match component.component_type {
                ICalendarComponentType::VFreebusy => {
                    match reader.periods(component, ICalendarProperty::Freebusy) {
                        Some(periods) => times.busy.extend(periods),
                        None => times.unread.push(reach(component)),
                    }
                }
                // With no start and no end, no calendar shows it.
                ICalendarComponentType::VEvent if has_time(component) => {
                    let at = component.uid().map_or(series.len(), |uid| {
                        *places.entry(uid).or_insert(series.len())
                    });
                    series.resize_with(series.len().max(at + 1), Vec::new);
                    series[at].push(component);
                }
                _ => {}
            }
        }
        for events in series {
            let mut found = Times::default();
            found.add(&mut reader, &events, until);
            found.busy.retain(matters);
            match events[0].uid().and_then(|uid| uid.strip_suffix(UID_SUFFIX)) {
                Some(lead_id) => {
                    own.extend(found.busy.into_iter().map(|span| (lead_id.into(), span)))
                }
                None => times.busy.extend(found.busy),
            }
            times
                .unread
                .extend(found.unread.into_iter().filter(matters));
        }
    }
    let calendar = Calendar {
        busy: BusyTimes::new(times.busy.into_iter().filter(matters).collect()),
        unread: BusyTimes::new(times.unread),
    };
    Ok(Agenda {
        calendar: calendar.into(),
        own,
    })
}

fn has_time(event: &calcard::icalendar::ICalendarComponent) -> bool {
    use ICalendarProperty::{Dtend, Dtstart, RecurrenceId};
    [Dtstart, Dtend, RecurrenceId]
        .iter()
        .any(|name| event.has_property(name))
}

/// Each in the text, whatever stands around them. Nothing if there is none, or the last breaks off.
fn calendars(text: &str) -> Option<Vec<ICalendar>> {
    const END: &str = "\nEND:VCALENDAR";
    let upper = text.to_ascii_uppercase();
    let (start, end) = (
        upper.find("BEGIN:VCALENDAR")?,
        upper.rfind(END)? + END.len(),
    );
    let whole = text
        .get(start..end)
        .filter(|_| !upper[end..].contains("BEGIN:V"))?
        .to_owned()
        + "\r\n";
    let (mut parser, mut found) = (Parser::new(&whole), Vec::new());
    loop {
        match parser.entry() {
            Entry::ICalendar(calendar) => found.push(calendar),
            Entry::InvalidLine(_) => {}
            Entry::Eof => return Some(found).filter(|found| !found.is_empty()),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests;
