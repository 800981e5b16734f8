//! Joins what a source has changed since the last import with what people have changed in the file.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};
use shopsign_model::drafts::as_read;

use crate::text::excerpt;

/// Their keys are joined one by one. Hours and coordinates are taken whole.
const SECTIONS: [&str; 3] = ["address", "service_area", "booking"];
/// Lists that are joined item by item, with what tells their items apart.
const LISTS: [(&str, &[&str]); 4] = [
    ("services", &["name"]),
    ("faqs", &["question"]),
    ("links", &["url"]),
    ("special_hours", &["date", "from", "to"]),
];

/// One value in its three states. Null is none.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    /// At the last import.
    pub(super) base: &'a Value,
    pub(super) source: &'a Value,
    pub(super) file: &'a Value,
}

/// What came of one of the file's keys.
#[derive(Default)]
pub(super) struct Merged {
    pub(super) file: Value,
    /// For the next update. It stays as it was wherever the source was not followed.
    pub(super) base: Value,
    /// Where the source was followed.
    pub(super) changes: Vec<String>,
    /// Where it was not, with what it says.
    pub(super) conflicts: Vec<(String, String)>,
}

impl<'a> Versions<'a> {
    pub(super) fn get(self, key: &str) -> Self {
        Self {
            base: &self.base[key],
            source: &self.source[key],
            file: &self.file[key],
        }
    }

    /// Those that the source has or had.
    pub(super) fn keys(self) -> Vec<&'a str> {
        let both = [self.source, self.base]
            .into_iter()
            .filter_map(Value::as_object);
        let (keys, mut seen) = (both.flat_map(Map::keys), HashSet::new());
        keys.map(String::as_str)
            .filter(|key| seen.insert(*key))
            .collect()
    }
}

/// `is_unstated` says of a path whether the source may just be silent about it.
pub(super) fn merge(path: &str, of: Versions<'_>, is_unstated: &dyn Fn(&str) -> bool) -> Merged {
    let list = LISTS.iter().find(|(key, _)| *key == path);
    let is = |test: fn(&Value) -> bool| {
        [of.base, of.source, of.file]
            .iter()
            .all(|it| it.is_null() || test(it))
    };
    match list {
        Some((_, names)) if is(Value::is_array) => merge_items(path, of, names, is_unstated),
        _ if SECTIONS.contains(&path) && is(Value::is_object) => merge_keys(path, of, is_unstated),
        _ => merge_whole(path, of, is_unstated),
    }
}

fn merge_whole(path: &str, of: Versions<'_>, is_unstated: &dyn Fn(&str) -> bool) -> Merged {
    let [base, source, file] = [of.base, of.source, of.file].map(as_read);
    let mut merged = Merged {
        file: of.file.clone(),
        base: of.base.clone(),
        ..Merged::default()
    };
    if source == base || (source.is_null() && is_unstated(path)) {
        return merged;
    }
    if file != base && file != source {
        merged.conflicts.push((path.into(), shown(&source)));
        return merged;
    }
    merged.base = of.source.clone();
    if file != source {
        merged.file = of.source.clone();
        merged.changes.push(path.into());
    }
    merged
}

fn merge_keys(path: &str, of: Versions<'_>, is_unstated: &dyn Fn(&str) -> bool) -> Merged {
    let mut merged = Merged {
        file: of.file.clone(),
        ..Merged::default()
    };
    for key in of.keys() {
        let part = merge_whole(&format!("{path}.{key}"), of.get(key), is_unstated);
        let (file, base) = merged.take_in(part);
        set(&mut merged.file, key, file);
        set(&mut merged.base, key, base);
    }
    merged
}

fn merge_items(
    path: &str,
    of: Versions<'_>,
    keys: &[&str],
    is_unstated: &dyn Fn(&str) -> bool,
) -> Merged {
    let [base, source, file] = [of.base, of.source, of.file].map(|list| named(list, keys));
    let mut seen = HashSet::new();
    let names = file
        .iter()
        .chain(&source)
        .chain(&base)
        .map(|(name, _)| name);
    let names = Vec::from_iter(names.filter(|name| seen.insert(*name)));
    let lists =
        [&base, &source, &file].map(|list| HashMap::<_, _>::from_iter(list.iter().cloned()));
    let (mut merged, mut items) = (Merged::default(), [Vec::new(), Vec::new()]);
    for name in names {
        let [base, source, file] = lists
            .each_ref()
            .map(|it| it.get(name).copied().unwrap_or(&Value::Null));
        let (item, path) = (
            Versions { base, source, file },
            format!("{path}[{}]", excerpt(&name.0)),
        );
        let part = match [base, source, file].iter().all(|it| it.is_object()) {
            true => merge_keys(&path, item, is_unstated),
            false => merge_whole(&path, item, is_unstated),
        };
        let (file, base) = merged.take_in(part);
        for (list, item) in items.iter_mut().zip([file, base]) {
            list.extend((!item.is_null()).then_some(item));
        }
    }
    [merged.file, merged.base] = items.map(|list| Some(list).filter(|it| !it.is_empty()).into());
    merged
}

/// Each item under its name, and how many before it have that name too.
fn named<'a>(list: &'a Value, keys: &[&str]) -> Vec<((String, usize), &'a Value)> {
    let mut counts = HashMap::new();
    let name = |item: &'a Value| {
        let parts = keys.iter().filter_map(|key| item[key].as_str());
        let name = Vec::from_iter(parts.map(str::trim)).join(" to ");
        let count = counts
            .entry(name.clone())
            .and_modify(|it| *it += 1)
            .or_insert(0);
        ((name, *count), item)
    };
    list.as_array().into_iter().flatten().map(name).collect()
}

impl Merged {
    fn take_in(&mut self, part: Self) -> (Value, Value) {
        self.changes.extend(part.changes);
        self.conflicts.extend(part.conflicts);
        (part.file, part.base)
    }

    /// The same, with the source not followed after all.
    pub(super) fn held_back(self, of: Versions<'_>, key: &str) -> Self {
        let held =
            (!self.changes.is_empty()).then(|| vec![(key.into(), shown(&as_read(of.source)))]);
        Self {
            file: of.file.clone(),
            base: of.base.clone(),
            changes: Vec::new(),
            conflicts: held.unwrap_or(self.conflicts),
        }
    }
}

/// Null removes the key.
pub(super) fn set(section: &mut Value, key: &str, value: Value) {
    match (section.as_object_mut(), value) {
        (Some(keys), Value::Null) => drop(keys.shift_remove(key)),
        (None, Value::Null) => {}
        (_, value) => section[key] = value,
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::String(text) => format!("`{}`", excerpt(text)),
        other => format!("`{}`", excerpt(&other.to_string().replace('"', ""))),
    }
}
