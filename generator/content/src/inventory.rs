//! What a project holds, for a command that adds to it. Unlike a `Project`, it is there even when
//! files have errors.

use std::path::Path;

use super::Business;
use super::defaults::Defaults;
use super::files::{self, BusinessPath};
use super::read::Scalar;
use super::sources::read_site;
use super::values::{Host, Slug};
use super::yaml::{self, Node, Yaml};
use crate::diagnostics::{Location, Report};

/// The businesses' files, and the defaults that a new one would get.
pub struct Inventory {
    /// Every business's file.
    pub files: Vec<ExistingFile>,
    /// Whether a published business has the site's own host, so that no other could be reached.
    pub is_one_business_site: bool,
    defaults: Defaults,
}

/// A business's file.
pub struct ExistingFile {
    /// From the project's root.
    pub path: String,
    /// From its name.
    pub slug: Slug,
    /// Its own keys, unless it cannot be read.
    pub own: Option<Node>,
    /// The same with the defaults applied.
    pub keys: Option<Node>,
}

impl Inventory {
    /// Reads what can be read. Faults are left for `check` to report. New files are to go into
    /// `folder`, which is given from the project's root.
    pub fn take(root: &Path, folder: &str) -> Self {
        // It stands for any of them, so that the defaults above it are loaded.
        let new_file = format!("{folder}/new.yaml");
        let faults = &mut Report::default();
        let mut paths = files::find(root, faults);
        let count = paths.len();
        paths.extend(Slug::from_name("new").map(|slug| BusinessPath {
            path: root.join(&new_file),
            shown: new_file,
            slug,
        }));
        let defaults = Defaults::load(root, &paths, faults);
        let read = |file: BusinessPath| {
            let own = yaml::read_file(&file.path, &file.shown, faults);
            let layers = own.clone().and_then(|own| defaults.under(own, &file.shown));
            let keys = layers
                .map(|layers| layers.merged().into_owned())
                .or(own.clone());
            ExistingFile {
                path: file.shown,
                slug: file.slug,
                own,
                keys,
            }
        };
        let files: Vec<ExistingFile> = paths.into_iter().take(count).map(read).collect();
        let site = read_site(root, faults).map(|(site, _)| site);
        let shared_urls = site
            .iter()
            .flat_map(|site| site.runtime_url.iter().chain([&site.base_url]));
        let shared_hosts: Vec<String> = shared_urls.map(|url| url.host()).collect();
        let is_one_business_site = files
            .iter()
            .filter_map(|file| file.keys.as_ref())
            .any(|keys| {
                let text = |key| keys.get(key)?.text();
                let domain = text("domain").and_then(|domain| Host::parse(domain).ok());
                text("draft").map(bool::parse) != Some(Ok(true))
                    && domain.is_some_and(|domain| shared_hosts.contains(&domain.to_string()))
            });
        Self {
            files,
            is_one_business_site,
            defaults,
        }
    }

    /// The keys that a file in that folder, or beside an existing one, inherits. Nothing if a
    /// `_defaults.yaml` above it is broken.
    pub fn inherited_by(&self, path: &str) -> Option<Node> {
        let own = Node {
            value: Yaml::Map(Vec::new()),
            at: Location::file(path),
        };
        Some(self.defaults.under(own, path)?.merged().into_owned())
    }

    /// What `check` would say of a file with this text.
    pub fn check(&self, root: &Path, path: &str, slug: &Slug, text: &str) -> Report {
        let mut report = Report::default();
        let own = yaml::read_str(text.into(), path, &mut report);
        if let Some(layers) = own.and_then(|own| self.defaults.under(own, path)) {
            Business::read(layers, slug.clone(), root, &mut report);
        }
        report
    }
}
