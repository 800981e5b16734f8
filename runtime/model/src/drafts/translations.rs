//! What a draft does to the translations of the texts that it changes.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde_json::Value;

use super::{Files, List, as_read, items, name_of};
use crate::names::Named;

/// The translations of one of the files, less those of what is gone or different in `after`.
pub(super) fn still_true(file: &Value, files: Files<'_>, after: &Value) -> Value {
    let after = Files {
        own: after,
        ..files
    };
    let mut translations = file["translations"].clone();
    let languages = translations.as_object_mut().into_iter().flatten();
    for words in languages.filter_map(|(_, words)| words.as_object_mut()) {
        words.retain(|key, entries| {
            let Value::Object(entries) = entries else {
                return is_same(files.get(key), after.get(key));
            };
            let (old, new) = (originals(files, key), originals(after, key));
            entries.retain(|name, words| {
                let name = name_of(&name.as_str().into()).unwrap_or_default();
                let (old, new) = (old.get(&name), new.get(&name));
                if let (Some((old, new)), Value::Object(words)) = (old.zip(new), &mut *words) {
                    words.retain(|key, _| key == "keywords" || is_same(&old[key], &new[key]));
                }
                (old.is_none() || new.is_some()) && !as_read(words).is_null()
            });
            !entries.is_empty()
        });
    }
    if let Some(languages) = translations.as_object_mut() {
        // The language stays, with all its words in the original.
        let emptied = languages.values_mut().filter(|it| as_read(it).is_null());
        emptied.for_each(|words| *words = Value::Null);
    }
    translations
}

fn is_same(old: &Value, new: &Value) -> bool {
    as_read(old) == as_read(new)
}

/// What may be translated under that key, by the names that a translation gives.
fn originals<'a>(files: Files<'a>, key: &str) -> HashMap<String, &'a Value> {
    let of = |list: List| {
        let key = list.name();
        let inherited = items(&files.inherited[key]).iter();
        let inherited = inherited.filter(move |_| list.adds_up() || files.own[key].is_null());
        inherited.chain(items(&files.own[key]))
    };
    let by = |key: &'static str| move |item: &'a Value| Some((name_of(&item[key])?, item));
    match List::named(key) {
        Some(list @ List::SpecialHours) => {
            let of_parts = of(List::OtherHours).flat_map(|part| items(&part[key]));
            of(list).chain(of_parts).filter_map(by("note")).collect()
        }
        Some(list) => {
            let named = |item: &'a Value| list.names(item).into_iter().map(move |it| (it, item));
            of(list).flat_map(named).collect()
        }
        None if key == "categories" => of(List::Products).filter_map(by("category")).collect(),
        None => HashMap::default(),
    }
}

/// The languages in which a business has words, its own or inherited, that it no longer has once its
/// file is `after`.
pub fn dropped_translations(files: Files<'_>, after: &Value) -> Vec<String> {
    fn lacks(before: &Value, after: [&Value; 2]) -> bool {
        match before {
            Value::Object(keys) => {
                (keys.iter()).any(|(key, it)| lacks(it, after.map(|it| &it[key])))
            }
            _ => after.iter().all(|it| it.is_null()) && !before.is_null(),
        }
    }
    let left = [
        &after["translations"],
        &still_true(files.inherited, files, after),
    ];
    let languages = [files.own, files.inherited].map(|file| file["translations"].as_object());
    let languages = languages.into_iter().flatten().flatten();
    let thinned = languages.filter(|(code, words)| lacks(words, left.map(|it| &it[code])));
    Vec::from_iter(BTreeSet::from_iter(thinned.map(|(code, _)| code.clone())))
}
