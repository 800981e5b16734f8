//! A page's microdata, as the JSON-LD that would say the same.

use scraper::{ElementRef, Html};
use serde_json::{Map, Value};

use super::json::{add, with_usual_keys};

/// No business is described more deeply, or at greater length.
const DEEPEST: usize = 8;
const MOST_BYTES: usize = 8 << 20;
/// Of these, a link's text is the value. Of any other property, its address is.
const WORDED: [&str; 5] = ["name", "legalName", "telephone", "streetAddress", "address"];

/// The items that are no other's property.
pub(super) fn read(html: &Html) -> Vec<Value> {
    let all = html.root_element().descendent_elements();
    let tops = all.filter(|tag| tag.attr("itemscope").is_some() && tag.attr("itemprop").is_none());
    let mut room = MOST_BYTES;
    tops.map(|tag| with_usual_keys(item(tag, 0, &mut room)))
        .collect()
}

fn item(scope: ElementRef<'_>, depth: usize, room: &mut usize) -> Value {
    let mut node = Map::new();
    for kind in scope
        .attr("itemtype")
        .unwrap_or_default()
        .split_whitespace()
    {
        let name = kind.trim_end_matches('/').rsplit('/').next();
        add(&mut node, "@type".into(), name.into());
    }
    let mut waiting = Vec::from_iter(scope.child_elements().filter(|_| depth < DEEPEST));
    waiting.reverse();
    while let Some(tag) = waiting.pop().filter(|_| *room > 0) {
        let is_item = tag.attr("itemscope").is_some();
        if let Some(names) = tag.attr("itemprop") {
            for name in names.split_whitespace().take(DEEPEST) {
                let value = match is_item {
                    true => item(tag, depth + 1, room),
                    false => text(tag, name, room).into(),
                };
                add(&mut node, name.into(), value);
            }
        }
        let first = waiting.len();
        waiting.extend(tag.child_elements().filter(|_| !is_item));
        waiting[first..].reverse();
    }
    node.into()
}

/// As HTML, which the reader of JSON-LD turns into text.
fn text(tag: ElementRef<'_>, property: &str, room: &mut usize) -> String {
    let dialled = tag.attr("href").filter(|it| it.starts_with("tel:"));
    let has_digits = || {
        tag.text()
            .any(|text| text.contains(|c: char| c.is_ascii_digit()))
    };
    let attribute = match tag.value().name() {
        _ if let Some(content) = tag.attr("content") => Some(content),
        "a" if dialled.is_some() && !has_digits() => dialled,
        "a" if WORDED.contains(&property) => None,
        "a" | "area" | "link" => tag.attr("href"),
        "img" if WORDED.contains(&property) => tag.attr("alt"),
        "img" | "iframe" => tag.attr("src"),
        "data" | "meter" => tag.attr("value"),
        _ => tag.attr("datetime"),
    };
    let html = || Vec::from_iter(tag.inner_html().split_whitespace()).join(" ");
    let text = attribute.map_or_else(html, String::from);
    *room = room.saturating_sub(text.len() + 1);
    text
}
