//! Makes a [`Subject`], once for each business.

use anyhow::Result;
use shopsign_content::Business;
use tera::Context;

use super::addresses::Addresses;
use super::discovery::links;
use super::facts::{Facts, price_for_agents};
use super::products::Overview;
use super::{Site, Subject, contract, forms, json_ld, manifest, profile};

impl<'a> Subject<'a> {
    /// Works out what several outputs share.
    pub fn new(site: &'a Site<'a>, business: &'a Business) -> Result<Self> {
        let addresses = Addresses::of(&site.addresses, business);
        let words = site.theme.words(&business.profile.language);
        let style = site.style(business.accent, [&addresses.page, &addresses.api])?;
        let manifest = manifest::of(site, business, &addresses, words, &style);
        let mut context = Context::new();
        context.insert("business", &business.profile);
        context.insert("direction", business.profile.language.direction());
        context.insert("addresses", &addresses);
        context.insert("links", &links::of_business(&addresses));
        context.insert("style", &style);
        context.insert_value(
            "words",
            site.theme.words_for_templates(&business.profile.language),
        );
        context.insert("facts", &Facts::for_agents(business, site.theme.english()));
        context.insert(
            "actions",
            &contract::of_actions(&manifest.actions, &addresses),
        );
        let for_agents = |price: &_| price_for_agents(price, business, site.theme.english());
        context.insert("catalogue", &Overview::of(business, &addresses, for_agents));
        let mut subject = Self {
            overview: Overview::of(business, &addresses, ToString::to_string),
            site,
            business,
            addresses,
            words,
            manifest,
            context,
            forms: Default::default(),
            profile: String::new(),
            json_ld: Default::default(),
        };
        subject.forms = forms::render(&subject, &subject.context)?;
        (subject.profile, subject.manifest.lapsing) = profile::markdown(&subject)?;
        subject.json_ld = json_ld::graph(&subject);
        Ok(subject)
    }
}
