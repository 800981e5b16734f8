//! `check_hours`.

use serde_json::json;

use super::tool::{Answer, Call, Effect, Outcome, Tool};
use crate::hours::{DayPlan, Holiday, State, clock};
use crate::manifest::{Field, FieldType};
use crate::site::Business;

pub(super) fn tool() -> Tool<Business> {
    Tool {
        name: "check_hours",
        title: "Check the opening hours",
        description: "Whether {name} is open now or at another moment, and when that next changes. It allows for the time \
                      zone, special days and holidays, so use it and do not work that out from the profile.",
        effect: Effect::Reads,
        fields: vec![Field::new("at", FieldType::Moment, "The moment to check. The default is now")],
        output_schema: Some(json!({
            "type": "object",
            "properties": {
                "open": { "description": "True, false, or null when the hours do not say." },
                "local_time": { "type": "string" },
                "timezone": { "type": "string" },
                "next_change": { "description": "When `open` next changes, or null if not within a year." },
                "hours": { "type": "string", "description": "The hours that belong to that day." },
                "note": { "description": "Why that day differs, or null." },
                "hours_note": { "description": "The business's own remark on its hours, or null. Pass it on." },
                "message": { "type": "string" },
            },
            "required": ["open", "local_time", "next_change", "hours", "hours_note"],
        })),
        offered: |business| business.hours.regular.is_some() || !business.hours.special.is_empty(),
        run: |call| Box::pin(run(call)),
    }
}

async fn run(call: Call<'_, Business>) -> Outcome {
    let business = call.subject;
    let at = call.moment("at")?.unwrap_or_else(|| call.caller.services.clock.now());
    let timeline = business.timeline(None);
    let (state, change, date) = (timeline.state_at(at), timeline.next_change(at), timeline.zone.to_datetime(at).date());
    let plan = timeline.plan(date);
    let special = business.hours.special_on(date);
    let minds_holidays = business
        .hours
        .regular
        .iter()
        .flat_map(|schedule| &schedule.0)
        .any(|rule| rule.days.holidays.contains(&Holiday::Public(0)));
    let holiday = match timeline.holidays.and_then(|holidays| holidays.is_holiday(date)) {
        Some(true) => Some("Public holiday"),
        None => Some("It is not known whether this is a public holiday here, and the hours differ on one"),
        Some(false) => None,
    };
    let notes =
        special.and_then(|special| special.note.as_deref()).or(holiday.filter(|_| minds_holidays && special.is_none()));
    let notes: Vec<&str> = notes.into_iter().chain(plan.comments.iter().map(String::as_str)).collect();
    let in_words = |state| match state {
        State::Open => "open",
        State::Closed => "closed",
        State::Unknown => "not known to be open or closed",
    };
    let then = change.map(|next| format!(" From {} it is {}.", business.local(next.start), in_words(next.state)));
    Ok(Answer::structured(&json!({
        "open": (state != State::Unknown).then_some(state == State::Open),
        "local_time": business.local(at),
        "timezone": business.timezone.as_deref().unwrap_or("UTC"),
        "next_change": change.map(|next| business.local(next.start)),
        "hours": day_in_words(&plan),
        "note": (!notes.is_empty()).then(|| notes.join("; ")),
        "hours_note": business.hours_note,
        "message": format!("At {} ({:?}) {} is {}.{}", business.local(at), date.weekday(), business.name, in_words(state), then.unwrap_or_default()),
    })))
}

fn day_in_words(plan: &DayPlan) -> String {
    let times = plan.stretches.iter().filter(|stretch| stretch.state != State::Closed).map(|stretch| {
        format!(
            "{}-{}{}",
            clock(stretch.start),
            clock(stretch.end),
            if stretch.state == State::Unknown { " unknown" } else { "" }
        )
    });
    Some(times.collect::<Vec<_>>().join(", ")).filter(|times| !times.is_empty()).unwrap_or_else(|| "closed".into())
}
