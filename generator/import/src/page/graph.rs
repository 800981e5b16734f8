//! A page's JSON-LD as things with properties, whatever mix of lists, nesting and `@id` references
//! spells them.

use std::cell::Cell;
use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::json::short_name;
use crate::text::{from_html, is_placeholder};

/// References let a small page be read over and over, so each value that is looked at is counted,
/// by its size.
const MOST_EFFORT: usize = 64 << 20;
const EFFORT_PER_VALUE: usize = 16;
/// How many nodes may describe one `@id`.
const MOST_PARTS: usize = 8;

pub(super) type Members = Map<String, Value>;

pub(super) struct Graph<'a> {
    /// The nodes that stand in no other.
    pub(super) top_nodes: Vec<&'a Members>,
    by_id: HashMap<&'a str, Vec<&'a Members>>,
    effort: Cell<usize>,
}

/// One thing, which several nodes may describe. For each property, the first that has a value
/// speaks.
#[derive(Clone)]
pub(super) struct Thing<'a> {
    graph: &'a Graph<'a>,
    parts: Vec<&'a Members>,
}

/// The single values in a value.
pub(super) fn items(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(list) => list.iter().flat_map(items).collect(),
        _ if let Some(inner) = ["@value", "@list", "@set"]
            .iter()
            .find_map(|key| value.get(key)) =>
        {
            items(inner)
        }
        Value::Null => Vec::new(),
        _ => vec![value],
    }
}

pub(super) fn id(node: &Members) -> Option<&str> {
    node.get("@id")?.as_str().filter(|id| !id.is_empty())
}

impl<'a> Graph<'a> {
    pub(super) fn of(blocks: &'a [Value]) -> Self {
        let mut graph = Self {
            top_nodes: Vec::new(),
            by_id: HashMap::new(),
            effort: Cell::new(0),
        };
        blocks.iter().for_each(|block| graph.index(block, true));
        graph
    }

    fn index(&mut self, value: &'a Value, is_top: bool) {
        for node in items(value).into_iter().filter_map(Value::as_object) {
            self.top_nodes.extend(is_top.then_some(node));
            if let Some(parts) = id(node)
                .filter(|_| node.len() > 1)
                .map(|id| self.by_id.entry(id).or_default())
            {
                parts.insert(if is_top { 0 } else { parts.len() }, node);
                parts.truncate(MOST_PARTS);
            }
            for (key, member) in node.iter().filter(|(key, _)| *key != "@context") {
                self.index(member, is_top && key == "@graph");
            }
        }
    }

    pub(super) fn tops(&'a self) -> Vec<Thing<'a>> {
        self.top_nodes
            .iter()
            .filter(|_| self.spend(0))
            .map(|node| self.thing(node))
            .collect()
    }

    fn thing(&'a self, node: &'a Members) -> Thing<'a> {
        let others = id(node)
            .and_then(|id| self.by_id.get(id))
            .into_iter()
            .flatten()
            .copied();
        // Sites give every branch the same `@id`, or give the page and the business one.
        let agrees = |other: &&Members| {
            let differs = |key| {
                node.get(key)
                    .zip(other.get(key))
                    .is_some_and(|(own, other)| own != other)
            };
            !std::ptr::eq(*other, node) && !differs("address") && !differs("name")
        };
        Thing {
            graph: self,
            parts: std::iter::once(node).chain(others.filter(agrees)).collect(),
        }
    }

    fn spend(&self, bytes: usize) -> bool {
        self.effort
            .set(self.effort.get().saturating_add(EFFORT_PER_VALUE + bytes));
        self.effort.get() <= MOST_EFFORT
    }

    /// Once this fails, properties have been coming back empty.
    pub(super) fn check_effort(&self) -> Result<()> {
        ensure!(
            self.effort.get() <= MOST_EFFORT,
            "its JSON-LD is over 64 MiB with the references written out"
        );
        Ok(())
    }
}

impl<'a> Thing<'a> {
    fn values(&self, part: &'a Members, key: &str) -> Vec<&'a Value> {
        let values = part
            .get(key)
            .filter(|_| self.graph.spend(0))
            .map(items)
            .unwrap_or_default();
        values
            .into_iter()
            .filter(|value| self.graph.spend(value.as_str().map_or(0, str::len)))
            .collect()
    }

    fn first_filled<T>(&self, key: &str, read: impl Fn(&'a Value) -> Option<T>) -> Vec<T> {
        let of_part = |part: &&'a Members| {
            self.values(part, key)
                .into_iter()
                .filter_map(&read)
                .collect::<Vec<T>>()
        };
        self.parts
            .iter()
            .map(of_part)
            .find(|values| !values.is_empty())
            .unwrap_or_default()
    }

    /// The values that are text, as plain text.
    pub(super) fn texts(&self, key: &str) -> Vec<String> {
        let is_given = |text: &String| !text.is_empty() && !is_placeholder(text);
        let is_text = |text: &&str| {
            key == "@id" || key == "url" || key == "sameAs" || !self.graph.by_id.contains_key(text)
        };
        self.first_filled(key, |value| {
            value
                .as_str()
                .filter(is_text)
                .map(from_html)
                .filter(is_given)
        })
    }

    pub(super) fn text(&self, key: &str) -> String {
        self.first_text(&[key])
    }

    pub(super) fn first_text(&self, keys: &[&str]) -> String {
        keys.iter()
            .find_map(|key| self.texts(key).into_iter().next())
            .unwrap_or_default()
    }

    /// The values that are nodes or refer to one.
    pub(super) fn things(&self, key: &str) -> Vec<Self> {
        self.first_filled(key, |value| {
            let referred = || self.graph.by_id.get(value.as_str()?)?.first().copied();
            value
                .as_object()
                .or_else(referred)
                .map(|node| self.graph.thing(node))
        })
    }

    /// The values as text, where a node stands for its name.
    pub(super) fn names(&self, key: &str) -> Vec<String> {
        let named = self
            .things(key)
            .into_iter()
            .map(|thing| thing.text("name"))
            .filter(|name| !name.is_empty());
        self.texts(key).into_iter().chain(named).collect()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        !self.texts(key).is_empty() || !self.things(key).is_empty()
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.parts
            .iter()
            .flat_map(|part| part.keys().map(String::as_str))
    }

    pub(super) fn types(&self) -> Vec<&'a str> {
        let names = self
            .parts
            .iter()
            .flat_map(|part| self.values(part, "@type"))
            .filter_map(Value::as_str);
        names
            .flat_map(|names| names.split(','))
            .map(|name| short_name(name.trim()))
            .collect()
    }

    pub(super) fn is(&self, kind: &str) -> bool {
        self.types()
            .iter()
            .any(|name| name.eq_ignore_ascii_case(kind))
    }

    pub(super) fn id(&self) -> Option<&'a str> {
        self.parts.iter().find_map(|part| id(part))
    }

    /// Tells it from any other thing on the page.
    pub(super) fn key(&self) -> Option<*const Members> {
        let is_reference = |part: &Members| part.len() == 1 && id(part).is_some();
        self.parts
            .iter()
            .filter(|part| !is_reference(part))
            .map(|part| std::ptr::from_ref(*part))
            .min()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.parts.iter().any(|part| {
            other
                .parts
                .iter()
                .any(|theirs| std::ptr::eq(*part, *theirs))
        })
    }

    /// Takes from another description of the same thing what this one lacks.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.parts.extend(&other.parts);
        self.parts.truncate(2 * MOST_PARTS);
    }

    /// Each of its descriptions alone.
    pub(super) fn descriptions(&self) -> impl Iterator<Item = Self> {
        self.parts.iter().map(|part| Self {
            graph: self.graph,
            parts: vec![part],
        })
    }
}
