//! The text of one business, before it is read.

use std::sync::Arc;

use super::diagnostics::Source;
use super::values::Slug;

/// All the text that one business is read from.
pub struct BusinessText {
    /// From its file's name.
    pub slug: Slug,
    /// Its own file.
    pub own: Arc<Source>,
    /// The defaults above it.
    pub defaults: Vec<Arc<Source>>,
}

impl BusinessText {
    /// Its own file, and then the defaults.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        std::iter::once(&self.own).chain(&self.defaults)
    }
}
