//! Turns each business's YAML into a site: [`content`] reads and checks it, [`render`] makes each file, and
//! [`build`] puts the result in place.

pub mod audit;
pub mod build;
pub mod commands;
pub mod content;
pub mod diagnostics;
pub mod drafts;
pub mod fetch;
pub mod import;
pub mod render;
