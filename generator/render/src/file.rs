//! What every output makes.

use std::borrow::Cow;

use serde::Serialize;

/// Room for most files, so that a buffer seldom has to grow. What is left over is given back at once,
/// and so the next file is made in memory that the processor has at hand.
pub(crate) const USUAL_BYTES: usize = 24 * 1024;

/// A long text is found by its start.
const TELLING_BYTES: usize = 32;

/// A file, by its path in a document root.
#[derive(Clone)]
pub struct File {
    /// With forward slashes.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// Where it is cut into the pieces that a pack holds. Any places will do.
    pub(crate) cuts: Vec<usize>,
}

impl File {
    pub(crate) fn new(path: &str, content: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            bytes: content.into(),
            cuts: Vec::new(),
        }
    }

    /// For a text that other files of its business have too, so that a pack holds it once.
    pub(crate) fn sharing(mut self, text: impl AsRef<[u8]>) -> Self {
        let text = text.as_ref();
        let start = memchr::memmem::find(&self.bytes, text.get(..TELLING_BYTES).unwrap_or(text));
        let cuts = start.into_iter().flat_map(|at| [at, at + text.len()]);
        self.cuts.extend(cuts);
        self.cuts.sort_unstable();
        self
    }

    /// Its bytes, between its cuts.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let length = self.bytes.len();
        let ends = self.cuts.iter().map(move |&cut| cut.min(length));
        let mut start = 0;
        (ends.chain([length]))
            .map(move |end| &self.bytes[std::mem::replace(&mut start, end)..end])
            .filter(|piece| !piece.is_empty())
    }

    pub(crate) fn json(path: &str, value: &impl Serialize) -> Self {
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        // Neither a value of ours nor a buffer can fail.
        let _ = serde_json::to_writer_pretty(&mut bytes, value);
        bytes.push(b'\n');
        bytes.shrink_to_fit();
        Self::new(path, bytes)
    }

    /// With no indentation, which would double what must be read.
    pub(crate) fn compact_json(path: &str, value: &impl Serialize) -> Self {
        Self::new(path, compact_json(value))
    }

    /// The file, and a copy at each other path where agents look for it.
    pub(crate) fn with_aliases(self, aliases: &[&str]) -> Vec<Self> {
        let alias = |path: &&str| Self {
            path: (*path).into(),
            ..self.clone()
        };
        let mut files = Vec::from_iter(aliases.iter().map(alias));
        files.push(self);
        files
    }

    /// Those files, each together with its aliases.
    pub(crate) fn by_content(files: &[Self]) -> Vec<Vec<&Self>> {
        let mut sorted = Vec::from_iter(files);
        // By size first, so that few bytes are compared.
        sorted.sort_by_key(|file| (file.bytes.len(), &file.bytes));
        let equal = sorted.chunk_by(|one, next| one.bytes == next.bytes);
        equal.map(<[_]>::to_vec).collect()
    }
}

/// One line of JSON.
pub(crate) fn compact_json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    let _ = serde_json::to_writer(&mut bytes, value);
    bytes.push(b'\n');
    bytes.shrink_to_fit();
    bytes
}

/// A Windows checkout must give the same site.
pub(crate) fn with_unix_lines(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}
