//! `.well-known/mcp.json`.

use anyhow::Result;
use serde_json::{Map, json};

use crate::render::{File, Listing, Site, Subject};

const PATH: &str = ".well-known/mcp.json";

pub(in crate::render) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    Ok(vec![File::json(PATH, &json!({ "mcpServers": { "business": { "url": subject.addresses.mcp } } }))])
}

pub(in crate::render) fn render_site(_: &Site<'_>, listings: &[Listing]) -> Result<Vec<File>> {
    let servers: Map<_, _> =
        listings.iter().map(|listing| (listing.slug.clone(), json!({ "url": listing.addresses.mcp }))).collect();
    Ok(vec![File::json(PATH, &json!({ "mcpServers": servers }))])
}
