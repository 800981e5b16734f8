//! `.well-known/mcp.json`.

use anyhow::Result;
use serde_json::{Map, json};

use super::{File, Listing, Site, Subject};

const PATH: &str = ".well-known/mcp.json";

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    Ok(vec![File::json(PATH, &json!({ "mcpServers": { "business": { "url": subject.addresses.mcp } } }))])
}

pub(super) fn render_site(_: &Site<'_>, listings: &[Listing]) -> Result<Vec<File>> {
    let servers: Map<_, _> =
        listings.iter().map(|listing| (listing.slug.clone(), json!({ "url": listing.addresses.mcp }))).collect();
    Ok(vec![File::json(PATH, &json!({ "mcpServers": servers }))])
}
