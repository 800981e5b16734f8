//! Reads from the packs on demand, and keeps what is asked for most within a bound.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use anyhow::{Context, Result};
use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};
use serde::de::DeserializeOwned;
use shopsign_model::manifest::{Blob, Bundle, Hash};
use shopsign_model::refusal::{ErrorKind, Refusal};

use super::file::{Content, File, LARGE_FILE};
use super::packs::{Packs, is_cut_short};
use super::reader;

/// What an item in the cache weighs, roughly.
const USUAL_WEIGHT: u64 = 16 * 1024;
/// How long a read waits for a pack that is being copied over, in all.
const COPY_WAITS: [u64; 4] = [10, 50, 200, 700];

/// A pack is damaged. The cause has been logged.
#[derive(Debug)]
pub struct Unavailable;

impl std::fmt::Display for Unavailable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("The site's files cannot be read just now. Nothing was done; try again later.")
    }
}

impl std::error::Error for Unavailable {}

impl From<Unavailable> for Refusal {
    fn from(cause: Unavailable) -> Self {
        Self::verbatim(ErrorKind::Unavailable, cause.to_string())
    }
}

/// A business or a file's bytes, and the memory that it takes.
type Item = (Arc<dyn Any + Send + Sync>, u64);

#[derive(Clone)]
struct ByMemory;

impl Weighter<Hash, Item> for ByMemory {
    fn weight(&self, _: &Hash, (_, weight): &Item) -> u64 {
        *weight
    }
}

pub(super) struct Shelf {
    packs: Arc<Packs>,
    /// By the hash of a file, or of a business's contents. What is asked for once does not push out
    /// what is asked for often.
    cache: Cache<Hash, Item, ByMemory>,
    large_files: Mutex<HashMap<Hash, Weak<Content>>>,
    pub(super) reads: AtomicU64,
    pub(super) failures: AtomicU64,
}

impl Shelf {
    pub(super) fn new(packs: Packs, cache_bytes: u64) -> Result<Self> {
        // One shard, so that a large file can have most of the room.
        let items = (cache_bytes / USUAL_WEIGHT).clamp(1, 1 << 18) as usize;
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(items)
            .weight_capacity(cache_bytes)
            .build()?;
        Ok(Self {
            packs: packs.into(),
            cache: Cache::with_options(options, ByMemory, Default::default(), Default::default()),
            large_files: Mutex::default(),
            reads: AtomicU64::new(0),
            failures: AtomicU64::new(0),
        })
    }

    pub(super) fn cached_bytes(&self) -> u64 {
        self.cache.weight()
    }

    /// `load` gives the item and its weight. Those who ask for one at the same time share one load.
    pub(super) async fn get<T, Loading>(
        &self,
        key: Hash,
        load: impl FnOnce() -> Loading,
    ) -> Result<Arc<T>, Unavailable>
    where
        T: Send + Sync + 'static,
        Loading: Future<Output = Result<(Arc<T>, u64), Unavailable>>,
    {
        let (item, _) = match self.cache.get(&key) {
            Some(item) => item,
            None => {
                let loading = async {
                    load()
                        .await
                        .map(|(item, weight)| (item as Arc<dyn Any + Send + Sync>, weight))
                };
                // Boxed, so that a call that finds its item moves less memory.
                Box::pin(self.cache.get_or_insert_async(&key, loading)).await?
            }
        };
        item.downcast().map_err(|_| Unavailable)
    }

    pub(super) async fn content(
        &self,
        bundle: Bundle,
        file: &File,
    ) -> Result<Arc<Content>, Unavailable> {
        let hash = file.hash;
        let large_files = || {
            self.large_files
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let load = || async {
            let in_use = large_files().get(&hash).and_then(Weak::upgrade);
            let content = match in_use {
                Some(content) => content,
                None => self.read_content(bundle, file).await?,
            };
            if content.plain().bytes.len() as u64 >= LARGE_FILE {
                large_files().insert(hash, Arc::downgrade(&content));
            }
            let weight = content.weight();
            Ok((content, weight))
        };
        self.get(hash, load).await
    }

    async fn read_content(&self, bundle: Bundle, file: &File) -> Result<Arc<Content>, Unavailable> {
        let (hash, size, blobs) = (file.hash, file.pieces.size(), file.pieces.0.clone());
        let read = move |packs: &Packs| {
            let mut pieces = blobs.iter().map(|&blob| packs.read(bundle, blob));
            let mut bytes = pieces.next().transpose()?.unwrap_or_default();
            bytes.try_reserve_exact((size as usize).saturating_sub(bytes.len()))?;
            for piece in pieces {
                bytes.extend(piece?);
            }
            Ok(Arc::new(Content::new(bytes, hash)))
        };
        self.read(size, read).await
    }

    /// A part that is not JSON, and takes about as much memory as its text.
    pub(super) async fn text<T: Send + Sync + 'static>(
        &self,
        bundle: Bundle,
        blob: Blob,
        parse: fn(&str) -> Option<T>,
    ) -> Result<Arc<T>, Unavailable> {
        let read = move |packs: &Packs| {
            let parsed = parse(str::from_utf8(&packs.read(bundle, blob)?)?);
            parsed
                .map(Arc::new)
                .context("a part cannot be read; rebuild the site")
        };
        let load = || async { Ok((self.read(blob.len, read).await?, blob.len)) };
        self.get(blob.hash, load).await
    }

    /// A part that is JSON, and takes so many bytes.
    pub(super) async fn part<T>(
        &self,
        bundle: Bundle,
        blob: Blob,
        weight: u64,
    ) -> Result<Arc<T>, Unavailable>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let load = || async {
            let part = self.read(blob.len, move |packs| packs.read_json(bundle, blob));
            Ok((part.await?, weight))
        };
        self.get(blob.hash, load).await
    }

    /// One item of a part that is written in runs of a length, of which only that one is read.
    pub(super) async fn one_of_runs<T>(
        &self,
        bundle: Bundle,
        part: Blob,
        (runs, length): (&[Blob], usize),
        at: usize,
    ) -> Result<T, Unavailable>
    where
        T: Clone + DeserializeOwned + Send + Sync + 'static,
    {
        let run = runs.get(at / length).ok_or(Unavailable)?.within(part);
        let items: Arc<Vec<T>> = self.part(bundle, run, run.len * 3).await?;
        items.get(at % length).cloned().ok_or(Unavailable)
    }

    /// Reads up to so many bytes.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        bytes: u64,
        read: impl FnOnce(&Packs) -> Result<T> + Clone + Send + Sync + 'static,
    ) -> Result<T, Unavailable> {
        let attempt = || async {
            let (packs, read) = (Arc::clone(&self.packs), read.clone());
            let outcome = reader::run(bytes, move || read(&packs)).await;
            self.reads.fetch_add(1, Relaxed);
            outcome
        };
        let mut outcome = attempt().await;
        for millis in COPY_WAITS {
            if outcome.as_ref().is_err_and(is_cut_short) {
                tokio::time::sleep(Duration::from_millis(millis)).await;
                outcome = attempt().await;
            }
        }
        outcome.map_err(|error| {
            // Less and less often, since any caller can set this off.
            if (self.failures.fetch_add(1, Relaxed) + 1).is_power_of_two() {
                tracing::error!(error = format!("{error:#}"), "the site cannot be read");
            }
            Unavailable
        })
    }
}
