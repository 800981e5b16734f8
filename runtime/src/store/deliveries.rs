//! Deliveries, as they are created and reported. `queue` moves them along.

use std::collections::HashMap;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Store;
use super::sql::{Cell, Statement, sql};

/// How long a delivery is tried before it is marked failed.
const RETRY_PERIOD: SignedDuration = SignedDuration::from_hours(72);

/// One message to one destination.
#[derive(Clone)]
pub struct NewDelivery {
    /// Stays the same through every attempt.
    pub id: String,
    /// The lead that it is about, and is deleted with.
    pub lead_id: Option<String>,
    /// The business's id.
    pub business: String,
    /// Deliveries to one destination share a lane, and lanes do not wait for each other.
    pub lane: String,
    /// Who it is for, as JSON.
    pub addressee: String,
    /// What it says, as JSON.
    pub notice: String,
    /// Where it goes, in words.
    pub destination: String,
    /// Whether the operator is alerted if it is late.
    pub watched: bool,
    /// When it was made.
    pub created_at: Timestamp,
}

/// How far a delivery has come, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    /// Its destination was removed, and the lead went to the others.
    Cancelled,
    /// The destination took it.
    Delivered,
    /// It is still being tried.
    Pending,
    /// It was tried for three days, and is kept for `leads retry`.
    Failed,
}

impl DeliveryState {
    /// The name under which it is stored and shown.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cancelled => "cancelled",
            Self::Delivered => "delivered",
            Self::Pending => "pending",
            Self::Failed => "failed",
        }
    }
}

/// A delivery as it stands now.
#[derive(Debug, Serialize)]
pub struct DeliveryRecord {
    /// The `webhook-id` that the receiver sees.
    pub id: String,
    /// Where it goes, with no secret.
    pub destination: String,
    /// How far it has come.
    pub state: DeliveryState,
    /// How often it was tried.
    pub attempts: i64,
    /// When it is tried next.
    pub next_attempt_at: Option<Timestamp>,
    /// When it was delivered or given up.
    pub finished_at: Option<Timestamp>,
    /// Why the last attempt failed.
    pub last_error: Option<String>,
}

/// What has not arrived.
#[derive(Default)]
pub struct Backlog {
    /// Deliveries that are still being tried.
    pub pending: i64,
    /// Deliveries that were given up.
    pub failed: i64,
    /// When the oldest of either was made.
    pub oldest: Option<Timestamp>,
}

impl NewDelivery {
    /// Stores it if the condition holds, in which `$?` stands for the value.
    pub(super) fn insert_if(&self, condition: &str, value: impl Into<Cell>) -> Statement {
        let mut insert = sql!(
            "INSERT INTO deliveries
             (id, lead_id, business, lane, addressee, notice, destination, watched, state, created_at, due_at, give_up_at)
             SELECT $1, $2, $3, $4, $5, $6, $7, $8, 'pending', $9, $9, $10 WHERE ",
            &self.id,
            self.lead_id.clone(),
            &self.business,
            &self.lane,
            &self.addressee,
            &self.notice,
            &self.destination,
            i64::from(self.watched),
            self.created_at,
            give_up_at(self.created_at),
        );
        insert.push(condition, value);
        insert
    }
}

fn give_up_at(start: Timestamp) -> i64 {
    start.as_millisecond() + RETRY_PERIOD.as_secs() * 1000
}

impl Store {
    pub(super) async fn deliveries_of(&self, lead_ids: Vec<String>) -> Result<HashMap<String, Vec<DeliveryRecord>>> {
        let mut query = sql!(
            "SELECT lead_id, id, destination, state, attempts, due_at, finished_at, last_error FROM deliveries WHERE lead_id IN "
        );
        query.push_list(lead_ids);
        query.sql.to_mut().push_str(" ORDER BY id");
        let mut found: HashMap<String, Vec<DeliveryRecord>> = HashMap::new();
        for mut row in self.read(query).await? {
            let (lead_id, id, destination, state) = (row.text()?, row.text()?, row.text()?, row.name()?);
            found.entry(lead_id).or_default().push(DeliveryRecord {
                id,
                destination,
                state,
                attempts: row.int()?,
                next_attempt_at: Some(row.time()?).filter(|_| state == DeliveryState::Pending),
                finished_at: row.optional_time()?,
                last_error: row.optional_text()?,
            });
        }
        Ok(found)
    }

    /// Sends undelivered messages again now, for another three days: those of one lead, or else every failed one.
    pub async fn retry(&self, lead_id: Option<&str>, business: Option<&str>, now: Timestamp) -> Result<usize> {
        let states = if lead_id.is_some() { "'failed', 'pending'" } else { "'failed'" };
        let mut update = sql!(
            format!(
                "UPDATE deliveries SET state = 'pending', due_at = $1, give_up_at = $2, finished_at = NULL WHERE state IN ({states})"
            ),
            now,
            give_up_at(now),
        );
        update.and("lead_id = $?", lead_id);
        update.and("business = $?", business);
        update.sql.to_mut().push_str(" RETURNING id");
        Ok(self.write(vec![update]).await?.len())
    }

    /// Counts what has not arrived.
    pub async fn backlog(&self) -> Result<Backlog> {
        let query = sql!(
            "SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'failed'), min(created_at)
             FROM deliveries WHERE state IN ('pending', 'failed') AND lead_id IS NOT NULL"
        );
        let Some(mut row) = self.read(query).await?.pop() else { return Ok(Backlog::default()) };
        Ok(Backlog { pending: row.int()?, failed: row.int()?, oldest: row.optional_time()? })
    }
}
