//! Brings a site up to date with its project, redoing only the businesses whose inputs have
//! changed.
//!
//! Once `relatives` has found the chains, `batch` renders those into new packs, a `group` at a
//! time, and `site_wide` makes what follows from all the businesses together. So far nothing that
//! is served has been touched, and an error leaves it at that. Then the packs are put in place,
//! `public` is made to match them, and the index comes last.
//! `record` keeps what the next build needs in order to skip a business.

mod batch;
mod folder;
mod group;
mod pack;
mod public;
mod record;
mod relatives;
mod repack;
mod site_wide;
mod static_files;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use shopsign_content::diagnostics::{Report, Severity};
use shopsign_content::format::SiteFile;
use shopsign_content::{Project, Sources, check_between};
use shopsign_model::manifest::{Hash, INDEX_PATH, Index, Pack};

use crate::Site;
use crate::addresses::SiteAddresses;
use crate::file::with_unix_lines;
use batch::{Batch, Workshop};
use folder::Folder;
use record::{Record, Records};
use static_files::StaticFiles;

/// What to build, and how.
pub struct Job<'a> {
    /// The folder that holds `content/`.
    pub root: &'a Path,
    /// The site's folder.
    pub out: &'a Path,
    /// Where the site is served.
    pub addresses: &'a dyn Fn(&SiteFile) -> SiteAddresses,
    /// The files of the default theme.
    pub default_theme: Vec<(String, Vec<u8>)>,
    /// Differs between any two programs that may build differently.
    pub program: &'a str,
    /// Whether what an earlier build left may be used.
    pub reuses: bool,
    /// Whether drafts are built like the rest. Otherwise they leave no trace.
    pub shows_drafts: bool,
    /// Whether pages refresh themselves.
    pub live_reload: bool,
}

/// What a build did.
pub struct Built {
    /// How many businesses the site has.
    pub businesses: usize,
    /// How many of them needed no rendering.
    pub reused: usize,
}

/// Builds a site, and reports on its content whether or not that succeeds.
pub fn build(job: Job<'_>, report: &mut Report) -> Result<Built> {
    rayon::spawn(shopsign_content::values::Phone::prepare);
    let sources = Sources::gather(job.root, report);
    let (shows_drafts, root) = (job.shows_drafts, job.root);
    let prepared = prepare(job, &sources, report);
    if prepared.is_err() {
        // No business has been read, and their errors matter most.
        *report = Project::load(root).1;
        check(report)?;
    }
    let (site, static_files, folder, earlier) = prepared?;
    let progress = ProgressBar::new(sources.businesses.len() as u64).with_style(
        ProgressStyle::with_template("{bar:40} {pos}/{len} businesses")?,
    );
    let workshop = Workshop {
        sources: &sources,
        site: &site,
        static_files: &static_files,
        folder: &folder,
        chains: relatives::gather(&sources, &site, &earlier.businesses, shows_drafts),
        shows_drafts,
        progress,
        has_failed: AtomicBool::new(false),
    };
    let key = earlier.key;
    let mut batches = workshop.run(earlier);
    workshop.progress.finish_and_clear();

    batches
        .iter_mut()
        .for_each(|batch| report.0.append(&mut batch.report.0));
    let mut outlines = Vec::from_iter(batches.iter().flat_map(Batch::outlines));
    outlines.par_sort_by(|(one, _), (other, _)| {
        (&*one.slug, &one.own.path).cmp(&(&*other.slug, &other.own.path))
    });
    check_between(&sources, &outlines, report);
    report.tidy();
    check(report)?;

    let mut packs = BTreeMap::new();
    for batch in &mut batches {
        let pack = std::mem::replace(&mut batch.pack, Ok(None))?;
        packs.extend(pack.map(|pack| (batch.number, pack)));
    }
    let published = || batches.iter().flat_map(|batch| &batch.published);
    let mut records = Vec::from_iter(published().map(|one| &one.record));
    records.par_sort_by(|one, other| one.member.slug.cmp(&other.member.slug));
    let reused = Vec::from_iter(published().filter(|one| !one.is_new).map(|one| &one.record));
    let (untouched, index) = rayon::join(
        || public::untouched(&folder, &reused),
        || site_wide::finish(&workshop, &batches, &records, packs),
    );
    let index = index?;
    publish(&folder, &index, key, &batches, &records, &untouched?)?;
    let built = Built {
        businesses: records.len(),
        reused: reused.len(),
    };
    // Nobody need wait while thousands of records are freed.
    let published = batches.into_iter().flat_map(|batch| batch.published);
    let leftovers = Vec::from_iter(published.map(|one| one.record));
    rayon::spawn(move || drop((leftovers, index)));
    Ok(built)
}

fn check(report: &Report) -> Result<()> {
    ensure!(
        report.count(Severity::Error) == 0,
        "the content has {}",
        report.summary()
    );
    Ok(())
}

fn prepare<'a>(
    job: Job<'_>,
    sources: &'a Sources,
    report: &Report,
) -> Result<(Site<'a>, StaticFiles, Folder, Records)> {
    check(report)?;
    let (file, source) = sources.site.as_ref().context("site.yaml cannot be read")?;
    let mut site = Site::new(job.root, file, (job.addresses)(file), job.default_theme)?;
    site.live_reload = job.live_reload;
    let static_files = StaticFiles::read(&site, sources)?;
    let folder = Folder::open(job.out)?;

    let manner = serde_json::to_string(&(
        &site.addresses,
        job.live_reload,
        job.shows_drafts,
        site.theme.hash,
    ))?;
    let key = Hash::of_all([job.program, &manner, &with_unix_lines(&source.text)]);
    let earlier = job.reuses.then(|| Records::read(&folder, key)).flatten();
    Ok((
        site,
        static_files,
        folder,
        earlier.unwrap_or_else(|| Records::none(key)),
    ))
}

/// Until the index is replaced, a runtime finds the old site whole.
fn publish(
    folder: &Folder,
    index: &Index,
    key: Hash,
    batches: &[Batch<'_>],
    records: &[&Record],
    untouched: &HashSet<&str>,
) -> Result<()> {
    let packs: Vec<Pack> = index.packs.values().copied().collect();
    packs.par_iter().try_for_each(|pack| folder.take_in(pack))?;
    public::update_root(folder, index, records)?;
    let (recorded, updated) = rayon::join(
        || folder.update(record::PATH, &Records::write(key, &index.packs, records)?),
        || {
            batches.par_iter().with_max_len(1).try_for_each(|batch| {
                public::update_businesses(folder, index, &batch.published, untouched)
            })
        },
    );
    recorded.and(updated)?;
    folder.update(INDEX_PATH, &serde_json::to_vec(index)?)?;
    folder.keep_only(
        packs
            .iter()
            .map(Pack::path)
            .chain([INDEX_PATH.into(), record::PATH.into()]),
    )
}
