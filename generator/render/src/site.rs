//! What every output is handed about the site as a whole.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use shopsign_content::distinct;
use shopsign_content::format::SiteFile;
use shopsign_content::values::{Colour, Language};
use shopsign_model::manifest::Destination;
use tera::Context;

use super::addresses::SiteAddresses;
use super::forms::Inputs;
use super::memo::Memo;
use super::style::{Prepared, Style, Styles};
use super::theme::Theme;

/// The site that is being built.
pub struct Site<'a> {
    pub(super) file: &'a SiteFile,
    /// Where it is served.
    pub addresses: SiteAddresses,
    /// Whether pages refresh themselves, as they do in a preview.
    pub live_reload: bool,
    /// Its templates and wording.
    pub theme: Theme,
    styles: Styles,
    pub(super) inputs: Memo<Inputs>,
}

impl<'a> Site<'a> {
    /// Loads the project's theme, over the files of the default one.
    pub fn new(
        root: &Path,
        file: &'a SiteFile,
        addresses: SiteAddresses,
        default_theme: Vec<(String, Vec<u8>)>,
    ) -> Result<Self> {
        Ok(Self {
            file,
            addresses,
            live_reload: false,
            styles: Styles::default(),
            inputs: Memo::default(),
            theme: Theme::load(
                root,
                file.theme.as_deref().unwrap_or("default"),
                default_theme,
            )?,
        })
    }

    /// The directory's MCP endpoint, unless the list of businesses is private.
    pub fn directory(&self) -> Option<String> {
        (self.file.directory != Some(false)).then(|| format!("{}/mcp", self.addresses.runtime))
    }

    /// The operator's destinations.
    pub(super) fn notify(&self) -> Vec<Destination> {
        distinct(self.file.notify.clone())
    }

    /// For a page whose images and forms are at those two addresses.
    pub(super) fn style(&self, accent: Option<Colour>, addresses: [&str; 2]) -> Result<Prepared> {
        let accent = accent.or(self.file.accent);
        self.styles
            .get(&self.theme, self.live_reload, accent, addresses)
    }

    /// For the site's own pages.
    pub(super) fn own_style(&self) -> Result<Arc<Style>> {
        let (style, _) = self.style(None, [&self.addresses.base, &self.addresses.runtime])?;
        Ok(style)
    }

    pub(super) fn language(&self) -> Language {
        self.file.language.clone().unwrap_or_default()
    }

    /// What every site-wide template gets.
    pub(super) fn context(&self) -> Context {
        let mut context = Context::new();
        context.insert("name", &self.file.name);
        context.insert("language", &self.language());
        context.insert("direction", self.language().direction());
        context.insert("addresses", &self.addresses);
        context.insert("directory", &self.directory());
        context
    }
}
