//! Stores a new lead with its deliveries, unless it repeats an earlier one.

use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::sql::{Row, Statement, sql};
use super::{Lead, NewBooking, NewDelivery, Store};

/// The earlier lead with the request's key, or else with its fields. It uses the parameters of [`Repeats::statement`].
const FIRST_LEAD: &str = "coalesce(
    (SELECT lead_id FROM idempotency_keys WHERE key = $1),
    (SELECT lead_id FROM leads WHERE fingerprint = $2 AND received_at > $3 ORDER BY seq LIMIT 1))";

/// How a repeat of a request is recognised. Both the key and the fingerprint cover the business and the action.
pub struct Repeats {
    /// A hash of the caller's `Idempotency-Key`.
    pub key: Option<String>,
    /// A hash of the fields.
    pub fingerprint: i64,
    /// The same fields before this moment are no repeat.
    pub since: Timestamp,
}

/// All that is written for a new lead, in one transaction.
pub struct NewLead<'a> {
    /// The lead.
    pub lead: &'a Lead,
    /// What its repeats will be told.
    pub receipt: &'a Map<String, Value>,
    /// One for each destination.
    pub deliveries: &'a [NewDelivery],
    /// The slot that it takes.
    pub booking: Option<&'a NewBooking>,
}

/// The lead that stands for a request: its own, or the one that it repeats.
#[derive(Clone)]
pub struct FirstLead {
    /// Differs from the request's if a key came back with other fields.
    pub fingerprint: i64,
    /// When it came.
    pub received_at: Timestamp,
    /// Its receipt.
    pub receipt: Map<String, Value>,
}

impl Repeats {
    fn statement(&self, sql: String) -> Statement {
        sql!(sql, self.key.clone(), self.fingerprint, self.since)
    }

    fn find_first(&self) -> Statement {
        self.statement(format!("SELECT fingerprint, received_at, receipt FROM leads WHERE lead_id = {FIRST_LEAD}"))
    }
}

impl Store {
    /// Returns once the lead, or the one that it repeats, is on disk. There is none if its slot was refused.
    pub async fn add_lead(&self, new: NewLead<'_>, repeats: &Repeats) -> Result<Option<FirstLead>> {
        let lead = new.lead;
        let mut insert = repeats.statement(format!(
            "INSERT INTO leads (fingerprint, lead_id, business, action, source, received_at, fields, extra, receipt)
             SELECT $2, $4, $5, $6, $7, $8, $9, $10, $11 WHERE {FIRST_LEAD} IS NULL"
        ));
        let texts = [&lead.lead_id, &lead.business, &lead.action, lead.source.name()];
        insert.parameters.extend(texts.map(Into::into).into_iter().chain([lead.received_at.into()]));
        for object in [&lead.fields, &lead.extra, new.receipt] {
            insert.parameters.push(serde_json::to_string(object)?.into());
        }
        new.booking.iter().for_each(|booking| booking.add_conditions(&mut insert));
        let mut statements = vec![insert];
        statements.extend(new.booking.map(NewBooking::insert));
        if repeats.key.is_some() {
            let remember = format!(
                "INSERT INTO idempotency_keys SELECT $1, lead_id FROM leads WHERE lead_id = {FIRST_LEAD} ON CONFLICT DO NOTHING"
            );
            statements.push(repeats.statement(remember));
        }
        let is_new = |delivery: &NewDelivery| {
            delivery.insert_if("EXISTS (SELECT 1 FROM leads WHERE lead_id = $?)", &lead.lead_id)
        };
        statements.extend(new.deliveries.iter().map(is_new));
        statements.push(repeats.find_first());
        first_lead(self.write_alone(&lead.business, statements).await?)
    }

    /// The lead that a request would repeat. It queues as a write does, so it sees a twin that is still being stored.
    pub async fn first_lead(&self, business: &str, repeats: &Repeats) -> Result<Option<FirstLead>> {
        first_lead(self.write_alone(business, vec![repeats.find_first()]).await?)
    }
}

fn first_lead(mut rows: Vec<Row>) -> Result<Option<FirstLead>> {
    rows.pop()
        .map(|mut row| Ok(FirstLead { fingerprint: row.int()?, received_at: row.time()?, receipt: row.json()? }))
        .transpose()
}
