//! One attempt at one delivery, and when to try again.

use jiff::{SignedDuration, Timestamp};

use super::addressee::Addressee;
use super::{Audience, Dispatcher, Failure, Notice};
use crate::store::{Claimed, DeliveryState, Verdict};

const LONGEST_BACK_OFF: SignedDuration = SignedDuration::from_mins(15);
const LONGEST_RETRY_AFTER: SignedDuration = SignedDuration::from_hours(24);

impl Dispatcher {
    pub(super) async fn attempt(&self, claimed: Claimed) -> Verdict {
        let (destination, outcome) = self.send(&claimed).await;
        let now = self.clock.now();
        let (state, asked_wait) = match &outcome {
            None => (DeliveryState::Cancelled, None),
            Some(Ok(())) => (DeliveryState::Delivered, None),
            Some(Err(Failure::Refused(..))) if now >= claimed.give_up_at => (DeliveryState::Failed, None),
            Some(Err(Failure::Refused(_, wait))) => (DeliveryState::Pending, *wait),
            Some(Err(Failure::Setup(_))) => (DeliveryState::Pending, None),
        };
        let error = outcome.and_then(Result::err).map(|failure| failure.to_string());
        let Claimed { id, business, attempts, .. } = claimed;
        match &error {
            Some(error) => {
                tracing::warn!(id, business, destination, attempts, error, state = state.name(), "not delivered")
            }
            None => tracing::info!(id, business, destination, attempts, "{}", state.name()),
        }
        self.metrics.delivery_attempted(if state == DeliveryState::Pending { "retrying" } else { state.name() });
        let wait = back_off(attempts).max(asked_wait.unwrap_or_default().min(LONGEST_RETRY_AFTER));
        Verdict {
            id,
            state,
            destination,
            due_at: now.checked_add(wait).unwrap_or(Timestamp::MAX),
            held: asked_wait.is_some(),
            error,
        }
    }

    /// Where it went, and what came of it. There is no outcome if it has nowhere to go any more.
    async fn send(&self, claimed: &Claimed) -> (String, Option<Result<(), Failure>>) {
        let (Ok(addressee), Ok(notice)) =
            (serde_json::from_str::<Addressee>(&claimed.addressee), serde_json::from_str::<Notice>(&claimed.notice))
        else {
            return ("unknown".into(), Some(Err(Failure::Setup("this runtime cannot read the stored message".into()))));
        };
        let site = self.site.load_full();
        let Some(destination) = addressee.now(&site, &claimed.business) else {
            return (addressee.original().map(ToString::to_string).unwrap_or_default(), None);
        };
        let language = site.settings.language(&notice.language);
        let sent = self.courier.send(destination, &claimed.id, &notice, &language, self.clock.now()).await;
        // A runtime with no mail settings never will write to customers, and that is no late lead.
        let is_pointless = addressee.audience == Audience::Customer && matches!(sent, Err(Failure::Setup(_)));
        (addressee.audience.describe(destination), (!is_pointless).then_some(sent))
    }
}

/// Doubles from two seconds, less up to half at random, so that waiting leads do not all return at once.
fn back_off(attempts: i64) -> SignedDuration {
    SignedDuration::from_secs(1 << attempts.clamp(1, 20)).min(LONGEST_BACK_OFF).mul_f64(0.5 + fastrand::f64() / 2.0)
}
