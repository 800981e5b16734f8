//! Brings a file up to date with its source.

mod merge;

use anyhow::Result;
use serde_json::Value;
use shopsign_content::diagnostics::{Problem, Severity};
use shopsign_content::inventory::ExistingFile;
use shopsign_content::yaml::{self, Node};
use shopsign_model::drafts::{Files, as_read, dropped_translations};

use crate::draft::Draft;
use crate::listing::{Listing, explained};
use crate::target::Target;
use merge::{Merged, Versions, merge, set};

/// A business that has moved must not get half of its new place.
const PLACE: [&str; 3] = ["address", "geo", "timezone"];
/// They may have come from a flag, which need not be given again.
const NEVER_REMOVED: [&str; 4] = ["timezone", "address.country", "currency", "language"];

/// What an update makes of one file.
pub(crate) struct Update {
    pub(crate) text: String,
    /// For the next one.
    pub(crate) base: Value,
    /// Where the source was followed.
    pub(crate) changes: Vec<String>,
    /// Where it was not, and why.
    pub(crate) conflicts: Vec<String>,
    /// What to look at in what was changed.
    pub(crate) notes: Vec<String>,
}

/// A file, and its source as it is now.
pub(crate) struct Pair<'a> {
    pub(crate) file: &'a ExistingFile,
    pub(crate) own: &'a Node,
    pub(crate) listing: &'a Listing,
    /// As a new file would be.
    pub(crate) draft: &'a Draft,
    pub(crate) target: &'a Target,
}

impl Pair<'_> {
    /// With no `base`, nobody knows which side has changed, so the file stays as it is.
    pub(crate) fn update(&self, base: Option<&Value>) -> Result<Update> {
        let file = self.own.to_json();
        let all = Versions {
            base: base.unwrap_or(&Value::Null),
            source: &self.draft.keys,
            file: &file,
        };
        let mut parts = self.merged(all, base.is_none());
        let mut text = self.rewritten(&file, &parts)?;
        if self.new_error(&text).is_some() {
            self.hold_back_errors(all, &mut parts)?;
            text = self.rewritten(&file, &parts)?;
        }
        let mut update = Update {
            notes: self.notes(&file, &parts),
            text,
            base: Value::Null,
            changes: Vec::new(),
            conflicts: Vec::new(),
        };
        for (key, merged, why) in parts {
            set(&mut update.base, key, merged.base);
            update.changes.extend(merged.changes);
            let worded = |(path, said)| format!("{path}: {why}; the source has {said}");
            update
                .conflicts
                .extend(merged.conflicts.into_iter().map(worded));
        }
        if let Some(status) = (self.listing.closed.as_ref()).filter(|_| file["draft"].is_null()) {
            update.conflicts.push(format!(
                "the source has {status}; if it has closed, delete the file"
            ));
        }
        if base.is_none() {
            update.base = self.draft.keys.clone();
        }
        Ok(update)
    }

    /// Each key, with why the source was not followed wherever it was not.
    fn merged<'a>(&self, all: Versions<'a>, is_first: bool) -> Vec<(&'a str, Merged, String)> {
        let is_unstated = |path: &str| {
            let left_out = self.draft.left_out.iter().map(String::as_str);
            let mut keys = left_out
                .chain(self.listing.unstated.iter().copied())
                .chain(NEVER_REMOVED);
            self.listing.is_unsure
                || keys.any(|key| {
                    path.strip_prefix(key)
                        .is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']))
                })
        };
        let merged = |key| (key, merge(key, all.get(key), &is_unstated));
        let parts = Vec::from_iter(all.keys().into_iter().map(merged));
        let is_place_disputed =
            (parts.iter()).any(|(key, it)| *key == "address" && !it.conflicts.is_empty());
        let is_half_moved = has_moved_without_coordinates(all, &parts);
        let judged = |(key, merged): (&'a str, Merged)| {
            let why = match () {
                () if is_first => {
                    "it differs, and there is no earlier import to tell who changed it"
                }
                () if self.listing.is_unsure || self.listing.doubted.contains(&key) => {
                    "the source is too doubtful to follow"
                }
                () if is_place_disputed && PLACE.contains(&key) => {
                    "the address was changed here too"
                }
                () if is_half_moved && PLACE.contains(&key) => {
                    "it has moved to another town with no new coordinates, so correct those or change the file by hand"
                }
                () => return (key, merged, "it was changed here too".into()),
            };
            (key, merged.held_back(all.get(key), key), why.into())
        };
        parts.into_iter().map(judged).collect()
    }

    fn rewritten(&self, file: &Value, parts: &[(&str, Merged, String)]) -> Result<String> {
        let mut wanted = file.clone();
        let mut changed = parts
            .iter()
            .filter(|(_, it, _)| !it.changes.is_empty())
            .peekable();
        if changed.peek().is_none() {
            return Ok(self.own.at.source.text.clone());
        }
        changed.for_each(|(key, merged, _)| set(&mut wanted, key, merged.file.clone()));
        yaml::rewritten(self.own, &wanted)
    }

    /// One that the file does not have already.
    fn new_error(&self, text: &str) -> Option<Problem> {
        let before = &self.own.at.source.text;
        (text != before).then_some(())?;
        let errors = |text: &str| {
            let (target, file) = (self.target, self.file);
            let report = target
                .inventory
                .check(&target.root, &file.path, &file.slug, text);
            let errors = report
                .0
                .into_iter()
                .filter(|it| it.severity == Severity::Error);
            errors.map(|found| found.problem)
        };
        let known = Vec::from_iter(errors(before));
        errors(text).find(|problem| !known.contains(problem))
    }

    /// Such as the removal of a service that can be booked. A key comes after those that it needs.
    fn hold_back_errors(
        &self,
        all: Versions<'_>,
        parts: &mut [(&str, Merged, String)],
    ) -> Result<()> {
        for at in 0..parts.len() {
            if let Some(problem) = self.new_error(&self.rewritten(all.file, &parts[..=at])?) {
                let (key, merged, why) = &mut parts[at];
                *merged = std::mem::take(merged).held_back(all.get(key), key);
                *why = format!("it would be an error ({})", explained(&problem));
            }
        }
        Ok(())
    }

    fn notes(&self, file: &Value, parts: &[(&str, Merged, String)]) -> Vec<String> {
        let changed = parts.iter().filter(|(_, it, _)| !it.changes.is_empty());
        let patch = Value::from_iter(changed.map(|(key, it, _)| (*key, it.file.clone())));
        let is_news = |note: &&String| {
            let key = note.split([':', '.']).next().unwrap_or_default();
            patch.get(key).is_some() || self.draft.left_out.iter().any(|it| it == key)
        };
        let mut notes = Vec::from_iter(self.draft.notes.iter().filter(is_news).cloned());
        let files = Files {
            own: file,
            inherited: &Value::Null,
        };
        let outdated = files
            .after(&patch)
            .map(|after| dropped_translations(files, &after));
        for language in outdated.unwrap_or_default() {
            notes.push(format!(
                "translations.{language}: it still translates what has now changed"
            ));
        }
        notes
    }
}

/// A new street or a new town alone may be a correction.
fn has_moved_without_coordinates(all: Versions<'_>, parts: &[(&str, Merged)]) -> bool {
    let changes = Vec::from_iter(parts.iter().flat_map(|(_, it)| &it.changes));
    let has_changed = |path: &str| changes.iter().any(|it| *it == path);
    let geo = all.get("geo");
    let [base, source, file] = [geo.base, geo.source, geo.file].map(as_read);
    let is_geo_new = has_changed("geo") || (source != base && source == file);
    has_changed("address.street") && has_changed("address.city") && !file.is_null() && !is_geo_new
}
