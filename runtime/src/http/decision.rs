//! The page on which an owner answers a booking. Mail scanners open links, so only a button changes
//! anything.

use hyper::Method;
use hyper::header::REFERRER_POLICY;
use shopsign_model::booking::BookingStatus;
use shopsign_model::manifest::{Slot, Words};
use shopsign_model::phrases::{Phrase, Say};
use shopsign_model::refusal::Refusal;

use super::{Request, Response, form, posted, reply};
use crate::bookings::{self, Details};
use crate::operations::Caller;
use crate::services::store_failed;
use crate::site::Business;
use crate::store::{Booking, BookingFilter};

pub(super) async fn respond(
    caller: Caller<'_>,
    business: &Business,
    token: &str,
    request: &Request,
) -> Response {
    if let Err(wait) = caller.count() {
        return reply::refusal(&Refusal::rate_limited(wait.0), caller.words);
    }
    let decision = match *request.method() {
        Method::GET | Method::HEAD => None,
        Method::POST => match posted::form_value(request, "decision").await {
            Some(choice) if choice == "confirm" => Some(BookingStatus::Confirmed),
            Some(choice) if choice == "decline" => Some(BookingStatus::Declined),
            _ => {
                return reply::refusal(
                    &Refusal::invalid_argument("decision", "Choose one of: confirm, decline."),
                    caller.words,
                );
            }
        },
        _ => return reply::method_not_allowed("GET, HEAD, POST, OPTIONS"),
    };
    let Ok(pages) = form::Pages::of(business).await else {
        return reply::unavailable();
    };
    let (store, now) = (
        &caller.services.store_of(business),
        caller.services.clock.now(),
    );
    let filter = BookingFilter {
        owner_token: Some(token.into()),
        ..BookingFilter::default()
    };
    let mut response = match bookings::find_and_change(store, &filter, decision, now).await {
        Ok(Some(booking)) => page(&pages, caller.words, &booking, booking.end > now),
        Ok(None) => reply::not_found("There is no such booking."),
        Err(cause) => reply::refusal(&store_failed(business, &cause), caller.words),
    };
    // The address is the key to the booking.
    reply::set(&mut response, REFERRER_POLICY, "same-origin");
    response
}

fn page(pages: &form::Pages<'_>, words: &Words, booking: &Booking, can_change: bool) -> Response {
    let details = Details::of(booking);
    let choices = match booking.status {
        BookingStatus::Pending if can_change => {
            vec![("confirm", Phrase::Confirm), ("decline", Phrase::Decline)]
        }
        BookingStatus::Confirmed if can_change => vec![("decline", Phrase::Decline)],
        _ => Vec::new(),
    };
    let button = |(value, label): &(&str, Phrase)| {
        pages.forms.button.fill(&[
            ("value", Slot::Raw(value)),
            ("label", Slot::Escaped(&label.say(words))),
        ])
    };
    let rows: Vec<String> = details
        .rows
        .iter()
        .map(|(label, value)| format!("{label}: {value}"))
        .collect();
    form::page(
        200,
        pages,
        &Phrase::BookingLabel.say(words),
        &details.standing(booking),
        &rows.join("\n"),
        &choices.iter().map(button).collect::<String>(),
    )
}
