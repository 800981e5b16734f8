//! `get_schema_reference` and `get_content`.

use serde_json::json;

use super::{Answer, Call, Effect, Outcome, Tool, tool};
use crate::site::Business;

pub(super) fn tools() -> Vec<Tool<Business>> {
    vec![
        tool(
            ("get_schema_reference", "Read the content reference"),
            Effect::Reads,
            "Every key of a business's content, and how to draft a change.",
            Vec::new(),
            |call| Box::pin(reference(call)),
        ),
        tool(
            ("get_content", "Read the content"),
            Effect::Reads,
            "The published content of {name} that a draft may change, as it was typed.",
            Vec::new(),
            |call| Box::pin(content(call)),
        ),
    ]
}

async fn reference(call: Call<'_, Business>) -> Outcome {
    let result = json!({ "content": [{ "type": "text", "text": call.subject.editing.reference }], "isError": false });
    Ok(Answer::Whole(result.to_string().into()))
}

async fn content(call: Call<'_, Business>) -> Outcome {
    let (business, now) = (call.subject, call.caller.services.clock.now());
    Ok(Answer::structured(&json!({
        "today": business.zone().to_datetime(now).strftime("%A %Y-%m-%d").to_string(),
        "content": business.content.own(),
        "inherited": business.content.inherited(),
    })))
}
