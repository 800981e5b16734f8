//! The tree that a file is read into.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::diagnostics::Located;

/// A value and its place.
pub type Node = Located<Yaml>;

/// A value, with aliases and merge keys resolved.
#[derive(Clone, Debug)]
pub enum Yaml {
    /// Nothing, or only spaces.
    Empty,
    /// Any scalar.
    Text(String),
    /// A sequence.
    List(Vec<Node>),
    /// A mapping, in the order written.
    Map(Vec<(Located<String>, Node)>),
}

impl Yaml {
    /// The value of a key, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Self::Map(entries) = self else {
            return None;
        };
        entries
            .iter()
            .find(|(name, node)| name.value == key && !matches!(node.value, Self::Empty))
            .map(|(_, node)| node)
    }

    /// The items of a list. Anything else that is not empty counts as a list of one.
    pub fn items(node: &Node) -> &[Node] {
        match &node.value {
            Self::List(items) => items,
            Self::Empty => &[],
            _ => std::slice::from_ref(node),
        }
    }

    /// As JSON, in which every scalar but `true` and `false` is still text.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Text(text) => text
                .parse()
                .map_or_else(|_| text.as_str().into(), Value::Bool),
            Self::List(items) => items.iter().map(|item| item.to_json()).collect(),
            Self::Map(entries) => entries
                .iter()
                .map(|(key, node)| (key.value.clone(), node.to_json()))
                .collect(),
        }
    }

    /// Whether it is neither empty nor a list of nothing.
    pub fn is_stated(&self) -> bool {
        match self {
            Self::Empty => false,
            Self::List(items) => items.iter().any(|item| item.is_stated()),
            Self::Text(_) | Self::Map(_) => true,
        }
    }

    /// The text of a scalar.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }
}

/// As [`Yaml::to_json`], less what is not stated.
impl Serialize for Yaml {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => serializer.serialize_none(),
            Self::Text(text) => match text.parse() {
                Ok(truth) => serializer.serialize_bool(truth),
                Err(_) => serializer.serialize_str(text),
            },
            Self::List(items) => serializer.collect_seq(items.iter().filter(|it| it.is_stated())),
            Self::Map(entries) => {
                let stated = entries.iter().filter(|(_, value)| value.is_stated());
                serializer.collect_map(stated.map(|(key, value)| (key, value)))
            }
        }
    }
}
