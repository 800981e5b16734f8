//! What a service, a member of staff or a table is known by, across edits of the content.

use serde::{Deserialize, Serialize};

/// Bytes. An index of the store holds these, and cannot hold text of any length.
const LONGEST_KEY: usize = 100;

/// A name and an id. Bookings are stored with these, so their form must not change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// In the form of [`Label::key`].
    pub id: String,
    /// For people.
    pub name: String,
}

impl Label {
    /// With no id of its own, it is known by its name.
    pub fn new(name: &str, id: Option<&str>) -> Self {
        Self {
            id: Self::key(id.unwrap_or(name)),
            name: name.into(),
        }
    }

    /// Short, and equal for two names that differ only in case.
    pub fn key(text: &str) -> String {
        let lower = text.to_lowercase();
        if lower.len() > LONGEST_KEY {
            super::hash(lower.as_bytes())
        } else {
            lower
        }
    }

    /// With a name that is good only for comparing.
    pub fn short(&self) -> Self {
        Self {
            id: self.id.clone(),
            name: Self::key(&self.name),
        }
    }

    /// Which of today's it has become: the one with its id, or else the one with its name.
    pub fn among<'a>(&self, mut today: impl Iterator<Item = &'a Self> + Clone) -> Option<usize> {
        let by_id = today.clone().position(|label| label.id == self.id);
        by_id.or_else(|| {
            let name = Self::key(&self.name);
            today.position(|label| Self::key(&label.name) == name)
        })
    }

    /// Which one a caller means: the one with that name, or else the one with that id.
    pub fn called<'a>(
        text: &str,
        mut labels: impl Iterator<Item = &'a Self> + Clone,
    ) -> Option<usize> {
        let key = Self::key(text);
        let by_name = labels.clone().position(|it| Self::key(&it.name) == key);
        by_name.or_else(|| labels.position(|label| label.id == key))
    }
}
