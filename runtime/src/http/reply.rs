//! The replies that several routes share.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::LazyLock;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use hyper::StatusCode;
use hyper::body::{Frame, SizeHint};
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use serde_json::json;
use shopsign_model::manifest::Words;
use shopsign_model::names::Named;
use shopsign_model::refusal::{ErrorKind, Refusal};

use super::Response;
use crate::mcp::{Pieces, whole};
use crate::site::Unavailable;

const ALLOWED_HEADERS: &str = "Content-Type, Accept, Authorization, X-API-Key, Idempotency-Key, If-None-Match, \
                               Last-Event-ID, Mcp-Session-Id, MCP-Protocol-Version, Mcp-Method, Mcp-Name, \
                               Poppy-Session, Poppy-Version, Poppy-Extensions";

/// All there at once. Unlike `Full`, it shows what it holds.
#[derive(Default)]
pub(super) struct Body(pub(super) Pieces);

impl hyper::body::Body for Body {
    type Data = Pieces;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Pieces>, Infallible>>> {
        Poll::Ready(
            self.0
                .has_remaining()
                .then(|| Ok(Frame::data(std::mem::take(&mut self.0)))),
        )
    }

    fn is_end_stream(&self) -> bool {
        !self.0.has_remaining()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.0.remaining() as u64)
    }
}

fn bare(status: u16, body: Body) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() =
        StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    response
}

pub(super) fn empty(status: u16) -> Response {
    let mut response = bare(status, Body::default());
    // Room for all of them at once, since a growing map is rebuilt.
    response.headers_mut().reserve(12);
    response
}

pub(super) fn with_body(status: u16, media_type: &'static str, body: Bytes) -> Response {
    let mut response = empty(status);
    *response.body_mut() = Body(whole(body));
    set(&mut response, header::CONTENT_TYPE, media_type);
    response
}

/// Inlined, so that the value is checked when it is compiled.
#[inline(always)]
pub(super) fn set(response: &mut Response, name: HeaderName, value: &'static str) {
    response
        .headers_mut()
        .insert(name, HeaderValue::from_static(value));
}

pub(super) fn json(status: u16, body: impl Into<Bytes>) -> Response {
    // Copying them is quicker than adding each, and every call has them.
    static HEADERS: LazyLock<HeaderMap> = LazyLock::new(|| {
        let mut response = with_body(200, "application/json", Bytes::new());
        set(&mut response, header::CACHE_CONTROL, "no-store");
        open_to_all(&mut response);
        std::mem::take(response.headers_mut())
    });
    let mut response = bare(status, Body(whole(body)));
    *response.headers_mut() = HEADERS.clone();
    response
}

/// A file with its type, or 304 if the client has it.
pub(super) fn file(body: Option<(&'static str, Bytes)>, etag: HeaderValue) -> Response {
    static HEADERS: LazyLock<HeaderMap> = LazyLock::new(|| {
        let mut response = with_body(200, "", Bytes::new());
        set(&mut response, header::ETAG, "");
        // Hours and prices must be current, and revalidating is cheap.
        set(&mut response, header::CACHE_CONTROL, "no-cache");
        set(&mut response, header::VARY, "Accept-Encoding");
        open_to_all(&mut response);
        std::mem::take(response.headers_mut())
    });
    let mut headers = HEADERS.clone();
    headers.insert(header::ETAG, etag);
    let mut response = match body {
        Some((media_type, bytes)) => {
            headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
            bare(200, Body(whole(bytes)))
        }
        None => {
            headers.remove(header::CONTENT_TYPE);
            bare(304, Body::default())
        }
    };
    *response.headers_mut() = headers;
    response
}

/// After a form's POST, so that reloading sends nothing again.
pub(super) fn see_other(path: &str) -> Response {
    let mut response = empty(303);
    set(&mut response, header::CACHE_CONTROL, "no-store");
    let location = HeaderValue::from_str(path).ok();
    response
        .headers_mut()
        .extend(location.map(|path| (header::LOCATION, path)));
    response
}

pub(super) fn refusal(refusal: &Refusal, words: &Words) -> Response {
    retry_after(
        json(refusal.error.status(), refusal.to_json(words)),
        refusal.retry_after,
    )
}

pub(super) fn retry_after(mut response: Response, seconds: Option<u64>) -> Response {
    response
        .headers_mut()
        .extend(seconds.map(|seconds| (header::RETRY_AFTER, seconds.into())));
    response
}

pub(super) fn not_found(message: &str) -> Response {
    error(404, ErrorKind::NotFound.name(), message)
}

/// An error that only HTTP has, in the shape of a [`Refusal`].
pub(super) fn error(status: u16, error: &str, message: &str) -> Response {
    json(
        status,
        json!({ "ok": false, "error": error, "message": message }).to_string(),
    )
}

pub(super) fn method_not_allowed(allowed: &'static str) -> Response {
    let mut response = error(
        405,
        "method_not_allowed",
        &format!("This address takes {allowed}."),
    );
    set(&mut response, header::ALLOW, allowed);
    response
}

pub(super) fn only_reading() -> Response {
    method_not_allowed("GET, HEAD, OPTIONS")
}

/// For a damaged pack.
pub(super) fn unavailable() -> Response {
    error(503, ErrorKind::Unavailable.name(), &Unavailable.to_string())
}

pub(super) fn preflight() -> Response {
    let mut response = empty(204);
    set(
        &mut response,
        header::ACCESS_CONTROL_ALLOW_METHODS,
        "GET, POST, DELETE, OPTIONS",
    );
    set(
        &mut response,
        header::ACCESS_CONTROL_ALLOW_HEADERS,
        ALLOWED_HEADERS,
    );
    set(&mut response, header::ACCESS_CONTROL_MAX_AGE, "86400");
    response
}

/// No cookie is ever used, so every origin may read every answer.
pub(super) fn open_to_all(response: &mut Response) {
    if response
        .headers()
        .contains_key(header::ACCESS_CONTROL_ALLOW_ORIGIN)
    {
        return;
    }
    set(response, header::ACCESS_CONTROL_ALLOW_ORIGIN, "*");
    set(
        response,
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        "ETag, Link, Retry-After, WWW-Authenticate",
    );
    set(response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
}
