//! Gets each lead to the business, at least once.
//!
//! A [`Notice`] is stored with its lead, once for each destination. The [`Dispatcher`] takes those
//! that are due, and has the [`Courier`] send each as a `webhook`, `email` or `slack` message. A
//! `route` says where they go after an edit.

mod addressee;
mod alerts;
mod attempt;
mod courier;
mod dispatcher;
mod email;
pub(crate) mod ics;
mod notice;
mod route;
mod slack;
mod webhook;

pub(crate) use addressee::Addressee;
pub(crate) use alerts::raise_alerts;
pub use courier::Courier;
pub(crate) use courier::{Shift, Target};
pub use dispatcher::Dispatcher;
pub use notice::{Notice, Phones};
pub(crate) use route::{Message, Route};

/// Why a message did not arrive. The text holds no secret and nothing of the lead, so it can be
/// logged.
#[derive(Debug)]
pub enum Failure {
    /// A variable or the SMTP settings are missing or wrong. This is tried until it is fixed,
    /// however long that takes.
    Setup(String),
    /// The destination did not take it, and may have said how long to wait.
    Refused(String, Option<jiff::SignedDuration>),
    /// The destination says that it never will.
    Permanent(String),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Setup(reason) | Self::Refused(reason, _) | Self::Permanent(reason)) = self;
        f.write_str(reason)
    }
}
