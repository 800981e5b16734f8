//! Gets each lead to the business, at least once.
//!
//! A [`Notice`] is stored with its lead, once for each destination. The [`Dispatcher`] takes those that are due, asks
//! the `addressee` where each should go now, and has the [`Courier`] send it as a `webhook`, `email` or `slack` message.

mod addressee;
mod alerts;
mod attempt;
mod courier;
mod dispatcher;
mod email;
mod notice;
mod slack;
mod webhook;

pub use addressee::Audience;
pub use courier::Courier;
pub(crate) use courier::Target;
pub use dispatcher::Dispatcher;
pub use notice::Notice;

/// Why a message did not arrive. The text holds no secret and nothing of the lead, so it can be logged.
#[derive(Debug)]
pub enum Failure {
    /// A variable or the SMTP settings are missing or wrong. This is tried until it is fixed, however long that takes.
    Setup(String),
    /// The destination did not take it, and may have said how long to wait.
    Refused(String, Option<jiff::SignedDuration>),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Setup(reason) | Self::Refused(reason, _)) = self;
        f.write_str(reason)
    }
}
