//! What the runtime is told about a business.

use shopsign_runtime::manifest::{self, Contact, Urls};

use super::addresses::Addresses;
use super::search;
use super::words::Words;
use crate::content::Business;

pub(super) fn of(business: &Business, addresses: &Addresses, words: &Words) -> manifest::Business {
    let profile = &business.profile;
    manifest::Business {
        id: business.id.value.clone(),
        slug: business.slug.to_string(),
        former_slugs: business.former_slugs.iter().map(|slug| slug.to_string()).collect(),
        hosts: business.hosts().map(|host| host.to_string()).collect(),
        name: profile.name.clone(),
        urls: Urls { page: addresses.page.clone(), mcp: addresses.mcp.clone() },
        contact: Contact {
            phone: profile.phone.as_ref().map(|phone| phone.shown.clone()),
            email: profile.email.as_deref().map(String::from),
        },
        response_time: profile.response_time.as_deref().map(String::from),
        lead_prefix: business.lead_prefix.clone(),
        actions: business.actions.clone(),
        search: search::index(business, words),
    }
}
