//! `list_bookings`, `confirm_booking` and `decline_booking`.

use schemars::JsonSchema;
use serde::Serialize;
use shopsign_model::arguments;
use shopsign_model::booking::BookingStatus;
use shopsign_model::names::Named;
use shopsign_model::operations::{About, Cursor, Effect, Moment, Operation};
use shopsign_model::refusal::{ErrorKind, Refusal};

use super::call::{Call, Private, Untrusted, limit_of};
use crate::bookings::{self, ForOwner};
use crate::store::BookingFilter;

const UNTRUSTED: &str = "`name`";
/// A stored booking may be far larger than what is shown of it.
const ROWS_AT_ONCE: i64 = 21;

pub(super) struct ListBookings;
pub(super) struct ConfirmBooking;
pub(super) struct DeclineBooking;

arguments! {
    pub(super) struct Filters {
        /// Only with this status.
        status: Option<BookingStatus>,
        /// Leave out those that are over by this moment or date. The default is now.
        from: Option<Moment>,
        /// The most to give: 20 by default, 100 at most.
        limit: Option<f64>,
        /// The next_cursor of the page before.
        cursor: Option<Cursor>,
    }
}

arguments! {
    pub(super) struct OneBooking {
        /// From a list.
        lead_id: String,
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Bookings {
    bookings: Vec<ForOwner>,
    /// How many match, on all pages.
    total: i64,
    next_cursor: Option<String>,
}

impl Operation<Private> for ListBookings {
    const ABOUT: About = About {
        name: "list_bookings",
        title: "List bookings",
        description: "The bookings of {name}, earliest first. get_lead has each one's details.",
        effect: Effect::Reads,
    };
    type Arguments = Filters;
    type Answer<'a> = Untrusted<Bookings>;

    async fn run<'a>(call: &'a Call<'a>, asked: Filters) -> Result<Self::Answer<'a>, Refusal> {
        let (size, skip) = (
            limit_of(asked.limit),
            asked.cursor.map_or(0, |Cursor(skip)| skip),
        );
        let after = asked
            .from
            .and_then(|from| from.start(call.business))
            .or(Some(call.now));
        let filter = BookingFilter {
            status: asked.status,
            after,
            ..BookingFilter::default()
        };
        let mut found = Vec::new();
        while found.len() <= size {
            let rows = call.stored(
                call.store
                    .bookings(
                        &filter,
                        skip.saturating_add(found.len() as i64),
                        ROWS_AT_ONCE,
                    )
                    .await,
            )?;
            found.extend(rows.iter().map(ForOwner::of));
            if (rows.len() as i64) < ROWS_AT_ONCE {
                break;
            }
        }
        let next_cursor = found.get(size).map(|_| (skip + size as i64).to_string());
        found.truncate(size);
        Ok(Untrusted::under(
            UNTRUSTED,
            Bookings {
                bookings: found,
                total: call.stored(call.store.count_bookings(&filter).await)?,
                next_cursor,
            },
        ))
    }
}

impl Operation<Private> for ConfirmBooking {
    const ABOUT: About = About {
        name: "confirm_booking",
        title: "Confirm a booking",
        description: "Confirms a pending booking, and mails the customer if they gave an address.",
        effect: Effect::Sends,
    };
    type Arguments = OneBooking;
    type Answer<'a> = Untrusted<ForOwner>;

    async fn run<'a>(call: &'a Call<'a>, asked: OneBooking) -> Result<Self::Answer<'a>, Refusal> {
        answer(call, asked.lead_id, BookingStatus::Confirmed).await
    }
}

impl Operation<Private> for DeclineBooking {
    const ABOUT: About = About {
        name: "decline_booking",
        title: "Decline a booking",
        description: "Declines a booking for good, frees its slot, and mails the customer if they gave an address.",
        effect: Effect::Sends,
    };
    type Arguments = OneBooking;
    type Answer<'a> = Untrusted<ForOwner>;

    async fn run<'a>(call: &'a Call<'a>, asked: OneBooking) -> Result<Self::Answer<'a>, Refusal> {
        answer(call, asked.lead_id, BookingStatus::Declined).await
    }
}

async fn answer(
    call: &Call<'_>,
    lead_id: String,
    status: BookingStatus,
) -> Result<Untrusted<ForOwner>, Refusal> {
    let filter = BookingFilter {
        lead_id: Some(lead_id),
        ..BookingFilter::default()
    };
    let booking = call.found(
        "booking",
        bookings::find_and_change(call.store, &filter, Some(status), call.now).await,
    )?;
    if booking.status != status {
        let message = format!(
            "This booking is {}, and can no longer be {}.",
            booking.status.name(),
            status.name()
        );
        return Err(Refusal::verbatim(ErrorKind::Conflict, message));
    }
    Ok(Untrusted::under(UNTRUSTED, ForOwner::of(&booking)))
}
