//! The project that is imported into, and what the person adds to the sources.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use shopsign_content::inventory::Inventory;
use shopsign_content::values::{Country, Timezone};

const BUSINESSES: &str = "content/businesses";

/// What the person who imports knows, and the sources may not say.
#[derive(Default)]
pub struct Options {
    /// Whether the files are published, and not drafts.
    pub publish: bool,
    /// Whether the businesses that the project has are brought up to date.
    pub update: bool,
    /// Whether nothing is written.
    pub dry_run: bool,
    /// The folder for new files, in or from `content/businesses/`.
    pub into: Option<PathBuf>,
    /// For businesses whose source names no country.
    pub country: Option<Country>,
    /// For businesses whose source names no time zone.
    pub timezone: Option<Timezone>,
}

pub(crate) struct Target {
    pub(crate) root: PathBuf,
    pub(crate) options: Options,
    pub(crate) inventory: Inventory,
    /// Where new files go, from the root.
    pub(crate) folder: String,
}

impl Target {
    pub(crate) fn new(root: &Path, options: Options) -> Result<Self> {
        let folder =
            folder(root, options.into.as_deref().unwrap_or(Path::new(""))).with_context(|| {
                format!("--into takes a folder inside {BUSINESSES}, such as `fern`")
            })?;
        let inventory = Inventory::take(root, &folder);
        (inventory.inherited_by(&format!("{folder}/")))
            .context("a _defaults.yaml cannot be read; `shopsign check` says why")?;
        Ok(Self {
            root: root.into(),
            options,
            inventory,
            folder,
        })
    }
}

/// Nothing for one in which a build would not look.
fn folder(root: &Path, into: &Path) -> Option<String> {
    let (whole, top) = (
        std::path::absolute(into).ok(),
        std::path::absolute(root).ok()?,
    );
    let from_here = whole
        .as_deref()
        .and_then(|it| it.strip_prefix(top.join(BUSINESSES)).ok());
    let from_root = || {
        into.strip_prefix(".")
            .unwrap_or(into)
            .strip_prefix(BUSINESSES)
            .ok()
    };
    let below = from_here.or_else(from_root).unwrap_or(into);
    let name = |part| match part {
        Component::Normal(name) => name.to_str().filter(|it| !it.starts_with(['.', '~', '_'])),
        _ => None,
    };
    let parts = below.components().filter(|part| *part != Component::CurDir);
    let parts: Option<Vec<&str>> = [Some(BUSINESSES)]
        .into_iter()
        .chain(parts.map(name))
        .collect();
    Some(parts?.join("/"))
}
