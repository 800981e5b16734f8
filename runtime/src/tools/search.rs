//! `search_business_info`.

use serde::Serialize;
use serde_json::json;

use super::tool::{Answer, Call, Effect, Outcome, Tool};
use crate::manifest::{Field, FieldType};
use crate::search::Fact;
use crate::site::Business;

pub(super) fn tool() -> Tool<Business> {
    let text = json!({ "type": "string" });
    let fact = json!({ "type": "object", "properties": { "kind": text, "title": text, "text": text } });
    Tool {
        name: "search_business_info",
        title: "Search the business's information",
        description: "Answers a question from the services, prices, FAQs, policies, hours and contact details of \
                      {name}. The best match comes first; check that it really answers the question.",
        effect: Effect::Reads,
        fields: vec![
            Field::new("query", FieldType::Text, "The question, or a few words").required(),
            Field::new("limit", FieldType::Number, "The most results to give: 5 by default, 20 at most"),
        ],
        output_schema: Some(json!({
            "type": "object",
            "properties": { "results": { "type": "array", "items": fact }, "message": text },
            "required": ["results"],
        })),
        offered: |_| true,
        run: |call| Box::pin(run(call)),
    }
}

#[derive(Serialize)]
struct Found<'a> {
    results: Vec<&'a Fact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

async fn run(call: Call<'_, Business>) -> Outcome {
    let results = call.subject.search.search(call.text("query").unwrap_or_default(), call.limit(5, 20));
    if results.is_empty() {
        call.caller.services.tally.unanswered(call.subject, call.text("query").unwrap_or_default());
    }
    let message = results.is_empty().then(|| no_match(call.subject));
    Ok(Answer::structured(&Found { results, message }))
}

fn no_match(business: &Business) -> String {
    let advice = match (business.action("submit_inquiry").or(business.actions.first()), business.contact.ways_in()) {
        (Some(action), _) => format!(" To ask the business, use {}.", action.name),
        (None, Some(ways)) => format!(" The person can ask directly: {ways}"),
        (None, None) => String::new(),
    };
    format!("No match: {} has published nothing about this, so do not guess.{advice}", business.name)
}
