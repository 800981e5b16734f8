//! What the runtime is told about a business, and about the site.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use shopsign_runtime::manifest::Words;
use shopsign_runtime::manifest::{self, Contact, Settings, Urls};

use super::addresses::Addresses;
use super::{Site, mail, search};
use crate::content::Business;
use crate::content::values::Language;

/// The site's part of the index.
pub fn settings(site: &Site<'_>, businesses: &[&Business]) -> Result<Settings> {
    let english = Language::default();
    let codes: BTreeMap<&str, &Language> = businesses
        .iter()
        .map(|business| &business.profile.language)
        .chain([&english])
        .map(|code| (&**code, code))
        .collect();
    let language = |code: &Language| Ok((code.to_string(), Arc::new(mail::language(&site.theme, code)?)));
    Ok(Settings {
        name: site.name.into(),
        base_url: site.addresses.base.clone(),
        runtime_url: site.addresses.runtime.clone(),
        notify: site.notify.clone(),
        languages: codes.into_values().map(language).collect::<Result<_>>()?,
    })
}

pub(super) fn of(site: &Site<'_>, business: &Business, addresses: &Addresses, words: &Words) -> manifest::Business {
    let profile = &business.profile;
    manifest::Business {
        id: business.id.value.clone(),
        slug: business.slug.to_string(),
        former_slugs: business.former_slugs.iter().map(|slug| slug.to_string()).collect(),
        hosts: business.hosts().map(|host| host.to_string()).collect(),
        name: profile.name.clone(),
        language: profile.language.to_string(),
        timezone: profile.timezone.as_deref().map(String::from),
        urls: Urls { page: addresses.page.clone(), mcp: addresses.mcp.clone() },
        contact: Contact {
            phone: profile.phone.as_ref().map(|phone| phone.shown.clone()),
            email: profile.email.as_deref().map(String::from),
        },
        response_time: profile.response_time.as_deref().map(String::from),
        lead_prefix: business.lead_prefix.clone(),
        actions: business.actions.clone(),
        notify: if business.notify.is_empty() { &site.notify } else { &business.notify }.clone(),
        search: search::index(business, words),
    }
}
