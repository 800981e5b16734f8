//! What makes two requests the same request.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use sha2::{Digest, Sha256};
use shopsign_model::Object;
use shopsign_model::contact::is_email;
use shopsign_model::manifest::{Action, BOOKING_ACTION, comparable};
use shopsign_model::refusal::{ErrorKind, Refusal};
use shopsign_model::validate::is_added_by_clients;

use super::notice::sender_name;
use super::products::as_given;
use crate::store::{FirstLead, Lead, Repeats, Sender};

const WINDOW: SignedDuration = SignedDuration::from_mins(10);
/// A number's last digits are the same with and without its country code.
const DIGITS_COMPARED: usize = 8;

/// `business` is what the business's data is stored under.
pub(super) fn repeats_of(
    business: &str,
    action: &Action,
    lead: &Lead,
    idempotency_key: Option<&[u8]>,
) -> Repeats {
    let hash = |what: &[u8]| {
        Sha256::new()
            .chain_update(business)
            .chain_update("/")
            .chain_update(&lead.action)
            .chain_update("/")
            .chain_update(what)
            .finalize()
    };
    let is_booking = action.name == BOOKING_ACTION;
    // A booking that comes again with other notes is the same booking, corrected.
    let given = as_given(action, &lead.fields);
    let request = if is_booking {
        let essentials = given.iter().filter(|(name, _)| *name != "notes");
        // Two entries for "Walk-in" are two people.
        let has_contact = ["email", "phone"]
            .iter()
            .any(|name| lead.fields.contains_key(*name));
        serde_json::to_vec(&(
            Vec::from_iter(essentials),
            (!has_contact).then_some(&lead.lead_id),
        ))
    } else {
        serde_json::to_vec(&(&given, personal(&lead.extra)))
    };
    Repeats {
        key: idempotency_key.map(|key| hex::encode(&hash(key)[..16])),
        fingerprint: first_number(&hash(&request.unwrap_or_default())),
        since: lead
            .received_at
            .checked_sub(WINDOW)
            .unwrap_or(Timestamp::MIN),
        sender: sender(business, action, lead),
        stands: is_booking,
    }
}

/// Whether a request says all that the first did, and no more.
pub(super) fn is_identical(first: &FirstLead, action: &Action, lead: &Lead) -> bool {
    as_given(action, &first.fields) == as_given(action, &lead.fields)
        && personal(&first.extra) == personal(&lead.extra)
}

/// The first receipt, unless a key has come back with another request.
pub(super) fn receipt_of(
    first: FirstLead,
    action: &Action,
    lead: &Lead,
) -> Result<Object, Refusal> {
    if !is_identical(&first, action, lead) {
        return Err(Refusal::verbatim(
            ErrorKind::Conflict,
            "This Idempotency-Key was used before with other fields. Use a new key for a new request.",
        ));
    }
    Ok(first.receipt)
}

/// The further arguments that came from the person, in one order.
fn personal(extra: &Object) -> BTreeMap<&String, &Value> {
    extra
        .iter()
        .filter(|(name, _)| !is_added_by_clients(name))
        .collect()
}

/// All who give no name count as one person: taking two people for one costs a duplicate, and the
/// reverse a lead.
fn sender(business: &str, action: &Action, lead: &Lead) -> Sender {
    let contact_fields = action.fields.iter().filter(|field| field.kind.is_contact());
    let contacts = contact_fields.filter_map(|field| lead.fields.get(&field.name)?.as_str());
    let (emails, phones): (Vec<&str>, Vec<&str>) = contacts.partition(|text| is_email(text));
    let last_digits = |phone: &&str| {
        phone
            .chars()
            .rev()
            .filter(|c| c.is_numeric())
            .take(DIGITS_COMPARED)
            .collect()
    };
    let name = sender_name(action, lead).map(|name| comparable(&name));
    let name = name.or_else(|| (emails.is_empty() && phones.is_empty()).then(String::new));
    [
        name,
        emails.first().map(|email| email.to_lowercase()),
        phones.first().map(last_digits),
    ]
    .map(|mark| {
        Some(first_number(&Sha256::digest(format!(
            "{business}/{}",
            mark?
        ))))
    })
}

fn first_number(hash: &[u8]) -> i64 {
    hash.first_chunk()
        .copied()
        .map(i64::from_be_bytes)
        .unwrap_or_default()
}
