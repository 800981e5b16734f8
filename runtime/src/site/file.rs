//! A public file, and its bytes once they are in memory.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use foldhash::HashMap;
use hyper::header::{CONTENT_SECURITY_POLICY, HeaderName, HeaderValue, LINK};
use shopsign_model::manifest::{Hash, PageHeaders, Spliced};
use shopsign_model::media_type::media_type;

/// A file from this size is in memory once, even if it is being sent while the cache has let it go.
pub(super) const LARGE_FILE: u64 = 256 * 1024;
/// Anything shorter fits in one packet anyway.
const SHORTEST_COMPRESSED: u64 = 256;
/// Anything longer takes over a millisecond to compress.
const LONGEST_QUICKLY_COMPRESSED: usize = 64 * 1024;

/// The files of one document root, by their paths.
pub(super) type Files = HashMap<Box<str>, File>;

/// A file under `public/`.
pub(crate) struct File {
    pub(super) pieces: Spliced,
    pub(super) hash: Hash,
    pub(crate) media_type: &'static str,
    /// Those that only this file has.
    pub(crate) headers: Box<[(HeaderName, HeaderValue)]>,
}

/// Shared by all files with the same bytes.
pub(crate) struct Content {
    plain: Encoded,
    gzipped: OnceLock<Option<Box<Encoded>>>,
}

/// Bytes as they are sent.
pub(crate) struct Encoded {
    pub(crate) bytes: Bytes,
    pub(crate) etag: HeaderValue,
}

impl Encoded {
    fn new(bytes: Vec<u8>, tag: &str) -> Self {
        let etag =
            HeaderValue::try_from(format!("\"{tag}\"")).unwrap_or(HeaderValue::from_static("\"\""));
        Self {
            bytes: bytes.into_boxed_slice().into(),
            etag,
        }
    }
}

impl File {
    /// Those of a document root whose pages have these headers.
    pub(super) fn all(files: BTreeMap<String, Spliced>, page: &PageHeaders) -> Files {
        let file = |(path, pieces): (String, Spliced)| {
            let file = Self::new(&path, pieces, page);
            (path.into(), file)
        };
        files.into_iter().map(file).collect()
    }

    fn new(path: &str, pieces: Spliced, page: &PageHeaders) -> Self {
        let media_type = media_type(path);
        let has_links = matches!(
            path,
            "index.html" | "profile.md" | ".well-known/api-catalog"
        );
        let policy = match path {
            "index.html" | "setup.html" => Some(page.policy.as_str()),
            // A logo opened by itself must not run scripts on this origin.
            _ => (media_type == "image/svg+xml").then_some("sandbox"),
        };
        let headers = [
            (LINK, has_links.then_some(page.link.as_str())),
            (CONTENT_SECURITY_POLICY, policy),
        ];
        Self {
            hash: pieces.content_hash(),
            pieces,
            media_type,
            headers: headers
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?.parse().ok()?)))
                .collect(),
        }
    }

    pub(crate) fn is_worth_compressing(&self) -> bool {
        self.pieces.size() >= SHORTEST_COMPRESSED
            && ["text/", "json", "xml"]
                .iter()
                .any(|mark| self.media_type.contains(mark))
    }
}

impl Content {
    pub(super) fn new(bytes: Vec<u8>, hash: Hash) -> Self {
        Self {
            plain: Encoded::new(bytes, &hash.to_string()),
            gzipped: OnceLock::new(),
        }
    }

    /// In bytes, with room for the compressed form.
    pub(super) fn weight(&self) -> u64 {
        self.plain.bytes.len() as u64 * 4 / 3 + 512
    }

    pub(crate) fn hash(&self) -> &[u8] {
        let etag = self.plain.etag.as_bytes();
        etag.get(1..etag.len() - 1).unwrap_or_default()
    }

    pub(crate) fn plain(&self) -> &Encoded {
        &self.plain
    }

    /// Whether [`Content::gzipped`] has much work yet to do.
    pub(crate) fn is_slow_to_gzip(&self) -> bool {
        self.plain.bytes.len() > LONGEST_QUICKLY_COMPRESSED && self.gzipped.get().is_none()
    }

    /// It is compressed when it is first asked for that way.
    pub(crate) fn gzipped(&self) -> Option<&Encoded> {
        let compress = || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&self.plain.bytes).ok()?;
            Some(
                Encoded::new(
                    encoder.finish().ok()?,
                    &format!("{}-gzip", str::from_utf8(self.hash()).ok()?),
                )
                .into(),
            )
        };
        self.gzipped.get_or_init(compress).as_deref()
    }

    /// One of its forms as a body. A large one keeps the whole alive, so that the next request
    /// finds it.
    pub(crate) fn body(self: &Arc<Self>, form: &Encoded) -> Bytes {
        struct Sent(
            Bytes,
            #[expect(dead_code, reason = "it is only held")] Arc<Content>,
        );
        impl AsRef<[u8]> for Sent {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        match self.plain.bytes.len() as u64 {
            LARGE_FILE.. => Bytes::from_owner(Sent(form.bytes.clone(), Arc::clone(self))),
            _ => form.bytes.clone(),
        }
    }
}
