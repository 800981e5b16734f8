//! The starts of a service that is no class. They are counted from opening time, and the service
//! must end by closing time.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp, civil::Time};

use super::span::{INSTANT, moved};
use super::{earlier, later};
use crate::hours::{Period, State, Timeline};
use crate::manifest::Bookable;

/// The first start at or after `moment`, counting in intervals from `origin`.
pub(super) fn start_from(
    service: &Bookable,
    origin: Timestamp,
    moment: Timestamp,
) -> Option<Timestamp> {
    let interval = 60 * u64::from(service.interval.max(1));
    let gap = moment.max(origin).duration_since(origin);
    let seconds = gap.as_secs().unsigned_abs() + u64::from(gap.subsec_nanos() > 0);
    origin
        .checked_add(Duration::from_secs(seconds.next_multiple_of(interval)))
        .ok()
}

/// For each open period, its first start within these bounds and the moment after which it has
/// none.
pub(super) fn rows(
    service: &Bookable,
    timeline: &Timeline<'_>,
    from: Timestamp,
    to: Timestamp,
) -> Vec<(Timestamp, Timestamp)> {
    let since_last_night = timeline.periods_from(moved(from, SignedDuration::from_hours(-25)));
    let periods: Vec<Period> = since_last_night
        .take_while(|period| period.start <= later(to, service.duration))
        .collect();
    let mut rows = Vec::new();
    for run in periods
        .chunk_by(|one, next| one.state == next.state)
        .filter(|run| run[0].state == State::Open)
    {
        let latest = to.min(earlier(run[run.len() - 1].end, service.duration));
        let mut origin = run[0].start;
        for period in run {
            let first = start_from(service, origin, from.max(period.start));
            let last = latest.min(moved(period.end, -INSTANT));
            rows.extend(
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
    rows
}
