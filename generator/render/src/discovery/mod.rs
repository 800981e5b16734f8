//! The files by which agents find a business. All take their addresses from [`super::addresses`].

pub(super) mod ai_catalog;
pub(super) mod api_catalog;
pub(super) mod crawlers;
pub(super) mod links;
pub(super) mod llms;
pub(super) mod mcp_json;
pub(super) mod poppy;
pub(super) mod server_card;
pub(super) mod static_hosts;
