//! `check_service_area`.

use serde_json::json;

use super::tool::{Answer, Call, Effect, Outcome, Tool, point_fields};
use crate::area::{self, Whereabouts};
use crate::leads::Refusal;
use crate::manifest::{Field, FieldType};
use crate::site::Business;

pub(super) fn tool() -> Tool<Business> {
    let named = [
        Field::new("postal_code", FieldType::Text, "The person's postal code"),
        Field::new("place", FieldType::Text, "Their town or district"),
    ];
    Tool {
        name: "check_service_area",
        title: "Check the service area",
        description: "Whether {name} works at a place. Give all that you know of the postal code, the place's name and its coordinates.",
        effect: Effect::Reads,
        fields: named.into_iter().chain(point_fields()).collect(),
        output_schema: Some(json!({
            "type": "object",
            "properties": { "served": { "description": "True, false, or null when it cannot be decided. Null is not a no." }, "reason": { "type": "string" } },
            "required": ["served", "reason"],
        })),
        offered: |business| business.place.has_service_area(),
        run: |call| Box::pin(run(call)),
    }
}

async fn run(call: Call<'_, Business>) -> Outcome {
    let given = Whereabouts { postal_code: call.text("postal_code"), place: call.text("place"), point: call.point()? };
    if call.arguments.is_empty() {
        return Err(Refusal::invalid_field("place", "Give a postal_code, a place, or lat and lon."));
    }
    let finding = area::check(&call.subject.place, &given);
    let advice = if finding.served.is_none() { " So it cannot be decided; the business can tell." } else { "" };
    Ok(Answer::structured(&json!({ "served": finding.served, "reason": finding.reason + advice })))
}
