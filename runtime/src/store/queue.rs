//! The delivery queue, which any number of runtimes can work on at once.

use anyhow::Result;
use jiff::Timestamp;

use super::sql::sql;
use super::{DeliveryState, NewDelivery, Store};

/// A delivery that this runtime may send until its lease ends.
pub struct Claimed {
    /// See [`NewDelivery`].
    pub id: String,
    /// See [`NewDelivery`].
    pub business: String,
    /// See [`NewDelivery`].
    pub addressee: String,
    /// See [`NewDelivery`].
    pub notice: String,
    /// Counting this one.
    pub attempts: i64,
    /// A failure after this moment is final.
    pub give_up_at: Timestamp,
}

/// What came of an attempt.
pub struct Verdict {
    /// The delivery's id.
    pub id: String,
    /// Its new state.
    pub state: DeliveryState,
    /// Where it was sent, in words.
    pub destination: String,
    /// When to try next, if it is still pending.
    pub due_at: Timestamp,
    /// Whether the receiver asked for that wait.
    pub held: bool,
    /// Why it failed.
    pub error: Option<String>,
}

/// A lead that is late.
pub struct Overdue {
    /// The business's id.
    pub business: String,
    /// The lead's id.
    pub lead_id: String,
    /// Where it has not arrived.
    pub destination: String,
    /// Why.
    pub error: Option<String>,
}

impl Store {
    /// The lanes in which something is due.
    pub async fn due_lanes(&self, now: Timestamp) -> Result<Vec<String>> {
        let is_due = "EXISTS (SELECT 1 FROM deliveries WHERE state = 'pending' AND lane = value AND due_at <= $?)";
        self.distinct("lane", "deliveries WHERE state = 'pending' AND lane > ''", is_due, Some(now)).await
    }

    /// Takes due deliveries. If this runtime dies, they come due again when the lease ends.
    pub async fn claim(&self, lane: &str, limit: usize, now: Timestamp, lease_end: Timestamp) -> Result<Vec<Claimed>> {
        let claim = sql!(
            "UPDATE deliveries SET due_at = $4, held = 1, attempts = attempts + 1 WHERE id IN (
                SELECT id FROM deliveries WHERE state = 'pending' AND lane = $1 AND due_at <= $3 ORDER BY due_at LIMIT $2
             ) AND notice IS NOT NULL RETURNING id, business, addressee, notice, attempts, give_up_at",
            lane,
            limit as i64,
            now,
            lease_end,
        );
        let claimed = self.write_alone(lane, vec![claim]).await?.into_iter().map(|mut row| {
            Ok(Claimed {
                id: row.text()?,
                business: row.text()?,
                addressee: row.text()?,
                notice: row.text()?,
                attempts: row.int()?,
                give_up_at: row.time()?,
            })
        });
        claimed.collect()
    }

    /// Notes what came of an attempt.
    pub async fn settle(&self, verdict: Verdict, now: Timestamp) -> Result<()> {
        let update = sql!(
            "UPDATE deliveries SET state = $2, destination = $3, due_at = $4, held = $5, last_error = $6,
                    finished_at = CASE WHEN $2 <> 'pending' THEN $7 END,
                    notice = CASE WHEN $2 IN ('pending', 'failed') THEN notice END
                 WHERE id = $1 AND notice IS NOT NULL",
            verdict.id,
            verdict.state.name(),
            verdict.destination,
            verdict.due_at,
            i64::from(verdict.held),
            verdict.error,
            now,
        );
        self.write(vec![update]).await.map(drop)
    }

    /// Cuts short the back-off of one business's deliveries, or of all, because their destinations may work now.
    pub async fn hurry(&self, business: Option<&str>, now: Timestamp) -> Result<()> {
        let mut update =
            sql!("UPDATE deliveries SET due_at = $1 WHERE state = 'pending' AND held = 0 AND due_at > $1", now);
        update.and("business = $?", business);
        self.write(vec![update]).await.map(drop)
    }

    /// Some of the leads that were made before that moment, have not arrived, and have raised no alert.
    pub async fn overdue(&self, made_before: Timestamp) -> Result<Vec<Overdue>> {
        let query = sql!(
            "SELECT business, lead_id, destination, last_error FROM deliveries
             WHERE state IN ('pending', 'failed') AND watched = 1 AND created_at <= $1 LIMIT 200",
            made_before
        );
        let late = self.read(query).await?.into_iter();
        late.map(|mut row| {
            Ok(Overdue {
                business: row.text()?,
                lead_id: row.text()?,
                destination: row.text()?,
                error: row.optional_text()?,
            })
        })
        .collect()
    }

    /// Queues an alert about some leads, unless another runtime has just done so.
    pub async fn raise_alert(&self, lead_ids: &[&str], alerts: &[NewDelivery]) -> Result<()> {
        let Some(&first) = lead_ids.first() else { return Ok(()) };
        let is_first = "EXISTS (SELECT 1 FROM deliveries WHERE lead_id = $? AND watched + 0 = 1)";
        let mut mark = sql!("UPDATE deliveries SET watched = 0 WHERE lead_id IN ");
        mark.push_list(lead_ids.iter().copied());
        self.write_alone("alerts", alerts.iter().map(|alert| alert.insert_if(is_first, first)).chain([mark]).collect())
            .await
            .map(drop)
    }
}
