//! A project's files as text, so that a build can tell what has changed before it reads any
//! business.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::defaults::Defaults;
use super::format::SiteFile;
use super::places::holidays;
use super::read::Read;
use super::{Business, BusinessText, Outline, files, unheard, yaml};
use crate::diagnostics::{Location, Problem, Report, Source};

const SITE_FILE: &str = "content/site.yaml";

/// Every content file. Only `site.yaml` and the defaults have been checked.
pub struct Sources {
    /// The folder that holds `content/`.
    pub root: PathBuf,
    /// The site's own keys, and the file that has them.
    pub site: Option<(SiteFile, Arc<Source>)>,
    /// In order of slug.
    pub businesses: Vec<BusinessText>,
    defaults: Defaults,
}

impl Sources {
    /// Finds the files, and takes their text.
    pub fn gather(root: &Path, report: &mut Report) -> Self {
        let site = read_site(root, report);
        let files = files::find(root, report);
        let defaults = Defaults::load(root, &files, report);
        let texts: Vec<_> = files
            .par_iter()
            .map(|file| yaml::read_text(&file.path))
            .collect();
        let mut businesses = Vec::with_capacity(files.len());
        for (file, text) in files.into_iter().zip(texts) {
            match text {
                Ok(text) => businesses.push(BusinessText {
                    slug: file.slug,
                    defaults: defaults.sources_above(&file.shown),
                    own: Arc::new(Source {
                        path: file.shown,
                        text,
                    }),
                }),
                Err(problem) => report.error(&Location::file(&file.shown), problem),
            }
        }
        businesses.sort_by(|a, b| a.slug.cmp(&b.slug));
        Self {
            root: root.into(),
            site,
            businesses,
            defaults,
        }
    }

    /// Reads one business, with every check that needs no other.
    pub fn read(&self, text: &BusinessText) -> (Option<(Business, Outline)>, Report) {
        let mut report = Report::default();
        let read = self.read_business(text, &mut report).map(|business| {
            let outline = Outline::of(&business, text, &report);
            (business, outline)
        });
        (read, report)
    }

    fn read_business(&self, text: &BusinessText, report: &mut Report) -> Option<Business> {
        let layers = self
            .defaults
            .under(yaml::parse(&text.own, report)?, &text.own.path)?;
        let business = Business::read(layers, text.slug.clone(), &self.root, report);
        report.name_heir(&text.own.path);
        let business = business?;
        self.site
            .iter()
            .for_each(|(site, _)| unheard::warn(site, &business, report));
        holidays::warn_if_unknown(&business, report);
        Some(business)
    }
}

pub(super) fn read_site(root: &Path, report: &mut Report) -> Option<(SiteFile, Arc<Source>)> {
    let Some(name) = [SITE_FILE, "content/site.yml"]
        .into_iter()
        .find(|name| root.join(name).exists())
    else {
        let help = "run this in a project's folder, or name one with --root";
        report.error(
            &Location::file(SITE_FILE),
            Problem::new(
                format!("there is no {SITE_FILE} in {}", root.display()),
                help,
            ),
        );
        return None;
    };
    let node = yaml::read_file(&root.join(name), name, report)?;
    Some((SiteFile::read(&node, report)?, node.at.source))
}
