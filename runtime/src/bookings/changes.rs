//! Confirming, declining, cancelling and expiring.

use anyhow::Result;
use jiff::Timestamp;
use shopsign_model::booking::BookingStatus;
use shopsign_model::limits;
use shopsign_model::refusal::{Fault, Refusal};

use super::edit::Edit;
use super::{Details, News};
use crate::store::{Booking, BookingFilter, BusinessStore, Store};

/// The status to which somebody moves a booking on.
pub struct Decision {
    /// The status.
    pub status: BookingStatus,
    /// Why, for the customer.
    pub reason: Option<String>,
    /// The [`Booking::stamp`] of what they were looking at. It does not hold for another slot.
    pub stamp: Option<i64>,
}

impl From<BookingStatus> for Decision {
    fn from(status: BookingStatus) -> Self {
        Self {
            status,
            reason: None,
            stamp: None,
        }
    }
}

impl Decision {
    fn applies_to(&self, booking: &Booking, now: Timestamp) -> bool {
        use BookingStatus::{Cancelled, Confirmed, Declined, Expired, Pending};
        let can_follow = match (booking.status, self.status) {
            (Pending, Expired) => booking.expires_at.is_some_and(|end| end <= now),
            (Pending, Confirmed) | (Pending | Confirmed, Declined | Cancelled) => now < booking.end,
            _ => false,
        };
        can_follow && self.stamp.is_none_or(|stamp| stamp == booking.stamp)
    }
}

/// A `reason`, unless it is too long.
pub(crate) fn short_reason(reason: Option<String>) -> Result<Option<String>, Refusal> {
    match reason {
        Some(text) if text.chars().count() > limits::REASON_CHARS => Err(Refusal::invalid_field(
            "reason",
            Fault::Longer(limits::REASON_CHARS),
        )),
        _ => Ok(reason),
    }
}

/// The first booking that matches. A hold that has run out is expired first.
pub async fn find(
    store: &BusinessStore<'_>,
    filter: &BookingFilter,
    now: Timestamp,
) -> Result<Option<Booking>> {
    match store.bookings(filter, 0, 1).await?.pop() {
        Some(booking) => change(store, booking, &BookingStatus::Expired.into(), now).await,
        None => Ok(None),
    }
}

/// The same, as it stands once the decision is carried out, if it can be.
pub async fn find_and_change(
    store: &BusinessStore<'_>,
    filter: &BookingFilter,
    decision: &Decision,
    now: Timestamp,
) -> Result<Option<Booking>> {
    match find(store, filter, now).await? {
        Some(booking) => change(store, booking, decision, now).await,
        None => Ok(None),
    }
}

/// Nothing if it was deleted meanwhile.
pub(super) async fn change(
    store: &BusinessStore<'_>,
    mut booking: Booking,
    decision: &Decision,
    now: Timestamp,
) -> Result<Option<Booking>> {
    while decision.applies_to(&booking, now) {
        let mut edit = Edit::of(&booking, Details::of(&booking));
        (edit.booking.status, edit.booking.expires_at) = (decision.status, None);
        edit.booking
            .conflict
            .take_if(|_| !decision.status.is_active());
        edit.details.reason.clone_from(&decision.reason);
        edit.news = Some(match decision.status {
            BookingStatus::Confirmed | BookingStatus::Declined => News::Answered,
            _ => News::Ended,
        });
        if let Some(changed) = edit.save(store, now).await? {
            return Ok(Some(changed));
        }
        match store
            .bookings(&BookingFilter::of_lead(&booking.lead_id), 0, 1)
            .await?
            .pop()
        {
            Some(newer) => booking = newer,
            None => return Ok(None),
        }
    }
    Ok(Some(booking))
}

/// Frees the slots whose holds have run out, and tells both sides.
pub async fn expire_overdue(store: &Store, now: Timestamp) -> Result<()> {
    let overdue = BookingFilter {
        expired_by: Some(now),
        ..BookingFilter::default()
    };
    for booking in store.bookings(&overdue, 0, 500).await? {
        change(
            &store.of_key(&booking.key),
            booking,
            &BookingStatus::Expired.into(),
            now,
        )
        .await?;
    }
    Ok(())
}
