//! Why a call was not carried out, in the one shape that every surface gives.

use serde::Serialize;

use crate::bookings::Slot;
use crate::manifest::Business;
use crate::rate_limit::Wait;

/// The kinds of refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The arguments are wrong.
    ValidationError,
    /// The key may not do that.
    Forbidden,
    /// No such business, action or record.
    NotFound,
    /// An `Idempotency-Key` came back with other fields, or a slot is taken.
    Conflict,
    /// The request is over the size limit.
    TooLarge,
    /// Too many requests.
    RateLimited,
    /// The store failed.
    InternalError,
    /// There is no store, and no destination took the lead.
    WebhookError,
}

impl ErrorKind {
    /// The HTTP status that goes with it over REST.
    pub fn status(self) -> u16 {
        self.parts().0
    }

    /// The value of `error`.
    pub fn name(self) -> &'static str {
        self.parts().1
    }

    fn parts(self) -> (u16, &'static str) {
        match self {
            Self::ValidationError => (400, "validation_error"),
            Self::Forbidden => (403, "forbidden"),
            Self::NotFound => (404, "not_found"),
            Self::Conflict => (409, "conflict"),
            Self::TooLarge => (413, "too_large"),
            Self::RateLimited => (429, "rate_limited"),
            Self::InternalError => (500, "internal_error"),
            Self::WebhookError => (502, "webhook_error"),
        }
    }
}

impl Serialize for ErrorKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One thing to fix.
#[derive(Debug, Serialize)]
pub struct Issue {
    /// The field's name.
    pub path: String,
    /// What is wrong with it.
    #[serde(flatten)]
    pub fault: Fault,
}

/// What is wrong with a value.
#[derive(Debug, Serialize)]
pub struct Fault {
    /// For a model, in English.
    pub message: String,
    /// Picks the phrase that a form shows, in its own language.
    #[serde(skip)]
    pub code: &'static str,
    /// The number in that phrase, if it has one.
    #[serde(skip)]
    pub limit: String,
}

impl Fault {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { message: message.into(), code, limit: String::new() }
    }

    /// With `{}` in the message standing for the limit.
    pub(crate) fn beyond(code: &'static str, message: &str, limit: impl ToString) -> Self {
        Self { message: message.replace("{}", &limit.to_string()), code, limit: limit.to_string() }
    }
}

/// A failure that the caller can act on.
#[derive(Debug, Serialize)]
pub struct Refusal {
    pub(super) ok: bool,
    /// Its kind.
    pub error: ErrorKind,
    /// What happened, and what to do.
    pub message: String,
    /// Every faulty field at once, so that an agent can ask the person one time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub issues: Vec<Issue>,
    /// The nearest free slots, when a booking was refused for its time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slots: Option<Vec<Slot>>,
    /// Seconds to wait before trying again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<u64>,
}

impl Refusal {
    pub(crate) fn new(error: ErrorKind, message: impl Into<String>) -> Self {
        Self { ok: false, error, message: message.into(), issues: Vec::new(), slots: None, retry_after: None }
    }

    pub(crate) fn invalid(issues: Vec<Issue>) -> Self {
        let paths: Vec<&str> = issues.iter().map(|issue| &*issue.path).collect();
        let message = format!("Nothing was done. Fix these and try again: {}.", paths.join(", "));
        Self { issues, ..Self::new(ErrorKind::ValidationError, message) }
    }

    pub(crate) fn invalid_field(path: &str, message: impl Into<String>) -> Self {
        Self::invalid(vec![Issue { path: path.into(), fault: Fault::new("other", message) }])
    }

    pub(crate) fn rate_limited(Wait(seconds): Wait) -> Self {
        let message = format!("Too many requests, so nothing was done. Try again in {seconds} seconds.");
        Self { retry_after: Some(seconds), ..Self::new(ErrorKind::RateLimited, message) }
    }

    /// Logs the cause, which the caller is not told.
    pub(crate) fn store_failed(business: &Business, cause: &anyhow::Error) -> Self {
        tracing::error!(business = business.id, error = format!("{cause:#}"), "the store failed");
        Self::new(ErrorKind::InternalError, "The request could not be completed. Try again shortly.")
            .or_contact(business)
    }

    /// Adds the business's public phone or email as another way in.
    pub(crate) fn or_contact(mut self, business: &Business) -> Self {
        if let Some(ways) = business.contact.ways_in() {
            self.message += &format!(" {} can also be reached directly: {ways}", business.name);
        }
        self
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
