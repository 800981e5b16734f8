//! What every output makes.

use std::borrow::Cow;

use serde::Serialize;

/// Room for most files, so that a buffer seldom has to grow.
pub(crate) const USUAL_BYTES: usize = 24 * 1024;

/// A file, by its path in a document root.
pub struct File {
    /// With forward slashes.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl File {
    pub(crate) fn new(path: &str, content: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            bytes: content.into(),
        }
    }

    pub(crate) fn json(path: &str, value: &impl Serialize) -> Self {
        let mut bytes = Vec::with_capacity(USUAL_BYTES / 4);
        // Neither a value of ours nor a buffer can fail.
        let _ = serde_json::to_writer_pretty(&mut bytes, value);
        bytes.push(b'\n');
        Self::new(path, bytes)
    }

    /// With no indentation, which would double what must be read.
    pub(crate) fn compact_json(path: &str, value: &impl Serialize) -> Self {
        Self::new(path, compact_json(value))
    }

    /// The file, and a copy at each other path where agents look for it.
    pub(crate) fn with_aliases(self, aliases: &[&str]) -> Vec<Self> {
        aliases
            .iter()
            .map(|path| Self::new(path, self.bytes.clone()))
            .collect::<Vec<_>>()
            .into_iter()
            .chain([self])
            .collect()
    }
}

/// One line of JSON.
pub(crate) fn compact_json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    let _ = serde_json::to_writer(&mut bytes, value);
    bytes.push(b'\n');
    bytes
}

/// A Windows checkout must give the same site.
pub(crate) fn with_unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}
