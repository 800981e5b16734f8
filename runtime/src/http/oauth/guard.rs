//! Lets a key or an access token through to the owner's endpoint, and tells anybody else where to
//! log in.

use hyper::header::WWW_AUTHENTICATE;

use super::tokens::ACCESS_PREFIX;
use super::{Outcome, Visit, metadata};
use crate::http::{owner, reply};

pub(super) async fn respond(visit: &Visit<'_>) -> Outcome {
    let &Visit {
        store,
        site,
        request,
        ..
    } = visit;
    let credential = owner::credential(request);
    let key = match credential.filter(|_| store.exists()) {
        Some(token) if token.starts_with(ACCESS_PREFIX) => {
            (store.key_for_token(token, &metadata::resource(site), visit.now)).await?
        }
        Some(key) => store.find_key(key).await?,
        None => None,
    };
    if let Some(key) = key
        && let Some(response) = owner::respond(visit.caller, site, &key, request).await
    {
        return Ok(response);
    }
    // A login starts with no credential and is renewed after an expired one, from addresses that
    // many owners share. Neither is a guess at a key.
    match credential {
        Some(key) if !key.starts_with(ACCESS_PREFIX) => visit.count_failure()?,
        _ => visit.caller.count()?,
    }
    let mut challenge = String::from(r#"Bearer realm="shopsign""#);
    challenge.extend(credential.map(|_| r#", error="invalid_token""#));
    let address = metadata::address(site).filter(|_| store.exists());
    challenge.extend(address.map(|it| format!(r#", resource_metadata="{it}""#)));
    let advice = "Log in with OAuth, or send a valid key as `Authorization: Bearer KEY` or `X-API-Key: KEY`.";
    let mut response = reply::error(401, "unauthorized", advice);
    let challenge = challenge
        .parse()
        .ok()
        .map(|value| (WWW_AUTHENTICATE, value));
    response.headers_mut().extend(challenge);
    Ok(response)
}
