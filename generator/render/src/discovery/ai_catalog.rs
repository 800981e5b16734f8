//! The AI Catalog, through which server cards are found.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::addresses::{AI_CATALOG, ARD};
use crate::{File, Listing, Site, Subject};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Catalog<'a> {
    spec_version: &'a str,
    host: Value,
    entries: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    identifier: String,
    display_name: &'a str,
    r#type: &'a str,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    representative_queries: Vec<String>,
}

pub(crate) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let listing = subject.listing();
    let openapi = listing.has_actions.then(|| {
        entry(
            &listing,
            "openapi",
            "application/vnd.oai.openapi+json",
            &listing.addresses.openapi,
        )
    });
    let profile = entry(
        &listing,
        "profile",
        "text/markdown",
        &listing.addresses.file("profile.md"),
    );
    Ok(catalog(
        &listing.name,
        [server_card(&listing)]
            .into_iter()
            .chain(openapi)
            .chain([profile])
            .collect(),
    ))
}

pub(crate) fn render_site(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    Ok(catalog(
        &site.file.name,
        listings.iter().copied().map(server_card).collect(),
    ))
}

fn catalog(publisher: &str, entries: Vec<Entry<'_>>) -> Vec<File> {
    let catalog = Catalog {
        spec_version: "1.0",
        host: json!({ "displayName": publisher }),
        entries,
    };
    File::compact_json(AI_CATALOG, &catalog).with_aliases(&[ARD])
}

fn server_card(listing: &Listing) -> Entry<'_> {
    entry(
        listing,
        "mcp",
        "application/mcp-server-card+json",
        &listing.addresses.server_card(),
    )
}

fn entry<'a>(listing: &'a Listing, namespace: &str, media_type: &'a str, url: &str) -> Entry<'a> {
    Entry {
        identifier: format!(
            "urn:air:{}:{namespace}:{}",
            listing.addresses.publisher, listing.slug
        ),
        display_name: &listing.name,
        r#type: media_type,
        url: url.into(),
        description: listing.summary.as_deref(),
        representative_queries: queries(listing),
    }
}

/// What somebody might ask a registry, which wants two to five.
fn queries(
    Listing {
        name,
        city,
        offers,
        has_actions,
        ..
    }: &Listing,
) -> Vec<String> {
    let place = city
        .as_ref()
        .map(|city| format!(" in {city}"))
        .unwrap_or_default();
    let verb = if *has_actions { "contact" } else { "find" };
    let own = [
        format!("what does {name} offer"),
        format!("{verb} {name}{place}"),
    ];
    let offers = offers.iter().map(|offer| format!("{offer}{place}"));
    own.into_iter().chain(offers).collect()
}
