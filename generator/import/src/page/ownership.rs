//! Tells the organisations that a page speaks for from those that it only mentions.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;
use shopsign_content::read::Scalar;
use shopsign_content::values::BusinessType;
use url::Url;

use super::Page;
use super::graph::{Graph, Members, Thing, id, items};
use crate::identity::last_digits;
use crate::text::{excerpt, folded};

/// schema.org's organisations that are no `LocalBusiness`, and yet may have customers.
const ORGANISATIONS: &str = "Organization Airline CollegeOrUniversity Cooperative Corporation DanceGroup DiagnosticLab \
    EducationalOrganization ElementarySchool GovernmentOrganization HighSchool LibrarySystem MedicalOrganization \
    MiddleSchool NGO NewsMediaOrganization OnlineBusiness OnlineMarketplace OnlineStore Preschool School \
    SportsOrganization TheaterGroup";
/// Properties whose value is someone else, and what to call that party.
const OTHER_PARTIES: [(&str, &str); 10] = [
    ("itemReviewed", "the subject of a review"),
    ("author", "an author"),
    ("creator", "an author"),
    ("brand", "a brand"),
    ("manufacturer", "a manufacturer"),
    ("mentions", "a mention"),
    ("sponsor", "a sponsor"),
    ("memberOf", "an association"),
    ("recognizedBy", "an authority"),
    ("hiringOrganization", "an employer"),
];
const LEGAL_FORMS: [&str; 9] = [
    "inc", "llc", "ltd", "limited", "gmbh", "plc", "corp", "co", "bv",
];

pub(super) struct Parties<'a> {
    /// In the page's order.
    pub(super) own: Vec<Thing<'a>>,
    /// Such as "Acme is only a brand".
    pub(super) others: Vec<String>,
    pub(super) strangers: Vec<Stranger>,
}

/// An organisation that has put its own description on somebody else's page.
pub(super) struct Stranger {
    pub(super) host: String,
    /// Its last digits.
    pub(super) phone: String,
}

/// Folded, and with no legal form.
pub(super) fn bare_name(thing: &Thing<'_>) -> String {
    let name = thing.first_text(&["name", "legalName"]);
    let mut bare = &*name;
    while let Some((before, _)) = bare
        .rsplit_once(' ')
        .filter(|(_, last)| LEGAL_FORMS.contains(&&*folded(last)))
    {
        bare = before;
    }
    folded(bare)
}

/// The last of a list of types is by custom the most specific.
pub(super) fn business_type(thing: &Thing<'_>) -> Option<BusinessType> {
    let known = thing
        .types()
        .into_iter()
        .filter_map(|name| BusinessType::parse(name).ok());
    known.max_by_key(|kind| *kind != BusinessType::default())
}

fn is_organisation(thing: &Thing<'_>) -> bool {
    thing.types().iter().any(|name| {
        ORGANISATIONS
            .split(' ')
            .any(|known| name.eq_ignore_ascii_case(known))
    }) || business_type(thing).is_some()
}

fn is_page(thing: &Thing<'_>) -> bool {
    thing
        .types()
        .iter()
        .any(|name| name.ends_with("Page") || *name == "WebSite")
}

pub(super) fn parties<'a>(graph: &'a Graph<'a>, page: &Page) -> Parties<'a> {
    let tops = graph.tops();
    let mut other_ids = HashSet::new();
    graph
        .top_nodes
        .iter()
        .for_each(|top| find_other_ids(top, id(top), &mut other_ids));
    let pages = || tops.iter().filter(|top| is_page(top));
    let publishers: HashSet<_> = pages()
        .flat_map(|top| top.things("publisher"))
        .filter_map(|thing| thing.id())
        .collect();
    let urls = pages()
        .map(|top| top.text("url"))
        .chain(page.url.iter().map(Url::to_string));
    let own_hosts: HashSet<String> = urls.filter_map(|url| host(&url)).collect();
    let is_own = |thing: &Thing<'_>| {
        thing
            .id()
            .is_none_or(|id| !other_ids.contains(id) || publishers.contains(id))
            || host(&thing.text("url"))
                .is_some_and(|host| own_hosts.contains(&host) && is_home_page(&thing.text("url")))
    };
    let (mut parties, mut seen) = (
        Parties {
            own: Vec::new(),
            others: Vec::new(),
            strangers: Vec::new(),
        },
        HashSet::new(),
    );
    let mut waiting: VecDeque<Thing<'a>> = tops.iter().cloned().collect();
    while let Some(thing) = waiting.pop_front() {
        if !seen.insert(thing.key()) {
            continue;
        }
        let is_organisation = is_organisation(&thing);
        let leads_to: &[&str] = match is_organisation {
            true if !is_own(&thing) => continue,
            true => &["subOrganization", "location", "hasPOS", "department"],
            false if is_page(&thing) => &["mainEntity", "about", "publisher"],
            false if thing.is("Service") => &["provider"],
            false if thing.is("ItemList") || thing.is("ListItem") => &["itemListElement", "item"],
            false => &[],
        };
        waiting.extend(leads_to.iter().flat_map(|key| thing.things(key)));
        for (key, role) in OTHER_PARTIES.iter().filter(|_| !is_organisation) {
            parties.others.extend(
                thing
                    .names(key)
                    .iter()
                    .map(|name| format!("`{}` is only {role}", excerpt(name))),
            );
        }
        parties.own.extend(is_organisation.then_some(thing));
    }
    set_strangers_apart(&mut parties, page);
    parties
}

/// A web designer's `url` is on their own site, and the page is not named after them. Several such
/// are a list of locations, unless the page credits one.
fn set_strangers_apart(parties: &mut Parties<'_>, page: &Page) {
    let elsewhere = |thing: &Thing<'_>| {
        let site = host(&thing.text("url"))?;
        let is_here = page.domains().any(|own| is_same_site(&own, &site));
        (!is_here && !page.is_named_after(&bare_name(thing))).then_some(site)
    };
    let sites = Vec::from_iter(parties.own.iter().map(elsewhere));
    let is_one = HashSet::<&String>::from_iter(sites.iter().flatten()).len() == 1;
    let is_evident = is_one && page.domains().next().is_some() && !page.title.is_empty();
    for (thing, site) in std::mem::take(&mut parties.own).into_iter().zip(&sites) {
        match site
            .clone()
            .filter(|site| is_evident || page.credited.contains(site))
        {
            Some(host) => {
                let name = excerpt(&thing.text("name"));
                parties
                    .others
                    .push(format!("`{name}` has a site of its own, at {host}"));
                let phone = last_digits(&thing.text("telephone"));
                parties.strangers.push(Stranger { host, phone });
            }
            None => parties.own.push(thing),
        }
    }
}

/// One may be below the other.
pub(super) fn is_same_site(one: &str, other: &str) -> bool {
    let is_below = |inner: &str, outer: &str| {
        inner
            .strip_suffix(outer)
            .is_some_and(|it| it.is_empty() || it.ends_with('.'))
    };
    is_below(one, other) || is_below(other, one)
}

/// Notes the ids that stand for another party. A business's own reviews and products may point back
/// at it.
fn find_other_ids<'a>(node: &'a Members, top: Option<&str>, other_ids: &mut HashSet<&'a str>) {
    let is_article = node
        .get("@type")
        .map(items)
        .unwrap_or_default()
        .iter()
        .filter_map(|name| name.as_str())
        .any(|name| name.ends_with("Article") || name.ends_with("Posting"));
    for (key, member) in node.iter().filter(|(key, _)| *key != "@graph") {
        let is_other =
            OTHER_PARTIES.iter().any(|(known, _)| known == key) || (is_article && key == "about");
        for value in items(member) {
            let referred = value.as_str().or_else(|| id(value.as_object()?));
            other_ids.extend(referred.filter(|id| is_other && Some(*id) != top));
            if let Value::Object(inner) = value {
                find_other_ids(inner, top, other_ids);
            }
        }
    }
}

pub(super) fn host(url: &str) -> Option<String> {
    Some(
        Url::parse(url)
            .ok()?
            .host_str()?
            .trim_start_matches("www.")
            .into(),
    )
}

/// A review site gives each business a page of its own on the site's host.
pub(super) fn is_home_page(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.path() == "/" && url.query().is_none())
}
