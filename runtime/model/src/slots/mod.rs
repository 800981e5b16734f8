//! Which slots a business can offer: its hours, less its bookings and its calendar's busy times.

mod busy;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp, civil::Date, civil::Time};
use serde::Serialize;

use crate::hours::{Period, State};
use crate::manifest::{Bookable, BookingRules, Business, local_time};
pub use busy::{BusyTimes, Calendar};

const NEAREST: usize = 5;
const INSTANT: SignedDuration = SignedDuration::from_nanos(1);

/// A time that can be booked.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Slot {
    /// Its start.
    #[serde(skip)]
    pub at: Timestamp,
    /// With the offset.
    pub start: String,
    end: String,
    #[serde(skip)]
    minutes: u32,
}

impl Slot {
    /// Its length.
    pub fn minutes(&self) -> u32 {
        self.minutes
    }
}

/// Why a start cannot be booked.
pub enum SlotFault {
    /// It is no start of this service.
    NotOffered,
    /// There is no room then.
    Taken,
    /// It lies beyond the horizon.
    NotYet,
    /// The hours or the calendar do not say.
    Unknown,
}

/// One service's view of a business's time.
pub struct Diary<'a> {
    /// Whose it is.
    pub business: &'a Business,
    /// The business's.
    pub rules: &'a BookingRules,
    /// One of those that the rules have.
    pub service: &'a Bookable,
    /// The time.
    pub now: Timestamp,
    /// The business's own.
    pub calendar: Arc<Calendar>,
    /// Each booking's service, start, and end with its buffer, in order of start.
    pub taken: Vec<(String, Timestamp, Timestamp)>,
}

fn later(time: Timestamp, minutes: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_mins(minutes.into()))
        .unwrap_or(Timestamp::MAX)
}

/// Distances from a starting point, each pair from where the last ended. They grow, so that a
/// search that ends early does little, and a long one takes few steps.
fn widening_steps(reach: SignedDuration) -> impl Iterator<Item = (SignedDuration, SignedDuration)> {
    let (first, longest) = (
        SignedDuration::from_hours(48),
        SignedDuration::from_hours(32 * 24),
    );
    let next = move |&(_, far): &(_, SignedDuration)| Some((far, far + far.min(longest)));
    std::iter::successors(Some((SignedDuration::ZERO, first)), next)
        .take_while(move |(near, _)| *near <= reach)
}

fn moved(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.saturating_add(by).unwrap_or(time)
}

impl Diary<'_> {
    /// When a booking with that start ends.
    pub fn end_of(&self, start: Timestamp) -> Timestamp {
        later(start, self.service.duration)
    }

    /// The same with its buffer.
    pub fn busy_until(&self, start: Timestamp) -> Timestamp {
        later(self.end_of(start), self.rules.buffer)
    }

    /// The last moment at which a slot may start.
    pub fn horizon(&self) -> Timestamp {
        self.rules.horizon_from(self.now)
    }

    /// The first moment at which a slot may start.
    fn earliest(&self) -> Timestamp {
        later(self.now, self.rules.notice)
    }

    /// The free slots that start within these bounds, both included, in order. They are found as
    /// they are asked for.
    pub fn free(&self, from: Timestamp, to: Timestamp) -> impl Iterator<Item = Slot> {
        let (from, to) = (from.max(self.earliest()), to.min(self.horizon()));
        let within = move |(near, far)| {
            self.free_starts(moved(from, near), moved(from, far - INSTANT).min(to))
        };
        self.slots(widening_steps(to.duration_since(from)).flat_map(within))
    }

    /// Whether that start can be booked.
    pub fn check(&self, start: Timestamp) -> Result<(), SlotFault> {
        let is_unread = self
            .calendar
            .unread
            .last_end_of_those_before(self.busy_until(start))
            > Some(start);
        if start > self.horizon() {
            Err(SlotFault::NotYet)
        } else if self.offered(start, start).is_empty() {
            Err(SlotFault::NotOffered)
        } else if !self.free_starts(start, start).is_empty() {
            Ok(())
        } else if is_unread {
            Err(SlotFault::Unknown)
        } else {
            Err(SlotFault::Taken)
        }
    }

    /// The few free slots that are nearest to a time, in order. Of two that are as near, the
    /// earlier counts.
    pub fn nearest(&self, wanted: Timestamp) -> Vec<Slot> {
        let centre = wanted.max(self.earliest()).min(self.horizon());
        let mut starts = Vec::new();
        for (near, far) in widening_steps(self.horizon().duration_since(self.earliest())) {
            starts.extend(self.free_starts(moved(centre, -far), moved(centre, -near - INSTANT)));
            starts.extend(self.free_starts(moved(centre, near), moved(centre, far - INSTANT)));
            if starts.len() >= NEAREST {
                break;
            }
        }
        starts.sort_unstable_by_key(|start| (start.duration_since(wanted).abs(), *start));
        starts.truncate(NEAREST);
        starts.sort_unstable();
        self.slots(starts.into_iter()).collect()
    }

    fn slots(&self, starts: impl Iterator<Item = Timestamp>) -> impl Iterator<Item = Slot> {
        let zone = self.business.zone();
        starts.map(move |at| Slot {
            at,
            start: local_time(at, &zone),
            end: local_time(self.end_of(at), &zone),
            minutes: self.service.duration,
        })
    }

    /// The first few days on which some of that time is in doubt, as on one that may be a holiday.
    pub fn doubtful_days(&self, from: Timestamp, to: Timestamp, most: usize) -> BTreeSet<Date> {
        let timeline = self.business.timeline(Some(self.rules.as_part()));
        let (from, to, mut days) = (from.max(self.now), to.min(self.horizon()), BTreeSet::new());
        for period in timeline
            .periods_from(from)
            .take_while(|period| period.start <= to)
        {
            let is_unread = self.calendar.unread.last_end_of_those_before(period.end)
                > Some(period.start.max(from));
            if period.state == State::Unknown || (period.state == State::Open && is_unread) {
                days.insert(timeline.zone.to_datetime(period.start).date());
            }
            if days.len() == most {
                break;
            }
        }
        days
    }

    /// The free starts within these bounds, both included. What is blocked is stepped over whole.
    fn free_starts(&self, from: Timestamp, to: Timestamp) -> Vec<Timestamp> {
        let offered = self.offered(from, to);
        let (Some(&(first, _)), Some(&(_, last))) = (offered.first(), offered.last()) else {
            return Vec::new();
        };
        let full = self.full_times(first, self.busy_until(last));
        let mut starts = Vec::new();
        for (mut start, last) in offered {
            while start <= last {
                let until = self.busy_until(start);
                let busy_end = (self.calendar.busy.last_end_of_those_before(until))
                    .max(self.calendar.unread.last_end_of_those_before(until))
                    .map(|end| later(end, self.rules.buffer));
                let blocked_until = busy_end
                    .max(full.last_end_of_those_before(until))
                    .filter(|&end| end > start);
                if blocked_until.is_none() {
                    starts.push(start);
                }
                let Some(next) =
                    self.start_from(start, blocked_until.unwrap_or(moved(start, INSTANT)))
                else {
                    break;
                };
                start = next;
            }
        }
        starts
    }

    /// The first start at or after `moment`, counting in intervals from `origin`.
    fn start_from(&self, origin: Timestamp, moment: Timestamp) -> Option<Timestamp> {
        let (interval, gap) = (
            60 * u64::from(self.service.interval.max(1)),
            moment.max(origin).duration_since(origin),
        );
        let seconds = gap.as_secs().unsigned_abs() + u64::from(gap.subsec_nanos() > 0);
        origin
            .checked_add(Duration::from_secs(seconds.next_multiple_of(interval)))
            .ok()
    }

    /// For each open period, its first start within these bounds and the moment after which it has
    /// none.
    ///
    /// Starts are counted from opening time, and the service must end before closing time.
    fn offered(&self, from: Timestamp, to: Timestamp) -> Vec<(Timestamp, Timestamp)> {
        let (from, to) = (from.max(self.earliest()), to.min(self.horizon()));
        if from > to {
            return Vec::new();
        }
        let timeline = self.business.timeline(Some(self.rules.as_part()));
        let since_last_night = timeline.periods_from(moved(from, SignedDuration::from_hours(-25)));
        let periods: Vec<Period> = since_last_night
            .take_while(|period| period.start <= self.end_of(to))
            .collect();
        let mut offered = Vec::new();
        for run in periods
            .chunk_by(|one, next| one.state == next.state)
            .filter(|run| run[0].state == State::Open)
        {
            let latest = to.min(moved(
                run[run.len() - 1].end,
                -SignedDuration::from_mins(self.service.duration.into()),
            ));
            let mut origin = run[0].start;
            for period in run {
                let (first, last) = (
                    self.start_from(origin, from.max(period.start)),
                    latest.min(moved(period.end, -INSTANT)),
                );
                offered.extend(
                    first
                        .filter(|&first| first <= last)
                        .map(|first| (first, last)),
                );
                // Where it never closes, each midnight stands in for opening time.
                if timeline.zone.to_datetime(period.start).time() == Time::midnight() {
                    origin = period.end;
                }
            }
        }
        offered
    }

    /// When, between two moments, the bookings leave no room. The store makes the same test again
    /// as it takes the slot.
    fn full_times(&self, from: Timestamp, to: Timestamp) -> BusyTimes {
        let earlier = &self.taken[..self.taken.partition_point(|(_, start, _)| *start < to)];
        let mut changes = Vec::new();
        for (service, start, end) in earlier.iter().filter(|(.., end)| *end > from) {
            let is_same = i32::from(*service == self.service.name);
            changes.extend([(*start, 1, is_same), (*end, -1, -is_same)]);
        }
        // At one moment, those that end come before those that start.
        changes.sort_unstable();
        let (mut all, mut same, mut full) = (0, 0, Vec::new());
        for (&(moment, to_all, to_same), &(next, ..)) in changes.iter().zip(changes.iter().skip(1))
        {
            (all, same) = (all + to_all, same + to_same);
            if moment < next
                && (all >= self.rules.capacity.into() || same >= self.service.capacity.into())
            {
                full.push((moment, next));
            }
        }
        BusyTimes::new(full)
    }
}

#[cfg(test)]
mod tests;
