//! The `shopsign` program's commands. [`shopsign_content`] reads and checks each business's YAML,
//! and [`shopsign_render`] makes the site from it.

pub mod commands;
mod data;
mod default_theme;
mod diff;
pub mod drafts;
mod owner_endpoint;
