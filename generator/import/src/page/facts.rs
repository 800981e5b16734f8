//! One business's JSON-LD as a listing.

use std::collections::BTreeSet;

use shopsign_content::values::BusinessType;

use super::graph::{Graph, Thing};
use super::ownership::{business_type, host, is_same_site};
use super::subjects::Subject;
use super::{Page, areas, hours, links, offers, place};
use crate::listing::Listing;
use crate::text::excerpt;

/// A description up to this long, in one paragraph, is a summary.
const LONGEST_SUMMARY: usize = 200;
/// The properties that are read, and those that hold no fact about the business or none that it may
/// claim itself.
const ACCOUNTED_FOR: &str = "name legalName description slogan url telephone email contactPoint address location geo \
    latitude longitude sameAs hasMap menu hasMenu acceptsReservations priceRange currenciesAccepted hasCredential \
    branchCode openingHours openingHoursSpecification specialOpeningHoursSpecification areaServed serviceArea \
    makesOffer hasOfferCatalog offers parentOrganization branchOf subOrganization department hasPOS \
    image photo review aggregateRating mainEntityOfPage potentialAction subjectOf additionalProperty";

pub(super) fn read<'a>(subject: &Subject<'a>, graph: &'a Graph<'a>, page: &Page) -> Listing {
    let thing = &subject.thing;
    let own_or_wider = |keys: &[&str]| {
        let mut texts = std::iter::once(thing)
            .chain(&subject.wider)
            .map(|thing| thing.first_text(keys));
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    };
    let mut listing = Listing {
        name: own_or_wider(&["name", "legalName"]),
        store_code: thing.text("branchCode"),
        kind: business_type(thing)
            .filter(|kind| *kind != BusinessType::default())
            .map(|kind| kind.to_string())
            .unwrap_or_default(),
        language: language(graph, page),
        summary: thing.text("slogan"),
        description: own_or_wider(&["description"]),
        price_range: Some(thing.text("priceRange"))
            .filter(|range| range != "NA")
            .unwrap_or_default(),
        credentials: thing.names("hasCredential"),
        ..Listing::default()
    };
    if listing.description.chars().count() <= LONGEST_SUMMARY
        && !listing.description.contains('\n')
        && listing.summary.is_empty()
    {
        listing.summary = std::mem::take(&mut listing.description);
    }
    if !listing.name.is_empty() && thing.first_text(&["name", "legalName"]).is_empty() {
        listing.note("", "the business has no name of its own on the page, so this is its website's or its chain's");
    }
    if !subject.passed_over.is_empty() {
        let names = excerpt(&subject.passed_over.join("`, `"));
        listing
            .note("", format!("the page also describes `{names}`, which was not imported; is `name` the right one?"));
    }
    listing.website = links::absolute(&own_or_wider(&["url"]), page, "website", &mut listing);
    let is_here = |site: &String| page.domains().any(|own| is_same_site(&own, site));
    if let Some(site) =
        host(&listing.website).filter(|site| page.domains().next().is_some() && !is_here(site))
    {
        listing.note(
            "website",
            format!("{site} is not the site of the page; is this the right business?"),
        );
    }
    read_contacts(thing, &mut listing);
    links::read(subject, page, &mut listing);
    place::read(thing, &mut listing);
    hours::read(thing, &mut listing);
    areas::read(thing, &mut listing);
    offers::read(thing, graph, &mut listing);
    note_unread(thing, &mut listing);
    listing
}

fn language<'a>(graph: &'a Graph<'a>, page: &Page) -> String {
    let stated = graph.tops().into_iter().map(|top| top.text("inLanguage"));
    let language = std::iter::once(page.language.clone())
        .chain(stated)
        .find(|language| !language.is_empty());
    language
        .filter(|language| language != "en")
        .unwrap_or_default()
}

fn read_contacts(thing: &Thing<'_>, listing: &mut Listing) {
    let points = thing.things("contactPoint");
    let sources = || {
        thing
            .descriptions()
            .chain(points.iter().cloned())
            .chain(thing.things("address"))
    };
    let mut phones = sources().flat_map(|source| source.texts("telephone"));
    listing.phone = phones.next().unwrap_or_default();
    listing.other_phones = phones.collect();
    let mut emails = sources().flat_map(|source| source.texts("email"));
    listing.email = emails.next().unwrap_or_default();
    let others: BTreeSet<String> = emails
        .filter(|email| !email.eq_ignore_ascii_case(&listing.email))
        .collect();
    if !others.is_empty() {
        listing.note(
            "email",
            format!(
                "the page also gives {}",
                excerpt(&Vec::from_iter(others).join(", "))
            ),
        );
    }
}

fn note_unread(thing: &Thing<'_>, listing: &mut Listing) {
    let is_unread =
        |key: &&str| !key.starts_with('@') && !ACCOUNTED_FOR.split(' ').any(|known| known == *key);
    let keys: BTreeSet<&str> = thing.keys().filter(is_unread).collect();
    let with_value = |key: &str| {
        let urls = thing
            .things(key)
            .into_iter()
            .flat_map(|inner| inner.texts("url"));
        let value = thing
            .names(key)
            .into_iter()
            .chain(urls)
            .collect::<Vec<_>>()
            .join(", ");
        if value.is_empty() {
            excerpt(key)
        } else {
            format!("{} ({})", excerpt(key), excerpt(&value))
        }
    };
    let unread: Vec<String> = keys
        .into_iter()
        .filter(|key| thing.has(key))
        .map(with_value)
        .collect();
    if !unread.is_empty() {
        listing.note("", format!("not imported: {}", unread.join("; ")));
    }
}
