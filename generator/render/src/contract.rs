//! Each operation's contract in words, for llms.txt and the profile.

use std::sync::LazyLock;

use serde::Serialize;
use shopsign_model::manifest::{Choice, Field, FieldType};
use shopsign_model::operations::Definition;
use tera::{Map, Value};

use super::addresses::Addresses;
use super::memo::Memo;

static FIELDS: LazyLock<Memo<Value>> = LazyLock::new(Memo::default);

#[derive(Serialize)]
struct FieldContract<'a> {
    name: &'a str,
    /// Such as "string, required, at least 2 characters".
    rules: String,
    guidance: String,
}

/// For a template.
pub(super) fn of<'a>(
    definitions: impl Iterator<Item = Definition<'a>>,
    addresses: &Addresses,
) -> Value {
    Vec::from_iter(definitions.map(|definition| of_one(&definition, addresses))).into()
}

fn of_one(definition: &Definition<'_>, addresses: &Addresses) -> Value {
    let fields = FIELDS.get(&definition.fields, || {
        let fields = definition.fields.iter().map(|field| FieldContract {
            name: &field.name,
            rules: rules(field),
            guidance: field.guidance(),
        });
        Value::from_serializable(&Vec::from_iter(fields))
    });
    let action = definition.action;
    // The rules that all actions share are stated once, above them.
    let description = action.map_or(&definition.description, |action| &action.description);
    let needs_contact = action.is_some_and(|action| action.needs_contact);
    Map::from([
        ("name".into(), definition.name.into()),
        ("title".into(), definition.title.into()),
        ("description".into(), description.as_str().into()),
        ("url".into(), addresses.operation(definition).into()),
        ("needs_contact".into(), needs_contact.into()),
        ("fields".into(), fields),
    ])
    .into()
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
