//! The parts of a text that stop being true. A build reads no clock, so the runtime cuts them out.

use std::borrow::Cow;
use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// Byte ranges, each with the last day on which it holds. One may lie inside another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lapsing(Vec<(Date, Range<usize>)>);

impl Lapsing {
    /// From parts in any order.
    pub fn new(mut parts: Vec<(Date, Range<usize>)>) -> Self {
        parts.sort_by_key(|(_, range)| range.start);
        Self(parts)
    }

    /// Whether all of the text holds for ever.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text as it holds on that day.
    pub fn current<'a>(&self, text: &'a str, today: impl Fn() -> Date) -> Cow<'a, str> {
        let (mut kept, mut from) = (String::new(), 0);
        for (_, range) in self.0.iter().filter(|(last_day, _)| *last_day < today()) {
            kept += text.get(from..range.start).unwrap_or_default();
            from = from.max(range.end);
        }
        match from {
            0 => text.into(),
            _ => (kept + text.get(from..).unwrap_or_default()).into(),
        }
    }
}
