//! Stored leads.

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Store;
use super::sql::{Row, sql};

/// A customer's request to a business.
#[derive(Clone, Debug, Serialize)]
pub struct Lead {
    /// `PREFIX-UUID`.
    pub lead_id: String,
    /// The business's id.
    pub business: String,
    /// The action's name.
    pub action: String,
    /// The surface that it came through.
    pub source: Source,
    /// When it came.
    pub received_at: Timestamp,
    /// The action's fields, as validated.
    pub fields: Map<String, Value>,
    /// The arguments that the action does not define.
    pub extra: Map<String, Value>,
}

/// The surface that a lead came through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// An MCP tool call.
    Mcp,
    /// A REST call.
    Openapi,
}

impl Source {
    /// The name under which it is stored and shown.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mcp => "mcp",
            Self::Openapi => "openapi",
        }
    }
}

/// Which leads to list. The default matches all.
#[derive(Clone, Debug, Default)]
pub struct LeadFilter {
    /// A business's id.
    pub business: Option<String>,
}

impl Store {
    /// Returns once the lead is on disk.
    pub async fn add_lead(&self, lead: &Lead) -> Result<()> {
        let insert = sql!(
            "INSERT INTO leads (lead_id, business, action, source, received_at, fields, extra)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
            &lead.lead_id,
            &lead.business,
            &lead.action,
            lead.source.name(),
            lead.received_at,
            serde_json::to_string(&lead.fields)?,
            serde_json::to_string(&lead.extra)?,
        );
        self.write(vec![insert]).await.map(drop)
    }

    /// The matching leads, oldest first.
    pub async fn leads(&self, filter: &LeadFilter) -> Result<Vec<Lead>> {
        let mut query =
            sql!("SELECT lead_id, business, action, source, received_at, fields, extra FROM leads WHERE TRUE");
        query.and("business = $?", filter.business.as_ref());
        query.sql.to_mut().push_str(" ORDER BY seq");
        self.read(query).await?.into_iter().map(lead_from).collect()
    }
}

fn lead_from(mut row: Row) -> Result<Lead> {
    Ok(Lead {
        lead_id: row.text()?,
        business: row.text()?,
        action: row.text()?,
        source: row.name()?,
        received_at: row.time()?,
        fields: row.json()?,
        extra: row.json()?,
    })
}
