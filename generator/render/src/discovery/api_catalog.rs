//! The API catalog of RFC 9727.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use crate::addresses::API_CATALOG;
use crate::{File, Listing, Site, Subject};

#[derive(Serialize)]
struct Catalog<'a> {
    linkset: Vec<Links<'a>>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "kebab-case")]
enum Links<'a> {
    Index {
        anchor: String,
        item: Vec<Target<'a>>,
    },
    Api {
        anchor: &'a str,
        service_desc: [Target<'a>; 1],
        service_doc: [Target<'a>; 1],
    },
}

#[derive(Serialize)]
struct Target<'a> {
    href: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'a str>,
}

pub(crate) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    Ok(vec![catalog(
        &subject.addresses.page,
        &[&subject.listing()],
    )])
}

pub(crate) fn render_site(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    Ok(vec![catalog(&site.addresses.root(), listings)])
}

fn catalog(root: &str, listings: &[&Listing]) -> File {
    let (mut item, mut apis) = (Vec::new(), Vec::new());
    for Listing {
        addresses,
        has_actions,
        ..
    } in listings
    {
        let mcp = (
            &addresses.mcp,
            addresses.server_card().into(),
            "application/mcp-server-card+json",
        );
        let rest = has_actions.then(|| {
            (
                &addresses.api,
                Cow::from(&addresses.openapi),
                "application/json",
            )
        });
        for (anchor, href, media_type) in std::iter::once(mcp).chain(rest) {
            item.push(Target {
                href: anchor.into(),
                r#type: None,
            });
            apis.push(Links::Api {
                anchor,
                service_desc: [Target {
                    href,
                    r#type: Some(media_type),
                }],
                service_doc: [Target {
                    href: Cow::from(&addresses.llms),
                    r#type: Some("text/plain"),
                }],
            });
        }
    }
    apis.insert(
        0,
        Links::Index {
            anchor: format!("{root}{API_CATALOG}"),
            item,
        },
    );
    File::compact_json(API_CATALOG, &Catalog { linkset: apis })
}
