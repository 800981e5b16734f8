//! Stored leads.

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::sql::{Row, sql};
use super::{DeliveryRecord, DeliveryState, Store};

const PAGE: i64 = 500;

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
    #[serde(serialize_with = "with_milliseconds")]
    pub received_at: Timestamp,
    /// The action's fields, as validated.
    pub fields: Map<String, Value>,
    /// The arguments that the action does not define.
    pub extra: Map<String, Value>,
}

/// Always with three decimals, so that times sort as text.
fn with_milliseconds<S: serde::Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

/// The surface that a lead came through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// An MCP tool call.
    Mcp,
    /// A REST call.
    Openapi,
    /// The form on the page.
    Form,
}

impl Source {
    /// The name under which it is stored and shown.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mcp => "mcp",
            Self::Openapi => "openapi",
            Self::Form => "form",
        }
    }
}

/// What has come of a lead, as its owner says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum LeadStatus {
    New,
    Contacted,
    Won,
    Lost,
    Spam,
}

impl LeadStatus {
    /// The name under which it is stored and shown.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Contacted => "contacted",
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Spam => "spam",
        }
    }
}

/// A lead as it stands now.
#[derive(Debug, Serialize)]
pub struct LeadRecord {
    /// Its place in the order of arrival.
    #[serde(skip)]
    pub seq: i64,
    /// What the customer sent.
    #[serde(flatten)]
    pub lead: Lead,
    /// What has come of it.
    pub status: LeadStatus,
    /// The worst state among its deliveries, or `none`.
    pub delivery: &'static str,
    /// Each delivery.
    pub deliveries: Vec<DeliveryRecord>,
}

/// Which leads to list. The default matches all.
#[derive(Clone, Debug, Default)]
pub struct LeadFilter {
    /// One lead.
    pub lead_id: Option<String>,
    /// A business's id.
    pub business: Option<String>,
    /// An action's name.
    pub action: Option<String>,
    /// A surface.
    pub source: Option<Source>,
    /// Received at or after this.
    pub since: Option<Timestamp>,
    /// Received before this.
    pub until: Option<Timestamp>,
    /// With this status.
    pub status: Option<LeadStatus>,
    /// With a delivery in this state.
    pub delivery: Option<DeliveryState>,
}

impl Store {
    /// Visits the matching leads, oldest first, holding only a page of them at a time.
    pub async fn each_lead(&self, filter: &LeadFilter, mut visit: impl FnMut(LeadRecord) -> Result<()>) -> Result<()> {
        let mut after = 0;
        loop {
            let page = self.lead_page(filter, ("seq > $?", after), "seq", PAGE).await?;
            let Some(last) = page.last() else { return Ok(()) };
            after = last.seq;
            page.into_iter().try_for_each(&mut visit)?;
        }
    }

    /// The newest matching leads whose `seq` is below `before`.
    pub async fn newest_leads(&self, filter: &LeadFilter, before: i64, limit: i64) -> Result<Vec<LeadRecord>> {
        self.lead_page(filter, ("seq < $?", before), "seq DESC", limit).await
    }

    /// Sets the status of a lead of that business, and says whether there is one.
    pub async fn set_lead_status(&self, business: &str, lead_id: &str, status: LeadStatus) -> Result<bool> {
        let update = "UPDATE leads SET status = $3 WHERE business = $1 AND lead_id = $2 RETURNING seq";
        Ok(!self.write(vec![sql!(update, business, lead_id, status.name())]).await?.is_empty())
    }

    /// The id of each business that has leads.
    pub async fn businesses(&self) -> Result<Vec<String>> {
        self.distinct("business", "leads WHERE TRUE", "", None).await
    }

    async fn lead_page(
        &self,
        filter: &LeadFilter,
        (bound, seq): (&str, i64),
        order: &str,
        limit: i64,
    ) -> Result<Vec<LeadRecord>> {
        let mut query =
            sql!("SELECT seq, status, lead_id, business, action, source, received_at, fields, extra FROM leads WHERE ");
        query.push(bound, seq);
        query.and("lead_id = $?", filter.lead_id.as_ref());
        query.and("business = $?", filter.business.as_ref());
        query.and("action = $?", filter.action.as_ref());
        query.and("source = $?", filter.source.map(Source::name));
        query.and("status = $?", filter.status.map(LeadStatus::name));
        query.and("received_at >= $?", filter.since);
        query.and("received_at < $?", filter.until);
        // `|| ''` keeps the planner on the index by lead, and off the one by state, which may hold every row.
        let in_state =
            "EXISTS (SELECT 1 FROM deliveries WHERE deliveries.lead_id = leads.lead_id AND state || '' = $?)";
        query.and(in_state, filter.delivery.map(DeliveryState::name));
        query.push(&format!(" ORDER BY {order} LIMIT $?"), limit);
        let rows = self.read(query).await?;
        let leads: Vec<(i64, LeadStatus, Lead)> =
            rows.into_iter().map(|mut row| Ok((row.int()?, row.name()?, lead_from(row)?))).collect::<Result<_>>()?;
        let mut deliveries = self.deliveries_of(leads.iter().map(|(.., lead)| lead.lead_id.clone()).collect()).await?;
        let record = |(seq, status, lead): (i64, LeadStatus, Lead)| {
            let deliveries = deliveries.remove(&lead.lead_id).unwrap_or_default();
            let delivery = deliveries.iter().map(|delivery| delivery.state).max().map_or("none", DeliveryState::name);
            LeadRecord { seq, lead, status, delivery, deliveries }
        };
        Ok(leads.into_iter().map(record).collect())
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
