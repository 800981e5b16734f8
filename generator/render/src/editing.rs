//! What an owner's assistant is told about content: the reference, and each business's editable
//! keys.

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use shopsign_content::yaml::{Node, Yaml};
use shopsign_content::{Business, schema};
use shopsign_model::drafts::{EDITABLE_KEYS, EDITABLE_OF_STAFF};
use shopsign_model::manifest::{Content, Editing};

use super::Site;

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
    let inherited = business.layers.inherited();
    Content::new(
        &editable(Some(&business.layers.own)),
        &editable(inherited.as_ref()),
    )
}

#[derive(Serialize)]
struct Editable<'a> {
    #[serde(flatten)]
    keys: Picked<'a>,
    booking: Booking<'a>,
}

#[derive(Serialize)]
struct Booking<'a> {
    /// Not their calendars or their addresses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    staff: Vec<Picked<'a>>,
}

/// Some keys of a map.
struct Picked<'a>(Vec<(&'a str, &'a Yaml)>);

fn editable(keys: Option<&Node>) -> Editable<'_> {
    let staff = keys.and_then(|keys| keys.get("booking")?.get("staff"));
    let staff = staff.map(Yaml::items).unwrap_or_default().iter();
    let hours_of = |staff| Picked::of(Some(staff), ["name"].into_iter().chain(EDITABLE_OF_STAFF));
    Editable {
        keys: Picked::of(keys, EDITABLE_KEYS.into_iter()),
        booking: Booking {
            staff: staff.map(hours_of).collect(),
        },
    }
}

impl<'a> Picked<'a> {
    fn of(map: Option<&'a Node>, keys: impl Iterator<Item = &'a str>) -> Self {
        let entries = keys.filter_map(|key| Some((key, &map?.get(key)?.value)));
        Self(entries.filter(|(_, value)| value.is_stated()).collect())
    }
}

impl Serialize for Picked<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
