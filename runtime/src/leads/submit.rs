//! Validate, store, and only then answer.

use std::sync::Arc;

use shopsign_model::Object;
use shopsign_model::manifest::{Action, BOOKING_ACTION, Words};
use shopsign_model::names::Named;
use shopsign_model::phrases::Phrase;
use shopsign_model::refusal::{ErrorKind, Refusal};
use shopsign_model::validate::{keep_extra, read_action};
use tokio::task::JoinSet;
use uuid::Uuid;

use super::booking;
use super::notice::lead_notice;
use super::receipt::receipt;
use super::repeats::{receipt_of, repeats_of};
use crate::delivery::{Notice, Route};
use crate::rate_limit::ClientAddress;
use crate::services::{Services, store_failed};
use crate::site::Business;
use crate::store::{BusinessStore, FirstLead, Lead, NewLead, Repeats, Source};

/// A call to an action, from any surface.
pub struct Submission<'a> {
    /// Chosen by routing.
    pub business: &'a Business,
    /// One of the business's actions.
    pub action: &'a Action,
    /// As the caller sent them.
    pub arguments: Object,
    /// The surface.
    pub source: Source,
    /// For the rate limit. It is not stored.
    pub client: ClientAddress,
    /// The `Idempotency-Key` header.
    pub idempotency_key: Option<Vec<u8>>,
}

/// Turns a call into a lead and its receipt, which is in those words. A repeat gets the first
/// receipt.
pub async fn submit(
    services: &Services,
    submission: Submission<'_>,
    words: &Words,
) -> Result<Object, Refusal> {
    take(services, submission, words)
        .await
        .inspect_err(|refusal| services.metrics.lead_refused(refusal.error.name()))
}

async fn take(
    services: &Services,
    submission: Submission<'_>,
    words: &Words,
) -> Result<Object, Refusal> {
    let Submission {
        business,
        action,
        mut arguments,
        source,
        client,
        idempotency_key,
    } = submission;
    let mut fields = read_action(action, &mut arguments)?;
    if action.name == BOOKING_ACTION {
        booking::normalise_start(business, &mut fields);
    }
    arguments.shift_remove("client_id");
    let lead = Lead {
        lead_id: format!("{}-{}", business.lead_prefix, Uuid::now_v7()),
        business: business.id.clone(),
        action: action.name.clone(),
        source,
        received_at: services.clock.now(),
        fields,
        extra: keep_extra(arguments),
    };
    let store = services.store_of(business);
    let stored_as = store
        .key()
        .map_or(&*business.id, |key| key.as_str())
        .to_owned();
    let repeats = repeats_of(&stored_as, action, &lead, idempotency_key.as_deref());
    let writer = services.limiter.writer(&stored_as, client, repeats.sender);
    let intake = Intake {
        services,
        store,
        business,
        action,
        client,
        words,
        repeats,
        lead,
    };
    let allowance = services.limiter.write(&writer);
    let allowed = allowance.is_ok();
    let over_limit = allowance
        .err()
        .map(|wait| Refusal::rate_limited(wait.0).or_contact(business));
    let first = if services.stores.exist() {
        intake.store(over_limit).await
    } else {
        Box::pin(intake.pass_on(over_limit)).await
    };
    if first.as_ref().is_ok_and(|first| {
        first
            .receipt
            .get("lead_id")
            .is_some_and(|id| *id == intake.lead.lead_id)
    }) {
        intake.announce();
        return Ok(first?.receipt);
    }
    if allowed {
        services.limiter.cancel_write(&writer);
    }
    let mut receipt = receipt_of(first?, &intake.lead)?;
    if action.name == BOOKING_ACTION {
        Box::pin(booking::refresh(services, business, &mut receipt)).await?;
    }
    Ok(receipt)
}

/// A valid lead on its way in. Even over the rate limit, or with its slot gone, a repeat is still
/// told that the first was received.
struct Intake<'a> {
    services: &'a Services,
    store: BusinessStore<'a>,
    business: &'a Business,
    action: &'a Action,
    client: ClientAddress,
    words: &'a Words,
    lead: Lead,
    repeats: Repeats,
}

impl Intake<'_> {
    async fn store(&self, over_limit: Option<Refusal>) -> Result<FirstLead, Refusal> {
        let Self {
            services,
            store,
            business,
            action,
            client,
            words,
            lead,
            repeats,
        } = self;
        let failed = |cause| store_failed(business, &cause);
        let is_booking = action.name == BOOKING_ACTION;
        let mut notice = if is_booking || !business.destinations().is_empty() {
            lead_notice(business, action, lead)
        } else {
            Notice::default()
        };
        let slot = match over_limit {
            Some(refusal) => Err(refusal),
            None if is_booking => Box::pin(booking::Request::check(
                services, business, lead, &notice, *client,
            ))
            .await
            .map(Some),
            None => Ok(None),
        };
        let slot = match slot {
            Ok(slot) => slot,
            Err(refusal) => {
                return store
                    .first_lead(repeats)
                    .await
                    .map_err(failed)?
                    .ok_or(refusal);
            }
        };
        let mut receipt = receipt(business, action, lead, words);
        let mut deliveries = slot
            .as_ref()
            .map(|slot| slot.add_to(&mut notice, &mut receipt))
            .unwrap_or_default();
        let addressees = Route::to_business(business).addressees();
        deliveries.extend(notice.copies(&addressees, Some(&lead.lead_id), lead.received_at));
        let new = NewLead {
            lead,
            receipt: &receipt,
            deliveries: &deliveries,
            booking: slot.as_ref().map(|slot| &slot.new),
        };
        match (store.add_lead(new, repeats).await.map_err(failed)?, &slot) {
            (Some(first), _) => Ok(first),
            (None, Some(slot)) => Err(Box::pin(slot.refusal(services, business)).await),
            (None, None) => Err(failed(anyhow::anyhow!("the lead was not stored"))),
        }
    }

    /// With no store, the lead is safe only once a destination has it.
    async fn pass_on(&self, over_limit: Option<Refusal>) -> Result<FirstLead, Refusal> {
        let Self {
            services,
            business,
            action,
            lead,
            repeats,
            ..
        } = self;
        let mut by_key = match &repeats.key {
            Some(key) => Some(services.recent.lock(key.clone()).await),
            None => None,
        };
        let mut by_fields = services.recent.lock(repeats.fingerprint.to_string()).await;
        let is_current = |first: &FirstLead| {
            first.received_at > repeats.since && services.recent.is_latest(repeats)
        };
        let earlier = by_key
            .as_deref()
            .cloned()
            .flatten()
            .or_else(|| by_fields.clone().filter(is_current));
        let first = match (earlier, over_limit) {
            (Some(first), _) => first,
            (None, Some(refusal)) => return Err(refusal),
            (None, None) => {
                self.deliver_now().await?;
                let first = FirstLead {
                    fields: lead.fields.clone(),
                    extra: lead.extra.clone(),
                    received_at: lead.received_at,
                    receipt: receipt(business, action, lead, self.words),
                };
                services.recent.note_latest(repeats);
                by_fields.insert(first).clone()
            }
        };
        by_key
            .iter_mut()
            .for_each(|entry| **entry = Some(first.clone()));
        Ok(first)
    }

    async fn deliver_now(&self) -> Result<(), Refusal> {
        let Self {
            services,
            business,
            action,
            lead,
            ..
        } = self;
        let notice = Arc::new(lead_notice(business, action, lead));
        let mut sending = JoinSet::new();
        for (at, destination) in business.destinations().iter().cloned().enumerate() {
            let (shift, notice, language) = (
                services.courier.shift(),
                Arc::clone(&notice),
                Arc::clone(&business.wording),
            );
            let (id, business, now) = (
                format!("msg_{}_{at}", lead.lead_id),
                business.id.clone(),
                lead.received_at,
            );
            sending.spawn(async move {
                let sent = shift.send(&destination, &id, &notice, &language, now).await;
                sent.inspect_err(
                    |error| tracing::warn!(id, business, %destination, %error, "not delivered"),
                )
                .is_ok()
            });
        }
        // All are awaited, since hosts without a disk often stop the process once it has answered.
        if sending.join_all().await.contains(&true) {
            return Ok(());
        }
        Err(Refusal::new(ErrorKind::WebhookError, Phrase::NotPassedOn).or_contact(business))
    }

    fn announce(&self) {
        let Self {
            services,
            business,
            lead,
            ..
        } = self;
        tracing::info!(
            business = lead.business,
            action = lead.action,
            lead_id = lead.lead_id,
            "lead received"
        );
        services.metrics.lead_taken(lead.source.name());
        if let Some(listener) = &services.on_lead {
            listener(lead);
        }
        if !business.destinations().is_empty() || lead.action == BOOKING_ACTION {
            services.courier.bell.notify_one();
        }
    }
}
