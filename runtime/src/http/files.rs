//! Replies with a file from memory.

use hyper::header::{self, HeaderValue};

use super::{Request, Response, reply};
use crate::site::{Business, File};

pub(super) fn serve(request: &Request, file: &File) -> Response {
    let is_ours = |tag: &str| tag == "*" || tag.trim_start_matches("W/").as_bytes() == file.etag();
    let known =
        super::header(request, header::IF_NONE_MATCH).is_some_and(|tags| tags.split(',').map(str::trim).any(is_ours));
    let mut response =
        if known { reply::empty(304) } else { reply::with_body(200, file.media_type, file.bytes().clone()) };
    if let Ok(etag) = HeaderValue::from_maybe_shared(file.etag().clone()) {
        response.headers_mut().insert(header::ETAG, etag);
    }
    // Hours and prices must be current, and revalidating is cheap.
    reply::set(&mut response, header::CACHE_CONTROL, "no-cache");
    if file.media_type == "image/svg+xml" {
        // A logo opened by itself must not run scripts on this origin.
        reply::set(&mut response, header::CONTENT_SECURITY_POLICY, "sandbox");
    }
    response
}

/// A business's page, or its Markdown when that is asked for.
pub(super) fn page(request: &Request, business: &Business) -> Response {
    let accept = super::header(request, header::ACCEPT).unwrap_or_default();
    let markdown = quality(accept, "text/markdown");
    let path = if markdown > 0.0 && markdown >= quality(accept, "text/html") { "profile.md" } else { "index.html" };
    let mut response = business.file(path).map_or_else(|| reply::not_found("No page."), |file| serve(request, file));
    reply::set(&mut response, header::VARY, "Accept");
    response
}

/// The weight that an `Accept` header gives to a value by name, or zero.
pub(super) fn quality(accept: &str, wanted: &str) -> f32 {
    let weight = |entry: &str| {
        let mut parts = entry.split(';').map(str::trim);
        parts.next().filter(|name| name.eq_ignore_ascii_case(wanted))?;
        Some(parts.find_map(|part| part.strip_prefix("q=")?.parse().ok()).unwrap_or(1.0))
    };
    accept.split(',').find_map(weight).unwrap_or(0.0)
}
