//! Stretches of time.

use jiff::{SignedDuration, Timestamp};

/// A start, and an end that is not part of it.
pub type Span = (Timestamp, Timestamp);

pub(super) const INSTANT: SignedDuration = SignedDuration::from_nanos(1);

/// By so many minutes, or as far as time goes.
pub fn later(time: Timestamp, minutes: u32) -> Timestamp {
    moved(time, SignedDuration::from_mins(minutes.into()))
}

/// The same backwards.
pub fn earlier(time: Timestamp, minutes: u32) -> Timestamp {
    moved(time, -SignedDuration::from_mins(minutes.into()))
}

pub(super) fn moved(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.saturating_add(by).unwrap_or(time)
}

pub(super) fn overlap(one: Span, other: Span) -> bool {
    one.0 < other.1 && other.0 < one.1
}

/// Whether fewer than `count` of those that are there meet at any moment of a span.
pub(super) fn has_room(there: impl Iterator<Item = Span> + Clone, count: u16, span: Span) -> bool {
    let meeting = there.filter(move |&other| overlap(other, span));
    let (count, starts) = (usize::from(count), meeting.clone());
    let present = |moment| {
        let covers = |(start, end): &Span| (*start..*end).contains(&moment);
        meeting.clone().filter(covers).count()
    };
    // It is fullest when one of them begins.
    meeting.clone().count() < count
        || starts
            .map(|(start, _)| start.max(span.0))
            .all(|moment| present(moment) < count)
}

/// Things that each take some time, in order of start.
pub(super) struct Sorted<T> {
    items: Vec<T>,
    span_of: fn(&T) -> Span,
    longest: SignedDuration,
}

impl<T> Sorted<T> {
    pub(super) fn new(mut items: Vec<T>, span_of: fn(&T) -> Span) -> Self {
        items.sort_by_key(|item| span_of(item).0);
        let spans = items.iter().map(span_of);
        let longest = spans.map(|(start, end)| end.duration_since(start)).max();
        Self {
            longest: longest.unwrap_or_default(),
            items,
            span_of,
        }
    }

    pub(super) fn all(&self) -> &[T] {
        &self.items
    }

    pub(super) fn during(&self, span: Span) -> impl Iterator<Item = &T> + Clone {
        let before = |moment| (self.items).partition_point(|item| (self.span_of)(item).0 < moment);
        let (first, last) = (before(moved(span.0, -self.longest)), before(span.1));
        let near = self.items.get(first..last).unwrap_or_default();
        near.iter()
            .filter(move |item| (self.span_of)(item).1 > span.0)
    }
}
