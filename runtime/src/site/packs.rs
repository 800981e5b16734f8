//! A site's packs, held open so that they can be read after the site was replaced or deleted.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use shopsign_model::manifest::{Blob, Bundle, Pack};

const HALF_COPIED: &str = "the site is half-copied or was edited; copy it again, or rebuild it";

pub(super) struct Packs(BTreeMap<u8, (PathBuf, Mutex<fs::File>)>);

impl Packs {
    /// Refuses a site in which one is missing or has another size.
    pub(super) fn open(folder: &Path, packs: &BTreeMap<u8, Pack>) -> Result<Self> {
        let open = |(number, pack): (&u8, &Pack)| {
            let (shown, path) = (pack.path(), folder.join(pack.path()));
            let file = fs::File::open(&path)
                .with_context(|| format!("{shown} cannot be read: {HALF_COPIED}"))?;
            ensure!(
                file.metadata()?.len() == pack.size,
                "{shown} is not the file that was built: {HALF_COPIED}"
            );
            Ok((*number, (path, Mutex::new(file))))
        };
        packs.iter().map(open).collect::<Result<_>>().map(Self)
    }

    /// Bytes that have the hash that was built.
    pub(super) fn read(&self, bundle: Bundle, blob: Blob) -> Result<Vec<u8>> {
        let (path, held) = self
            .0
            .get(&bundle.pack)
            .context("the index names a pack that it does not list")?;
        let held = || held.lock().unwrap_or_else(PoisonError::into_inner);
        // Checking a large blob takes longer than reading it, and others may want the pack.
        let unchecked = bundle.read_unchecked(&mut *held(), blob);
        let read = unchecked
            .and_then(|bytes| blob.checked(bytes))
            .or_else(|error| {
                // A build or a copy may have put a sound one in its place.
                let Ok(mut file) = fs::File::open(path) else {
                    return Err(error);
                };
                bundle.read(&mut file, blob).inspect(|_| *held() = file)
            });
        read.with_context(|| {
            format!(
                "{} is damaged: copy it again, or run `shopsign build --clean`",
                path.display()
            )
        })
    }

    pub(super) fn read_json<T: DeserializeOwned>(&self, bundle: Bundle, blob: Blob) -> Result<T> {
        serde_json::from_slice(&self.read(bundle, blob)?)
            .context("a manifest cannot be read; rebuild the site")
    }
}

/// Whether a read failed as it does while `cp` writes the same pack over itself.
pub(super) fn is_cut_short(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::UnexpectedEof)
}
