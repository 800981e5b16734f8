//! What an owner's assistant is told about content: the reference, and each business's editable
//! keys.

use anyhow::Result;
use serde_json::{Value, json};
use shopsign_content::yaml::{Node, Yaml};
use shopsign_content::{Business, schema};
use shopsign_model::drafts::{EDITABLE_KEYS, EDITABLE_OF_STAFF};
use shopsign_model::manifest::{Content, Editing};

use super::{Site, pruned};

/// The content contract, for the manifests.
pub(super) fn editing(site: &Site<'_>) -> Result<Editing> {
    let schema = schema::File::Business.schema();
    let (mut editable, mut fixed) = (Vec::new(), Vec::new());
    for (key, value) in schema["properties"].as_object().into_iter().flatten() {
        describe(
            key,
            value,
            false,
            0,
            if EDITABLE_KEYS.contains(&key.as_str()) {
                &mut editable
            } else {
                &mut fixed
            },
        );
    }
    let mut context = tera::Context::new();
    context.insert("editable", &editable);
    context.insert("fixed", &fixed);
    let reference = site.theme.render("reference.md", &context)?;
    Ok(Editing { reference, schema })
}

/// Adds a key, and then the keys below it.
fn describe(key: &str, schema: &Value, is_required: bool, depth: usize, rows: &mut Vec<Value>) {
    let list =
        Some(&schema["anyOf"][0]).filter(|first| first["type"].to_string().contains("array"));
    let item = list.map_or(schema, |list| &list["items"]);
    let below = if key == "translations" {
        &item["additionalProperties"]
    } else {
        item
    };
    rows.push(json!({
        "indent": "  ".repeat(depth),
        "key": key,
        "is_list": list.is_some(),
        "is_required": is_required,
        "help": schema["description"],
        "examples": item.get("examples").unwrap_or(&json!([])),
    }));
    for (key, member) in below["properties"].as_object().into_iter().flatten() {
        let is_required = item["required"]
            .as_array()
            .is_some_and(|required| required.iter().any(|name| name == key));
        describe(key, member, is_required, depth + 1, rows);
    }
}

pub(super) fn content(business: &Business) -> Content {
    let editable = |keys: Option<&Node>| {
        let entries = EDITABLE_KEYS
            .iter()
            .filter_map(|&key| Some((key, keys?.get(key)?.to_json())));
        let mut editable: Value = entries.collect();
        let staff = keys.and_then(|keys| keys.get("booking")?.get("staff"));
        let staff = staff.map(Yaml::items).unwrap_or_default().iter();
        editable["booking"] = json!({ "staff": Vec::from_iter(staff.map(hours_of)) });
        pruned(editable)
    };
    Content::new(
        &editable(Some(&business.layers.own)),
        &editable(business.layers.inherited().as_ref()),
    )
}

/// Not their calendars or their addresses.
fn hours_of(staff: &Node) -> Value {
    let keys = ["name"].into_iter().chain(EDITABLE_OF_STAFF);
    keys.filter_map(|key| Some((key, staff.get(key)?.to_json())))
        .collect()
}
