//! End-to-end tests that drive the two programs. Tests that need other programs are in `tests/outside/`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod build;
mod check;
mod files;
mod fixture;
mod leads;
mod limits;
mod mcp;
mod outputs;
mod preview;
mod store;
