//! Writes packs, and reads them back.

use std::fs;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shopsign_model::manifest::{Blob, Bundle, Contents, Hash, Pack, Part, Parts, Spliced};

use crate::File;

/// Room for an ordinary bundle, which is then written in one call.
const BUFFER_BYTES: usize = 128 * 1024;

/// A pack that is being written.
pub(super) struct Packer {
    number: u8,
    path: PathBuf,
    file: BufWriter<fs::File>,
    size: u64,
    bundles: Vec<Hash>,
}

impl Packer {
    pub(super) fn new(number: u8, workspace: &Path) -> Result<Self> {
        let path = workspace.join(number.to_string());
        let file = fs::File::create(&path).with_context(|| cannot_write(&path))?;
        Ok(Self {
            number,
            path,
            file: BufWriter::with_capacity(BUFFER_BYTES, file),
            size: 0,
            bundles: Vec::new(),
        })
    }

    pub(super) fn add<'a>(
        &mut self,
        files: &'a [File],
        parts: &'a [(Part, Vec<u8>)],
        translations: &'a [Vec<(Part, Vec<u8>)>],
    ) -> Result<Bundle> {
        let mut held = foldhash::HashMap::<&[u8], Blob>::default();
        held.reserve(2 * files.len());
        let (mut pieces, mut end) = (Vec::new(), 0);
        let mut hold = |bytes| {
            *held.entry(bytes).or_insert_with(|| {
                let blob = Blob::of(bytes, end);
                pieces.push(bytes);
                end += blob.len;
                blob
            })
        };
        let spliced = |file: &'a File| {
            (
                file.path.clone(),
                Spliced(file.pieces().map(&mut hold).collect()),
            )
        };
        let files = files.iter().map(spliced).collect();
        let mut hold_all = |parts: &'a [(Part, Vec<u8>)]| {
            Parts::from_iter(parts.iter().map(|(part, bytes)| (*part, hold(bytes))))
        };
        let contents = Contents {
            files,
            parts: hold_all(parts),
            translations: translations.iter().map(|it| hold_all(it)).collect(),
        };
        let contents = serde_json::to_vec(&contents)?;
        for piece in pieces.into_iter().chain([&*contents]) {
            (self.file.write_all(piece)).with_context(|| cannot_write(&self.path))?;
        }
        Ok(self.note(Blob::of(&contents, end)))
    }

    /// Adds a bundle of an earlier pack as it is.
    pub(super) fn copy(&mut self, earlier: &mut fs::File, bundle: Bundle) -> Result<Bundle> {
        earlier.seek(SeekFrom::Start(bundle.start))?;
        let copied = io::copy(&mut earlier.take(bundle.size()), &mut self.file)?;
        ensure!(
            copied == bundle.size(),
            "a pack was changed during the build"
        );
        Ok(self.note(bundle.contents))
    }

    fn note(&mut self, contents: Blob) -> Bundle {
        let bundle = Bundle {
            pack: self.number,
            start: self.size,
            contents,
        };
        self.size += bundle.size();
        self.bundles.push(contents.hash);
        bundle
    }

    /// Leaves it in the workspace, under its name.
    pub(super) fn finish(mut self) -> Result<Pack> {
        self.file
            .flush()
            .with_context(|| cannot_write(&self.path))?;
        let pack = Pack {
            name: Hash::of_all(self.bundles),
            size: self.size,
        };
        fs::rename(&self.path, self.path.with_file_name(pack.name.to_string()))?;
        Ok(pack)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A bundle, read whole.
pub(super) struct Unpacked {
    bytes: Vec<u8>,
    contents: Contents,
}

impl Unpacked {
    pub(super) fn read(pack: &mut fs::File, bundle: Bundle) -> Result<Self> {
        let contents = serde_json::from_slice(&bundle.read(pack, bundle.contents)?)?;
        let mut bytes = vec![0; bundle.contents.at as usize];
        pack.seek(SeekFrom::Start(bundle.start))?;
        pack.read_exact(&mut bytes)?;
        Ok(Self { bytes, contents })
    }

    /// The public ones.
    pub(super) fn files(&self) -> Vec<File> {
        let whole = |(path, Spliced(blobs)): (&String, &Spliced)| {
            let pieces = Vec::from_iter(blobs.iter().map(|blob| self.bytes_of(blob)));
            File::new(path, pieces.concat())
        };
        self.contents.files.iter().map(whole).collect()
    }

    pub(super) fn is_sound(&self) -> bool {
        let mut blobs = self
            .contents
            .files
            .values()
            .flat_map(|file| &file.0)
            .chain(self.contents.parts.values())
            .chain(self.contents.translations.iter().flat_map(Parts::values));
        blobs.all(|blob| Hash::of(self.bytes_of(blob)) == blob.hash)
    }

    fn bytes_of(&self, blob: &Blob) -> &[u8] {
        self.bytes
            .get(blob.at as usize..)
            .and_then(|rest| rest.get(..blob.len as usize))
            .unwrap_or_default()
    }
}
