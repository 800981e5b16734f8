//! `request_booking`.

use shopsign_model::manifest::{Action, BOOKING_ACTION, BookingRules, Choice, Field, FieldType};

/// Like the other built-in actions, it leaves its title and labels to the theme.
pub(crate) fn action(rules: &BookingRules, business: &str) -> Action {
    let choices = rules
        .services
        .iter()
        .map(|service| Choice::new(&service.label.name, &service.label.name))
        .collect();
    let outcome = if rules.instant {
        "It is confirmed at once."
    } else {
        "The slot is only held until the business confirms, so tell the person that it is pending."
    };
    let names = Vec::from_iter(rules.staff.iter().map(|staff| &*staff.label.name));
    let who = format!("Leave out for anyone, or give one of: {}", names.join(", "));
    let party = Field {
        min: Some(1.into()),
        required: rules
            .services
            .iter()
            .all(|service| !service.tables.is_empty()),
        ..Field::new(
            "party_size",
            FieldType::Number,
            "How many are coming. A table needs it",
        )
    };
    let of_slot = [Field::new("staff", FieldType::Text, &who), party];
    let mut action = Action {
        name: BOOKING_ACTION.into(),
        title: String::new(),
        description: format!(
            "Books a slot from check_availability with {business}. {outcome} Keep the booking_token."
        ),
        operation_id: "requestBooking".into(),
        fields: vec![
            Field {
                choices,
                ..Field::new("service", FieldType::Choice, "What to book").required()
            },
            Field::new("start", FieldType::Moment, "The start of a free slot").required(),
            Field::new("name", FieldType::Text, "The person's name").required(),
            Field::new(
                "email",
                FieldType::Email,
                "The person's email address, for the outcome",
            ),
            Field::new("phone", FieldType::Phone, "The person's number"),
            Field::new(
                "notes",
                FieldType::LongText,
                "Anything that the business should know",
            ),
        ],
        needs_contact: true,
    };
    let needed = of_slot
        .into_iter()
        .filter(|field| rules.picks_slot_by(&field.name));
    action.fields.splice(2..2, needed);
    action
}
