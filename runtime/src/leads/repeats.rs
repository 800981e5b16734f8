//! What makes two requests the same request.

use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};

use super::{ErrorKind, Object, Refusal};
use crate::store::{FirstLead, Lead, Repeats};

const WINDOW: SignedDuration = SignedDuration::from_mins(10);

/// `extra` is left out, since some clients put an id of their own in every call.
pub(super) fn repeats_of(lead: &Lead, idempotency_key: Option<&[u8]>) -> Repeats {
    let hash = |what: &[u8]| {
        Sha256::new()
            .chain_update(&lead.business)
            .chain_update("/")
            .chain_update(&lead.action)
            .chain_update("/")
            .chain_update(what)
            .finalize()
    };
    let fields = hash(&serde_json::to_vec(&lead.fields).unwrap_or_default());
    Repeats {
        key: idempotency_key.map(|key| hex::encode(&hash(key)[..16])),
        fingerprint: fields.first_chunk().copied().map(i64::from_be_bytes).unwrap_or_default(),
        since: lead.received_at.checked_sub(WINDOW).unwrap_or(Timestamp::MIN),
    }
}

/// The first receipt, unless a key has come back with other fields.
pub(super) fn receipt_of(first: FirstLead, repeats: &Repeats) -> Result<Object, Refusal> {
    if first.fingerprint != repeats.fingerprint {
        return Err(Refusal::new(
            ErrorKind::Conflict,
            "This Idempotency-Key was used before with other fields. Use a new key for a new request.",
        ));
    }
    Ok(first.receipt)
}
