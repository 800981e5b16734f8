//! Makes `public/` hold what the packs do, and nothing else. A file that is right keeps its time.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use shopsign_model::manifest::Pack;

use super::batch::Batch;
use super::folder::{Folder, holds, remove};
use super::pack::Unpacked;
use super::record::{Published, Record};
use super::reuse;
use super::static_files::parents;
use crate::File;

/// Also removes the folders of businesses that have gone.
pub(super) fn update_root(folder: &Folder, files: &[File], records: &[&Record]) -> Result<()> {
    let Some(public) = &folder.public else {
        return Ok(());
    };
    let slugs: HashSet<&str> = records.iter().map(|record| &*record.member.slug).collect();
    if let Some(first) = &folder.first_public {
        fs::rename(first, public).context("cannot make public/")?;
    }
    update(folder, public, files, &slugs)
}

/// For the businesses of one pack, before its records are replaced.
pub(super) fn update_businesses(folder: &Folder, pack: &Pack, batch: &Batch<'_>) -> Result<()> {
    let Some(public) = &folder.public else {
        return Ok(());
    };
    let (mut pack, untouched_size) = (folder.open_pack(pack)?, folder.untouched_sizes());
    // Records that were put there after the last build may tell of another `public/`.
    let knows_public = untouched_size(&reuse::path(batch.number)).is_some();
    for Published { record, is_new, .. } in &batch.published {
        let is_in_place = match is_new {
            true => folder.first_public.is_some(),
            false => knows_public && is_untouched(record, &untouched_size),
        };
        if !is_in_place {
            let files = Unpacked::read(&mut pack, record.entry.bundle)?.files();
            update(
                folder,
                &public.join(&record.member.slug),
                &files,
                &HashSet::new(),
            )?;
        }
    }
    Ok(())
}

/// Whether every file is there, and nothing was written after the last build. A stray file changes
/// its folder's time.
fn is_untouched(record: &Record, untouched_size: impl Fn(&str) -> Option<u64>) -> bool {
    let Some(files) = record.sizes.each() else {
        return false;
    };
    let mut whole_path = String::new();
    let mut size_of = |path: &str| {
        whole_path.clear();
        whole_path.extend(["public/", &record.member.slug, "/", path]);
        untouched_size(&whole_path)
    };
    let folders = folders_of(files.iter().map(|(path, _)| *path));
    (folders.into_iter().chain([""])).all(|path| size_of(path).is_some())
        && (files.iter()).all(|&(path, size)| size_of(path) == Some(size))
}

/// Each before those that are in it.
fn folders_of<'a>(files: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    files.flat_map(parents).collect()
}

/// The folders named in `others` are left to themselves.
pub(super) fn update(
    folder: &Folder,
    root: &Path,
    files: &[File],
    others: &HashSet<&str>,
) -> Result<()> {
    let paths = || files.iter().map(|file| &*file.path);
    let folders = folders_of(paths());
    let is_new = fs::create_dir(root).is_ok();
    if !is_new {
        let folders = others.iter().chain(&folders).copied().collect();
        remove_strays(root, &paths().collect(), &folders, others)
            .with_context(|| format!("cannot tidy {}", root.display()))?;
    }
    for path in folders.iter().map(|path| root.join(path)) {
        fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
    }
    for equal in File::by_content(files) {
        let mut original = None;
        for File { path, bytes, .. } in equal {
            let target = root.join(path);
            // An alias is a hard link where the file system has them, which saves a third of the
            // writing.
            let make = |path: &Path| match original.as_ref().map(|it| fs::hard_link(it, path)) {
                Some(Ok(())) => Ok(()),
                _ => fs::write(path, bytes),
            };
            let written = match is_new {
                true => make(&target),
                false if holds(&target, bytes) => Ok(()),
                false => folder.replace(&target, make),
            };
            written.with_context(|| format!("cannot write {}", target.display()))?;
            original.get_or_insert(target);
        }
    }
    Ok(())
}

fn remove_strays(
    root: &Path,
    files: &HashSet<&str>,
    folders: &HashSet<&str>,
    others: &HashSet<&str>,
) -> io::Result<()> {
    let mut unread = vec![String::new()];
    while let Some(prefix) = unread.pop() {
        for entry in fs::read_dir(root.join(&prefix))? {
            let entry = entry?;
            let (path, kind) = (
                format!("{prefix}{}", entry.file_name().to_string_lossy()),
                entry.file_type()?,
            );
            if kind.is_dir() && folders.contains(&*path) {
                unread.extend((!others.contains(&*path)).then(|| path + "/"));
            } else if !kind.is_file() || !files.contains(&*path) {
                remove(&entry.path())?;
            }
        }
    }
    Ok(())
}
