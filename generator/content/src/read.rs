//! From a YAML tree to typed values, going on after an error so that one run finds them all.
//!
//! serde stops at a file's first error, hence this trait. Each type also gives its JSON Schema, so
//! that editors are told what the reader really takes.

use serde_json::{Value, json};

use super::yaml::{Node, Yaml, control_character};
use crate::diagnostics::{Located, Problem, Report};

/// A type that content is read into.
pub trait Read: Sized {
    /// The value, or nothing once its problems are in the report.
    fn read(node: &Node, report: &mut Report) -> Option<Self>;

    /// The value of a key that is left out or empty. Nothing makes the key required.
    fn absent() -> Option<Self> {
        None
    }

    /// A JSON Schema that accepts all that [`Read::read`] does.
    fn schema() -> Value;
}

/// A type that is written as one piece of text.
pub trait Scalar: Sized {
    /// Whether `${NAME}` may stand here.
    const TAKES_VARIABLES: bool = false;

    /// The name of a form that the runtime checks in a draft.
    const FORMAT: Option<&str> = None;

    /// Reads trimmed text.
    fn parse(text: &str) -> Result<Self, Problem>;

    /// Values for an editor to offer.
    fn examples() -> Vec<&'static str> {
        Vec::new()
    }
}

impl<T: Scalar> Read for T {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let text = report.ok(&node.at, checked_text(node, T::TAKES_VARIABLES))?;
        report.ok(&node.at, T::parse(text))
    }

    fn schema() -> Value {
        // Other YAML readers take `78704` for a number and `no` for a boolean.
        let mut schema = json!({ "type": ["string", "number", "boolean"] });
        if let Some(format) = T::FORMAT {
            schema["x-format"] = format.into();
        }
        if !T::examples().is_empty() {
            schema["examples"] = T::examples().into();
        }
        schema
    }
}

/// The trimmed text of a scalar.
pub(super) fn checked_text(node: &Node, takes_variables: bool) -> Result<&str, Problem> {
    let text = match &node.value {
        Yaml::Text(text) => text.trim(),
        Yaml::Map(_) => {
            return Err(Problem::new(
                "text belongs here, not keys",
                "if the text holds `: ` or `{ }`, put it in quotes",
            ));
        }
        _ => {
            return Err(Problem::new(
                "one value belongs here, not a list",
                "give one value; if the text starts with `[` or `-`, put it in quotes",
            ));
        }
    };
    if let Some(c) = text.chars().find(|c| c.is_control() && !c.is_whitespace()) {
        return Err(control_character(c));
    }
    if !takes_variables && text.starts_with("${") && text.ends_with('}') {
        return Err(Problem::new(
            format!("`{text}` would be published as it stands"),
            "write the value itself; `${NAME}` is only for secrets",
        ));
    }
    Ok(text)
}

impl<T: Read> Read for Option<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        Some(T::read(node, report))
    }

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn schema() -> Value {
        or_empty(T::schema())
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let items = match &node.value {
            Yaml::List(items) => items,
            Yaml::Text(text) if text.contains(',') => {
                let help = "write a list as `[one, two]`, or one item a line after `- `";
                report.error(
                    &node.at,
                    Problem::new("this could be one item or several", help),
                );
                return Some(Self::new());
            }
            _ => std::slice::from_ref(node),
        };
        Some(
            items
                .iter()
                .filter(|item| !matches!(item.value, Yaml::Empty))
                .filter_map(|item| T::read(item, report))
                .collect(),
        )
    }

    fn absent() -> Option<Self> {
        Some(Self::new())
    }

    fn schema() -> Value {
        json!({ "anyOf": [{ "type": "array", "items": or_empty(T::schema()) }, or_empty(T::schema())] })
    }
}

impl<T: Read> Read for Located<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        Some(Self {
            value: T::read(node, report)?,
            at: node.at.clone(),
        })
    }

    fn schema() -> Value {
        T::schema()
    }
}

/// Also allows a key or an item to be left empty.
fn or_empty(mut schema: Value) -> Value {
    match schema.get("type") {
        Some(Value::Array(types)) if types.contains(&"null".into()) => {}
        Some(Value::Array(types)) => {
            schema["type"] = types.iter().cloned().chain(["null".into()]).collect()
        }
        Some(name) => {
            (schema["type"], schema["maxLength"]) = (json!([name, "null", "string"]), 0.into())
        }
        None => schema["anyOf"][0] = or_empty(schema["anyOf"][0].take()),
    }
    schema
}

/// Reports each key that is not one of `known`, and says whether the node has keys at all.
pub(super) fn check_keys(node: &Node, known: &[&str], report: &mut Report) -> bool {
    let Yaml::Map(entries) = &node.value else {
        let help = format!(
            "write keys, each on its own line with a space after the colon: {}",
            known
                .iter()
                .take(6)
                .map(|key| format!("`{key}:`"))
                .collect::<Vec<_>>()
                .join(", ")
        );
        report.error(&node.at, Problem::new("keys belong here", help));
        return false;
    };
    // `x-` keys are free, to hold anchors.
    for (key, _) in entries
        .iter()
        .filter(|(key, _)| !known.contains(&key.as_str()) && !key.starts_with("x-"))
    {
        report.error(&key.at, Problem::not_one_of("key", key, known));
    }
    true
}

/// The key of a field, which may be a raw identifier.
pub(super) fn key_of(field: &'static str) -> &'static str {
    field.strip_prefix("r#").unwrap_or(field)
}

pub(super) fn read_key<T: Read>(node: &Node, key: &str, report: &mut Report) -> Option<T> {
    match node.get(key) {
        Some(value) => T::read(value, report),
        None => T::absent().or_else(|| {
            report.error(&node.at, missing(key));
            None
        }),
    }
}

pub(super) fn missing(key: &str) -> Problem {
    Problem::new(
        format!("`{key}` is missing"),
        format!("add `{key}:` with a value"),
    )
}

/// The schema of a section, from each key's name, help text, schema and whether it is required.
pub(super) fn section_schema(keys: Vec<(&str, &str, Value, bool)>) -> Value {
    let mut schema = json!({ "type": "object", "properties": {}, "patternProperties": { "^(x-.*|<<)$": {} }, "additionalProperties": false });
    let required: Vec<&str> = keys
        .iter()
        .filter(|(.., required)| *required)
        .map(|(key, ..)| *key)
        .collect();
    for (key, help, mut value, _) in keys {
        value["description"] = help.trim().into();
        schema["properties"][key] = value;
    }
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

/// Declares a struct that is read from a map. Each field is a key, and its doc comment is the help
/// in editors.
macro_rules! section {
    ($(#[$meta:meta])* $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        pub struct $name { $($(#[doc = $doc])+ pub $field: $type,)+ }

        impl $crate::read::Read for $name {
            fn read(node: &$crate::yaml::Node, report: &mut $crate::diagnostics::Report) -> Option<Self> {
                use $crate::read::{check_keys, read_key};
                check_keys(node, &[$($crate::read::key_of(stringify!($field))),+], report).then_some(())?;
                $(let $field = read_key::<$type>(node, $crate::read::key_of(stringify!($field)), report);)+
                Some(Self { $($field: $field?,)+ })
            }

            fn schema() -> serde_json::Value {
                use $crate::read::{Read, section_schema};
                section_schema(vec![$((
                    $crate::read::key_of(stringify!($field)),
                    concat!($($doc),+),
                    <$type as Read>::schema(),
                    <$type as Read>::absent().is_none(),
                )),+])
            }
        }
    };
}
pub(super) use section;
