//! `check_availability`.

use serde_json::json;

use super::tool::{Answer, Call, Effect, Outcome, Tool};
use crate::leads::{Refusal, open_diary};
use crate::manifest::{BOOKING_ACTION, Field, FieldType};
use crate::site::Business;

const MOST_SLOTS: usize = 100;

pub(super) fn tool() -> Tool<Business> {
    let text = json!({ "type": "string" });
    Tool {
        name: "check_availability",
        title: "Find a free slot",
        description: "The times at which a service of {name} can be booked, earliest first. Pass a slot's start to request_booking.",
        effect: Effect::Reads,
        fields: vec![
            Field::new("service", FieldType::Text, "One of the services that request_booking takes").required(),
            Field::new("from", FieldType::Moment, "The earliest start, or a date. The default is now"),
            Field::new("to", FieldType::Moment, "The latest start, or the last date"),
        ],
        output_schema: Some(json!({
            "type": "object",
            "properties": {
                "slots": { "type": "array", "items": { "type": "object", "properties": { "start": text, "end": text } } },
                "known": { "type": "boolean", "description": "False when availability is unknown, which is not the same as full." },
                "timezone": text,
                "message": text,
            },
            "required": ["slots"],
        })),
        offered: |business| business.booking.is_some(),
        run: |call| Box::pin(run(call)),
    }
}

async fn run(call: Call<'_, Business>) -> Outcome {
    let (business, asked) = (call.subject, call.text("service").unwrap_or_default());
    let choices = business
        .action(BOOKING_ACTION)
        .into_iter()
        .flat_map(|action| &action.fields)
        .filter(|field| field.name == "service")
        .flat_map(|field| &field.choices);
    let service =
        choices.map(|choice| &*choice.value).find(|name| name.to_lowercase() == asked.to_lowercase()).unwrap_or(asked);
    let (from, to) = (call.moment_or_day("from"), call.moment_or_end_of_day("to"));
    if from.zip(to).is_some_and(|(from, to)| to < from) {
        return Err(Refusal::invalid_field("to", "Give a time that is not before `from`."));
    }
    let diary = match open_diary(call.caller.services, business, service).await {
        Ok(diary) => diary,
        Err(unknown) if unknown.issues.is_empty() => {
            return Ok(Answer::structured(&json!({ "slots": [], "known": false, "message": unknown.message })));
        }
        Err(refusal) => return Err(refusal),
    };
    let (from, to) = (from.unwrap_or(diary.now), to.unwrap_or(diary.horizon()));
    let mut slots: Vec<_> = diary.free(from, to).take(MOST_SLOTS + 1).collect();
    let is_known = !slots.is_empty() || !diary.has_doubt(from, to);
    let message = match (slots.is_empty(), slots.drain(MOST_SLOTS.min(slots.len())..).next()) {
        (_, Some(next)) => format!("There are more from {}.", next.start),
        (false, None) => "These are all.".into(),
        (true, None) if !is_known => {
            "The hours do not say whether the business is open then, so no slot can be offered.".into()
        }
        (true, None) => match diary.nearest(from).iter().min_by_key(|slot| slot.at.duration_since(from).abs()) {
            Some(nearest) => format!("None is free then. The nearest is {}.", nearest.start),
            None => format!("None is free. Bookings are taken until {}.", business.local(diary.horizon())),
        },
    };
    Ok(Answer::structured(
        &json!({ "slots": slots, "known": is_known, "timezone": business.timezone.as_deref().unwrap_or("UTC"), "message": message }),
    ))
}
