//! What Shopsign knows about a business, and what can be asked of one. The generator and the
//! runtime both build on it.
//!
//! Nothing here reads a file, a socket or a clock. The [`manifest`] is what a build tells a
//! runtime. The [`operations`] answer from it, through [`hours`], [`area`], [`search`],
//! [`products`] and [`slots`], in [`phrases`] of the business's language.

pub mod allergens;
pub mod area;
pub mod booking;
pub mod contact;
pub mod dates;
pub mod drafts;
pub mod hours;
pub mod limits;
pub mod manifest;
pub mod media_type;
pub mod month;
pub mod names;
pub mod operations;
pub mod phrases;
pub mod platforms;
pub mod printable;
pub mod products;
pub mod receipt;
pub mod refusal;
pub mod search;
pub mod slots;
pub mod typed;
pub mod validate;

/// The arguments of a call, or a JSON answer.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// Every version of MCP that is answered, newest first.
pub const MCP_VERSIONS: [&str; 5] = [
    "2026-07-28",
    "2025-11-25",
    "2025-06-18",
    "2025-03-26",
    "2024-11-05",
];
