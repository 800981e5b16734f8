//! Stored bookings. A slot is taken by a condition in the same statement that stores its lead.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use shopsign_model::booking::BookingStatus;
use shopsign_model::names::Named;

use super::business_key::ID;
use super::sql::{Cell, Row, Statement, sql};
use super::{Account, BusinessKey, BusinessStore, NewDelivery, Store};

const COLUMNS: &str = "lead_id, business, service, status, starts_at, ends_at, busy_until, expires_at, token, owner_token, details, revision";
const ACTIVE: &str = "status IN ('pending', 'confirmed')";

/// A lead's slot.
#[derive(Clone, Debug)]
pub struct Booking {
    /// Its lead.
    pub lead_id: String,
    /// What its business's data is stored under.
    pub key: BusinessKey,
    /// The business's id.
    pub business: String,
    /// What is booked.
    pub service: String,
    /// Where it stands.
    pub status: BookingStatus,
    /// When it starts.
    pub start: Timestamp,
    /// When it ends.
    pub end: Timestamp,
    /// When the next may start.
    pub busy_until: Timestamp,
    /// When an unanswered hold ends.
    pub expires_at: Option<Timestamp>,
    /// Lets the customer read or cancel it.
    pub token: String,
    /// Lets the owner answer it.
    pub owner_token: String,
    /// All that its later messages need, as JSON.
    pub details: String,
    /// How often it has changed.
    pub revision: i64,
}

/// A booking, and the limits within which it may be stored.
pub struct NewBooking {
    /// The booking.
    pub booking: Booking,
    /// The most at one time, of all services.
    pub capacity: u16,
    /// The most at one time, of its service.
    pub service_capacity: u16,
    /// What stands for the caller, if they can be told from others, and the most that they may
    /// hold.
    pub caller: (Option<String>, i64),
    /// The same for the customer's email or phone.
    pub contact: (String, i64),
    /// When it was asked for.
    pub now: Timestamp,
}

/// Which bookings to list. The default matches all.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct BookingFilter {
    pub business: Option<BusinessKey>,
    pub lead_id: Option<String>,
    pub token: Option<String>,
    pub owner_token: Option<String>,
    pub status: Option<BookingStatus>,
    /// Not over by then.
    pub after: Option<Timestamp>,
    /// Held no longer than that.
    pub expired_by: Option<Timestamp>,
}

impl NewBooking {
    /// Appends the conditions under which the slot may be taken.
    pub(super) fn add_conditions(&self, account: &Account, statement: &mut Statement) {
        let Booking {
            service,
            start,
            busy_until,
            ..
        } = &self.booking;
        let diary = in_diary(account, statement);
        let [service, start, until] = [service.into(), Cell::from(*start), Cell::from(*busy_until)]
            .map(|value| statement.bind(value));
        let overlapping = format!(
            "FROM bookings WHERE {diary} AND busy_until > {start} AND starts_at < {until} AND {ACTIVE}"
        );
        // The diary is fullest at the new start, or at the start of another booking during it.
        let moments = format!(
            "SELECT {start} AS moment UNION SELECT starts_at {overlapping} AND starts_at > {start}"
        );
        let at_that_moment = format!(
            "SELECT count(*) {overlapping} AND starts_at <= moment AND busy_until > moment"
        );
        let [all, same] = [self.capacity, self.service_capacity]
            .map(|most| statement.bind(i64::from(most).into()));
        *statement.sql.to_mut() += &format!(
            " AND NOT EXISTS (SELECT 1 FROM ({moments}) AS moments WHERE ({at_that_moment}) >= {all} OR ({at_that_moment} AND service = {service}) >= {same})"
        );
        let within_limits = self.within_limits(account, statement);
        *statement.sql.to_mut() += &format!(" AND {within_limits}");
    }

    /// An address passes from one person to another, so it counts only what is unanswered or from
    /// the last day.
    fn within_limits(&self, account: &Account, statement: &mut Statement) -> String {
        let values = [
            (&account.key).into(),
            self.now.into(),
            self.caller.0.clone().into(),
            self.caller.1.into(),
            (&self.contact.0).into(),
            self.contact.1.into(),
        ];
        let [business, now, caller, per_caller, contact, per_contact] =
            values.map(|value| statement.bind(value));
        let upcoming = format!(
            "SELECT count(*) FROM bookings WHERE business = {business} AND busy_until > {now} AND {ACTIVE}"
        );
        format!(
            "({upcoming} AND caller = {caller} AND (status = 'pending' OR created_at > {now} - 86400000)) < {per_caller} AND ({upcoming} AND contact = {contact}) < {per_contact}"
        )
    }

    /// Stores it if its lead was stored.
    pub(super) fn insert(&self, account: &Account) -> Statement {
        let booking = &self.booking;
        sql!(
            format!(
                "INSERT INTO bookings ({COLUMNS}, caller, contact, created_at)
                 SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15 WHERE EXISTS (SELECT 1 FROM leads WHERE lead_id = $1)"
            ),
            &booking.lead_id,
            &account.key,
            &booking.service,
            booking.status.name(),
            booking.start,
            booking.end,
            booking.busy_until,
            Cell::Int(booking.expires_at.map(|time| time.as_millisecond())),
            &booking.token,
            &booking.owner_token,
            &booking.details,
            booking.revision,
            self.caller.0.clone(),
            &self.contact.0,
            self.now,
        )
    }
}

impl Store {
    /// The matching bookings in order of start, after skipping some.
    pub async fn bookings(
        &self,
        filter: &BookingFilter,
        skip: i64,
        limit: i64,
    ) -> Result<Vec<Booking>> {
        // Only ids are sorted and skipped, since a row may be large.
        let page = "SELECT lead_id FROM bookings WHERE TRUE";
        let mut query = sql!(format!(
            "SELECT {COLUMNS}, {ID} FROM bookings WHERE lead_id IN ({page}"
        ));
        filter.narrow(&mut query);
        query.push(" ORDER BY starts_at, lead_id LIMIT $?", limit);
        query.push(" OFFSET $?) ORDER BY starts_at, lead_id", skip);
        self.read(query)
            .await?
            .into_iter()
            .map(booking_from)
            .collect()
    }

    /// Erases what stands for the caller of each booking that no longer counts against them.
    pub async fn forget_callers(&self, now: Timestamp) -> Result<()> {
        let erase = "UPDATE bookings SET caller = NULL
            WHERE caller IS NOT NULL AND created_at <= $1 - 86400000 AND status <> 'pending'";
        self.write(vec![sql!(erase, now)]).await.map(drop)
    }
}

impl BookingFilter {
    fn narrow(&self, query: &mut Statement) {
        query.and("business = $?", self.business.as_ref());
        query.and("lead_id = $?", self.lead_id.as_ref());
        query.and("token = $?", self.token.as_ref());
        query.and("owner_token = $?", self.owner_token.as_ref());
        query.and("status = $?", self.status.map(BookingStatus::name));
        query.and("busy_until > $?", self.after);
        query.and("status = 'pending' AND expires_at <= $?", self.expired_by);
    }
}

impl BusinessStore<'_> {
    /// How many bookings match.
    pub async fn count_bookings(&self, filter: &BookingFilter) -> Result<i64> {
        let mut query = sql!(
            "SELECT count(*) FROM bookings WHERE business = $1",
            self.key()?
        );
        filter.narrow(&mut query);
        self.store.count(query).await
    }

    /// See [`Store::bookings`].
    pub async fn bookings(
        &self,
        filter: &BookingFilter,
        skip: i64,
        limit: i64,
    ) -> Result<Vec<Booking>> {
        self.store
            .bookings(
                &BookingFilter {
                    business: Some(self.key()?.clone()),
                    ..filter.clone()
                },
                skip,
                limit,
            )
            .await
    }

    /// The service, start and end with buffer of each booking that has its slot and is not over.
    pub async fn taken_times(
        &self,
        after: Timestamp,
    ) -> Result<Vec<(String, Timestamp, Timestamp)>> {
        let mut query = sql!("", after);
        let diary = in_diary(self.account()?, &mut query);
        query.sql = format!(
            "SELECT service, starts_at, busy_until FROM bookings WHERE {diary} AND busy_until > $1 AND {ACTIVE} ORDER BY starts_at"
        )
        .into();
        self.store
            .read(query)
            .await?
            .into_iter()
            .map(|mut row| Ok((row.text()?, row.time()?, row.time()?)))
            .collect()
    }

    /// The lead, start and end of each booking that was not over a day ago, whatever its status.
    pub async fn booked_times(
        &self,
        now: Timestamp,
    ) -> Result<HashSet<(String, (Timestamp, Timestamp))>> {
        let mut query = sql!("", now);
        let diary = in_diary(self.account()?, &mut query);
        query.sql = format!("SELECT lead_id, starts_at, ends_at FROM bookings WHERE {diary} AND busy_until > $1 - 86400000").into();
        let rows = self.store.read(query).await?.into_iter();
        rows.map(|mut row| Ok((row.text()?, (row.time()?, row.time()?))))
            .collect()
    }

    /// Whether the caller holds as many bookings as one may.
    pub async fn holds_too_many(&self, new: &NewBooking) -> Result<bool> {
        let mut query = sql!("");
        query.sql = format!(
            "SELECT 'yes' WHERE NOT ({})",
            new.within_limits(self.account()?, &mut query)
        )
        .into();
        Ok(!self.store.read(query).await?.is_empty())
    }

    /// Moves a booking on and queues its messages, unless it has changed since it was read. Says
    /// whether it did.
    pub async fn change_booking(
        &self,
        booking: &Booking,
        to: BookingStatus,
        deliveries: &[NewDelivery],
    ) -> Result<bool> {
        let account = self.account()?;
        ensure!(
            booking.key == account.key,
            "that booking is another business's"
        );
        let unchanged = format!(
            "EXISTS (SELECT 1 FROM bookings WHERE lead_id = $? AND status = '{}')",
            booking.status.name()
        );
        let mut statements = Vec::new();
        for delivery in deliveries {
            statements.extend(delivery.insert(
                &account.key,
                &account.build,
                &unchanged.replace("$?", "$2"),
            ));
        }
        if !to.is_active() {
            // The same request is then a new one, and no repeat.
            for forget in [
                "UPDATE leads SET fingerprint = NULL",
                "DELETE FROM idempotency_keys",
                "UPDATE bookings SET caller = NULL",
            ] {
                statements.push(sql!(
                    format!(
                        "{forget} WHERE lead_id = $1 AND {}",
                        unchanged.replace("$?", "$1")
                    ),
                    &booking.lead_id
                ));
            }
        }
        let update = "UPDATE bookings SET status = $3, expires_at = NULL, revision = revision + 1
            WHERE lead_id = $1 AND status = $2 RETURNING lead_id";
        statements.push(sql!(
            update,
            &booking.lead_id,
            booking.status.name(),
            to.name()
        ));
        let has_changed = !self
            .store
            .write_alone(account.lock(), statements)
            .await?
            .is_empty();
        self.store.ask_for_attention();
        Ok(has_changed)
    }
}

/// The condition for the bookings that take up a business's slots.
fn in_diary(account: &Account, statement: &mut Statement) -> String {
    let keys: Vec<String> = account
        .diary
        .iter()
        .map(|key| statement.bind(key.into()))
        .collect();
    format!("business IN ({})", keys.join(", "))
}

fn booking_from(mut row: Row) -> Result<Booking> {
    Ok(Booking {
        lead_id: row.text()?,
        key: row.key()?,
        service: row.text()?,
        status: row.name()?,
        start: row.time()?,
        end: row.time()?,
        busy_until: row.time()?,
        expires_at: row.optional_time()?,
        token: row.text()?,
        owner_token: row.text()?,
        details: row.text()?,
        revision: row.int()?,
        business: row.text()?,
    })
}
