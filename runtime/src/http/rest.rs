//! Leads over REST.

use hyper::Method;
use serde_json::Value;

use super::body::{self, Unread};
use super::{Request, Response, reply};
use crate::leads::{ErrorKind, Object, Refusal, Submission, submit};
use crate::manifest::Action;
use crate::site::{Business, Site};
use crate::store::Source;
use crate::tools::Caller;

struct Posted {
    arguments: Object,
    idempotency_key: Option<Vec<u8>>,
}

pub(super) async fn action(caller: Caller<'_>, business: &Business, name: &str, request: Request) -> Response {
    let Some(action) = find_action(business, name) else { return no_such_action(business) };
    match read_posted(request).await {
        Ok(posted) => send(caller, business, action, posted).await,
        Err(response) => *response,
    }
}

pub(super) async fn by_client_id(caller: Caller<'_>, site: &Site, request: Request) -> Response {
    let posted = match read_posted(request).await {
        Ok(posted) => posted,
        Err(response) => return *response,
    };
    let Some(slug) = posted.arguments.get("client_id").and_then(Value::as_str).filter(|slug| !slug.is_empty()) else {
        return reply::refusal(&Refusal::invalid_field("client_id", "Name the business by its slug."));
    };
    let Some(business) = site.by_slug(slug) else { return reply::not_found("No business has that client_id.") };
    let Some(action) = find_action(business, "submit") else { return no_such_action(business) };
    send(caller, business, action, posted).await
}

fn find_action<'a>(business: &'a Business, name: &str) -> Option<&'a Action> {
    if name == "submit" { business.actions.first() } else { business.action(name) }
}

fn no_such_action(business: &Business) -> Response {
    let names: Vec<&str> = business.actions.iter().map(|action| &*action.name).collect();
    let offered = if names.is_empty() { "none".into() } else { names.join(", ") };
    reply::not_found(&format!("No such action. This business has: {offered}."))
}

async fn read_posted(request: Request) -> Result<Posted, Box<Response>> {
    if request.method() != Method::POST {
        return Err(reply::method_not_allowed("POST, OPTIONS").into());
    }
    let idempotency_key =
        request.headers().get("idempotency-key").filter(|key| !key.is_empty()).map(|key| key.as_bytes().to_vec());
    let body = body::read(request.into_body()).await.map_err(|unread| match unread {
        Unread::TooLarge => reply::refusal(&Refusal::new(ErrorKind::TooLarge, unread.message())),
        Unread::Incomplete => reply::error(unread.status(), "timeout", &unread.message()),
    })?;
    // The media type is not checked: `curl -d` labels JSON as a form.
    let arguments = serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body))
        .map_err(|error| reply::refusal(&Refusal::invalid_field("body", format!("Send one JSON object: {error}."))))?;
    Ok(Posted { arguments, idempotency_key })
}

async fn send(
    caller: Caller<'_>,
    business: &Business,
    action: &Action,
    Posted { arguments, idempotency_key }: Posted,
) -> Response {
    let submission =
        Submission { business, action, arguments, source: Source::Openapi, client: caller.client, idempotency_key };
    let outcome = match caller.count() {
        Ok(()) => submit(caller.services, submission).await,
        Err(wait) => Err(Refusal::rate_limited(wait).or_contact(business)),
    };
    match outcome {
        Ok(receipt) => reply::json(200, Value::Object(receipt).to_string()),
        Err(refusal) => reply::refusal(&refusal),
    }
}
