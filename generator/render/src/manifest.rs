//! What the runtime is told about a business, and about the site.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use shopsign_content::read::Scalar;
use shopsign_content::values::{Language, Line};
use shopsign_content::{Business, holidays};
use shopsign_model::manifest::{
    self, Contact, Identity, PageHeaders, Place, Point, Settings, Urls, Words, comparable,
};

use super::addresses::Addresses;
use super::discovery::{links, server_card};
use super::style::Style;
use super::{Site, editing, forms, mail, search};

/// The site's part of the index.
pub(super) fn settings(
    site: &Site<'_>,
    mut languages: BTreeSet<&str>,
    countries: BTreeSet<&str>,
) -> Result<Settings> {
    languages.insert("en");
    let language = |code: &str| {
        let language = Language::parse(code).map_err(|problem| anyhow!(problem.message))?;
        Ok((
            code.to_owned(),
            Arc::new(mail::language(&site.theme, &language)?),
        ))
    };
    Ok(Settings {
        name: site.file.name.to_string(),
        base_url: site.addresses.base.clone(),
        runtime_url: site.addresses.runtime.clone(),
        page_headers: PageHeaders {
            link: links::header(&links::of_root(&site.addresses.root())),
            policy: site.own_style()?.policy.clone(),
        },
        notify: site.notify(),
        holidays: countries
            .into_iter()
            .filter_map(|country| Some((country.into(), Arc::new(holidays::of(country)?))))
            .collect(),
        languages: languages.into_iter().map(language).collect::<Result<_>>()?,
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
        former_slugs: business
            .former_slugs
            .iter()
            .map(|slug| slug.to_string())
            .collect(),
        hosts: business.hosts().map(|host| host.to_string()).collect(),
        name: profile.name.clone(),
        language: profile.language.to_string(),
        timezone: profile.timezone.as_deref().map(String::from),
        urls: Urls {
            page: addresses.page.clone(),
            mcp: addresses.mcp.clone(),
            api: addresses.api.clone(),
        },
        summary: profile.summary.as_deref().map(String::from),
        hours: business.hours.clone(),
        hours_note: profile.hours_note.as_deref().map(String::from),
        holiday_country: business.holiday_country().map(String::from),
        holidays: None,
        place: place(business),
        booking: business.booking.clone(),
        identity: Identity {
            name: format!(
                "{}/{}",
                addresses
                    .publisher
                    .rsplit('.')
                    .collect::<Vec<_>>()
                    .join("."),
                business.slug.value
            ),
            title: server_card::title(&profile.name),
            version: business
                .registry
                .version
                .as_deref()
                .or_else(|| site.file.registry.as_ref()?.version.as_deref())
                .unwrap_or("1.0.0")
                .into(),
        },
        page_headers: PageHeaders {
            link: links::header(&links::of_business(addresses)),
            policy: style.policy.clone(),
        },
        contact: Contact {
            phone: profile.phone.as_ref().map(|phone| phone.shown.clone()),
            email: profile.email.as_deref().map(String::from),
        },
        response_time: profile.response_time.as_deref().map(String::from),
        lead_prefix: business.lead_prefix.clone(),
        actions: forms::worded(&business.actions, words),
        search: search::index(business, words),
        content: editing::content(business),
    }
}

fn place(business: &Business) -> Place {
    let (address, area) = (
        business.profile.address.as_ref(),
        business.profile.service_area.as_ref(),
    );
    let names = address.into_iter().flat_map(|address| {
        [
            address.city.as_deref(),
            address.region.as_deref(),
            address.postal_code.as_deref(),
            address.country.as_deref(),
        ]
    });
    let country =
        address.and_then(|address| celes::Country::from_alpha2(address.country.as_deref()?).ok());
    let all_comparable = |names: &[Line]| names.iter().map(|name| comparable(name)).collect();
    // Enough questions about an exact radius would find its centre, so a hidden one is rounded to
    // about a kilometre.
    let is_hidden = business.profile.geo.is_none();
    let blurred = |degrees: f64| {
        if is_hidden {
            (degrees * 100.0).round() / 100.0
        } else {
            degrees
        }
    };
    Place {
        point: business.coordinates.map(|point| Point {
            lat: blurred(point.lat),
            lon: blurred(point.lon),
        }),
        blur_km: if is_hidden { 0.8 } else { 0.0 },
        city: address
            .and_then(|address| address.city.as_deref())
            .map(String::from),
        names: names
            .chain([country.as_ref().map(|country| country.long_name)])
            .flatten()
            .map(comparable)
            .collect(),
        region: address
            .and_then(|address| address.region.as_deref())
            .map(comparable),
        served_places: area
            .map(|area| all_comparable(&area.places))
            .unwrap_or_default(),
        served_codes: area
            .map(|area| all_comparable(&area.postal_codes))
            .unwrap_or_default(),
        radius_km: area
            .and_then(|area| area.radius_km.as_ref())
            .map(|km| km.get()),
    }
}
