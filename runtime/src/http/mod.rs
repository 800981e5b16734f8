//! The HTTP door: accept a connection, work out what a request is for, and reply.

mod body;
mod files;
mod handler;
mod host;
mod mcp;
mod reply;
mod rest;
mod route;
mod server;

use std::sync::Arc;

use arc_swap::ArcSwap;

use crate::services::Services;
use crate::site::Site;

pub use server::{serve, shutdown_signal};

type Request = hyper::Request<hyper::body::Incoming>;
type Response = hyper::Response<http_body_util::Full<bytes::Bytes>>;

/// A running server's state.
pub struct App {
    /// The present snapshot. A request keeps the one it started with.
    pub site: Arc<ArcSwap<Site>>,
    /// What outlives a snapshot.
    pub services: Services,
}

/// What is known about a connection before its first request.
#[derive(Clone, Copy)]
struct Connection {
    /// Whether only this machine can reach the listener.
    on_loopback: bool,
}

fn header(request: &Request, name: impl hyper::header::AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}
