//! The times at which one wish can be met.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp, civil::Date};

use super::diary::obstacles;
use super::ledger::{Entry, Need, Seat};
use super::rota::Session;
use super::span::{INSTANT, moved, overlap};
use super::{Booker, BusyTimes, Diary, Span, Wish, grid, later};
use crate::hours::State;
use crate::manifest::Bookable;

const NEAREST: usize = 5;

/// A diary, as one wish sees it.
pub struct Offer<'a> {
    /// The diary.
    pub diary: &'a Diary<'a>,
    /// The wish.
    pub wish: Wish,
    pub(super) service: &'a Bookable,
}

/// A free start.
#[derive(Clone, Debug)]
pub struct Opening {
    /// When.
    pub at: Timestamp,
    /// The places of those who are free, or of a class's teacher.
    pub staff: Vec<usize>,
    /// The smallest table that is free and suits the party.
    pub table: Option<usize>,
    /// In a class.
    pub seats_left: Option<u16>,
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

impl<'a> Offer<'a> {
    /// For a wish that was read by the diary's rules.
    pub fn new(diary: &'a Diary<'a>, wish: Wish) -> Self {
        Self {
            diary,
            wish,
            service: &diary.rules.services[wish.service],
        }
    }

    /// The free starts within these bounds, both included, in order. They are found as they are
    /// asked for.
    pub fn free(&self, from: Timestamp, to: Timestamp) -> impl Iterator<Item = Opening> {
        let (from, to) = (
            from.max(self.diary.earliest()),
            to.min(self.diary.horizon()),
        );
        widening_steps(to.duration_since(from)).flat_map(move |(near, far)| {
            let last = moved(from, far - INSTANT).min(to);
            self.openings(moved(from, near), last, Booker::Customer)
        })
    }

    /// The few free starts that are nearest to a time, in order. Of two that are as near, the
    /// earlier counts.
    pub fn nearest(&self, wanted: Timestamp) -> Vec<Opening> {
        let (earliest, horizon) = (self.diary.earliest(), self.diary.horizon());
        let (centre, mut found) = (wanted.max(earliest).min(horizon), Vec::new());
        for (near, far) in widening_steps(horizon.duration_since(earliest)) {
            for (from, to) in [(-far, -near - INSTANT), (near, far - INSTANT)] {
                found.extend(self.openings(
                    moved(centre, from),
                    moved(centre, to),
                    Booker::Customer,
                ));
            }
            if found.len() >= NEAREST {
                break;
            }
        }
        found.sort_unstable_by_key(|it| (it.at.duration_since(wanted).abs(), it.at));
        found.truncate(NEAREST);
        found.sort_unstable_by_key(|opening| opening.at);
        found
    }

    /// The first few days on which some of that time is in doubt, as on one that may be a holiday.
    pub fn doubtful_days(&self, from: Timestamp, to: Timestamp, most: usize) -> Vec<Date> {
        let (Diary { rota, business, .. }, mut days) = (self.diary, BTreeSet::new());
        let (from, to) = (from.max(self.diary.now), to.min(self.diary.horizon()));
        let mut note = |staff, state, (start, end): Span| {
            let is_unread = state == State::Open && rota.is_unread(staff, (start.max(from), end));
            if state == State::Unknown || is_unread {
                days.insert(business.date_at(start));
            }
        };
        for session in self.sessions(from, to) {
            note(session.class.staff, session.state, session.span);
        }
        for staff in self.lanes() {
            let timeline = rota.timeline(staff);
            for period in timeline.periods_from(from).take_while(|it| it.start <= to) {
                note(staff, period.state, (period.start, period.end));
            }
        }
        days.into_iter().take(most).collect()
    }

    /// From a start to when the next booking may start. Those of a class come together.
    pub(super) fn busy_span(&self, start: Timestamp) -> Span {
        let buffer = self.diary.rules.buffer * u32::from(!self.service.is_class());
        (start, later(start, self.service.duration + buffer))
    }

    /// Each of the staff who would do, or nobody for a service that needs none. A class has no
    /// lanes.
    pub(super) fn lanes(&self) -> Vec<Option<usize>> {
        match (self.wish.staff, &self.service.staff[..]) {
            _ if self.service.is_class() => Vec::new(),
            (Some(_), _) | (None, []) => vec![self.wish.staff],
            (None, able) => able.iter().copied().map(Some).collect(),
        }
    }

    /// Those of the class that start within these bounds, with the teacher that is wished for.
    pub(super) fn sessions(&self, from: Timestamp, to: Timestamp) -> Vec<Session<'a>> {
        let mut sessions = self.diary.rota.sessions(self.service, from, to);
        sessions.retain(|it| self.wish.staff.is_none() || self.wish.staff == it.class.staff);
        sessions
    }

    /// See [`grid::rows`]. An owner may name any start at which it is not closed.
    pub(super) fn rows(
        &self,
        staff: Option<usize>,
        (from, to): (Timestamp, Timestamp),
        booker: Booker,
    ) -> Vec<(Timestamp, Timestamp)> {
        let timeline = self.diary.rota.timeline(staff);
        if booker == Booker::Customer {
            return grid::rows(self.service, &timeline, from, to);
        }
        let state = timeline.state_throughout(from, later(from, self.service.duration));
        Vec::from_iter((state != State::Closed).then_some((from, from)))
    }

    /// Within these bounds, both included, in order.
    pub(super) fn openings(&self, from: Timestamp, to: Timestamp, booker: Booker) -> Vec<Opening> {
        let (from, to) = match booker {
            Booker::Customer => (
                from.max(self.diary.earliest()),
                to.min(self.diary.horizon()),
            ),
            Booker::Owner => (from, to),
        };
        if from > to {
            return Vec::new();
        }
        let full = self.full_times((from, self.busy_span(to).1));
        if self.service.is_class() {
            let sessions = self.sessions(from, to).into_iter();
            let on = sessions.filter(|it| booker.can_join(it) && !full.touch(it.span));
            return on.filter_map(|session| self.seats_in(session)).collect();
        }
        let mut free = Vec::new();
        for staff in self.lanes() {
            let starts = self.free_starts(staff, self.rows(staff, (from, to), booker), &full);
            free.extend(starts.into_iter().map(|start| (start, staff)));
        }
        free.sort_unstable();
        let with_table = |same: &[(Timestamp, Option<usize>)]| {
            let table = self.table_at(same[0].0, booker);
            (table.is_some() || self.service.tables.is_empty()).then(|| Opening {
                at: same[0].0,
                staff: same.iter().filter_map(|(_, staff)| *staff).collect(),
                table,
                seats_left: None,
            })
        };
        free.chunk_by(|one, next| one.0 == next.0)
            .filter_map(with_table)
            .collect()
    }

    /// When, in a span, the business's capacity or the service's is used up.
    fn full_times(&self, span: Span) -> BusyTimes {
        let (during, mut full) = (self.diary.entries.during(span), Vec::new());
        let capacities = [
            (self.diary.rules.capacity, true),
            (self.service.capacity, false),
        ];
        for (capacity, is_for_all) in capacities {
            let Some(capacity) = capacity else { continue };
            let counted =
                (during.clone()).filter(|it| is_for_all || it.counts_for(self.wish.service));
            full.extend(BusyTimes::crowded(counted.map(|it| it.taken.span()), capacity).spans());
        }
        BusyTimes::new(full)
    }

    /// What is blocked is stepped over whole.
    fn free_starts(
        &self,
        staff: Option<usize>,
        rows: Vec<(Timestamp, Timestamp)>,
        full: &BusyTimes,
    ) -> Vec<Timestamp> {
        let (diary, mut starts) = (self.diary, Vec::new());
        let (Some(&(first, _)), Some(&(_, last))) = (rows.first(), rows.last()) else {
            return starts;
        };
        let reach = (first, self.busy_span(last).1);
        let mut blocked = obstacles(&diary.rota, &diary.in_classes, staff, reach);
        blocked.extend(full.during(reach));
        blocked.extend(
            staff
                .iter()
                .flat_map(|&at| diary.staff.full(at).during(reach)),
        );
        let blocked = BusyTimes::new(blocked);
        for (first, last) in rows {
            let mut next = Some(first);
            while let Some(start) = next.filter(|&start| start <= last) {
                let span = self.busy_span(start);
                let until = blocked
                    .last_end_of_those_before(span.1)
                    .filter(|&end| end > start);
                if until.is_none() && staff.is_none_or(|at| diary.staff.has_room(at, span)) {
                    starts.push(start);
                }
                next =
                    grid::start_from(self.service, start, until.unwrap_or(moved(start, INSTANT)));
            }
        }
        starts
    }

    fn table_at(&self, start: Timestamp, booker: Booker) -> Option<usize> {
        let (diary, party) = (self.diary, self.wish.party?);
        self.service.tables.iter().copied().find(|&at| {
            booker.can_seat(party, &diary.rules.tables[at])
                && diary.tables.has_room(at, self.busy_span(start))
        })
    }

    /// If there are enough for the party, and its teacher is free.
    fn seats_in(&self, Session { class, span, .. }: Session<'_>) -> Option<Opening> {
        let (diary, service) = (self.diary, self.wish.service);
        let with_buffer = (span.0, later(span.1, diary.rules.buffer));
        let engagements = diary.rota.engagements(class.staff, with_buffer);
        let is_teacher_free = |at: usize| {
            let is_other_class = |entry: &Entry| {
                entry.seat == Seat::InSession
                    && entry.staff == Need::This(at)
                    && entry.seats_in(service, span.0) == 0
            };
            diary.staff.has_room(at, with_buffer) && !diary.entries.during(span).any(is_other_class)
        };
        let is_on = !engagements.iter().any(|&it| overlap(it, with_buffer))
            && class.staff.is_none_or(is_teacher_free);
        let taken = diary
            .entries
            .during(span)
            .map(|it| it.seats_in(service, span.0));
        let left = u16::try_from(u32::from(class.seats).saturating_sub(taken.sum())).ok()?;
        (is_on && left >= self.wish.party.unwrap_or(1)).then(|| Opening {
            at: span.0,
            staff: class.staff.into_iter().collect(),
            table: None,
            seats_left: Some(left),
        })
    }
}
