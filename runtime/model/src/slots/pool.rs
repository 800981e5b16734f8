//! Which of the staff, or of the tables, are free.
//!
//! Most bookings name what they take. One that was made before an edit may not, and then floats:
//! it needs one of its candidates, and any will do. There is room for a new booking if the floats
//! can still all be placed around it.

use jiff::Timestamp;

use super::span::{Sorted, has_room, overlap};
use super::{BusyTimes, Span};

/// The search for a placing is exact, and these bound its cost. Past them, a run stays as it lies.
const MOST_SPARE_STEPS: usize = 2_000;
const LONGEST_RUN: usize = 300;

pub(super) struct Float {
    pub(super) span: Span,
    pub(super) candidates: Vec<usize>,
    /// See [`Taken::rank`](super::Taken::rank).
    pub(super) rank: (Timestamp, i64),
}

pub(super) struct Pool {
    /// How many there are of each.
    counts: Vec<u16>,
    /// When each is taken by bookings that cannot give way.
    full: Vec<BusyTimes>,
    runs: Sorted<Run>,
    /// The ranks of the floats for which there is no room.
    stranded: Vec<(Timestamp, i64)>,
}

/// Floats that overlap one after another, with a placing for them.
struct Run {
    span: Span,
    /// In order of start.
    floats: Vec<Float>,
    placing: Vec<usize>,
    /// What else each resource has in that time.
    fixed: Vec<Vec<Span>>,
}

impl Pool {
    /// `used` has the times of the bookings that name each resource.
    pub(super) fn new(counts: Vec<u16>, used: Vec<Vec<Span>>, floats: Vec<Float>) -> Self {
        let used = Vec::from_iter(used.into_iter().map(|it| Sorted::new(it, |span| *span)));
        let mut pinned = vec![Vec::new(); counts.len()];
        let (mut runs, mut stranded) = (Vec::new(), Vec::new());
        for mut run in runs_of(floats) {
            let during = |spans: &Sorted<Span>| spans.during(run.span).copied().collect();
            run.fixed = used.iter().map(during).collect();
            match place(&run.floats, &counts, run.fixed.clone()) {
                Some(placing) if run.floats.len() <= LONGEST_RUN => {
                    runs.push(Run { placing, ..run })
                }
                Some(placing) => {
                    let both = run.floats.iter().zip(placing);
                    both.for_each(|(float, at)| pinned[at].push(float.span));
                }
                None => stranded.extend(run.pin_by_rank(&counts, &mut pinned)),
            }
        }
        let full = |at: usize| {
            BusyTimes::crowded(
                used[at].all().iter().chain(&pinned[at]).copied(),
                counts[at],
            )
        };
        Self {
            full: (0..counts.len()).map(full).collect(),
            counts,
            runs: Sorted::new(runs, |run| run.span),
            stranded,
        }
    }

    /// When it is full however the floats are placed.
    pub(super) fn full(&self, at: usize) -> &BusyTimes {
        &self.full[at]
    }

    pub(super) fn has_room(&self, at: usize, span: Span) -> bool {
        let mut runs = self.runs.during(span);
        !self.full[at].touch(span) && runs.all(|run| run.makes_room(&self.counts, at, span))
    }

    pub(super) fn is_stranded(&self, rank: (Timestamp, i64)) -> bool {
        self.stranded.contains(&rank)
    }
}

fn runs_of(mut floats: Vec<Float>) -> Vec<Run> {
    floats.sort_by_key(|float| (float.span, float.rank));
    let mut runs: Vec<Run> = Vec::new();
    for float in floats {
        match runs.last_mut().filter(|run| run.span.1 > float.span.0) {
            Some(run) => {
                run.span.1 = run.span.1.max(float.span.1);
                run.floats.push(float);
            }
            None => runs.push(Run {
                span: float.span,
                floats: vec![float],
                placing: Vec::new(),
                fixed: Vec::new(),
            }),
        }
    }
    runs
}

impl Run {
    fn makes_room(&self, counts: &[u16], at: usize, span: Span) -> bool {
        let placed = self.floats.iter().zip(&self.placing);
        let there = placed
            .filter(|(_, place)| **place == at)
            .map(|(it, _)| it.span);
        if has_room(
            there.chain(self.fixed[at].iter().copied()),
            counts[at],
            span,
        ) {
            return true;
        }
        let mut used = self.fixed.clone();
        used[at].push(span);
        let is_hopeless = |float: &Float| {
            overlap(float.span, span) && self.are_too_many(counts, &used, float.span.0.max(span.0))
        };
        !self.floats.iter().any(is_hopeless) && place(&self.floats, counts, used).is_some()
    }

    /// Whether there are more floats at a moment than their candidates have room for. A search
    /// would take all its steps to find that out.
    fn are_too_many(&self, counts: &[u16], used: &[Vec<Span>], moment: Timestamp) -> bool {
        let covers = |(start, end): &Span| (*start..*end).contains(&moment);
        let (mut is_candidate, mut floats) = (vec![false; counts.len()], 0_usize);
        for float in self.floats.iter().filter(|float| covers(&float.span)) {
            floats += 1;
            float
                .candidates
                .iter()
                .for_each(|&at| is_candidate[at] = true);
        }
        let room = |at: usize| {
            usize::from(counts[at]).saturating_sub(used[at].iter().filter(|it| covers(it)).count())
        };
        floats
            > (0..counts.len())
                .filter(|&at| is_candidate[at])
                .map(room)
                .sum()
    }

    /// Where not all fit, each in turn gets the first candidate with room. One that finds none
    /// blocks them all, and its rank is returned.
    fn pin_by_rank(mut self, counts: &[u16], pinned: &mut [Vec<Span>]) -> Vec<(Timestamp, i64)> {
        self.floats.sort_by_key(|float| float.rank);
        let mut stranded = Vec::new();
        for Float {
            span,
            candidates,
            rank,
        } in self.floats
        {
            let fits = |at: &&usize| has_room(self.fixed[**at].iter().copied(), counts[**at], span);
            if let Some(&at) = candidates.iter().find(fits) {
                self.fixed[at].push(span);
                pinned[at].push(span);
            } else {
                stranded.push(rank);
                for at in candidates {
                    pinned[at].extend(std::iter::repeat_n(span, counts[at].into()));
                }
            }
        }
        stranded
    }
}

/// A resource for each float, found by backtracking.
fn place(floats: &[Float], counts: &[u16], mut used: Vec<Vec<Span>>) -> Option<Vec<usize>> {
    let (mut placing, mut untried) = (Vec::new(), Vec::new());
    for _ in 0..floats.len() + MOST_SPARE_STEPS {
        let Some(float) = floats.get(placing.len()) else {
            return Some(placing);
        };
        if untried.len() == placing.len() {
            untried.push(options(float, counts, &used));
        }
        if let Some(at) = untried.last_mut()?.pop() {
            used[at].push(float.span);
            placing.push(at);
        } else {
            untried.pop();
            used[placing.pop()?].pop();
        }
    }
    None
}

/// The best is last: the one that is needed again soonest, which leaves the long gaps to others.
fn options(float: &Float, counts: &[u16], used: &[Vec<Span>]) -> Vec<usize> {
    let mut options = float.candidates.clone();
    options.retain(|&at| has_room(used[at].iter().copied(), counts[at], float.span));
    options.sort_by_cached_key(|&at| {
        let starts = used[at].iter().map(|(start, _)| *start);
        let next = starts.filter(|start| *start >= float.span.1).min();
        std::cmp::Reverse(next.unwrap_or(Timestamp::MAX))
    });
    options
}
