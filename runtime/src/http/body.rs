//! Reads a request's body within the limits of size and time.

use std::pin::pin;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use shopsign_model::limits;

/// How long an oversized body is still read and thrown away, so that its sender gets to see the
/// answer.
const LINGER: Duration = Duration::from_secs(2);

pub(super) enum Unread {
    TooLarge,
    Incomplete,
    Broken,
}

impl Unread {
    pub(super) fn status(&self) -> u16 {
        match self {
            Self::TooLarge => 413,
            Self::Incomplete => 408,
            Self::Broken => 400,
        }
    }

    pub(super) fn message(&self) -> String {
        match self {
            Self::TooLarge => format!("The request is over {} KiB.", limits::BODY_BYTES / 1024),
            Self::Broken => "The body broke off, or its chunks are malformed.".into(),
            Self::Incomplete => {
                format!(
                    "The whole body did not arrive within {} seconds.",
                    limits::BODY_TIME.as_secs()
                )
            }
        }
    }
}

pub(super) async fn read(mut body: Incoming) -> Result<Bytes, Unread> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    if body.size_hint().lower() <= limits::BODY_BYTES as u64 {
        let mut collecting = pin!(Limited::new(&mut body, limits::BODY_BYTES).collect());
        // Most bodies come with their headers, and need no timer.
        let collected = match (&mut collecting).now_or_never() {
            Some(collected) => Ok(collected),
            None => Box::pin(tokio::time::timeout(limits::BODY_TIME, collecting)).await,
        };
        match collected {
            Ok(Ok(collected)) => return Ok(collected.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {}
            Ok(Err(_)) => return Err(Unread::Broken),
            Err(_) => return Err(Unread::Incomplete),
        }
    }
    tokio::spawn(tokio::time::timeout(LINGER, async move {
        while let Some(Ok(_)) = body.frame().await {}
    }));
    Err(Unread::TooLarge)
}
