//! The fixed wording of one language, from the theme's `lang/` files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Phrases by their keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Words(pub BTreeMap<String, String>);

impl Words {
    /// A phrase, if there is one.
    pub fn find(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A phrase, or nothing.
    pub fn get(&self, key: &str) -> &str {
        self.find(key).unwrap_or_default()
    }

    /// One of the names in a list such as `weekdays`, which are set apart by commas.
    pub fn nth(&self, key: &str, at: usize) -> &str {
        self.get(key).split(',').nth(at).unwrap_or_default().trim()
    }

    /// A phrase, with `{0}`, `{1}` and so on filled in.
    pub fn fill(&self, key: &str, values: &[&str]) -> String {
        let mut pieces = self.get(key).split('{');
        let mut text = String::from(pieces.next().unwrap_or_default());
        for (number, rest) in pieces.map(|piece| piece.split_once('}').unwrap_or(("", piece))) {
            text.extend(
                number
                    .parse()
                    .ok()
                    .and_then(|at: usize| values.get(at).copied()),
            );
            text += rest;
        }
        text
    }

    /// The items that are not empty, with this language's comma between them.
    pub fn list(&self, items: impl IntoIterator<Item = String>) -> String {
        items
            .into_iter()
            .filter(|item| !item.is_empty())
            .collect::<Vec<_>>()
            .join(self.get("comma"))
    }
}
