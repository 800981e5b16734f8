//! Makes a [`Subject`], once for each business and language.

use anyhow::Result;
use serde::Serialize;
use shopsign_content::Business;
use shopsign_model::operations::Definition;
use tera::Context;

use super::addresses::Addresses;
use super::chain::Family;
use super::discovery::links;
use super::facts::{Facts, price_for_agents};
use super::products::Overview;
use super::{Site, Subject, contract, editing, forms, json_ld, manifest, profile, search};

/// One of a business's languages, as templates get it.
#[derive(Serialize)]
struct Edition<'a> {
    code: &'a str,
    name: &'a str,
    page: &'a str,
}

impl<'a> Subject<'a> {
    /// For what does not tell of other businesses.
    pub fn new(site: &'a Site<'a>, business: &'a Business) -> Result<Self> {
        static ALONE: Family<'_> = Family {
            brand: None,
            branches: Vec::new(),
        };
        Self::in_family(site, business, &ALONE)
    }

    /// With its translations.
    pub(crate) fn in_family(
        site: &'a Site<'a>,
        business: &'a Business,
        family: &'a Family<'a>,
    ) -> Result<Self> {
        let addresses = Addresses::of(&site.addresses, business);
        let all = addresses.of_editions(business);
        let languages = business.editions().zip(&all).filter(|_| all.len() > 1);
        let languages = Vec::from_iter(languages.map(|(edition, addresses)| Edition {
            code: &edition.profile.language,
            name: edition.profile.language.own_name(),
            page: &addresses.page,
        }));
        let edition = |(edition, addresses): (&'a Business, &Addresses)| {
            Self::in_one_language(site, edition, family, addresses.clone(), &languages)
        };
        let mut subject = edition((business, &addresses))?;
        subject.manifest.content = editing::content(business);
        let translations = business.editions().zip(&all).skip(1);
        subject.translations = translations.map(edition).collect::<Result<_>>()?;
        Ok(subject)
    }

    /// Works out what several outputs share.
    fn in_one_language(
        site: &'a Site<'a>,
        business: &'a Business,
        family: &'a Family<'a>,
        addresses: Addresses,
        languages: &[Edition<'_>],
    ) -> Result<Self> {
        let language = &business.profile.language;
        let words = site.theme.words(language);
        let (style, style_value) =
            site.style(business.accent, [&addresses.page, &addresses.api])?;
        let overview = Overview::of(business, &addresses);
        let (english, facts) = (site.theme.english(), Facts::for_agents(business, words));
        let in_english =
            (!std::ptr::eq(words, english)).then(|| Facts::for_agents(business, english));
        let search = search::index(business, &facts, family, overview.as_ref(), words);
        let manifest = manifest::of(site, business, family, &addresses, &style, search);
        let mut context = Context::new();
        context.insert("business", &business.profile);
        context.insert("direction", language.direction());
        context.insert("languages", languages);
        context.insert("brand", &family.brand_in(language));
        context.insert("branches", &family.branches_in(language));
        context.insert("addresses", &addresses);
        context.insert("links", &links::of_business(&addresses));
        context.insert_value("style", style_value);
        context.insert_value("words", site.theme.words_for_templates(language));
        context.insert("facts", in_english.as_ref().unwrap_or(&facts));
        let actions = manifest.actions.iter().map(Definition::of_action);
        context.insert_value("actions", contract::of(actions, &addresses));
        let for_agents = |price: &_| price_for_agents(price, business, english);
        context.insert(
            "catalogue",
            &overview.as_ref().map(|it| it.worded(for_agents)),
        );
        let mut subject = Self {
            overview,
            site,
            business,
            family,
            translations: Vec::new(),
            addresses,
            words,
            style,
            facts: facts.for_people(business, words),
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
