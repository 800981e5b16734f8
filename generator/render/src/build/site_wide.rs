//! What follows from all the businesses together: the site's own pack, and the index.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use shopsign_content::RESERVED_SLUGS;
use shopsign_model::manifest::{FORMAT_VERSION, Index, Pack, Part};

use super::batch::{Batch, PACKS, Workshop};
use super::pack::{Packer, Unpacked};
use super::record::Record;
use super::static_files;
use crate::{File, directory_index, editing, host_files, manifest, roster, site_files};

/// `records` are in order of slug, and `packs` hold them.
pub(super) fn finish(
    workshop: &Workshop<'_>,
    batches: &[Batch<'_>],
    records: &[&Record],
    mut packs: BTreeMap<u8, Pack>,
) -> Result<Index> {
    let (files, parts) = rayon::join(
        || root_files(workshop, records, &packs),
        || parts(workshop, batches, records),
    );
    let mut packer = Packer::new(PACKS, &workshop.folder.workspace())?;
    let bundle = packer.add(&files?, &parts?, &[])?;
    packs.insert(PACKS, packer.finish()?);

    let languages = records
        .iter()
        .flat_map(|record| record.listing.languages())
        .collect();
    let holiday_places = records
        .iter()
        .filter_map(|record| record.holiday_place.as_deref())
        .collect();
    let listed = workshop.site.directory().map_or(0, |_| records.len());
    Ok(Index {
        format_version: FORMAT_VERSION,
        site: manifest::settings(workshop.site, listed, languages, holiday_places)?,
        packs,
        bundle,
        businesses: records.iter().map(|record| record.entry.clone()).collect(),
    })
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
    let roster = roster::roster(
        site,
        records.iter().map(|record| record.member.clone()).collect(),
        drafts,
    );
    let mut parts = vec![
        (Part::Roster, serde_json::to_vec(&roster)?),
        (Part::Editing, serde_json::to_vec(&editing::editing(site)?)?),
    ];
    if site.directory().is_some() {
        let listed = Vec::from_iter(
            records
                .iter()
                .map(|record| (&record.listing, &record.listed)),
        );
        parts.extend(directory_index::parts(&listed)?);
    }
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
            let mut pack = workshop.folder.open_pack(packs, bundle.pack)?;
            let is_free = |path: &str| {
                path.split_once('/')
                    .is_none_or(|(top, _)| !slugs.contains(top))
            };
            let unpacked = Unpacked::read(&mut pack, bundle)?;
            unpacked
                .files()
                .filter(|(path, ..)| is_free(path))
                .map(|(path, file)| File::new(path, unpacked.whole(file)))
                .collect()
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
