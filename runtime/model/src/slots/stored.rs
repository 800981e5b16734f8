//! Bookings and blocks as the store has them, whatever has become of the content since.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Span;
use crate::manifest::Label;

/// What a booking takes. It is stored, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Takes {
    /// See [`Label::short`].
    pub service: Label,
    /// Who does it or teaches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staff: Option<Label>,
    /// The kind of table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Label>,
    /// How many are coming.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party: Option<u16>,
    /// Whether it is for seats in a class.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_class: bool,
}

/// A booking that has its slot.
#[derive(Clone, Copy, Debug)]
pub struct Taken {
    /// A place in [`Stored::kinds`].
    pub kind: usize,
    /// When it starts.
    pub start: Timestamp,
    /// When it ends.
    pub end: Timestamp,
    /// The same with its buffer.
    pub until: Timestamp,
    /// When it was made.
    pub made: Timestamp,
    /// Tells it from the others.
    pub stamp: i64,
}

impl Taken {
    pub(super) fn span(&self) -> Span {
        (self.start, self.until)
    }

    /// Of two that clash, the lower has the better right.
    pub(super) fn rank(&self) -> (Timestamp, i64) {
        (self.made, self.stamp)
    }
}

/// Time that the owner keeps free of bookings.
#[derive(Clone, Debug)]
pub struct Block {
    /// When.
    pub span: Span,
    /// Whose time, if not everybody's.
    pub staff: Option<Label>,
}

/// What takes up a business's time.
#[derive(Clone, Default)]
pub struct Stored {
    /// Each different thing that a booking takes.
    pub kinds: Vec<Takes>,
    /// In any order.
    pub bookings: Vec<Taken>,
    /// Likewise.
    pub blocks: Vec<Block>,
}
