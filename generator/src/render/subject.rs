//! What outputs are handed: the site, and one business in it.

use std::cell::OnceCell;

use serde::Serialize;
use serde_json::Value;
use shopsign_runtime::manifest;
use shopsign_runtime::manifest::Words;
use tera::Context;

use super::addresses::{Addresses, SiteAddresses};
use super::facts::Facts;
use super::theme::Theme;
use crate::content::Business;

/// The site that is being built.
pub struct Site<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where it is served.
    pub addresses: SiteAddresses,
    /// The operator's destinations.
    pub notify: Vec<manifest::Destination>,
    /// Its templates and wording.
    pub theme: Theme,
}

impl Site<'_> {
    /// What every site-wide template gets.
    pub(super) fn context(&self) -> Context {
        let mut context = Context::new();
        context.insert("name", self.name);
        context.insert("addresses", &self.addresses);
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
    pub(super) summary: Option<String>,
    pub(super) city: Option<String>,
    pub(super) addresses: Addresses,
}

impl<'a> Subject<'a> {
    /// Works out what several outputs share.
    pub fn new(site: &'a Site<'a>, business: &'a Business) -> Self {
        let addresses = Addresses::of(&site.addresses, business);
        let words = site.theme.words(&business.profile.language);
        let manifest = super::manifest::of(site, business, &addresses, words);
        let mut context = Context::new();
        context.insert("business", &business.profile);
        context.insert("addresses", &addresses);
        context.insert("facts", &Facts::for_agents(business, site.theme.english()));
        context.insert("actions", &super::contract::of(business, &addresses));
        Self { site, business, addresses, words, manifest, context, json_ld: OnceCell::new() }
    }

    /// Its entry in the site-wide files.
    pub fn listing(&self) -> Listing {
        let profile = &self.business.profile;
        Listing {
            slug: self.business.slug.to_string(),
            name: profile.name.clone(),
            summary: profile.summary.as_deref().map(String::from),
            city: profile.address.as_ref().and_then(|address| address.city.as_deref()).map(String::from),
            addresses: self.addresses.clone(),
        }
    }

    pub(super) fn json_ld(&self) -> &Value {
        self.json_ld.get_or_init(|| super::json_ld::graph(self))
    }

    pub(super) fn logo_url(&self) -> Option<String> {
        self.business.logo.as_ref().map(|logo| self.addresses.file(&logo.file_name))
    }
}
