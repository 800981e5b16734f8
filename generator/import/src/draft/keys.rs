//! Lays a listing out as the content's keys.

use std::collections::HashSet;

use shopsign_content::read::Scalar;
use shopsign_content::values::{Country, Timezone};
use shopsign_content::yaml::Node;

use super::entry::Entry;
use super::{Request, contact, services};
use crate::identity::{FINGERPRINT_KEY, Identity, STORE_CODE_KEY};
use crate::listing::{Hours, Listing, SpecialDays, degrees};
use crate::target::Target;
use crate::zones::{self, Located, keep_the_same_time};

pub(super) fn of(request: &Request<'_>, target: &Target) -> Entry {
    let listing = request.listing;
    let defaults = target.inventory.inherited_by(request.path);
    let inherited = |path: &[&str]| text_at(defaults.as_ref()?, path);
    let existing =
        |path: &[&str]| text_at(request.existing?, path).filter(|_| inherited(path).is_none());
    let given = target.options.country.as_deref();
    let country = first_given(
        &listing.address.country,
        given.or(existing(&["address", "country"])),
    );
    let known_country =
        Country::parse(first_given(country, inherited(&["address", "country"]))).ok();
    let mut entries = vec![
        Entry::line("name", &listing.name).vital(),
        draft(listing, target, inherited(&["draft"]).is_some()),
        Entry::line("type", &listing.kind),
        Entry::line("language", &listing.language),
        Entry::line("summary", &listing.summary),
        Entry::prose("description", &listing.description),
        Entry::line("website", &listing.website),
        contact::phone(&listing.phone),
        Entry::line("email", listing.email.trim_start_matches("mailto:")),
        contact::links(listing, known_country.as_ref()),
        contact::address(&listing.address, country, known_country.as_ref()),
        geo(listing),
    ];
    let located = zones::of(listing, known_country.as_ref());
    let mut zone = timezone(listing, target, located, inherited(&["timezone"]));
    if zone.text.is_empty() {
        zone.text = existing(&["timezone"]).unwrap_or_default().into();
    }
    entries.extend(schedule(listing, zone, inherited(&["timezone"]).is_some()));
    entries.push(Entry::group(
        "service_area",
        [
            Entry::list("places", &listing.places),
            Entry::list("postal_codes", &listing.postal_codes),
            Entry::line("radius_km", &listing.radius_km),
        ],
    ));
    entries.extend(services::of(listing, inherited(&["currency"])));
    entries.extend([
        faqs(listing),
        Entry::list("credentials", &listing.credentials),
        Entry::group("booking", [Entry::line("url", &listing.booking_url)]),
        Entry::line(STORE_CODE_KEY, &listing.store_code),
        Entry::line(FINGERPRINT_KEY, &Identity::of_listing(listing).fingerprint),
    ]);
    let mut top = Entry::item(entries);
    for (key, note) in &listing.notes {
        match top.children.iter_mut().find(|entry| entry.key == *key) {
            Some(entry) => entry.note(note),
            None => top.note(note),
        }
    }
    for entry in top.children.iter_mut().filter(|it| !it.is_empty()) {
        let is_doubted = listing.doubted.contains(&&*entry.key) && !listing.is_unsure;
        entry.is_comment |= is_doubted && target.options.publish && request.existing.is_none();
        if listing.is_unsure
            && entry.notes.is_empty()
            && !entry.key.starts_with("x-")
            && !entry.is_literal
        {
            entry.note("from the page's microdata, tags or links");
        }
    }
    if let Some(path) = request.namesake {
        top.note(&format!(
            "{path} has the same name at another place; if they are one business, delete this file"
        ));
    }
    if has_lost_letters(&top) {
        top.note("� stands where the source was not UTF-8; type those letters again");
    }
    top
}

fn text_at<'a>(keys: &'a Node, path: &[&str]) -> Option<&'a str> {
    path.iter()
        .try_fold(keys, |node, key| node.get(key))?
        .text()
}

/// What the source or the person names comes before what follows from the place.
fn timezone(
    listing: &Listing,
    target: &Target,
    located: Located,
    inherited: Option<&str>,
) -> Entry {
    let named = first_given(&listing.timezone, target.options.timezone.as_deref());
    let stated = Timezone::parse(first_given(named, inherited)).ok();
    let is_other = |zone: &Timezone| {
        stated
            .as_ref()
            .is_none_or(|it| !keep_the_same_time(it, zone))
    };
    let mut entry = match located.zone.filter(is_other) {
        Some(zone) if named.is_empty() => Entry::line("timezone", &zone),
        Some(zone) => {
            Entry::line("timezone", named).noting(format!("by where it is, this would be {zone}"))
        }
        None => Entry::line("timezone", named),
    };
    located.doubt.iter().for_each(|doubt| entry.note(doubt));
    entry
}

fn first_given<'a>(own: &'a str, otherwise: Option<&'a str>) -> &'a str {
    if own.is_empty() {
        otherwise.unwrap_or_default()
    } else {
        own
    }
}

fn has_lost_letters(entry: &Entry) -> bool {
    entry.text.contains(char::REPLACEMENT_CHARACTER) || entry.children.iter().any(has_lost_letters)
}

fn draft(listing: &Listing, target: &Target, is_inherited: bool) -> Entry {
    let draft = Entry::literal("draft", "true");
    if let Some(status) = &listing.closed {
        return draft.noting(format!("the source has {status}, so it is not published"));
    }
    match target.options.publish {
        false => draft,
        true if listing.is_unsure => draft.noting("the page has no JSON-LD for it, so it is not published unseen"),
        true if target.inventory.is_one_business_site => {
            draft.noting("another business has the site's own host, so give this one a `domain` before publishing it")
        }
        true => Entry::literal("draft", if is_inherited { "false" } else { "" }),
    }
}

fn geo(listing: &Listing) -> Entry {
    let both = [("lat", &listing.latitude), ("lon", &listing.longitude)].map(|(key, text)| {
        let number = degrees(text).map(|number| number.to_string());
        Entry::line(key, number.as_deref().unwrap_or(text)).vital()
    });
    if both.iter().all(|entry| entry.text == "0") {
        return Entry::group("geo", both)
            .commented()
            .noting("left out: 0, 0 is a placeholder, in the open sea");
    }
    Entry::group("geo", both)
}

fn schedule(listing: &Listing, zone: Entry, is_inherited: bool) -> [Entry; 3] {
    let hours = match &listing.hours {
        Some(Hours::Week(week)) => Entry::group(
            "hours",
            week.lines()
                .iter()
                .map(|(days, times)| Entry::line(days, times).vital()),
        ),
        Some(Hours::Text(text)) => Entry::line("hours", text),
        None => Entry::line("hours", ""),
    };
    let special = Entry::group(
        "special_hours",
        listing.special_hours.iter().map(special_days),
    );
    let has_zone = Timezone::parse(&zone.text).is_ok() || (zone.text.is_empty() && is_inherited);
    if has_zone || (hours.is_empty() && special.is_empty()) {
        return [zone, hours, special];
    }
    let note = "the hours are a comment until there is a time zone; give one, such as America/Chicago, and remove each `# `";
    let held = |entry: Entry| {
        if entry.is_empty() {
            entry
        } else {
            entry.commented()
        }
    };
    [zone.commented().noting(note), held(hours), held(special)]
}

fn special_days(days: &SpecialDays) -> Entry {
    let dates = if days.from == days.to {
        vec![("date", days.from)]
    } else {
        vec![("from", days.from), ("to", days.to)]
    };
    let dates = dates
        .into_iter()
        .map(|(key, date)| Entry::line(key, &date.to_string()).vital());
    Entry::item(dates.chain([
        Entry::line("hours", &days.hours).vital(),
        Entry::line("note", &days.note),
    ]))
}

fn faqs(listing: &Listing) -> Entry {
    let mut seen = HashSet::new();
    let distinct = listing.faqs.iter().filter(|faq| seen.insert(*faq));
    let item = |(question, answer): &(String, String)| {
        Entry::item([
            Entry::line("question", question).vital(),
            Entry::prose("answer", answer).vital(),
        ])
    };
    Entry::group("faqs", distinct.map(item))
}
