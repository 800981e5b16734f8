//! The files that a business offers as resources, each under its public address.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::views;
use crate::site::{Business, Unavailable};

/// Path, media type, title and description.
const RESOURCES: [(&str, &str, &str, &str); 3] = [
    (
        "profile.md",
        "text/markdown",
        "Business profile",
        "Services, prices, hours, FAQs, policies and contact details.",
    ),
    (
        "llms.txt",
        "text/plain",
        "Guide for agents",
        "The business's addresses, and the fields of each action.",
    ),
    (
        "openapi.json",
        "application/json",
        "OpenAPI document",
        "The same tools and actions over REST, with the shape of each result.",
    ),
];

pub(super) fn list(business: &Business) -> Vec<Value> {
    let describe = |(path, media_type, title, description)| {
        let uri = format!("{}{path}", business.urls.page);
        json!({ "uri": uri, "name": path, "title": title, "description": description, "mimeType": media_type })
    };
    RESOURCES.into_iter().map(describe).collect()
}

pub(super) async fn read(
    business: &Business,
    uri: &str,
    now: Timestamp,
) -> Result<Option<Value>, Unavailable> {
    let wanted = uri.strip_prefix(&business.urls.page);
    let Some((path, media_type, ..)) = RESOURCES
        .into_iter()
        .find(|(path, ..)| Some(*path) == wanted)
    else {
        return views::read(business, uri).await;
    };
    let mut text = business.text(path).await?;
    if path == "profile.md" {
        text = business
            .lapsing
            .current(&text, || business.date_at(now))
            .into();
    }
    Ok(Some(
        json!({ "uri": uri, "mimeType": media_type, "text": text }),
    ))
}
