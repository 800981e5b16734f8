//! What the runtime is told about a business, and about the site.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use shopsign_runtime::manifest::Words;
use shopsign_runtime::manifest::{self, Contact, Forms, Identity, PageHeaders, Settings, Urls};

use super::addresses::Addresses;
use super::discovery::{links, server_card};
use super::style::Style;
use super::{Site, forms, mail, search};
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
        name: site.file.name.to_string(),
        base_url: site.addresses.base.clone(),
        runtime_url: site.addresses.runtime.clone(),
        page_headers: PageHeaders {
            link: links::header(&links::of_root(&site.addresses.root())),
            policy: site.style()?.policy,
        },
        notify: site.notify(),
        languages: codes.into_values().map(language).collect::<Result<_>>()?,
    })
}

pub(super) fn of(
    site: &Site<'_>,
    business: &Business,
    addresses: &Addresses,
    words: &Words,
    style: &Style,
) -> manifest::Business {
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
        identity: Identity {
            name: format!("{}/{}", addresses.publisher.rsplit('.').collect::<Vec<_>>().join("."), business.slug.value),
            title: server_card::title(&profile.name),
            version: business
                .registry
                .version
                .as_deref()
                .or_else(|| site.file.registry.as_ref()?.version.as_deref())
                .unwrap_or("1.0.0")
                .into(),
        },
        page_headers: PageHeaders { link: links::header(&links::of_business(addresses)), policy: style.policy.clone() },
        // These are rendered from the manifest's own actions, once there are some.
        forms: Forms::default(),
        contact: Contact {
            phone: profile.phone.as_ref().map(|phone| phone.shown.clone()),
            email: profile.email.as_deref().map(String::from),
        },
        response_time: profile.response_time.as_deref().map(String::from),
        lead_prefix: business.lead_prefix.clone(),
        actions: forms::worded(&business.actions, words),
        notify: if business.notify.is_empty() { site.notify() } else { business.notify.clone() },
        search: search::index(business, words),
    }
}
