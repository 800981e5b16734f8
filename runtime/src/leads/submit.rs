//! Validate, store, and only then answer.

use uuid::Uuid;

use super::receipt::receipt;
use super::validate::{keep_extra, read_action};
use super::{Object, Refusal};
use crate::manifest::{Action, Business};
use crate::services::Services;
use crate::store::{Lead, Source};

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
}

/// Turns a call into a stored lead and its receipt.
pub async fn submit(services: &Services, submission: Submission<'_>) -> Result<Object, Refusal> {
    let Submission { business, action, mut arguments, source } = submission;
    let fields = read_action(action, &mut arguments)?;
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
    services.store.add_lead(&lead).await.map_err(|cause| Refusal::store_failed(business, &cause))?;
    tracing::info!(business = business.id, action = action.name, lead_id = lead.lead_id, "lead stored");
    if let Some(listener) = &services.on_lead {
        listener(&lead);
    }
    Ok(receipt(business, action, &lead))
}
