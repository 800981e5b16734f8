//! The two addresses of a booking. Each holds a token, and is the key to what it shows.

use hyper::Method;
use hyper::header::REFERRER_POLICY;
use shopsign_model::refusal::Refusal;

use super::page::Pages;
use super::{Request, Response, customer, decision, reads, reply};
use crate::operations::Caller;
use crate::site::{Business, Known, Site};
use crate::store::{BookingFilter, Store};

#[derive(Clone, Copy)]
pub(super) enum BookingLink<'a> {
    Customer(&'a str),
    Owner(&'a str),
}

impl<'a> BookingLink<'a> {
    /// From a path below a business's root.
    pub(super) fn at(path: &'a str) -> Option<Self> {
        let customer = path.strip_prefix("api/my-booking/").map(Self::Customer);
        customer.or_else(|| path.strip_prefix("api/bookings/").map(Self::Owner))
    }

    /// For a link that was mailed under a slug which the business no longer has.
    pub(super) async fn business<'s>(
        self,
        store: &Store,
        site: &'s Site,
    ) -> anyhow::Result<Option<Known<'s>>> {
        let mut filter = BookingFilter::default();
        match self {
            _ if !store.exists() => return Ok(None),
            Self::Customer(token) => filter.token = Some(token.into()),
            Self::Owner(token) => filter.owner_token = Some(token.into()),
        }
        let booking = store.bookings(&filter, 0, 1).await?.pop();
        Ok(booking.and_then(|booking| site.by_key(&booking.key)))
    }

    pub(super) async fn respond(
        self,
        caller: Caller<'_>,
        business: &Business,
        request: &Request,
    ) -> Response {
        if !reads(request) && request.method() != Method::POST {
            return reply::method_not_allowed("GET, HEAD, POST, OPTIONS");
        }
        if !caller.services.stores.exist() {
            return reply::not_found("There is no such booking.");
        }
        let outcome = async {
            caller
                .count()
                .map_err(|wait| Refusal::rate_limited(wait.0))?;
            match self {
                Self::Customer(token) => customer::respond(caller, business, token, request).await,
                Self::Owner(token) => {
                    let caller = caller.at(business);
                    let pages = Pages::of(caller, business).await?;
                    decision::respond(caller, &pages, token, request).await
                }
            }
        };
        let mut response = outcome
            .await
            .unwrap_or_else(|refusal| reply::refusal(&refusal, caller.words));
        reply::set(&mut response, REFERRER_POLICY, "no-referrer");
        response
    }
}
