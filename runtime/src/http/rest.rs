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

pub(super) async fn action(caller: Caller<'_>, business: &Business, name: &str, request: Request) -> Response {
    let Some(action) = find_action(business, name) else { return no_such_action(business) };
    match read_arguments(request).await {
        Ok(arguments) => send(caller, business, action, arguments).await,
        Err(response) => *response,
    }
}

pub(super) async fn by_client_id(caller: Caller<'_>, site: &Site, request: Request) -> Response {
    let arguments = match read_arguments(request).await {
        Ok(arguments) => arguments,
        Err(response) => return *response,
    };
    let Some(slug) = arguments.get("client_id").and_then(Value::as_str).filter(|slug| !slug.is_empty()) else {
        return reply::refusal(&Refusal::invalid_field("client_id", "Name the business by its slug."));
    };
    let Some(business) = site.by_slug(slug) else { return reply::not_found("No business has that client_id.") };
    let Some(action) = find_action(business, "submit") else { return no_such_action(business) };
    send(caller, business, action, arguments).await
}

fn find_action<'a>(business: &'a Business, name: &str) -> Option<&'a Action> {
    if name == "submit" { business.actions.first() } else { business.action(name) }
}

fn no_such_action(business: &Business) -> Response {
    let names: Vec<&str> = business.actions.iter().map(|action| &*action.name).collect();
    let offered = if names.is_empty() { "none".into() } else { names.join(", ") };
    reply::not_found(&format!("No such action. This business has: {offered}."))
}

async fn read_arguments(request: Request) -> Result<Object, Box<Response>> {
    if request.method() != Method::POST {
        return Err(reply::method_not_allowed("POST, OPTIONS").into());
    }
    let body = body::read(request.into_body()).await.map_err(|unread| match unread {
        Unread::TooLarge => reply::refusal(&Refusal::new(ErrorKind::TooLarge, unread.message())),
        Unread::Incomplete => reply::error(unread.status(), "timeout", &unread.message()),
    })?;
    // The media type is not checked: `curl -d` labels JSON as a form.
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body)).map_err(|error| {
        reply::refusal(&Refusal::invalid_field("body", format!("Send one JSON object: {error}."))).into()
    })
}

async fn send(caller: Caller<'_>, business: &Business, action: &Action, arguments: Object) -> Response {
    match submit(caller.services, Submission { business, action, arguments, source: Source::Openapi }).await {
        Ok(receipt) => reply::json(200, Value::Object(receipt).to_string()),
        Err(refusal) => reply::refusal(&refusal),
    }
}
