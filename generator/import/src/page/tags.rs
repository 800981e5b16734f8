//! What a page's title, Open Graph tags and `tel:` and `mailto:` links say of a business. Any of it
//! may be somebody else's, so each fact is marked.

use std::collections::HashSet;

use url::Url;

use super::Page;
use super::ownership::{Stranger, is_same_site};
use crate::identity::last_digits;
use crate::listing::Listing;
use crate::text::{excerpt, folded};

/// Parts of a title that name the page, and not the business, folded.
const PAGE_NAMES: [&str; 14] = [
    "home",
    "homepage",
    "welcome",
    "index",
    "contact",
    "contactus",
    "about",
    "aboutus",
    "start",
    "startseite",
    "kontakt",
    "inicio",
    "contacto",
    "accueil",
];

/// Nothing unless the page has a name, and either Open Graph tags or a way to get in touch. With
/// JSON-LD that is about something else, it needs the latter.
pub(super) fn read(page: &Page, strangers: &[Stranger], has_json_ld: bool) -> Option<Listing> {
    let mut listing = Listing {
        name: name(page)?,
        language: Some(page.language.clone())
            .filter(|it| it != "en")
            .unwrap_or_default(),
        is_unsure: true,
        ..Listing::default()
    };
    complete(&mut listing, page, strangers);
    let has_contact = [&listing.phone, &listing.email, &listing.address.street]
        .iter()
        .any(|it| !it.is_empty());
    let has_tags = !has_json_ld && !page.meta(&["og:site_name", "og:title"]).is_empty();
    (has_contact || has_tags).then_some(listing)
}

fn name(page: &Page) -> Option<String> {
    let titles = [
        page.meta(&["og:site_name", "application-name"]),
        &page.title,
        page.meta(&["og:title"]),
        &page.heading,
    ];
    titles.into_iter().find_map(|title| {
        let marked = [" - ", " – ", " — ", " · ", " • ", " :: "]
            .iter()
            .fold(title.to_owned(), |it, mark| it.replace(mark, "|"));
        let parts = marked
            .split('|')
            .map(|it| it.trim().trim_start_matches("Welcome to "));
        let parts = Vec::from_iter(
            parts.filter(|it| !it.is_empty() && !PAGE_NAMES.contains(&&*folded(it))),
        );
        let is_in_domain = |part: &&&str| {
            let first = folded(part.split(' ').find(|word| word.len() > 3).unwrap_or(part));
            !first.is_empty()
                && page
                    .domains()
                    .any(|domain| folded(&domain).contains(&first))
        };
        parts
            .iter()
            .find(is_in_domain)
            .or(parts.first())
            .map(|it| it.to_string())
    })
}

/// Fills in what a listing lacks. One that comes from JSON-LD gets only contacts.
pub(super) fn complete(listing: &mut Listing, page: &Page, strangers: &[Stranger]) {
    let tag = |og: &str, business: &str| {
        let names = [
            format!("business:contact_data:{business}"),
            format!("og:{og}"),
        ];
        page.meta(&names.each_ref().map(String::as_str)).to_owned()
    };
    let phones = [tag("phone_number", "phone_number")]
        .into_iter()
        .chain(page.phones.clone());
    let phones = phones.filter(|it| {
        !it.is_empty() && strangers.iter().all(|other| other.phone != last_digits(it))
    });
    add_phones(listing, phones.collect());
    let is_on = |email: &String, site: &str| {
        email
            .rsplit_once('@')
            .is_some_and(|(_, it)| is_same_site(&it.to_lowercase(), site))
    };
    let emails = [tag("email", "email")]
        .into_iter()
        .chain(page.emails.clone());
    let mut emails = Vec::from_iter(
        emails.filter(|it| !it.is_empty() && !strangers.iter().any(|other| is_on(it, &other.host))),
    );
    emails.sort_by_key(|email| !page.domains().any(|domain| is_on(email, &domain)));
    if let Some(email) = emails.first().filter(|_| listing.email.is_empty()) {
        listing.email.clone_from(email);
        mark(listing, "email");
    }
    if !listing.is_unsure {
        return;
    }
    let description = page.meta(&["description", "og:description"]);
    let position = |axis| {
        page.meta(&[&format!("place:location:{axis}"), &format!("og:{axis}")])
            .to_owned()
    };
    let address = &mut listing.address;
    for (own, found) in [
        (&mut listing.summary, description.into()),
        (
            &mut listing.website,
            page.canonical
                .as_ref()
                .or(page.url.as_ref())
                .map(home)
                .unwrap_or_default(),
        ),
        (&mut address.street, tag("street-address", "street_address")),
        (&mut address.city, tag("locality", "locality")),
        (&mut address.region, tag("region", "region")),
        (&mut address.postal_code, tag("postal-code", "postal_code")),
        (&mut address.country, tag("country-name", "country_name")),
        (&mut listing.latitude, position("latitude")),
        (&mut listing.longitude, position("longitude")),
    ] {
        if own.is_empty() {
            *own = found;
        }
    }
}

fn add_phones(listing: &mut Listing, mut phones: Vec<String>) {
    let mut seen = HashSet::new();
    phones.retain(|phone| seen.insert(last_digits(phone)));
    let is_confirmed = seen.contains(&last_digits(&listing.phone));
    if listing.phone.is_empty() && !phones.is_empty() {
        listing.phone = phones.remove(0);
        mark(listing, "phone");
    }
    if !is_confirmed && !phones.is_empty() {
        listing.note(
            "phone",
            format!("the page also links to {}", excerpt(&phones.join(", "))),
        );
    }
}

fn mark(listing: &mut Listing, key: &'static str) {
    listing.doubted.push(key);
    listing.note(key, "from a link or a tag on the page");
}

/// Without a contact page's own name, or a query.
fn home(url: &Url) -> String {
    let mut home = url.clone();
    home.set_query(None);
    home.set_fragment(None);
    let (folder, last) = url
        .path()
        .trim_end_matches('/')
        .rsplit_once('/')
        .unwrap_or_default();
    if PAGE_NAMES.contains(&&*folded(last.split('.').next().unwrap_or(last))) {
        home.set_path(&format!("{folder}/"));
    }
    home.into()
}
