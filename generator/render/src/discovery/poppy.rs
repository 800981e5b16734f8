//! The document of the Personal Agent Protocol. It lists only APIs, which that protocol lets answer
//! with no sign-in and no check of its sessions.

use anyhow::Result;
use serde_json::json;

use crate::{File, Subject, pruned};

/// It speaks for the host that serves it, so only a business that has one to itself gets it.
pub(crate) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let (addresses, name) = (&subject.addresses, &subject.manifest.name);
    let domain = subject.site.addresses.domain_of(subject.business);
    let Some(domain) = domain.filter(|_| addresses.mcp.starts_with("https://")) else {
        return Ok(Vec::new());
    };
    let requests = match subject.manifest.actions.is_empty() {
        true => "",
        false => ", and requests to it",
    };
    let api = |kind: &str, url: &str, how: &str| {
        let description = format!("Facts about {name}{requests}, {how}. No sign-in.");
        json!({ "type": kind, "url": url, "description": description })
    };
    let document = json!({
        "protocol_version": "1.0",
        "organization": { "name": name, "domain": domain, "logo_uri": subject.logo_url() },
        "apis": [api("mcp", &addresses.mcp, "as MCP tools"), api("openapi", &addresses.openapi, "over REST")],
    });
    Ok(vec![File::json(
        ".well-known/poppy.json",
        &pruned(document),
    )])
}
