//! A business's actions, as tools.

use serde_json::{Value, json};

use super::tool::{Answer, Caller, Effect, Outcome};
use crate::leads::{Object, Submission, receipt_schema, submit};
use crate::manifest::{Action, input_schema};
use crate::site::Business;
use crate::store::Source;

pub(super) fn definition(action: &Action) -> Value {
    json!({
        "name": action.name,
        "title": action.title,
        "description": action.instructions(),
        "inputSchema": input_schema(&action.fields),
        "outputSchema": receipt_schema(action),
        "annotations": Effect::Sends.annotations(&action.title),
    })
}

pub(super) async fn call(caller: Caller<'_>, business: &Business, action: &Action, arguments: Object) -> Outcome {
    let submission =
        Submission { business, action, arguments, source: Source::Mcp, client: caller.client, idempotency_key: None };
    Ok(Answer::structured(&submit(caller.services, submission).await?))
}
