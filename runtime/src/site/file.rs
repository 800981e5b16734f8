//! A public file, held in memory with what an answer needs.

use std::sync::Arc;

use bytes::Bytes;

/// A file under `public/`.
pub struct File {
    pub(super) content: Arc<Content>,
    pub(crate) media_type: &'static str,
}

/// Shared by all files with the same bytes.
pub(super) struct Content {
    bytes: Bytes,
    etag: Bytes,
}

impl Content {
    pub(super) fn new(bytes: Vec<u8>, hash: &str) -> Self {
        Self { bytes: bytes.into(), etag: format!("\"{hash}\"").into() }
    }
}

impl File {
    /// Its hash, and what it shares with files of that hash.
    pub(super) fn shared(&self) -> (&[u8], Arc<Content>) {
        let etag = &self.content.etag;
        (etag.get(1..etag.len() - 1).unwrap_or_default(), Arc::clone(&self.content))
    }

    pub(crate) fn bytes(&self) -> &Bytes {
        &self.content.bytes
    }

    pub(crate) fn etag(&self) -> &Bytes {
        &self.content.etag
    }
}

/// The `Content-Type` of a file with that path.
pub fn media_type(path: &str) -> &'static str {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.').map_or("txt", |(_, extension)| extension) {
        "html" => "text/html; charset=utf-8",
        "md" => "text/markdown; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "xml" => "application/xml; charset=utf-8",
        "json" => "application/json; charset=utf-8",
        "jsonld" => "application/ld+json; charset=utf-8",
        extension => mime_guess::from_ext(extension).first_raw().unwrap_or("application/octet-stream"),
    }
}
