//! The events that share a `UID`: a series, its exceptions, and the revisions of each.

use std::collections::{HashMap, HashSet};

use calcard::icalendar::{
    ICalendarComponent as Component, ICalendarParameterName, ICalendarProperty as Property,
};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use shopsign_model::slots::Span;

use super::event::{Event, Moment, Reader, WIDEST_OFFSET, blocks_time, reach};
use super::rule::values;

/// What some events come to.
#[derive(Default)]
pub(super) struct Times {
    pub(super) busy: Vec<Span>,
    /// Those that may be busy.
    pub(super) unread: Vec<Span>,
}

struct Member<'a> {
    component: &'a Component,
    /// The occurrence that it moves or cancels.
    replaces: Option<Moment>,
}

/// An exception that holds for the rest of its series too.
struct Turn {
    from: Moment,
    to: Event,
    blocks_time: bool,
}

/// Occurrences that are named by their start, or by their day.
#[derive(Default)]
struct Named {
    starts: HashSet<Timestamp>,
    days: HashSet<Date>,
}

impl Named {
    fn add(&mut self, named: &Moment, series: &Event) {
        if named.is_date || series.start.is_date {
            self.days.insert(named.wall.date());
        } else {
            self.starts.insert(named.at);
        }
    }

    fn has(&self, start: &Moment) -> bool {
        self.starts.contains(&start.at) || self.days.contains(&start.wall.date())
    }
}

impl Times {
    /// Adds the events of one `UID`, with their repeats up to then.
    pub(super) fn add<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        events: &[&'a Component],
        until: Timestamp,
    ) {
        let members = latest_revisions(reader, events);
        let (exceptions, originals): (Vec<_>, Vec<_>) =
            members.iter().partition(|member| member.replaces.is_some());
        let mut turns = Vec::new();
        for Member {
            component,
            replaces,
        } in exceptions.iter().copied()
        {
            let range = component.property(&Property::RecurrenceId);
            let is_turn = range.is_some_and(|id| id.has_parameter(&ICalendarParameterName::Range));
            match (reader.event(component, until), replaces.clone()) {
                (Some(to), Some(from)) if is_turn => {
                    self.add_occurrence(&to, &to.start, blocks_time(component));
                    turns.push(Turn {
                        from,
                        to,
                        blocks_time: blocks_time(component),
                    });
                }
                (Some(event), _) => {
                    self.add_occurrence(&event, &event.start, blocks_time(component))
                }
                (None, _) => {
                    let (from, to) = reach(component);
                    let to = if is_turn { Timestamp::MAX } else { to };
                    self.unread
                        .extend(blocks_time(component).then_some((from, to)));
                }
            }
        }
        turns.sort_by_key(|turn| turn.from.at);
        // A series that was moved back brings later occurrences into view.
        let moved_back = turns
            .iter()
            .map(|turn| turn.from.at.duration_since(turn.to.start.at));
        let until = until
            .checked_add(moved_back.fold(SignedDuration::ZERO, Ord::max))
            .unwrap_or(until);
        for Member { component, .. } in originals {
            if !blocks_time(component) && turns.is_empty() {
                continue;
            }
            let Some(series) = reader.event(component, until) else {
                self.unread.push(reach(component));
                continue;
            };
            let mut gone = Named::default();
            let replaced = exceptions.iter().flat_map(|member| &member.replaces);
            series
                .left_out
                .iter()
                .chain(replaced)
                .for_each(|named| gone.add(named, &series));
            for start in [&series.start]
                .into_iter()
                .chain(&series.repeats)
                .filter(|start| !gone.has(start))
            {
                match turns[..turns.partition_point(|turn| turn.from.at <= start.at)].last() {
                    Some(turn) => self.add_turned(turn, start),
                    None => self.add_occurrence(&series, start, blocks_time(component)),
                }
            }
            self.busy.extend(series.periods);
        }
    }

    /// It moves on the wall clock as the first did.
    fn add_turned(&mut self, turn: &Turn, start: &Moment) {
        let shift = start
            .zone
            .wall(turn.to.start.at)
            .duration_since(start.zone.wall(turn.from.at));
        if let Some(moved) = start
            .wall
            .checked_add(shift)
            .ok()
            .and_then(|wall| start.at_wall(wall))
        {
            self.add_occurrence(&turn.to, &moved, turn.blocks_time);
        }
    }

    fn add_occurrence(&mut self, event: &Event, start: &Moment, blocks_time: bool) {
        let (from, to) = start
            .span(event.length)
            .unwrap_or((start.at, Timestamp::MAX));
        let widened = |time: Timestamp, by| time.checked_add(by).unwrap_or(time);
        match (blocks_time, event.is_unsure) {
            (true, true) => self
                .unread
                .push((widened(from, -WIDEST_OFFSET), widened(to, WIDEST_OFFSET))),
            (true, false) => self.busy.push((from, to)),
            (false, _) => {}
        }
    }
}

/// Of those for one occurrence, the ones with the highest `SEQUENCE`. Some programs give several
/// events one `UID`, so equals all stand.
fn latest_revisions<'a>(reader: &mut Reader<'a>, events: &[&'a Component]) -> Vec<Member<'a>> {
    let own_zone = reader.own_zone.clone();
    let original = events
        .iter()
        .find(|event| !event.has_property(&Property::RecurrenceId));
    let first =
        original.and_then(|event| reader.moments(event, Property::Dtstart, &own_zone)?.pop());
    let zone = first.map_or(own_zone, |first| first.zone);
    let member = |&component: &&'a Component| Member {
        component,
        replaces: reader
            .moments(component, Property::RecurrenceId, &zone)
            .and_then(|mut named| named.pop()),
    };
    let mut members = Vec::from_iter(events.iter().map(member));
    let occurrence = |member: &Member<'_>| {
        let is_exception = member.component.has_property(&Property::RecurrenceId);
        (is_exception, member.replaces.as_ref().map(|named| named.at))
    };
    let sequence = |member: &Member<'_>| {
        let written =
            values(member.component, Property::Sequence).find_map(|(_, value)| value.as_integer());
        written.unwrap_or(0)
    };
    let mut highest = HashMap::new();
    for member in &members {
        let known = highest.entry(occurrence(member)).or_insert(i64::MIN);
        *known = sequence(member).max(*known);
    }
    members.retain(|member| highest.get(&occurrence(member)) == Some(&sequence(member)));
    members
}
