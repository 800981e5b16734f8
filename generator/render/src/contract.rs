//! Each operation's contract in words, for llms.txt and the profile.

use serde::Serialize;
use shopsign_model::manifest::{Action, Choice, Field, FieldType};
use shopsign_model::operations::Definition;

use super::addresses::Addresses;

#[derive(Serialize)]
pub(super) struct Contract<'a> {
    name: &'a str,
    title: &'a str,
    description: String,
    url: String,
    needs_contact: bool,
    fields: Vec<FieldContract<'a>>,
}

#[derive(Serialize)]
struct FieldContract<'a> {
    name: &'a str,
    /// Such as "string, required, at least 2 characters".
    rules: String,
    guidance: String,
}

pub(super) fn of<'a>(definition: Definition<'a>, addresses: &Addresses) -> Contract<'a> {
    let field = |field: &'a Field| FieldContract {
        name: &field.name,
        rules: rules(field),
        guidance: field.guidance(),
    };
    Contract {
        name: definition.name,
        title: definition.title,
        url: addresses.operation(&definition),
        needs_contact: definition.action.is_some_and(|action| action.needs_contact),
        fields: definition.fields.iter().copied().map(field).collect(),
        // The rules that all actions share are stated once, above them.
        description: definition
            .action
            .map_or(definition.description, |action| action.description.clone()),
    }
}

pub(super) fn of_actions<'a>(actions: &'a [Action], addresses: &Addresses) -> Vec<Contract<'a>> {
    actions
        .iter()
        .map(|action| of(Definition::of_action(action), addresses))
        .collect()
}

fn rules(field: &Field) -> String {
    let kind = match field.kind {
        FieldType::Number => "number",
        FieldType::NumberOrText => "number or string",
        FieldType::Boolean => "boolean",
        FieldType::Email => "email address",
        FieldType::LongText => "long string",
        FieldType::Lines => "list of strings",
        _ => "string",
    };
    let choices: Vec<String> = field
        .choices
        .iter()
        .filter(|_| field.kind == FieldType::Choice)
        .flat_map(Choice::spellings)
        .map(|value| format!("`{value}`"))
        .collect();
    let rules = [
        Some(kind.into()),
        Some(
            if field.required {
                "required"
            } else {
                "optional"
            }
            .into(),
        ),
        field
            .min_length
            .map(|length| format!("at least {length} characters")),
        field.min.as_ref().map(|min| format!("at least {min}")),
        field.max.as_ref().map(|max| format!("at most {max}")),
        (!choices.is_empty()).then(|| format!("one of {}", choices.join(", "))),
    ];
    rules.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
