//! What follows from all the businesses together: the site's own pack, and the index.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};
use shopsign_content::RESERVED_SLUGS;
use shopsign_model::manifest::{Bundle, FORMAT_VERSION, Index, Pack, Part, Settings};

use super::batch::{Batch, PACKS, Workshop};
use super::folder::Folder;
use super::pack::{Packer, Unpacked};
use super::record::Record;
use super::static_files;
use crate::{File, Site, directory_index, editing, host_files, manifest, roster, site_files};

/// All that the site's own bundle and the index are made of.
pub(super) struct SiteWide {
    pub(super) files: Vec<File>,
    parts: Vec<(Part, Vec<u8>)>,
    settings: Settings,
}

impl SiteWide {
    /// `records` are in order of slug, and `packs` hold them.
    pub(super) fn make(
        workshop: &Workshop<'_>,
        batches: &[Batch<'_>],
        records: &[&Record],
        packs: &BTreeMap<u8, Pack>,
    ) -> Result<Self> {
        let (parts, files) = rayon::join(
            || parts(workshop, batches, records),
            || root_files(workshop, records, packs),
        );
        Ok(Self {
            files: files?,
            parts: parts?,
            settings: settings(workshop.site, records)?,
        })
    }

    /// Puts its pack in place.
    pub(super) fn pack(&self, folder: &Folder) -> Result<(Pack, Bundle)> {
        let mut packer = Packer::new(PACKS, &folder.workspace())?;
        let bundle = packer.add(&self.files, &self.parts, &[])?;
        let pack = packer.finish()?;
        folder.take_in(&pack)?;
        Ok((pack, bundle))
    }

    /// Of the businesses' packs, and of its own.
    pub(super) fn into_index(
        self,
        records: &[&Record],
        mut packs: BTreeMap<u8, Pack>,
        (own, bundle): (Pack, Bundle),
    ) -> Index {
        packs.insert(PACKS, own);
        Index {
            format_version: FORMAT_VERSION,
            site: self.settings,
            packs,
            bundle,
            businesses: records.iter().map(|record| record.entry.clone()).collect(),
        }
    }
}

fn settings(site: &Site<'_>, records: &[&Record]) -> Result<Settings> {
    let languages = records
        .iter()
        .flat_map(|record| record.listing.languages())
        .collect();
    let holiday_places = records
        .iter()
        .filter_map(|record| record.holiday_place.as_deref())
        .collect();
    let listed = site.directory().map_or(0, |_| records.len());
    manifest::settings(site, listed, languages, holiday_places)
}

fn parts(
    workshop: &Workshop<'_>,
    batches: &[Batch<'_>],
    records: &[&Record],
) -> Result<Vec<(Part, Vec<u8>)>> {
    let site = workshop.site;
    let drafts = batches
        .iter()
        .flat_map(|batch| batch.drafts.iter().cloned());
    let roster = || {
        let members = records.iter().map(|record| record.member.clone()).collect();
        serde_json::to_vec(&roster::roster(site, members, drafts))
    };
    let directory = || {
        let listed = records.iter().map(|it| (&it.listing, &it.listed));
        (site.directory()).map(|_| directory_index::parts(&Vec::from_iter(listed)))
    };
    let (directory, roster) = rayon::join(directory, roster);
    let mut parts = vec![
        (Part::Roster, roster?),
        (Part::Editing, serde_json::to_vec(&editing::editing(site)?)?),
    ];
    parts.extend(directory.transpose()?.into_iter().flatten());
    Ok(parts)
}

fn root_files(
    workshop: &Workshop<'_>,
    records: &[&Record],
    packs: &BTreeMap<u8, Pack>,
) -> Result<Vec<File>> {
    let site = workshop.site;
    let slugs: HashSet<&str> = records.iter().map(|record| &*record.member.slug).collect();
    let former_slugs = records
        .iter()
        .flat_map(|record| &record.member.former_slugs)
        .map(String::as_str);
    workshop
        .static_files
        .check_reachable(&slugs, &former_slugs.chain(RESERVED_SLUGS).collect())?;

    let mut files = host_files(site)?;
    let copied = match records.iter().find(|record| record.is_home) {
        // The runtime serves a one-business site from the business's bundle, and a static host from
        // the top.
        Some(home) => {
            let bundle = home.entry.bundle;
            let pack = packs.get(&bundle.pack).context("a bundle has no pack")?;
            let mut pack = workshop.folder.open_pack(pack)?;
            let is_free = |path: &str| {
                path.split_once('/')
                    .is_none_or(|(top, _)| !slugs.contains(top))
            };
            let mut files = Unpacked::read(&mut pack, bundle)?.files();
            files.retain(|file| is_free(&file.path));
            files
        }
        None => {
            let listed = records
                .iter()
                .filter(|_| site.file.directory != Some(false));
            files.extend(site_files(
                site,
                &Vec::from_iter(listed.map(|record| &record.listing)),
            )?);
            workshop.static_files.of_site()
        }
    };
    static_files::add(&mut files, copied, "")?;
    Ok(files)
}
