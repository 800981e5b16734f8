//! Which slots a business can offer: its hours, less its bookings and its calendar's busy times.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp, civil::Time};
use serde::Serialize;

use super::calendar::BusyTimes;
use crate::hours::{Period, State};
use crate::manifest::{Bookable, BookingRules};
use crate::site::Business;

/// A time that can be booked.
#[derive(Clone, Debug, Serialize)]
pub struct Slot {
    #[serde(skip)]
    pub(crate) at: Timestamp,
    /// With the business's offset.
    pub(crate) start: String,
    end: String,
}

/// Why a start cannot be booked.
pub(crate) enum SlotFault {
    NotOffered,
    Taken,
}

/// One service's view of a business's time.
pub(crate) struct Diary<'a> {
    pub(crate) business: &'a Business,
    pub(crate) rules: &'a BookingRules,
    pub(crate) service: &'a Bookable,
    pub(crate) now: Timestamp,
    /// From the calendar.
    pub(crate) busy: Arc<BusyTimes>,
    /// Each booking's service, start, and end with its buffer, in order of start.
    pub(crate) taken: Vec<(String, Timestamp, Timestamp)>,
}

fn later(time: Timestamp, minutes: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

impl Diary<'_> {
    pub(crate) fn end_of(&self, start: Timestamp) -> Timestamp {
        later(start, self.service.duration)
    }

    pub(crate) fn busy_until(&self, start: Timestamp) -> Timestamp {
        later(self.end_of(start), self.rules.buffer)
    }

    /// The last moment at which a slot may start.
    pub(crate) fn horizon(&self) -> Timestamp {
        later(self.now, self.rules.horizon)
    }

    /// The free slots that start within these bounds, both included, in order.
    pub(crate) fn free(&self, from: Timestamp, to: Timestamp) -> impl Iterator<Item = Slot> {
        self.starts(from, to).into_iter().filter(|&start| self.is_free(start)).map(|at| Slot {
            at,
            start: self.business.local(at),
            end: self.business.local(self.end_of(at)),
        })
    }

    pub(crate) fn check(&self, start: Timestamp) -> Result<(), SlotFault> {
        match self.starts(start, start)[..] {
            [] => Err(SlotFault::NotOffered),
            _ if self.is_free(start) => Ok(()),
            _ => Err(SlotFault::Taken),
        }
    }

    /// The few free slots that are nearest to a time, in order.
    pub(crate) fn nearest(&self, wanted: Timestamp) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.free(self.now, self.horizon()).collect();
        slots.sort_by_key(|slot| slot.at.duration_since(wanted).abs());
        slots.truncate(5);
        slots.sort_by_key(|slot| slot.at);
        slots
    }

    /// Whether the hours leave some of that time in doubt, as on a day that may be a holiday.
    pub(crate) fn has_doubt(&self, from: Timestamp, to: Timestamp) -> bool {
        let timeline = self.business.timeline(self.rules.hours.as_ref());
        let mut periods =
            timeline.periods_from(from.max(self.now)).take_while(|period| period.start <= to.min(self.horizon()));
        periods.any(|period| period.state == State::Unknown)
    }

    /// Starts are counted from opening time, and the service must end before closing time.
    fn starts(&self, from: Timestamp, to: Timestamp) -> Vec<Timestamp> {
        let (from, to) = (from.max(later(self.now, self.rules.notice)), to.min(self.horizon()));
        let timeline = self.business.timeline(self.rules.hours.as_ref());
        let since_last_night = timeline.periods_from(from.checked_sub(SignedDuration::from_hours(25)).unwrap_or(from));
        let periods: Vec<Period> = since_last_night.take_while(|period| period.start <= self.end_of(to)).collect();
        let mut starts = Vec::new();
        for run in periods.chunk_by(|one, next| one.state == next.state).filter(|run| run[0].state == State::Open) {
            let mut next = run[0].start;
            for period in run {
                while next < period.end {
                    starts
                        .extend(Some(next).filter(|start| {
                            (from..=to).contains(start) && self.end_of(next) <= run[run.len() - 1].end
                        }));
                    next = later(next, self.service.interval.max(1));
                }
                // Where it never closes, each midnight stands in for opening time.
                if timeline.zone.to_datetime(period.start).time() == Time::midnight() {
                    next = period.end;
                }
            }
        }
        starts
    }

    /// The store makes the same test again as it takes the slot.
    fn is_free(&self, start: Timestamp) -> bool {
        let until = self.busy_until(start);
        let earlier = &self.taken[..self.taken.partition_point(|(_, from, _)| *from < until)];
        let overlapping: Vec<_> = earlier.iter().filter(|(.., to)| *to > start).collect();
        let has_room = |moment: Timestamp| {
            let present = || overlapping.iter().filter(|(_, from, to)| (*from..*to).contains(&moment));
            present().count() < self.rules.capacity.into()
                && present().filter(|(service, ..)| *service == self.service.name).count()
                    < self.service.capacity.into()
        };
        let is_busy = self.busy.iter().any(|&(from, to)| from < until && later(to, self.rules.buffer) > start);
        !is_busy && overlapping.iter().map(|(_, from, _)| start.max(*from)).all(has_room)
    }
}
