//! Answers an HTML form with a page: a confirmation, or the form again with what was typed and what
//! to fix.

use std::sync::Arc;

use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use serde_json::Value;
use shopsign_model::Object;
use shopsign_model::manifest::{Action, Forms, Slot, Words};
use shopsign_model::phrases::{Phrase, Say};
use shopsign_model::refusal::{ErrorKind, Issue, Refusal};

use super::{Response, reply};
use crate::leads::shown;
use crate::site::{Business, Unavailable};

/// A field that people do not see. No action can have a field of this name.
pub(super) const HONEYPOT: &str = "_trap";

/// A business's pages, which are read before anything is done that they must tell of.
pub(super) struct Pages<'a> {
    pub(super) business: &'a Business,
    pub(super) forms: Arc<Forms>,
}

impl<'a> Pages<'a> {
    pub(super) async fn of(business: &'a Business) -> Result<Self, Unavailable> {
        let forms = business.forms().await?;
        Ok(Self { business, forms })
    }
}

pub(super) fn confirmation(pages: &Pages<'_>, words: &Words, receipt: &Object) -> Response {
    let text = |key: &str| receipt.get(key).and_then(Value::as_str).unwrap_or_default();
    let line = |(label, key): (Phrase, &str)| {
        receipt
            .contains_key(key)
            .then(|| format!("{}: {}\n", label.say(words), text(key)))
    };
    let reference: String = [
        (Phrase::ReferenceLabel, "lead_id"),
        (Phrase::TokenLabel, "booking_token"),
    ]
    .into_iter()
    .filter_map(line)
    .collect();
    page(
        200,
        pages,
        &Phrase::Thanks.say(words),
        text("message"),
        &reference,
        "",
    )
}

pub(super) fn refusal(
    pages: &Pages<'_>,
    words: &Words,
    action: &Action,
    typed: &Object,
    refusal: &Refusal,
) -> Response {
    let mut slots: Vec<(String, Slot<'_>)> = Vec::new();
    let typed: Vec<(&String, String)> = typed
        .iter()
        .map(|(name, value)| (name, as_typed(value)))
        .collect();
    for (name, value) in &typed {
        slots.extend([
            (format!("value:{name}"), Slot::Escaped(value)),
            (format!("choice:{name}={value}"), Slot::Raw(" selected")),
        ]);
    }
    let in_words = |issue: &Issue| issue.fault.on_form().say(words);
    let faults: Vec<(&String, String)> = refusal
        .issues
        .iter()
        .map(|issue| (&issue.path, in_words(issue)))
        .collect();
    for (name, fault) in &faults {
        slots.extend([
            (format!("error:{name}"), Slot::Escaped(fault)),
            (
                format!("invalid:{name}"),
                Slot::Raw(" aria-invalid=\"true\""),
            ),
        ]);
    }
    let slots: Vec<(&str, Slot<'_>)> = slots
        .iter()
        .map(|(name, slot)| (name.as_str(), *slot))
        .collect();
    let form = pages
        .forms
        .by_action
        .iter()
        .find(|(name, _)| *name == action.name)
        .map(|(_, form)| form.fill(&slots));
    let (message, other_way) = match refusal.error {
        _ if !faults.is_empty() => (Phrase::FixTheForm, None),
        ErrorKind::TooLarge => (Phrase::TooLong, Some(&pages.business.contact)),
        _ => (Phrase::TryAgain, Some(&pages.business.contact)),
    };
    let ways = other_way
        .map(|contact| {
            words.list(
                [&contact.phone, &contact.email]
                    .into_iter()
                    .flatten()
                    .cloned(),
            )
        })
        .filter(|ways| !ways.is_empty());
    // Another site's form may have sent what this one has no field for.
    let is_unplaced = |issue: &&Issue| action.fields.iter().all(|field| field.name != issue.path);
    let unplaced = refusal.issues.iter().filter(is_unplaced);
    let note = match ways {
        Some(ways) => Phrase::ReachUs {
            ways: format!("\u{2066}{ways}\u{2069}"),
        }
        .say(words),
        None => unplaced
            .map(|issue| format!("{}: {}\n", issue.path, issue.fault.in_answer().say(words)))
            .collect(),
    };
    let response = page(
        refusal.error.status(),
        pages,
        &Phrase::NotSent.say(words),
        &message.say(words),
        &note,
        &form.unwrap_or_default(),
    );
    reply::retry_after(response, refusal.retry_after)
}

fn as_typed(value: &Value) -> String {
    match value {
        Value::Array(values) => values.iter().map(shown).collect::<Vec<_>>().join(", "),
        _ => shown(value),
    }
}

pub(super) fn page(
    status: u16,
    pages: &Pages<'_>,
    title: &str,
    message: &str,
    note: &str,
    form: &str,
) -> Response {
    let slots = [
        ("title", Slot::Escaped(title)),
        ("message", Slot::Escaped(message)),
        ("note", Slot::Escaped(note)),
        ("form", Slot::Raw(form)),
    ];
    let mut response = reply::with_body(
        status,
        "text/html; charset=utf-8",
        pages.forms.page.fill(&slots).into(),
    );
    reply::set(&mut response, CACHE_CONTROL, "no-store");
    response.headers_mut().extend(
        pages
            .business
            .page_headers
            .policy
            .parse()
            .ok()
            .map(|policy| (CONTENT_SECURITY_POLICY, policy)),
    );
    response
}
