//! From `content/` to a checked [`Project`]: `yaml` gives a tree, `read` fills the sections in
//! [`mod@format`], and `business` and `clashes` check what spans several keys or files.

mod actions;
pub mod advice;
pub mod booking;
mod brands;
mod business;
mod business_text;
pub mod choice;
mod clashes;
mod defaults;
pub mod diagnostics;
mod files;
pub mod format;
mod idle_keys;
pub mod inventory;
mod logo;
mod named_file;
mod naming;
mod notify;
mod other_hours;
mod outline;
pub mod places;
pub mod plain_text;
pub mod products;
pub mod profile;
pub mod read;
mod schedule;
pub mod schema;
pub mod sheet;
mod sources;
pub mod translations;
mod typed_hours;
mod unheard;
pub mod values;
pub mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use business::Business;
pub use business_text::BusinessText;
pub use clashes::{RESERVED_SLUGS, check_between};
use format::SiteFile;
pub use logo::Logo;
pub use notify::distinct;
pub use outline::Outline;
pub use shopsign_model::typed::hours;
pub use sources::Sources;

use diagnostics::{Report, Severity, Source};

/// Content with no error in it.
pub struct Project {
    /// The folder that holds `content/`.
    pub root: PathBuf,
    /// The site's own keys.
    pub site: SiteFile,
    /// Every business, drafts included, in order of slug.
    pub businesses: Vec<Business>,
}

impl Project {
    /// Reads and checks every file. There is a project unless the report has an error.
    pub fn load(root: &Path) -> (Option<Self>, Report) {
        Self::load_and(root, |_, _| {})
    }

    /// The same, with a further check of the businesses that could be read.
    pub fn load_and(root: &Path, check: fn(&[Business], &mut Report)) -> (Option<Self>, Report) {
        Self::read(root, check, None)
    }

    /// What the check would find if that business's file had that text.
    pub fn check_with(root: &Path, edited: &Source) -> Report {
        Self::read(root, |_, _| {}, Some(edited)).1
    }

    fn read(
        root: &Path,
        check: fn(&[Business], &mut Report),
        edited: Option<&Source>,
    ) -> (Option<Self>, Report) {
        let mut report = Report::default();
        let mut sources = Sources::gather(root, &mut report);
        for text in &mut sources.businesses {
            if let Some(edited) = edited.filter(|edited| edited.path == text.own.path) {
                text.own = Arc::new(edited.clone());
            }
        }
        let read = |text| sources.read(text);
        let all: Vec<_> = sources.businesses.par_iter().map(read).collect();
        let outlines = sources
            .businesses
            .iter()
            .zip(&all)
            .filter_map(|(text, (read, _))| Some((text, &read.as_ref()?.1)));
        let mut clashes = Report::default();
        check_between(&sources, &Vec::from_iter(outlines), &mut clashes);
        let site = sources.site.map(|(site, _)| site);
        let mut businesses = Vec::new();
        for (read, found) in all {
            businesses.extend(read.map(|(business, _)| business));
            report.0.extend(found.0);
        }
        report.0.extend(clashes.0);
        check(&businesses, &mut report);
        report.tidy();
        let project = site
            .filter(|_| report.count(Severity::Error) == 0)
            .map(|site| Self {
                root: root.into(),
                site,
                businesses,
            });
        (project, report)
    }
}
