//! A node of JSON-LD. It borrows its text, and leaves out what is not stated.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::Number;

/// Properties, in the order in which they were given.
#[derive(Default)]
pub(crate) struct Node<'a>(Vec<(&'static str, Property<'a>)>);

/// What a property can be.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Property<'a> {
    Unstated,
    Boolean(bool),
    Number(Number),
    Text(Cow<'a, str>),
    Node(Node<'a>),
    List(Vec<Self>),
}

impl<'a> Node<'a> {
    /// Of that type.
    pub(crate) fn new(kind: impl Into<Property<'a>>) -> Self {
        Self(Vec::with_capacity(4)).with("@type", kind)
    }

    /// The first node of a document.
    pub(crate) fn document() -> Self {
        Self::default().with("@context", "https://schema.org")
    }

    /// With one more property, unless that is `None` or an empty list.
    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Property<'a>>) -> Self {
        match value.into() {
            Property::Unstated => {}
            stated => self.0.push((name, stated)),
        }
        self
    }

    /// For a `<script>` block, which a `</script>` in any text must not end.
    pub(crate) fn for_script(&self) -> String {
        let compact = serde_json::to_string(self).unwrap_or_default();
        compact.replace('<', "\\u003c")
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl From<bool> for Property<'_> {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl From<Number> for Property<'_> {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Property<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Property<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<Node<'a>> for Property<'a> {
    fn from(node: Node<'a>) -> Self {
        Self::Node(node)
    }
}

impl<T: Into<Self>> From<Option<T>> for Property<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unstated, Into::into)
    }
}

/// The items that are stated.
pub(crate) fn list<'a>(items: impl IntoIterator<Item = impl Into<Property<'a>>>) -> Property<'a> {
    let items = items.into_iter().map(Into::into);
    let stated = Vec::from_iter(items.filter(|it| !matches!(it, Property::Unstated)));
    match stated.is_empty() {
        true => Property::Unstated,
        false => Property::List(stated),
    }
}
