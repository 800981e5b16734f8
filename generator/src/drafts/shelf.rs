//! Where drafts are kept: a store that can be opened from here, or one behind an owner's endpoint.

use anyhow::{Context, Result};
use serde_json::json;
use shopsign_runtime::store::{Draft, DraftFilter, DraftStatus, Store};
use tokio::runtime::Runtime;

use crate::owner_endpoint::OwnerEndpoint;

/// A source of drafts.
pub enum Shelf {
    /// Those of every business.
    Store(Store, Runtime),
    /// Those of the key's business.
    Endpoint(OwnerEndpoint),
}

impl Shelf {
    /// Opens a store.
    pub fn store(location: &str) -> Result<Self> {
        let tokio = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let store = tokio.block_on(Store::open(location));
        Ok(Self::Store(
            store.context("drafts are read from a store, or with --url and a key")?,
            tokio,
        ))
    }

    /// The matching drafts, newest first.
    pub fn list(&self, draft_id: Option<&str>, status: Option<DraftStatus>) -> Result<Vec<Draft>> {
        match self {
            Self::Store(store, tokio) => {
                let filter = DraftFilter {
                    draft_id: draft_id.map(String::from),
                    status,
                    ..DraftFilter::default()
                };
                tokio.block_on(store.drafts(&filter, i64::MAX))
            }
            Self::Endpoint(endpoint) => {
                let (mut drafts, mut arguments) = (
                    Vec::new(),
                    json!({ "draft_id": draft_id, "status": status }),
                );
                loop {
                    let mut page = endpoint.call("list_drafts", &arguments)?;
                    drafts.extend(serde_json::from_value::<Vec<Draft>>(page["drafts"].take())?);
                    if page["next_cursor"].is_null() {
                        return Ok(drafts);
                    }
                    arguments["cursor"] = page["next_cursor"].take();
                }
            }
        }
    }

    /// Records what has become of a pending draft.
    pub fn settle(&self, draft: &Draft, status: DraftStatus) -> Result<()> {
        match self {
            Self::Store(store, tokio) => tokio
                .block_on(store.settle_draft(&draft.draft_id, status))
                .map(drop),
            Self::Endpoint(endpoint) => endpoint
                .call(
                    "set_draft_status",
                    &json!({ "draft_id": draft.draft_id, "status": status }),
                )
                .map(drop),
        }
    }
}
