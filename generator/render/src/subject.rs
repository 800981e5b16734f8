//! What outputs are handed about one business. `prepare` makes it.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shopsign_content::Business;
use shopsign_model::manifest::{self, Forms, Part, Words};
use tera::Context;

use super::addresses::Addresses;
use super::chain::Family;
use super::facts::Facts;
use super::file::compact_json;
use super::json_ld::JsonLd;
use super::products::{self, Overview};
use super::style::Style;
use super::{File, Site};

/// The business that is being rendered.
pub struct Subject<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) business: &'a Business,
    pub(super) family: &'a Family<'a>,
    /// The same business in its other languages.
    pub(super) translations: Vec<Self>,
    /// Where it is served.
    pub addresses: Addresses,
    /// The theme's wording in the business's language.
    pub(super) words: &'a Words,
    /// In those words, for people.
    pub(super) facts: Facts<'a>,
    pub(super) style: Arc<Style>,
    /// What the runtime will know.
    pub manifest: manifest::Business,
    /// The HTML with which the runtime answers a browser.
    pub(super) forms: Forms,
    /// Of its catalogue.
    pub(super) overview: Option<Overview>,
    /// What every template gets.
    pub(super) context: Context,
    /// `profile.md`.
    pub(super) profile: String,
    /// It in schema.org's terms.
    pub(super) json_ld: JsonLd,
}

/// What site-wide files say about a business.
#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub(super) slug: String,
    pub(super) name: String,
    pub(super) language: String,
    /// The languages of its translations.
    pub(super) translations: Vec<String>,
    pub(super) summary: Option<String>,
    pub(super) city: Option<String>,
    /// The names of its first few services.
    pub(super) offers: Vec<String>,
    pub(super) has_actions: bool,
    pub(super) addresses: Addresses,
}

impl Listing {
    pub(super) fn languages(&self) -> impl Iterator<Item = &str> {
        let all = [&self.language].into_iter().chain(&self.translations);
        all.map(String::as_str)
    }

    /// Its page in each of those.
    pub(super) fn pages(&self) -> impl Iterator<Item = String> {
        let translated = self.translations.iter();
        let translated = translated.map(|language| self.addresses.in_language(language).page);
        [self.addresses.page.clone()].into_iter().chain(translated)
    }

    /// In the order of an index, in which accents and case make no difference.
    pub(super) fn by_name<'a>(listings: &[&'a Self]) -> Vec<&'a Self> {
        let mut sorted = listings.to_vec();
        sorted.sort_by_cached_key(|listing| deunicode::deunicode(&listing.name).to_lowercase());
        sorted
    }
}

impl Subject<'_> {
    /// Its entry in the site-wide files.
    pub fn listing(&self) -> Listing {
        let profile = &self.business.profile;
        Listing {
            slug: self.business.slug.to_string(),
            name: profile.name.clone(),
            language: profile.language.to_string(),
            translations: (self.translations.iter())
                .map(|it| it.manifest.language.clone())
                .collect(),
            summary: profile.summary.as_deref().map(String::from),
            city: profile
                .address
                .as_ref()
                .and_then(|address| address.city.as_deref())
                .map(String::from),
            offers: profile
                .services
                .iter()
                .take(3)
                .map(|service| service.name.to_string())
                .collect(),
            has_actions: !self.business.actions.is_empty(),
            addresses: self.addresses.clone(),
        }
    }

    /// What the runtime reads. A translation has products of its own only if they differ.
    pub(super) fn parts(&self, is_original: bool) -> Result<Vec<(Part, Vec<u8>)>> {
        let mut parts = vec![
            (Part::Business, compact_json(&self.manifest)),
            (Part::Forms, self.forms.to_text().into()),
            (Part::Style, self.style.css.clone().into()),
        ];
        if is_original || self.business.catalogue.is_translated {
            parts.extend(products::parts(self.business)?);
        }
        Ok(parts)
    }

    /// One of its pages, which have much in common.
    pub(super) fn page_file(&self, path: &str, html: String) -> File {
        File::new(path, html)
            .sharing(&self.style.css)
            .sharing(&self.json_ld.start)
    }

    pub(super) fn logo_url(&self) -> Option<String> {
        self.business
            .logo
            .as_ref()
            .map(|logo| self.addresses.shared(&logo.file_name))
    }
}
