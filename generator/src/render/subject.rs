//! What outputs are handed: the site, and one business in it.

use std::cell::OnceCell;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use shopsign_runtime::manifest::{self, Destination, Words};
use tera::Context;

use super::addresses::{Addresses, SiteAddresses};
use super::discovery::links;
use super::facts::Facts;
use super::style::Style;
use super::theme::Theme;
use super::{contract, forms, json_ld};
use crate::content::format::SiteFile;
use crate::content::values::Language;
use crate::content::{self, Business, Project};

/// The site that is being built.
pub struct Site<'a> {
    pub(super) file: &'a SiteFile,
    /// Where it is served.
    pub addresses: SiteAddresses,
    /// Whether pages refresh themselves, as they do in a preview.
    pub live_reload: bool,
    /// Its templates and wording.
    pub theme: Theme,
}

impl<'a> Site<'a> {
    /// Loads the project's theme.
    pub fn new(project: &'a Project, addresses: SiteAddresses) -> Result<Self> {
        Ok(Self {
            file: &project.site,
            addresses,
            live_reload: false,
            theme: Theme::load(&project.root, project.site.theme.as_deref().unwrap_or("default"))?,
        })
    }

    /// The directory's MCP endpoint, unless the list of businesses is private.
    pub fn directory(&self) -> Option<String> {
        (self.file.directory != Some(false)).then(|| format!("{}/mcp", self.addresses.runtime))
    }

    /// The operator's destinations.
    pub(super) fn notify(&self) -> Vec<Destination> {
        content::distinct(self.file.notify.clone())
    }

    pub(super) fn language(&self) -> Language {
        self.file.language.clone().unwrap_or_default()
    }

    pub(super) fn style(&self) -> Result<Style> {
        Style::new(self, self.file.accent, &self.addresses.base, &self.addresses.runtime)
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

/// The business that is being rendered.
pub struct Subject<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) business: &'a Business,
    /// Where it is served.
    pub addresses: Addresses,
    /// The theme's wording in the business's language.
    pub(super) words: &'a Words,
    /// What the runtime will know.
    pub manifest: manifest::Business,
    /// What every template gets.
    pub(super) context: Context,
    json_ld: OnceCell<Value>,
}

/// What site-wide files say about a business.
#[derive(Serialize)]
pub struct Listing {
    pub(super) slug: String,
    pub(super) name: String,
    pub(super) language: String,
    pub(super) summary: Option<String>,
    pub(super) city: Option<String>,
    pub(super) has_actions: bool,
    pub(super) addresses: Addresses,
}

impl<'a> Subject<'a> {
    /// Works out what several outputs share.
    pub fn new(site: &'a Site<'a>, business: &'a Business) -> Result<Self> {
        let addresses = Addresses::of(&site.addresses, business);
        let words = site.theme.words(&business.profile.language);
        let style = Style::new(site, business.accent.or(site.file.accent), &addresses.page, &addresses.api)?;
        let manifest = super::manifest::of(site, business, &addresses, words, &style);
        let mut context = Context::new();
        context.insert("business", &business.profile);
        context.insert("direction", business.profile.language.direction());
        context.insert("addresses", &addresses);
        context.insert("links", &links::of_business(&addresses));
        context.insert("style", &style);
        context.insert_value("words", site.theme.words_for_templates(&business.profile.language));
        context.insert("facts", &Facts::for_agents(business, site.theme.english()));
        context.insert("actions", &contract::of(&manifest.actions, &addresses));
        let mut subject = Self { site, business, addresses, words, manifest, context, json_ld: OnceCell::new() };
        subject.manifest.forms = forms::render(&subject, &subject.context)?;
        Ok(subject)
    }

    /// Its entry in the site-wide files.
    pub fn listing(&self) -> Listing {
        let profile = &self.business.profile;
        Listing {
            slug: self.business.slug.to_string(),
            name: profile.name.clone(),
            language: profile.language.to_string(),
            summary: profile.summary.as_deref().map(String::from),
            city: profile.address.as_ref().and_then(|address| address.city.as_deref()).map(String::from),
            has_actions: !self.business.actions.is_empty(),
            addresses: self.addresses.clone(),
        }
    }

    pub(super) fn json_ld(&self) -> &Value {
        self.json_ld.get_or_init(|| json_ld::graph(self))
    }

    pub(super) fn logo_url(&self) -> Option<String> {
        self.business.logo.as_ref().map(|logo| self.addresses.file(&logo.file_name))
    }
}
