//! The rules for a proposed change to content, which the runtime and `shopsign drafts` both follow.

mod check;
mod facts;
mod item;
mod list;
mod translations;

use serde_json::{Map, Value};

use crate::names::Named;
use crate::refusal::{Fault, Issue};

pub use check::checked;
pub use item::ItemChange;
pub use list::List;
pub use translations::dropped_translations;

/// The only keys that a draft may touch: public facts, and nothing that routes, delivers, hides or
/// names a file.
pub const EDITABLE_KEYS: [&str; 27] = [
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
    "products",
    "faqs",
    "policies",
    "credentials",
    "response_time",
    "translations",
];

/// The keys of a member of staff that a draft may touch.
pub const EDITABLE_OF_STAFF: [&str; 2] = ["hours", "special_hours"];

/// A business's content as it was typed. A draft's `patch` is a JSON merge patch to `own`, or else
/// an [`ItemChange`].
#[derive(Clone, Copy)]
pub struct Files<'a> {
    /// Its own file.
    pub own: &'a Value,
    /// Its defaults.
    pub inherited: &'a Value,
}

impl<'a> Files<'a> {
    /// Its own file with a draft in it. The translations of what that changes are left out, since
    /// they would go on saying the old thing.
    pub fn after(self, patch: &Value) -> Result<Value, Issue> {
        let item = ItemChange::in_patch(patch)?;
        let mut after = match &item {
            Some(item) => item.applied(self)?,
            None => patched(self.own, patch),
        };
        if self.own.get("translations").is_some() {
            let own = translations::still_true(self.own, self, &after);
            after["translations"] = match patch.get("translations") {
                Some(change) => patched(&own, change),
                None => own,
            };
        }
        if let Some(change) = item.and_then(|item| item.to_translations(self)) {
            json_patch::merge(&mut after["translations"], &change);
        }
        if let Some(keys) = after.as_object_mut() {
            keys.retain(|key, value| key != "translations" || !as_read(value).is_null());
        }
        Ok(after)
    }

    /// Whether they already are as a draft would leave them.
    pub fn have(self, patch: &Value) -> bool {
        (self.after(patch)).is_ok_and(|after| as_read(&after) == as_read(self.own))
    }

    /// What they hold at the places that a draft touches, by key.
    pub fn touched_by(self, patch: &Value) -> Value {
        match ItemChange::in_patch(patch) {
            Ok(Some(item)) => item.touched(self),
            _ => touched(self.own, patch),
        }
    }

    /// What the items of a list that adds up are called, in lower case.
    pub fn names_in(self, list: List) -> foldhash::HashSet<String> {
        let all = [self.own, self.inherited].map(|file| items(&file[list.name()]));
        all.into_iter()
            .flatten()
            .flat_map(|item| list.names(item))
            .collect()
    }

    /// The value of a key that does not add up.
    fn get(self, key: &str) -> &'a Value {
        match &self.own[key] {
            Value::Null => &self.inherited[key],
            own => own,
        }
    }
}

/// The items of a list. Anything else that is not empty counts as a list of one.
fn items(list: &Value) -> &[Value] {
    match list {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// A scalar's text, the same for two names that differ only in case or spacing.
fn name_of(value: &Value) -> Option<String> {
    let text = match value {
        Value::Array(_) | Value::Object(_) => return None,
        scalar => as_read(scalar),
    };
    let words = Vec::from_iter(text.as_str()?.split_whitespace());
    Some(words.join(" ").to_lowercase())
}

fn issue(path: &str, message: impl Into<String>) -> Issue {
    Issue {
        path: path.into(),
        fault: Fault::Other(message.into()),
    }
}

/// The content with a JSON merge patch (RFC 7386) applied.
fn patched(content: &Value, patch: &Value) -> Value {
    let mut content = content.clone();
    json_patch::merge(&mut content, patch);
    content
}

/// What the content holds at the places that a patch touches.
fn touched(content: &Value, patch: &Value) -> Value {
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
