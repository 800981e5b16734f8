//! Pairs each item with its translation, and notes what is left over on either side.

use std::collections::HashMap;

use super::keys::ByName;
use crate::diagnostics::{Located, Problem};

/// Of one kind, in what `check` lists.
const MOST_LISTED: usize = 50;

/// What was left over of one translation.
#[derive(Default)]
pub(super) struct Pairing {
    /// The translations that have no item.
    pub(super) orphans: Vec<Located<Problem>>,
    /// By kind, the items that have no translation, or only part of one.
    gaps: Vec<(&'static str, Vec<String>)>,
}

/// The keys of one item that stay in the original language.
#[derive(Default)]
pub(super) struct Kept(Vec<&'static str>);

impl Kept {
    /// Replaces a text, if there is a translation.
    pub(super) fn put<T>(&mut self, key: &'static str, text: &mut T, translation: Option<T>) {
        match translation {
            Some(translation) => *text = translation,
            None => self.0.push(key),
        }
    }

    /// The same for a text that need not be there.
    pub(super) fn put_optional<T>(
        &mut self,
        key: &'static str,
        text: &mut Option<T>,
        translation: Option<T>,
    ) {
        if text.is_some() || translation.is_some() {
            self.put(key, text, translation.map(Some));
        }
    }
}

/// Equal for two names that differ only in case or spacing.
pub(super) fn key(name: &str) -> String {
    Vec::from_iter(name.split_whitespace())
        .join(" ")
        .to_lowercase()
}

impl Pairing {
    /// `names` gives what an item may be called, of which the first is shown. `translate` is called
    /// for every item, with nothing if it has no entry.
    pub(super) fn each<'a, Item: 'a, Words>(
        &mut self,
        kind: &'static str,
        items: impl IntoIterator<Item = &'a mut Item>,
        names: impl Fn(&Item) -> Vec<String>,
        entries: &ByName<Words>,
        mut translate: impl FnMut(&mut Self, &mut Kept, &mut Item, Option<&Words>),
    ) {
        let places = entries.0.iter().enumerate();
        let places: HashMap<_, _> = places.map(|(at, (name, _))| (key(name), at)).collect();
        let (mut is_used, mut known) = (vec![false; entries.0.len()], Vec::new());
        for item in items {
            let names = names(item);
            let found = Vec::from_iter(names.iter().filter_map(|name| places.get(&key(name))));
            found.iter().for_each(|&&at| is_used[at] = true);
            let (words, mut kept) = (found.last().map(|&&at| &entries.0[at].1), Kept::default());
            translate(self, &mut kept, item, words);
            let shown = names.first().cloned().unwrap_or_default();
            match words {
                _ if kept.0.is_empty() => {}
                Some(_) => self.note(kind, format!("{shown} ({})", kept.0.join(", "))),
                None => self.note(kind, shown),
            }
            known.extend(names);
        }
        let unused = entries.0.iter().zip(is_used).filter(|(_, used)| !used);
        for ((name, _), _) in unused {
            // A suggestion takes a look at every name.
            let most = if self.orphans.len() < MOST_LISTED {
                known.len()
            } else {
                0
            };
            let known = known.iter().take(most).map(String::as_str);
            let otherwise = "write it as the original has it, or remove its translation";
            let value = Problem {
                message: format!(
                    "`{}` is translated, but is not among the {kind}",
                    name.value
                ),
                ..Problem::unknown(kind, name, known, otherwise)
            };
            let at = name.at.clone();
            self.orphans.push(Located { value, at });
        }
    }

    /// For items that are nothing but their text.
    pub(super) fn texts<'a>(
        &mut self,
        kind: &'static str,
        texts: impl IntoIterator<Item = &'a mut String>,
        entries: &ByName<impl ToString>,
    ) {
        let names = |text: &String| vec![text.clone()];
        self.each(kind, texts, names, entries, |_, kept, text, words| {
            kept.put("text", text, words.map(ToString::to_string));
        });
    }

    /// For the keys of the business itself.
    pub(super) fn note_keys(&mut self, kept: Kept) {
        kept.0
            .into_iter()
            .for_each(|key| self.note("keys", key.into()));
    }

    fn note(&mut self, kind: &'static str, item: String) {
        match self.gaps.iter_mut().find(|(other, _)| *other == kind) {
            Some((_, items)) => items.push(item),
            None => self.gaps.push((kind, vec![item])),
        }
    }

    /// A sentence for each kind of item of which some stay in the original language.
    pub(super) fn untranslated(self, language: &str) -> impl Iterator<Item = Problem> {
        self.gaps.into_iter().map(move |(kind, mut items)| {
            let mut seen = std::collections::HashSet::new();
            items.retain(|item| seen.insert(item.clone()));
            let more = items.len().saturating_sub(MOST_LISTED);
            items.truncate(MOST_LISTED);
            items.extend((more > 0).then(|| format!("and {more} more")));
            Problem::new(
                format!(
                    "these {kind} are not translated into `{language}`: {}",
                    items.join("; ")
                ),
                "they are shown in the original language",
            )
        })
    }
}
