//! A file's keys as a tree, in which any part can be turned into a comment.

use crate::text::{markdown, one_line};

#[derive(Default)]
pub(super) struct Entry {
    /// Empty for an item of a list, and for the file as a whole.
    pub(super) key: String,
    pub(super) text: String,
    pub(super) children: Vec<Entry>,
    pub(super) notes: Vec<String>,
    pub(super) is_comment: bool,
    /// Whether the text is the importer's own, and takes no quotes.
    pub(super) is_literal: bool,
    /// Whether its parent would be wrong without it.
    is_vital: bool,
}

impl Entry {
    pub(super) fn line(key: &str, text: &str) -> Self {
        Self {
            key: key.into(),
            text: one_line(text),
            ..Self::default()
        }
    }

    pub(super) fn literal(key: &str, text: &'static str) -> Self {
        Self {
            is_literal: true,
            ..Self::line(key, text)
        }
    }

    pub(super) fn prose(key: &str, text: &str) -> Self {
        Self {
            key: key.into(),
            text: markdown(text),
            ..Self::default()
        }
    }

    pub(super) fn group(key: &str, children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            key: key.into(),
            children: children.into_iter().collect(),
            ..Self::default()
        }
    }

    pub(super) fn item(children: impl IntoIterator<Item = Self>) -> Self {
        Self::group("", children)
    }

    pub(super) fn list(key: &str, items: &[String]) -> Self {
        Self::group(key, items.iter().map(|item| Self::line("", item)))
    }

    pub(super) fn vital(self) -> Self {
        Self {
            is_vital: true,
            ..self
        }
    }

    pub(super) fn noting(mut self, note: impl Into<String>) -> Self {
        self.note(&note.into());
        self
    }

    pub(super) fn commented(self) -> Self {
        Self {
            is_comment: true,
            ..self
        }
    }

    pub(super) fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.into());
        }
    }

    /// Whether there is nothing to write for it but its notes.
    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.children.iter().all(Self::is_empty)
    }

    /// Whether a reader of the file would find a value here.
    pub(super) fn has_value(&self) -> bool {
        !self.is_comment && (!self.text.is_empty() || self.children.iter().any(Self::has_value))
    }

    /// Whether any of it is a comment.
    pub(super) fn has_comment(&self) -> bool {
        self.is_comment || self.children.iter().any(Self::has_comment)
    }

    /// Comments out the entry at a route of indexes, and each parent that needs it. Says whether
    /// anything changed.
    pub(super) fn refuse(&mut self, route: &[usize], why: &str) -> bool {
        let entry = self.smallest_whole(route);
        entry.note(&format!("left out: {why}"));
        !std::mem::replace(&mut entry.is_comment, true)
    }

    /// Notes a doubt about the entry at a route.
    pub(super) fn warn(&mut self, route: &[usize], doubt: &str) {
        self.smallest_whole(route).note(doubt);
    }

    fn smallest_whole(&mut self, route: &[usize]) -> &mut Self {
        let (mut entry, mut depth) = (&*self, 0);
        for (at, &index) in route.iter().enumerate() {
            entry = &entry.children[index];
            depth = if entry.is_vital { depth } else { at + 1 };
        }
        route[..depth]
            .iter()
            .fold(self, |entry, &index| &mut entry.children[index])
    }
}
