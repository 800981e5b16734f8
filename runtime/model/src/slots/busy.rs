//! Stretches of time in which nothing can be booked.

use std::sync::Arc;

use jiff::Timestamp;

use super::Span;

/// What a calendar says.
#[derive(Clone, Default)]
pub struct Calendar {
    /// Its events.
    pub busy: BusyTimes,
    /// The time that events which cannot be read could touch.
    pub unread: BusyTimes,
}

impl Calendar {
    /// For a feed of which there is no fresh copy.
    pub fn unknown() -> Self {
        Self {
            unread: BusyTimes(vec![(Timestamp::MIN, Timestamp::MAX)]),
            ..Self::default()
        }
    }
}

/// Those of one business.
#[derive(Default)]
pub struct Calendars {
    /// For all of it.
    pub own: Arc<Calendar>,
    /// In the order of its staff.
    pub staff: Vec<Arc<Calendar>>,
}

/// Starts and ends, both in order.
#[derive(Clone, Default)]
pub struct BusyTimes(Vec<Span>);

impl BusyTimes {
    /// From starts and ends in any order. Those that touch become one.
    pub fn new(mut times: Vec<Span>) -> Self {
        times.sort_unstable();
        times.dedup_by(|(start, end), (_, kept_end)| {
            let is_joined = *start.min(end) <= *kept_end;
            if is_joined {
                *kept_end = *end.max(kept_end);
            }
            is_joined
        });
        times.shrink_to_fit();
        Self(times)
    }

    /// The times at which `count` or more of those meet.
    pub(super) fn crowded(spans: impl Iterator<Item = Span>, count: u16) -> Self {
        if count == 1 {
            return Self::new(spans.collect());
        }
        let mut changes = Vec::from_iter(spans.flat_map(|(start, end)| [(start, 1), (end, -1)]));
        // At one moment, those that end come before those that start.
        changes.sort_unstable();
        let (mut present, mut full) = (0, Vec::new());
        for (&(moment, change), &(next, _)) in changes.iter().zip(changes.iter().skip(1)) {
            present += change;
            if moment < next && present >= i32::from(count) {
                full.push((moment, next));
            }
        }
        Self::new(full)
    }

    /// Those that have some time in common with a span.
    pub(super) fn during(&self, (from, to): Span) -> &[Span] {
        let first = self.0.partition_point(|(_, end)| *end <= from);
        let last = self.0.partition_point(|(start, _)| *start < to);
        self.0.get(first..last).unwrap_or_default()
    }

    pub(super) fn touch(&self, span: Span) -> bool {
        self.last_end_of_those_before(span.1) > Some(span.0)
    }

    /// Each start and end.
    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    /// The latest end of those that start before a moment.
    pub fn last_end_of_those_before(&self, moment: Timestamp) -> Option<Timestamp> {
        let earlier = &self.0[..self.0.partition_point(|(start, _)| *start < moment)];
        earlier.last().map(|(_, end)| *end)
    }
}
