//! The API catalog of RFC 9727.

use anyhow::Result;
use serde_json::{Value, json};

use crate::render::addresses::{API_CATALOG, Addresses};
use crate::render::{File, Listing, Site, Subject};

pub(in crate::render) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    Ok(vec![catalog(&subject.addresses.page, apis(&subject.addresses).into())])
}

pub(in crate::render) fn render_site(site: &Site<'_>, listings: &[Listing]) -> Result<Vec<File>> {
    Ok(vec![catalog(&site.addresses.root(), listings.iter().flat_map(|listing| apis(&listing.addresses)).collect())])
}

fn apis(addresses: &Addresses) -> [Value; 2] {
    let api = |anchor: &str, description: &str, media_type: &str| {
        json!({
            "anchor": anchor,
            "service-desc": [{ "href": description, "type": media_type }],
            "service-doc": [{ "href": addresses.llms, "type": "text/plain" }],
        })
    };
    [
        api(&addresses.mcp, &addresses.server_card(), "application/mcp-server-card+json"),
        api(&addresses.api, &addresses.openapi, "application/json"),
    ]
}

fn catalog(root: &str, apis: Vec<Value>) -> File {
    let items: Value = apis.iter().map(|api| json!({ "href": api["anchor"] })).collect();
    let index = Value::from_iter([("anchor", format!("{root}{API_CATALOG}").into()), ("item", items)]);
    File::json(API_CATALOG, &Value::from_iter([("linkset", Value::from_iter([index].into_iter().chain(apis)))]))
}
