//! Makes each pack of businesses, from what can be reused and what must be rendered.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use shopsign_content::diagnostics::{Report, Severity};
use shopsign_content::{Business, BusinessText, Outline, Sources};
use shopsign_model::manifest::{Entry, Facts, Hash, Pack};

use super::folder::Folder;
use super::pack::{Packer, Unpacked};
use super::public;
use super::record::{Published, Record, Records, Sizes, inputs, text_hash};
use super::repack::Repack;
use super::static_files::{self, StaticFiles};
use crate::chain::Chains;
use crate::directory_index::Listed;
use crate::{Site, Subject, business_files, roster};

/// A runtime holds each pack open, and an edit rewrites one. The site's own pack has this number.
pub(super) const PACKS: u8 = 64;

/// What all batches share.
pub(super) struct Workshop<'a> {
    pub(super) sources: &'a Sources,
    pub(super) site: &'a Site<'a>,
    pub(super) static_files: &'a StaticFiles,
    pub(super) folder: &'a Folder,
    pub(super) chains: Chains,
    pub(super) shows_drafts: bool,
    pub(super) progress: ProgressBar,
    /// Once it is set, the rest is only read for its errors.
    pub(super) has_failed: AtomicBool,
}

/// The businesses whose slugs fall into one pack.
pub(super) struct Batch<'a> {
    pub(super) number: u8,
    pub(super) report: Report,
    /// Nothing if none of them is published.
    pub(super) pack: Result<Option<Pack>>,
    /// Those in the pack, in order of slug.
    pub(super) published: Vec<Published<'a>>,
    /// Those of drafts, and of all that were not rendered after an error.
    left_out: Vec<(&'a BusinessText, Outline)>,
    /// What the drafts are recognised by.
    pub(super) drafts: Vec<Facts>,
}

/// A batch's share of the earlier build.
#[derive(Default)]
struct Earlier {
    pack: Option<(Pack, fs::File)>,
    by_slug: HashMap<String, Record>,
}

impl<'a> Workshop<'a> {
    pub(super) fn run(&self, earlier: Records) -> Vec<Batch<'a>> {
        let mut shares = Vec::from_iter((0..PACKS).map(|number| (number, Vec::new(), Vec::new())));
        for text in &self.sources.businesses {
            shares[usize::from(Hash::of(text.slug.as_bytes()).as_ref()[0] % PACKS)]
                .1
                .push(text);
        }
        for record in earlier.businesses {
            shares[usize::from(record.entry.bundle.pack % PACKS)]
                .2
                .push(record);
        }
        let make = |(number, texts, records): (u8, Vec<_>, Vec<_>)| {
            let earlier = self.if_sound(&earlier.packs, number, records);
            self.batch(number, &texts, earlier.unwrap_or_default())
        };
        shares.into_par_iter().with_max_len(1).map(make).collect()
    }

    fn if_sound(
        &self,
        packs: &BTreeMap<u8, Pack>,
        number: u8,
        records: Vec<Record>,
    ) -> Option<Earlier> {
        let (pack, mut file) = (
            *packs.get(&number)?,
            self.folder.open_pack(packs, number).ok()?,
        );
        let metadata = file
            .metadata()
            .ok()
            .filter(|metadata| metadata.len() == pack.size)?;
        let is_sound = |record: &Record| {
            Unpacked::read(&mut file, record.entry.bundle).is_ok_and(|read| read.is_sound())
        };
        (self.folder.is_untouched(&metadata) || records.iter().all(is_sound)).then_some(())?;
        let by_slug = records
            .into_iter()
            .map(|record| (record.member.slug.clone(), record))
            .collect();
        Some(Earlier {
            pack: Some((pack, file)),
            by_slug,
        })
    }

    fn batch(&self, number: u8, texts: &[&'a BusinessText], mut earlier: Earlier) -> Batch<'a> {
        let mut batch = Batch {
            number,
            report: Report::default(),
            pack: Ok(None),
            published: Vec::new(),
            left_out: Vec::new(),
            drafts: Vec::new(),
        };
        let earlier_count = earlier.by_slug.len();
        let mut repack = Repack::new(self.folder, number, earlier.pack);
        for &text in texts {
            let record = earlier.by_slug.remove(&*text.slug);
            if let Some(record) = record.filter(|record| self.is_current(record, text)) {
                record.outline.warn(text, &mut batch.report);
                batch.publish(text, record, false);
            } else if let Err(error) = self.redo(text, &mut repack, &mut batch) {
                self.has_failed.store(true, Relaxed);
                batch.pack = Err(error.context(format!("cannot build {}", text.own.path)));
            }
        }
        if !self.has_failed.load(Relaxed) {
            batch.pack = repack.finish(&mut batch.published, earlier_count);
        }
        self.progress.inc(texts.len() as u64);
        batch
    }

    fn is_current(&self, record: &Record, text: &BusinessText) -> bool {
        let copied = self.static_files.of_business(&text.slug, record.is_home);
        let logo = record.outline.logo(text, &self.sources.root);
        let family = self.chains.family_of(&text.slug);
        logo.is_ok_and(|logo| inputs(text, logo.as_ref(), &copied, &family) == record.inputs)
            && record.relative.is_some() == self.chains.get(&text.slug).is_some()
            && record.outline.has_same_products(text, &self.sources.root)
    }

    /// Each business is rendered as soon as it is read, while the processor still has it at hand.
    fn redo(
        &self,
        text: &'a BusinessText,
        repack: &mut Repack<'_>,
        batch: &mut Batch<'a>,
    ) -> Result<()> {
        let (read, mut report) = self.sources.read(text);
        if report.count(Severity::Error) > 0 {
            self.has_failed.store(true, Relaxed);
        }
        batch.report.0.append(&mut report.0);
        let Some((business, outline)) = read else {
            return Ok(());
        };
        let is_hidden = business.draft && !self.shows_drafts;
        if is_hidden || self.has_failed.load(Relaxed) {
            batch
                .drafts
                .extend(is_hidden.then(|| roster::member(&business, None).facts));
            batch.left_out.push((text, outline));
            return Ok(());
        }
        let packer = repack.caught_up(&mut batch.published)?;
        batch.publish(text, self.render(text, &business, outline, packer)?, true);
        Ok(())
    }

    fn render(
        &self,
        text: &BusinessText,
        business: &Business,
        outline: Outline,
        packer: &mut Packer,
    ) -> Result<Record> {
        let family = self.chains.family_of(&text.slug);
        let subject = Subject::in_family(self.site, business, &family)?;
        let is_home = self.site.addresses.is_home_of(business);
        let copied = self.static_files.of_business(&text.slug, is_home);
        let inputs = inputs(text, business.logo.as_ref(), &copied, &family);
        let mut files = business_files(&subject)?;
        static_files::add(
            &mut files,
            copied,
            &if is_home {
                String::new()
            } else {
                format!("{}/", text.slug)
            },
        )?;
        let translations = subject.translations.iter().map(|it| it.parts(false));
        let translations = translations.collect::<Result<Vec<_>>>()?;
        let bundle = packer.add(&files, &subject.parts(true)?, &translations)?;
        if let Some(public) = &self.folder.first_public {
            public::update(
                self.folder,
                &public.join(&*text.slug),
                &packer.last,
                &HashSet::new(),
            )?;
        }
        Ok(Record {
            inputs,
            sizes: Sizes::of(&files),
            outline,
            member: roster::member(business, family.brand),
            entry: Entry::of(&subject.manifest, bundle),
            listing: subject.listing(),
            listed: Listed::of(&subject)?,
            relative: (self.chains.get(&text.slug)).map(|it| (text_hash(text), it.clone())),
            holiday_place: subject.manifest.holiday_place,
            is_home,
        })
    }
}

impl<'a> Batch<'a> {
    fn publish(&mut self, text: &'a BusinessText, record: Record, is_new: bool) {
        self.published.push(Published {
            text,
            record,
            is_new,
        });
    }

    /// Of every business that could be read.
    pub(super) fn outlines(&self) -> impl Iterator<Item = (&'a BusinessText, &Outline)> {
        let published = self
            .published
            .iter()
            .map(|one| (one.text, &one.record.outline));
        published.chain(self.left_out.iter().map(|(text, outline)| (*text, outline)))
    }
}
