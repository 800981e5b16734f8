//! Text that was rendered at build time, with named slots that the runtime escapes and fills.

use serde::{Deserialize, Serialize};

/// Stands on both sides of a slot's name. Content cannot hold control characters, so it cannot
/// forge a slot.
const MARK: char = '\u{1}';

/// Text with slots.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Template(pub String);

/// What goes into a slot.
#[derive(Clone, Copy)]
pub enum Slot<'a> {
    /// Anyone's text, which is escaped for HTML.
    Escaped(&'a str),
    /// Another filled template, or anything in plain text.
    Raw(&'a str),
}

impl Template {
    /// The marker for a slot of that name.
    pub fn slot(name: &str) -> String {
        format!("{MARK}{name}{MARK}")
    }

    /// Anyone's text, as HTML.
    pub fn escaped(text: &str) -> String {
        let mut html = String::new();
        escape(text, &mut html);
        html
    }

    /// Fills each slot that has a value, and leaves the others empty.
    pub fn fill(&self, values: &[(&str, Slot<'_>)]) -> String {
        let mut filled = String::with_capacity(self.0.len());
        for (at, piece) in self.0.split(MARK).enumerate() {
            let value = if at % 2 == 0 {
                Some(Slot::Raw(piece))
            } else {
                values
                    .iter()
                    .find(|(name, _)| *name == piece)
                    .map(|(_, value)| *value)
            };
            match value {
                Some(Slot::Raw(text)) => filled += text,
                Some(Slot::Escaped(text)) => escape(text, &mut filled),
                None => {}
            }
        }
        filled
    }
}

fn escape(text: &str, into: &mut String) {
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => *into += &format!("&#{};", u32::from(c)),
            _ => into.push(c),
        }
    }
}
