//! Which slots a business can offer, and what a booking then takes. All of it is a pure function of
//! a [`Diary`].
//!
//! The `rota` says when the business and its staff are at work. The `ledger` reads what is `stored`
//! by today's content, and a `pool` says which of the staff or the tables that leaves free. An
//! [`Offer`] puts these together for one [`Wish`], on a `grid` of starts or at a class's own.

mod busy;
mod choice;
mod conflict;
mod diary;
mod grid;
mod ledger;
mod offer;
mod pool;
mod rota;
mod slot;
mod span;
mod stored;
mod wish;

pub use busy::{BusyTimes, Calendar, Calendars};
pub use choice::{Booker, Choice, SlotFault};
pub use diary::Diary;
pub use offer::{Offer, Opening};
pub use slot::Slot;
pub use span::{Span, earlier, later};
pub use stored::{Block, Stored, Taken, Takes};
pub use wish::Wish;

#[cfg(test)]
mod tests;
