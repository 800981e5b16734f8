//! Builds the tree from the YAML parser's events, within limits. Only this module and `syntax` know
//! that parser.

use std::sync::Arc;

use foldhash::HashMap;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle};

use super::{Node, Yaml, syntax};
use crate::diagnostics::{Located, Location, Problem, Report, Source};

const DEEPEST: usize = 16;
/// What a file may weigh once its aliases are written out: its text, and [`NODE_WEIGHT`] for each
/// value.
const HEAVIEST: usize = 8 * 1024 * 1024;
const NODE_WEIGHT: usize = 64;

type Parsed<T> = Result<T, (Location, Problem)>;

struct Builder<'a> {
    source: &'a Arc<Source>,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Node, usize)>,
    weight: usize,
    report: &'a mut Report,
}

pub(crate) fn parse(source: &Arc<Source>, report: &mut Report) -> Option<Node> {
    let events = Parser::new_from_str(&source.text);
    let document = Builder {
        source,
        events,
        anchors: HashMap::default(),
        weight: 0,
        report,
    }
    .document();
    document
        .map_err(|(at, problem)| report.error(&at, problem))
        .ok()
}

impl<'a> Builder<'a> {
    fn locate(&self, span: Span) -> Location {
        Location {
            source: Arc::clone(self.source),
            range: span.byte_range().unwrap_or_default(),
        }
    }

    /// The next event that starts or ends a value.
    fn next(&mut self) -> Parsed<Option<(Event<'a>, Location)>> {
        while let Some(event) = self.events.next() {
            let (event, span) = event.map_err(|error| syntax::explain(self.source, &error))?;
            if event.is_node()
                || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
            {
                return Ok(Some((event, self.locate(span))));
            }
        }
        Ok(None)
    }

    fn document(&mut self) -> Parsed<Node> {
        let start = Location {
            source: Arc::clone(self.source),
            range: 0..0,
        };
        let mut root = Node {
            value: Yaml::Empty,
            at: start,
        };
        while let Some(node) = self.node(0)? {
            match (&root.value, &node.value) {
                (_, Yaml::Empty) => {}
                (Yaml::Empty, _) => root = node,
                _ => {
                    return Err((
                        node.at,
                        Problem::new(
                            "a second document starts here",
                            "remove the `---`, or use a file for each",
                        ),
                    ));
                }
            }
        }
        Ok(root)
    }

    /// The next value, or nothing at the end of its collection.
    fn node(&mut self, depth: usize) -> Parsed<Option<Node>> {
        let Some((event, at)) = self.next()? else {
            return Ok(None);
        };
        if depth > DEEPEST {
            return Err((
                at,
                Problem::new(
                    format!("this is nested more than {DEEPEST} deep"),
                    "check the indentation and brackets",
                ),
            ));
        }
        let (weight_before, anchor) = (self.weight, event.anchor_id());
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            self.report.error(
                &at,
                Problem::new(
                    format!("YAML would drop `{}`", tag.original()),
                    "put the whole value in quotes",
                ),
            );
        }
        let value = match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, at).map(Some),
            Event::Scalar { value, style, .. } => self.scalar(&value, style, &at),
            Event::SequenceStart { .. } => Yaml::List(
                std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Parsed<_>>()?,
            ),
            Event::MappingStart { style, .. } => self.map(depth, style == StructureStyle::Flow)?,
            _ => return Ok(None),
        };
        self.add_weight(NODE_WEIGHT + value.text().map_or(0, str::len), &at)?;
        let node = Node { value, at };
        if let Some(anchor) = anchor {
            let weight = self.weight - weight_before;
            self.anchors.insert(anchor, (node.clone(), weight));
        }
        Ok(Some(node))
    }

    fn add_weight(&mut self, weight: usize, at: &Location) -> Parsed<()> {
        self.weight += weight;
        if self.weight > HEAVIEST {
            return Err((
                at.clone(),
                Problem::new(
                    "this file is over 8 MiB with its values and aliases written out",
                    "use fewer aliases",
                ),
            ));
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, at: Location) -> Parsed<Node> {
        let Some((node, weight)) = self
            .anchors
            .get(&anchor)
            .cloned()
            .filter(|(node, _)| height(node) <= DEEPEST)
        else {
            return Err((
                at,
                Problem::new(
                    "this alias is inside its own anchor, or nested too deep",
                    "write the value out",
                ),
            ));
        };
        self.add_weight(weight, &at).map(|()| node)
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, at: &Location) -> Yaml {
        let plain = matches!(style, ScalarStyle::Plain { .. });
        if plain && let Some(problem) = syntax::swallowed_by_comment(at) {
            self.report.error(at, problem);
        }
        let empty =
            text.trim().is_empty() || (plain && matches!(text, "~" | "null" | "Null" | "NULL"));
        if empty {
            Yaml::Empty
        } else {
            Yaml::Text(text.into())
        }
    }

    fn map(&mut self, depth: usize, in_braces: bool) -> Parsed<Yaml> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        let mut seen: HashMap<String, usize> = HashMap::default();
        while let (Some(key), value) = self.entry(depth)? {
            let (Some(name), Some(value)) = (key.text(), value) else {
                return Err((
                    key.at,
                    Problem::new(
                        "a key must be plain text",
                        "if this is a value, put it in quotes",
                    ),
                ));
            };
            if in_braces
                && matches!(value.value, Yaml::Empty)
                && let Some(problem) = syntax::split_by_comma(&key.at)
            {
                self.report.error(&key.at, problem);
            } else if name == "<<" {
                merged.extend(if let Yaml::List(maps) = value.value {
                    maps
                } else {
                    vec![value]
                });
            } else if let Some(&first) = seen.get(name) {
                let (first, _): &(Located<String>, _) = &entries[first];
                let message = format!(
                    "`{name}` is given twice; it is also on line {}",
                    first.at.position().0
                );
                self.report
                    .error(&key.at, Problem::new(message, "keep one, or join the two"));
            } else {
                seen.insert(name.into(), entries.len());
                entries.push((
                    Located {
                        value: name.to_owned(),
                        at: key.at.clone(),
                    },
                    value,
                ));
            }
        }
        for node in merged {
            let Yaml::Map(inherited) = node.value else {
                return Err((
                    node.at,
                    Problem::new("`<<` merges only keys", "give it a map"),
                ));
            };
            entries.extend(
                inherited
                    .into_iter()
                    .filter(|(key, _)| seen.insert(key.value.clone(), 0).is_none()),
            );
        }
        Ok(Yaml::Map(entries))
    }

    fn entry(&mut self, depth: usize) -> Parsed<(Option<Node>, Option<Node>)> {
        let Some(key) = self.node(depth + 1)? else {
            return Ok((None, None));
        };
        Ok((Some(key), self.node(depth + 1)?))
    }
}

fn height(node: &Node) -> usize {
    match &node.value {
        Yaml::List(items) => 1 + items.iter().map(height).max().unwrap_or(0),
        Yaml::Map(entries) => {
            1 + entries
                .iter()
                .map(|(_, value)| height(value))
                .max()
                .unwrap_or(0)
        }
        _ => 0,
    }
}
