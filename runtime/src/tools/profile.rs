//! `get_business_profile`.

use serde_json::json;

use super::tool::{Answer, Call, Effect, Outcome, Tool};
use crate::site::Business;

pub(super) fn tool() -> Tool<Business> {
    Tool {
        name: "get_business_profile",
        title: "Get the business profile",
        description: "Everything that {name} has published about itself, first as Markdown and then as JSON.",
        effect: Effect::Reads,
        fields: Vec::new(),
        output_schema: None,
        offered: |_| true,
        run: |call| Box::pin(run(call)),
    }
}

async fn run(call: Call<'_, Business>) -> Outcome {
    let business = call.subject;
    let answer = business.profile_answer.get_or_init(|| {
        let content = ["profile.md", "profile.json"].map(|path| json!({ "type": "text", "text": business.text(path) }));
        json!({ "content": content, "isError": false }).to_string().into_boxed_str().into_boxed_bytes().into()
    });
    Ok(Answer::Whole(answer.clone()))
}
