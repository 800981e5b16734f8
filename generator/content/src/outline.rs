//! What can be kept of a business between builds: its warnings, and what the checks between
//! businesses need.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shopsign_model::manifest::Hash;

use super::products::file_hash;
use super::{Business, BusinessText, Logo};
use crate::diagnostics::{Located, Location, Problem, Report, Severity};

/// It holds for as long as the business's text does.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub(super) id: Marked,
    pub(super) former_slugs: Vec<Marked>,
    pub(super) hosts: Vec<Marked>,
    pub(super) draft: bool,
    /// Whether it is advertised on the site's host.
    pub(super) needs_shared_host: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) brand: Option<Marked>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) idle_translations: Vec<(Problem, Spot)>,
    logo: Option<Marked>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    product_files: Vec<(Marked, Hash)>,
    warnings: Vec<(Problem, Spot)>,
}

/// A value, and where it is written.
pub(super) type Marked = (String, Spot);

/// A place in a business's text, which is the same whichever way the lines end. The default is its
/// file's start.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Spot {
    /// Among [`BusinessText::files`].
    file: usize,
    line: usize,
    /// In bytes, within the line.
    columns: (usize, usize),
}

impl Outline {
    /// Of the business that was read from that text, with what was reported then.
    pub(super) fn of(business: &Business, text: &BusinessText, report: &Report) -> Self {
        let mark = |value: &str, at: &Location| (value.to_owned(), Spot::of(at, text));
        let warnings = report
            .0
            .iter()
            .filter(|found| found.severity == Severity::Warning);
        Self {
            id: mark(&business.id, &business.id.at),
            former_slugs: business
                .former_slugs
                .iter()
                .map(|slug| mark(slug, &slug.at))
                .collect(),
            hosts: business.hosts().map(|host| mark(host, &host.at)).collect(),
            draft: business.draft,
            needs_shared_host: business.domain.is_none() || business.domain_pending,
            brand: (business.brand.as_ref()).map(|brand| mark(brand, &brand.at)),
            idle_translations: (business.translations.idle.iter())
                .map(|idle| (idle.value.clone(), Spot::of(&idle.at, text)))
                .collect(),
            logo: business
                .logo
                .as_ref()
                .map(|logo| mark(&logo.named, &logo.named.at)),
            product_files: (business.catalogue.files.iter())
                .map(|(name, hash)| (mark(name, &name.at), *hash))
                .collect(),
            warnings: warnings
                .map(|found| (found.problem.clone(), Spot::of(&found.at, text)))
                .collect(),
        }
    }

    /// Reports its warnings again.
    pub fn warn(&self, text: &BusinessText, report: &mut Report) {
        self.warnings
            .iter()
            .for_each(|(problem, spot)| report.warn(&spot.locate(text), problem.clone()));
    }

    /// Its logo as it is on disk now, if it names one.
    pub fn logo(&self, text: &BusinessText, root: &Path) -> Result<Option<Logo>, Problem> {
        let read = |name| Logo::read(located(name, text), root);
        self.logo.as_ref().map(read).transpose()
    }

    /// Whether each of its product files is as it was.
    pub fn has_same_products(&self, text: &BusinessText, root: &Path) -> bool {
        let mut files = self.product_files.iter();
        files.all(|(name, hash)| file_hash(&located(name, text), root) == Some(*hash))
    }
}

fn located((value, spot): &Marked, text: &BusinessText) -> Located<String> {
    Located {
        value: value.clone(),
        at: spot.locate(text),
    }
}

impl Spot {
    fn of(at: &Location, text: &BusinessText) -> Self {
        let (before, rest) = at
            .source
            .text
            .split_at_checked(at.range.start)
            .unwrap_or_default();
        let start = before.rsplit('\n').next().unwrap_or_default().len();
        let length = at
            .range
            .len()
            .min(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        Self {
            file: text
                .files()
                .position(|source| source.path == at.source.path)
                .unwrap_or(0),
            line: before.matches('\n').count(),
            columns: (start, start + length),
        }
    }

    /// The path of its file, and its line and column there.
    pub(super) fn in_file(self, text: &BusinessText) -> (&str, (usize, usize)) {
        let source = text.files().nth(self.file).unwrap_or(&text.own);
        (&source.path, (self.line, self.columns.0))
    }

    pub(super) fn locate(self, text: &BusinessText) -> Location {
        let source = Arc::clone(text.files().nth(self.file).unwrap_or(&text.own));
        let line_start: usize = source
            .text
            .split_inclusive('\n')
            .take(self.line)
            .map(str::len)
            .sum();
        let offset = |column: usize| {
            source
                .text
                .floor_char_boundary(line_start.saturating_add(column))
        };
        Location {
            range: offset(self.columns.0)..offset(self.columns.1),
            source,
        }
    }
}
