//! `.well-known/mcp.json`.

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::{File, Listing, Site, Subject};

const PATH: &str = ".well-known/mcp.json";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Servers<'a> {
    /// Each name, and its endpoint.
    #[serde(serialize_with = "by_name")]
    mcp_servers: Vec<(&'a str, &'a str)>,
}

fn by_name<S: Serializer>(servers: &[(&str, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Server<'a> {
        url: &'a str,
    }
    serializer.collect_map(servers.iter().map(|(name, url)| (name, Server { url })))
}

pub(crate) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let mcp_servers = vec![("business", &*subject.addresses.mcp)];
    Ok(vec![File::json(PATH, &Servers { mcp_servers })])
}

pub(crate) fn render_site(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    let directory = site.directory();
    // No business can have the slug `mcp`.
    let directory = directory.iter().map(|url| ("mcp", &**url));
    let businesses = listings.iter().map(|it| (&*it.slug, &*it.addresses.mcp));
    let mcp_servers = directory.chain(businesses).collect();
    Ok(vec![File::json(PATH, &Servers { mcp_servers })])
}
