//! A translation in `_defaults.yaml` is of the text there. Where a nearer file says something else,
//! it would state the wrong fact.

use std::collections::HashMap;

use shopsign_model::drafts::List;
use shopsign_model::names::Named;

use super::pairing::key;
use crate::diagnostics::Located;
use crate::yaml::{Node, Yaml};

/// Takes out of `farther` the translations of those of its texts that `nearer` changes.
pub(crate) fn drop_outdated(farther: &mut Node, nearer: &Node) {
    let Some(mut translations) = farther.get("translations").cloned() else {
        return;
    };
    for (_, words) in entries(&mut translations) {
        retain(words, |key| {
            text(nearer, key).is_none() || is_unchanged(farther, nearer, key)
        });
        for (list, by_name) in entries(words) {
            let [old, new] = [&*farther, nearer].map(|file| items(file, list));
            for (name, words) in entries(by_name) {
                if let Some((old, new)) = old.get(&key(name)).zip(new.get(&key(name))) {
                    retain(words, |key| is_unchanged(old, new, key));
                }
            }
        }
    }
    if let Some((_, own)) = entries(farther).find(|(key, _)| key.value == "translations") {
        *own = translations;
    }
}

fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key)?.text().map(str::trim)
}

fn is_unchanged(old: &Node, new: &Node, key: &str) -> bool {
    text(old, key).is_none_or(|old| Some(old) == text(new, key))
}

fn items<'a>(file: &'a Node, list: &str) -> HashMap<String, &'a Node> {
    let name_keys = List::named(list).map_or(&[][..], List::name_keys);
    let items = file.get(list).map(Yaml::items).unwrap_or_default().iter();
    let named = |item: &'a Node| {
        let names = name_keys.iter().filter_map(move |name| text(item, name));
        names.map(move |name| (key(name), item))
    };
    items.flat_map(named).collect()
}

fn entries(node: &mut Node) -> impl Iterator<Item = &mut (Located<String>, Node)> {
    match &mut node.value {
        Yaml::Map(entries) => entries.iter_mut(),
        _ => [].iter_mut(),
    }
}

fn retain(node: &mut Node, is_kept: impl Fn(&str) -> bool) {
    if let Yaml::Map(entries) = &mut node.value {
        entries.retain(|(key, _)| is_kept(key));
    }
}
