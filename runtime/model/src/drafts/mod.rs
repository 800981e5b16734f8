//! The rules for a proposed change to content, which the runtime and `shopsign drafts` both follow.

mod check;

use serde_json::{Map, Value};

pub use check::issues;

/// The only keys that a draft may touch: public facts, and nothing that routes, delivers, hides or
/// names a file.
pub const EDITABLE_KEYS: [&str; 25] = [
    "name",
    "type",
    "language",
    "summary",
    "description",
    "website",
    "privacy_url",
    "phone",
    "email",
    "links",
    "address",
    "geo",
    "timezone",
    "hours",
    "hours_note",
    "special_hours",
    "other_hours",
    "service_area",
    "currency",
    "price_range",
    "services",
    "faqs",
    "policies",
    "credentials",
    "response_time",
];

/// The content with a JSON merge patch (RFC 7386) applied.
pub fn patched(content: &Value, patch: &Value) -> Value {
    let mut content = content.clone();
    json_patch::merge(&mut content, patch);
    content
}

/// What the content holds at the places that a patch touches.
pub fn touched(content: &Value, patch: &Value) -> Value {
    match (content, patch) {
        (Value::Object(_), Value::Object(changes)) => changes
            .iter()
            .map(|(key, change)| (key.clone(), touched(&content[key], change)))
            .collect(),
        _ => content.clone(),
    }
}

/// A value as the YAML reader sees it, so that `120` equals `"120"` and an empty key equals none.
pub fn as_read(value: &Value) -> Value {
    let given = |value: &Value| Some(as_read(value)).filter(|value| !value.is_null());
    match value {
        Value::Null => Value::Null,
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => text.trim().into(),
        Value::Bool(_) | Value::Number(_) => value.to_string().into(),
        Value::Array(items) => Some(Vec::from_iter(items.iter().filter_map(given)))
            .filter(|items| !items.is_empty())
            .into(),
        Value::Object(members) => {
            let members = members
                .iter()
                .filter_map(|(key, value)| Some((key.clone(), given(value)?)));
            Some(Map::from_iter(members))
                .filter(|members| !members.is_empty())
                .into()
        }
    }
}

/// Whether the content already is as the patch would leave it.
pub fn changes_nothing(content: &Value, patch: &Value) -> bool {
    as_read(&patched(content, patch)) == as_read(content)
}
