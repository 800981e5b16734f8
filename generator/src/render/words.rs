//! The fixed wording of one language, from the theme's `lang/` files.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

#[derive(Default, Serialize)]
pub(super) struct Words(BTreeMap<String, String>);

impl Words {
    /// Lays a language file over what is there.
    pub(super) fn add(&mut self, yaml: &str) -> Result<()> {
        self.0.extend(serde_saphyr::from_str::<BTreeMap<String, String>>(yaml)?);
        Ok(())
    }

    /// Takes what this language lacks from another.
    pub(super) fn or(self, fallback: &Self) -> Self {
        Self(fallback.0.clone().into_iter().chain(self.0).collect())
    }

    pub(super) fn find(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub(super) fn get(&self, key: &str) -> &str {
        self.find(key).unwrap_or_default()
    }

    /// One of the names in a list such as `weekdays`, which are set apart by commas.
    pub(super) fn nth(&self, key: &str, at: usize) -> &str {
        self.get(key).split(',').nth(at).unwrap_or_default().trim()
    }

    /// A phrase, with `{0}`, `{1}` and so on filled in.
    pub(super) fn fill(&self, key: &str, values: &[&str]) -> String {
        let mut pieces = self.get(key).split('{');
        let mut text = String::from(pieces.next().unwrap_or_default());
        for (number, rest) in pieces.map(|piece| piece.split_once('}').unwrap_or(("", piece))) {
            text.extend(number.parse().ok().and_then(|at: usize| values.get(at).copied()));
            text += rest;
        }
        text
    }

    pub(super) fn list(&self, items: impl IntoIterator<Item = String>) -> String {
        items.into_iter().filter(|item| !item.is_empty()).collect::<Vec<_>>().join(self.get("comma"))
    }
}
