//! Checks a patch against the content schema.
//!
//! A general validator reports a failed `anyOf` at the list and not at the faulty item, and every
//! list here is one.

use jiff::{civil::Date, tz::TimeZone};
use serde_json::{Map, Value};

use super::facts::{self, said};
use super::{EDITABLE_KEYS, Files, ItemChange, as_read, issue};
use crate::contact::is_email;
use crate::refusal::Issue;
use crate::typed::{Currency, Duration, Price};

/// A list may have thousands of faulty items.
const MOST_ISSUES: usize = 50;

/// The business's own file after a draft, or all that is wrong with that draft.
pub fn checked(schema: &Value, files: Files<'_>, patch: &Value) -> Result<Value, Vec<Issue>> {
    let Some(changes) = patch.as_object() else {
        return Err(vec![issue("patch", "Give an object.")]);
    };
    let after = files.after(patch).map_err(|issue| vec![issue])?;
    let files_after = Files {
        own: &after,
        ..files
    };
    let mut check = Check {
        issues: Vec::new(),
        currency: facts::currency(files_after),
    };
    let item = ItemChange::in_patch(patch).ok().flatten();
    let keys = match &item {
        Some(item) => vec![item.key(), "translations"],
        None => changes.keys().map(String::as_str).collect(),
    };
    for key in keys {
        if item.is_some() || EDITABLE_KEYS.contains(&key) {
            check.value(
                key,
                &schema["properties"][key],
                &files.own[key],
                &after[key],
            );
        } else if key == "booking" {
            check.add(
                key,
                "Of this, a draft can change only the hours of the staff, with draft_item.",
            );
        } else if schema["properties"].get(key).is_some() {
            check.add(
                key,
                "A draft cannot change this key. Whoever keeps the files can.",
            );
        } else {
            check.unknown_key(key, key, EDITABLE_KEYS);
        }
    }
    if changes
        .get("name")
        .is_some_and(|name| as_read(name).is_null())
    {
        check.add("name", "A business must have a name.");
    }
    if check.issues.is_empty() {
        check.issues = facts::issues(files, files_after);
    }
    match check.issues.is_empty() {
        true => Ok(after),
        false => Err(check.issues),
    }
}

struct Check {
    issues: Vec<Issue>,
    /// After the draft.
    currency: Option<Currency>,
}

impl Check {
    fn add(&mut self, path: &str, message: impl Into<String>) {
        if self.issues.len() < MOST_ISSUES {
            self.issues.push(issue(path, message));
        }
    }

    fn unknown_key<'a>(&mut self, path: &str, key: &str, known: impl IntoIterator<Item = &'a str>) {
        if self.issues.len() == MOST_ISSUES {
            return;
        }
        let known = Vec::from_iter(known);
        match known
            .iter()
            .find(|name| key.len() < 40 && strsim::damerau_levenshtein(name, key) <= 2)
        {
            Some(nearest) => self.add(path, format!("Unknown key. Did you mean `{nearest}`?")),
            None => self.add(
                path,
                format!("Unknown key. These may stand here: {}.", known.join(", ")),
            ),
        }
    }

    /// What was there before has passed the full check already.
    fn value(&mut self, path: &str, schema: &Value, before: &Value, value: &Value) {
        if value.is_null() || value == before {
            return;
        }
        if schema["x-format"] == "hours" {
            let found = self.issues.len();
            self.shape(path, schema, before, value);
            if let (true, Err(problem)) = (self.issues.len() == found, facts::read_hours(value)) {
                self.add(path, said(problem));
            }
        } else {
            self.shape(path, schema, before, value);
        }
    }

    fn shape(&mut self, path: &str, schema: &Value, before: &Value, value: &Value) {
        let kind = match value {
            Value::Array(_) => "array",
            Value::Object(_) => "object",
            _ => "string",
        };
        match (branch(schema, kind), value) {
            (None, _) => {
                let kinds = [
                    ("array", "a list"),
                    ("object", "an object"),
                    ("string", "one value"),
                ];
                let wanted = kinds
                    .into_iter()
                    .find(|(kind, _)| branch(schema, kind).is_some());
                self.add(
                    path,
                    format!(
                        "Give {} here.",
                        wanted.map_or("nothing", |(_, words)| words)
                    ),
                );
            }
            (Some(schema), Value::Array(items)) => {
                let known: std::collections::HashSet<&Value> =
                    before.as_array().into_iter().flatten().collect();
                for (at, item) in items
                    .iter()
                    .enumerate()
                    .filter(|(_, item)| !known.contains(item))
                {
                    // One that was changed in its place may hold what no draft could add.
                    let earlier = Some(&before[at]).filter(|it| it["name"] == item["name"]);
                    let earlier = earlier.unwrap_or(&Value::Null);
                    self.value(&format!("{path}[{at}]"), &schema["items"], earlier, item);
                }
            }
            (Some(schema), Value::Object(members)) => self.members(path, schema, before, members),
            (Some(schema), _) => {
                self.text(path, schema, as_read(value).as_str().unwrap_or_default())
            }
        }
    }

    fn members(
        &mut self,
        path: &str,
        schema: &Value,
        before: &Value,
        members: &Map<String, Value>,
    ) {
        for (key, member) in members
            .iter()
            .filter(|(key, member)| before[key] != **member)
        {
            let path = format!("{path}.{key}");
            match schema["properties"].get(key).or(schema
                .get("additionalProperties")
                .filter(|any| any.is_object()))
            {
                Some(schema) if key != "<<" => self.value(&path, schema, &before[key], member),
                _ => self.unknown_key(
                    &path,
                    key,
                    schema["properties"]
                        .as_object()
                        .into_iter()
                        .flat_map(Map::keys)
                        .map(String::as_str),
                ),
            }
        }
        for key in schema["required"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
        {
            if members
                .get(key)
                .is_none_or(|member| as_read(member).is_null())
            {
                self.add(&format!("{path}.{key}"), "This is required.");
            }
        }
    }

    fn text(&mut self, path: &str, schema: &Value, text: &str) {
        match schema["x-format"].as_str() {
            _ if text.is_empty() => {}
            _ if text.contains("${") => self.add(path, "A draft cannot hold `${…}`."),
            _ if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
                self.add(path, "Remove the control character.")
            }
            Some("date") if text.len() != 10 || text.parse::<Date>().is_err() => {
                self.add(path, "Give a date as YYYY-MM-DD.")
            }
            Some("email") if !is_email(text) => self.add(path, "Give one email address."),
            Some("web-url") if !text.starts_with("https://") && !text.starts_with("http://") => {
                self.add(path, "Give an address that starts with https://.")
            }
            Some("timezone") if TimeZone::get(text).is_err() => {
                self.add(path, "Give an IANA time zone, such as America/Chicago.")
            }
            Some("currency") if let Err(problem) = Currency::from_code(text) => {
                self.add(path, said(problem))
            }
            Some("duration") if let Err(problem) = Duration::from_words(text) => {
                self.add(path, said(problem))
            }
            Some("price") if let Err(problem) = Price::read_any(text, self.currency.as_ref()) => {
                self.add(path, said(problem))
            }
            _ => {}
        }
    }
}

/// The part of a schema that takes this JSON type. A section's `maxLength` of 0 only lets it be
/// left empty.
fn branch<'a>(schema: &'a Value, kind: &str) -> Option<&'a Value> {
    if let Some(branches) = schema["anyOf"].as_array() {
        return branches.iter().find_map(|schema| branch(schema, kind));
    }
    let types = schema["type"]
        .as_array()
        .map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    (types.iter().any(|name| name == kind) && (kind != "string" || schema["maxLength"] != 0))
        .then_some(schema)
}
