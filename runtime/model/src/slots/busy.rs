//! Stretches of time in which nothing can be booked.

use jiff::Timestamp;

/// What a calendar says.
#[derive(Clone, Default)]
pub struct Calendar {
    /// Its events.
    pub busy: BusyTimes,
    /// The time that events which cannot be read could touch.
    pub unread: BusyTimes,
}

/// Starts and ends, both in order.
#[derive(Clone, Default)]
pub struct BusyTimes(Vec<(Timestamp, Timestamp)>);

impl BusyTimes {
    /// From starts and ends in any order. Those that touch become one.
    pub fn new(mut times: Vec<(Timestamp, Timestamp)>) -> Self {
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

    /// Each start and end.
    pub fn spans(&self) -> &[(Timestamp, Timestamp)] {
        &self.0
    }

    /// The latest end of those that start before a moment.
    pub fn last_end_of_those_before(&self, moment: Timestamp) -> Option<Timestamp> {
        let earlier = &self.0[..self.0.partition_point(|(start, _)| *start < moment)];
        earlier.last().map(|(_, end)| *end)
    }
}
