//! A compiled-in table whose lines start with a country's code.

use std::collections::HashMap;
use std::sync::OnceLock;

/// The text, and where each country's lines are once that has been asked.
pub(super) struct Table(
    &'static str,
    OnceLock<HashMap<&'static str, Vec<&'static str>>>,
);

impl Table {
    pub(super) const fn new(text: &'static str) -> Self {
        Self(text, OnceLock::new())
    }

    /// The cells of each of that country's lines.
    pub(super) fn rows(
        &self,
        country: &str,
    ) -> impl Iterator<Item = std::str::Split<'static, char>> {
        let by_country = self.1.get_or_init(|| {
            let mut by_country: HashMap<_, Vec<_>> = HashMap::new();
            for line in self.0.lines().filter(|line| !line.starts_with('#')) {
                by_country
                    .entry(line.get(..2).unwrap_or(line))
                    .or_default()
                    .push(line);
            }
            by_country
        });
        by_country
            .get(country)
            .into_iter()
            .flatten()
            .map(|line| line.split('\t'))
    }
}
