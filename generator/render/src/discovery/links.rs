//! The links in a page's head and in its `Link` header.

use serde::Serialize;

use crate::addresses::{AI_CATALOG, API_CATALOG, ARD, Addresses};

#[derive(Serialize)]
pub(crate) struct Link {
    rel: &'static str,
    media_type: Option<&'static str>,
    href: String,
}

/// For any document root, given with its trailing slash.
pub(crate) fn of_root(root: &str) -> Vec<Link> {
    let link = |rel, media_type, path| Link {
        rel,
        media_type: Some(media_type),
        href: format!("{root}{path}"),
    };
    vec![
        link("ard", "application/ai-catalog+json", ARD),
        link("ai-catalog", "application/ai-catalog+json", AI_CATALOG),
        link("api-catalog", "application/linkset+json", API_CATALOG),
        link("describedby", "text/plain", "llms.txt"),
    ]
}

pub(crate) fn of_business(addresses: &Addresses) -> Vec<Link> {
    let mut links = of_root(&addresses.root);
    links.extend([
        Link {
            rel: "service-desc",
            media_type: Some("application/json"),
            href: addresses.openapi.clone(),
        },
        Link {
            rel: "alternate",
            media_type: Some("text/markdown"),
            href: addresses.file("profile.md"),
        },
        Link {
            rel: "mcp",
            media_type: None,
            href: addresses.mcp.clone(),
        },
    ]);
    links
}

/// The value of a `Link` header.
pub(crate) fn header(links: &[Link]) -> String {
    let entry = |Link {
                     rel,
                     media_type,
                     href,
                 }: &Link| {
        format!(
            "<{href}>; rel=\"{rel}\"{}",
            media_type
                .map(|name| format!("; type=\"{name}\""))
                .unwrap_or_default()
        )
    };
    links.iter().map(entry).collect::<Vec<_>>().join(", ")
}
