//! The drafts among a runtime's data.

use anyhow::Result;
use serde_json::json;
use shopsign_runtime::store::{Draft, DraftFilter, DraftStatus};

use crate::data::Data;

/// A source of drafts.
pub struct Shelf(pub Data);

impl Shelf {
    /// The matching drafts, newest first.
    pub fn list(&self, draft_id: Option<&str>, status: Option<DraftStatus>) -> Result<Vec<Draft>> {
        match &self.0 {
            Data::Store(store, tokio) => {
                let filter = DraftFilter {
                    draft_id: draft_id.map(String::from),
                    status,
                    ..DraftFilter::default()
                };
                tokio.block_on(store.drafts(&filter, i64::MAX))
            }
            Data::Endpoint(endpoint) => {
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
        match &self.0 {
            Data::Store(store, tokio) => tokio
                .block_on(store.settle_draft(&draft.draft_id, status))
                .map(drop),
            Data::Endpoint(endpoint) => endpoint
                .call(
                    "set_draft_status",
                    &json!({ "draft_id": draft.draft_id, "status": status }),
                )
                .map(drop),
        }
    }
}
