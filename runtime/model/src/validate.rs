//! Reads a call's arguments by the fields' types, as real clients send them.

use serde_json::{Number, Value, json};

use crate::contact::{holds_phone, is_email, is_invisible, plain_email};
use crate::manifest::{Action, Field, FieldType};
use crate::refusal::{Fault, Issue, Refusal};
use crate::{Object, limits};

/// How many unknown arguments a refusal names, and how much of each name.
const MOST_UNKNOWN: usize = 10;
const LONGEST_NAME: usize = 64;

/// Takes an action's fields out of `arguments`, or lists every issue.
pub fn read_action(action: &Action, arguments: &mut Object) -> Result<Object, Refusal> {
    let (values, mut issues) = read_each(&action.fields, arguments);
    let contacts = || action.fields.iter().filter(|field| field.kind.is_contact());
    let was_given = |field: &Field| {
        values.contains_key(&field.name) || issues.iter().any(|issue| issue.path == field.name)
    };
    if action.needs_contact && !contacts().any(was_given) {
        issues.extend(contacts().map(|field| Issue {
            path: field.name.clone(),
            fault: Fault::NoContact,
        }));
    }
    if issues.is_empty() {
        Ok(values)
    } else {
        Err(Refusal::invalid(issues))
    }
}

/// Whether it is one that clients add by themselves, often with a new value in every call.
pub fn is_added_by_clients(name: &str) -> bool {
    name.starts_with('_')
        || ["sessionId", "action", "chatInput", "toolCallId", "tool"].contains(&name)
}

/// Reads a tool's fields, or lists every issue. If it is strict, any other argument with a value is
/// one.
pub(crate) fn read_fields(
    fields: &[Field],
    mut arguments: Object,
    is_strict: bool,
) -> Result<Object, Refusal> {
    let (values, mut issues) = read_each(fields, &mut arguments);
    let is_empty = |value: &Value| is_absent(value) || *value == json!([]) || *value == json!({});
    let unknown = arguments.iter().filter(|(name, value)| {
        is_strict && !is_empty(value) && *name != "language" && !is_added_by_clients(name)
    });
    issues.extend(unknown.take(MOST_UNKNOWN).map(|(name, _)| Issue {
        path: name.chars().take(LONGEST_NAME).collect(),
        fault: Fault::Unknown(fields.iter().map(|field| field.name.clone()).collect()),
    }));
    if issues.is_empty() {
        Ok(values)
    } else {
        Err(Refusal::invalid(issues))
    }
}

/// As many of the left-over arguments as fit the limit. They are never a reason to refuse a lead.
pub fn keep_extra(arguments: Object) -> Object {
    let mut room = limits::EXTRA_BYTES;
    let mut omitted = 0;
    let mut fits = |(name, value): &(String, Value)| {
        let left = room.checked_sub(name.len() + value.to_string().len() + 4);
        room = left.unwrap_or(room);
        omitted += usize::from(left.is_none());
        left.is_some()
    };
    let mut extra: Object = arguments
        .into_iter()
        .filter(|(_, value)| !is_absent(value))
        .filter(&mut fits)
        .collect();
    if omitted > 0 {
        extra.insert(
            "_omitted".into(),
            format!("{omitted} more, over the size limit").into(),
        );
    }
    extra
}

/// Takes those fields out of `arguments`, and gives the sound values and the issues of the others.
pub(crate) fn read_each(fields: &[Field], arguments: &mut Object) -> (Object, Vec<Issue>) {
    let (mut values, mut issues) = (Object::new(), Vec::new());
    for field in fields {
        let read = match arguments
            .shift_remove(&field.name)
            .filter(|value| !is_absent(value))
        {
            Some(value) if field.kind == FieldType::Lines => lines(value),
            Some(value) if field.kind == FieldType::Objects => objects(&field.members, value),
            Some(value) => read_value(field, value),
            None if field.required => Err(Fault::Required),
            None => continue,
        };
        match read {
            Ok(value) => drop(values.insert(field.name.clone(), value)),
            Err(fault) => issues.push(Issue {
                path: field.name.clone(),
                fault,
            }),
        }
    }
    (values, issues)
}

/// OpenAI's strict mode fills the fields it has no value for with `""` or null.
fn is_absent(value: &Value) -> bool {
    value.is_null()
        || value
            .as_str()
            .is_some_and(|text| text.chars().all(|c| c.is_whitespace() || is_invisible(c)))
}

/// Some clients send an object or a list as its JSON text.
fn unwrapped(value: Value) -> Value {
    let inner = value
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok());
    inner.unwrap_or(value)
}

/// One value alone is a list of one.
fn entries(value: Value) -> impl Iterator<Item = Value> {
    let entries = match unwrapped(value) {
        Value::Array(entries) => entries,
        one => vec![one],
    };
    entries.into_iter().filter(|entry| !is_absent(entry))
}

fn lines(value: Value) -> Result<Value, Fault> {
    let line = |(at, entry)| match at < limits::LIST_ENTRIES {
        true => read_value(&Field::default(), entry),
        false => Err(Fault::Other(format!(
            "Give {} at most.",
            limits::LIST_ENTRIES
        ))),
    };
    entries(value).enumerate().map(line).collect()
}

fn objects(members: &[Field], value: Value) -> Result<Value, Fault> {
    let object = |(number, entry): (usize, Value)| {
        let Value::Object(mut entry) = entry else {
            return Err(Fault::Other(format!(
                "Entry {number} is not a JSON object."
            )));
        };
        let (values, mut issues) = read_each(members, &mut entry);
        issues.pop().map_or(Ok(Value::Object(values)), |issue| {
            Err(Fault::InEntry(number, issue.into()))
        })
    };
    (1..).zip(entries(value)).map(object).collect()
}

fn read_value(field: &Field, value: Value) -> Result<Value, Fault> {
    if field.kind == FieldType::Object {
        return Some(unwrapped(value))
            .filter(Value::is_object)
            .ok_or_else(|| Fault::Other("Give a JSON object.".into()));
    }
    let text = match value {
        Value::String(text) if field.kind == FieldType::LongText => {
            text.trim().replace("\r\n", "\n")
        }
        Value::String(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Array(_) => return Err(Fault::Several),
        _ => return Err(Fault::Other("Give one value, not an object.".into())),
    };
    let length = text.chars().count();
    if length > field.kind.max_length() {
        return Err(Fault::Longer(field.kind.max_length()));
    }
    match field.kind {
        FieldType::Email => email(&text).ok_or(Fault::NotAnEmail),
        FieldType::Phone => phone(&text).ok_or(Fault::NotAPhone),
        FieldType::EmailOrPhone => email(&text)
            .or_else(|| phone(&text))
            .ok_or(Fault::NotAContact),
        FieldType::Number => within_bounds(field, number(&text).ok_or(Fault::NotANumber)?),
        FieldType::NumberOrText => match number(&text) {
            Some(number) if number.as_f64() <= Some(0.0) => Err(Fault::NotPositive),
            // `1.500` may be fifteen hundred, so only what prints back the same becomes a number.
            Some(number) if number.to_string() == text => within_bounds(field, number),
            _ => long_enough(field, text, length),
        },
        FieldType::Boolean => boolean(&text).map(Value::Bool).ok_or(Fault::NotABoolean),
        FieldType::Date => match text.parse::<jiff::civil::Date>() {
            Ok(date) if date.to_string() == text => Ok(text.into()),
            _ => Err(Fault::NotADate),
        },
        FieldType::Moment if !is_moment(&text) => Err(Fault::NotAMoment),
        FieldType::Choice => choice(field, &text),
        _ => long_enough(field, text, length),
    }
}

/// Mail is sent to it, so it is kept in the form that works.
fn email(text: &str) -> Option<Value> {
    Some(plain_email(text))
        .filter(|address| is_email(address))
        .map(Value::String)
}

/// A person reads it, so it is kept as it was typed.
fn phone(text: &str) -> Option<Value> {
    holds_phone(text).then(|| text.into())
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn is_moment(text: &str) -> bool {
    let year = text
        .parse::<jiff::civil::DateTime>()
        .map(|wall| wall.year())
        .or_else(|_| {
            text.parse::<jiff::Timestamp>()
                .map(|at| jiff::tz::Offset::UTC.to_datetime(at).year())
        });
    year.is_ok_and(|year| (1970..3000).contains(&year))
}

fn number(text: &str) -> Option<Number> {
    text.parse::<i64>()
        .map(Number::from)
        .ok()
        .or_else(|| Number::from_f64(text.parse().ok()?))
}

fn within_bounds(field: &Field, number: Number) -> Result<Value, Fault> {
    match (&field.min, &field.max) {
        (Some(min), _) if number.as_f64() < min.as_f64() => Err(Fault::Below(min.clone())),
        (_, Some(max)) if number.as_f64() > max.as_f64() => Err(Fault::Above(max.clone())),
        _ => Ok(number.into()),
    }
}

fn long_enough(field: &Field, text: String, length: usize) -> Result<Value, Fault> {
    match field.min_length {
        Some(least) if length < least => Err(Fault::Shorter(least)),
        _ => Ok(text.into()),
    }
}

fn choice(field: &Field, text: &str) -> Result<Value, Fault> {
    let lowered = text.to_lowercase();
    let choices = || field.choices.iter();
    choices()
        .find(|choice| choice.value == text)
        .or_else(|| {
            choices().find(|choice| {
                [&choice.value, &choice.label]
                    .iter()
                    .any(|name| name.to_lowercase() == lowered)
            })
        })
        .or_else(|| {
            choices().find(|it| (it.other_labels.iter()).any(|name| name.to_lowercase() == lowered))
        })
        .map(|choice| choice.value.as_str().into())
        .ok_or_else(|| Fault::NotAChoice(choices().map(|choice| choice.value.clone()).collect()))
}
