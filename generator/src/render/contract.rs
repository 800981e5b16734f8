//! Each action's contract in words, for llms.txt and the profile.

use serde::Serialize;
use shopsign_runtime::manifest::{Action, Field, FieldType};

use super::addresses::Addresses;

#[derive(Serialize)]
pub(super) struct Contract<'a> {
    name: &'a str,
    title: &'a str,
    description: &'a str,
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

pub(super) fn of<'a>(actions: &'a [Action], addresses: &Addresses) -> Vec<Contract<'a>> {
    let field = |field: &'a Field| FieldContract { name: &field.name, rules: rules(field), guidance: field.guidance() };
    let contracts = actions.iter().map(|action| Contract {
        name: &action.name,
        title: &action.title,
        description: &action.description,
        url: addresses.action(&action.name),
        needs_contact: action.needs_contact,
        fields: action.fields.iter().map(field).collect(),
    });
    contracts.collect()
}

fn rules(field: &Field) -> String {
    let kind = match field.kind {
        FieldType::Number => "number",
        FieldType::NumberOrText => "number or string",
        FieldType::Boolean => "boolean",
        FieldType::Email => "email address",
        FieldType::LongText => "long string",
        _ => "string",
    };
    let choices: Vec<String> = field.choices.iter().map(|choice| format!("`{}`", choice.value)).collect();
    let rules = [
        Some(kind.into()),
        Some(if field.required { "required" } else { "optional" }.into()),
        field.min_length.map(|length| format!("at least {length} characters")),
        field.min.as_ref().map(|min| format!("at least {min}")),
        field.max.as_ref().map(|max| format!("at most {max}")),
        (!choices.is_empty()).then(|| format!("one of {}", choices.join(", "))),
    ];
    rules.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
