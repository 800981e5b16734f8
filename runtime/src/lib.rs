//! Serves a built Shopsign site, and answers its MCP and lead calls.
//!
//! Imports run one way: [`http`] knows `mcp`, `mcp` knows `operations`, those know [`leads`], and
//! `leads` knows [`delivery`] and the [`store`]. What the generator shares with it is in
//! `shopsign_model`.

pub mod activity;
pub mod bookings;
pub mod clock;
pub mod commands;
pub mod delivery;
pub mod environment;
mod handover;
pub mod housekeeping;
pub mod http;
mod identity;
pub mod leads;
mod mcp;
pub mod metrics;
mod operations;
mod outbound;
pub mod rate_limit;
pub mod recent;
mod reload;
pub mod services;
pub mod site;
pub mod steward;
mod stock;
pub mod store;
pub mod terminal;
mod turns;
