//! The owner's endpoint. This is the only place where a key picks a business.

use hyper::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use shopsign_model::refusal::Refusal;

use super::{Request, Response, header, mcp, reply};
use crate::mcp::Server;
use crate::operations::{Caller, Owner};
use crate::site::Site;
use crate::store::Store;

pub(super) async fn respond(
    caller: Caller<'_>,
    store: &Store,
    site: &Site,
    request: &Request,
) -> Response {
    // The key is looked up before any limit, so that guessing from the same address cannot lock an
    // owner out.
    let key = match store
        .find_key(presented_key(request).unwrap_or_default().trim())
        .await
    {
        Ok(key) => key,
        Err(cause) => {
            tracing::error!(error = format!("{cause:#}"), "the store failed");
            return reply::error(
                503,
                "internal_error",
                "The key cannot be checked just now. Try again shortly.",
            );
        }
    };
    let Some((known, key)) = key.and_then(|key| Some((site.by_key(&key.opens)?, key))) else {
        return refuse(caller);
    };
    let Ok(business) = known.open().await else {
        return mcp::unavailable(request);
    };
    mcp::respond(
        caller,
        Some(Server::Owner(Owner {
            business: &business,
            principal: key.principal(),
            chain: key.with_branches.then_some(site),
        })),
        request,
    )
    .await
}

fn presented_key(request: &Request) -> Option<&str> {
    let credentials = header(request, AUTHORIZATION).and_then(|value| value.split_once(' '));
    let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    bearer
        .map(|(_, key)| key)
        .or_else(|| header(request, "x-api-key"))
}

fn refuse(
    Caller {
        services,
        client,
        words,
        ..
    }: Caller<'_>,
) -> Response {
    if let Err(wait) = services.limiter.wrong_key(client) {
        return reply::refusal(&Refusal::rate_limited(wait.0), words);
    }
    let mut response = reply::error(
        401,
        "unauthorized",
        "Send a valid key, as `Authorization: Bearer KEY` or `X-API-Key: KEY`.",
    );
    reply::set(&mut response, WWW_AUTHENTICATE, "Bearer realm=\"shopsign\"");
    response
}
