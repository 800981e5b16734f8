//! Web pages: `json` reads each JSON-LD block, `graph` joins them, `subjects` says which nodes are
//! the page's own businesses, and `facts` reads those. A page with none may have `microdata`, which
//! is read the same way, or else only its `tags`.

mod areas;
mod facts;
mod graph;
mod hours;
mod json;
mod links;
mod microdata;
mod offers;
mod ownership;
mod place;
mod setting;
mod subjects;
mod tags;

use anyhow::{Result, anyhow};
use scraper::Html;
use serde_json::Value;
use url::Url;

use super::listing::{Findings, Found, Listing};
use super::text::excerpt;
use graph::{Graph, Thing};
use ownership::Stranger;
use setting::Page;

const NOTHING: &str = "the page has no JSON-LD, microdata, Open Graph tags or phone or email links; try the home or \
                       contact page, or if scripts add them, save the page from a browser";

/// Or why there is none.
type Listings = Result<Vec<Listing>, String>;

pub(super) fn read_html(text: &str, url: Option<Url>) -> Result<Findings> {
    let html = Html::parse_document(text);
    let is_json_ld = |kind: &str| {
        kind.trim()
            .to_lowercase()
            .starts_with("application/ld+json")
    };
    let scripts = html.root_element().descendent_elements();
    let scripts = scripts
        .filter(|tag| tag.value().name() == "script" && tag.attr("type").is_some_and(is_json_ld));
    let blocks: Vec<String> = scripts.map(|script| script.text().collect()).collect();
    let (page, (values, faults)) = (Page::of(&html, url), parsed(&blocks));
    let mut strangers = Vec::new();
    let mut listings = read(&values, &page, &mut strangers)?;
    if listings.is_err()
        && let Ok(mut found) = read(&microdata::read(&html), &page, &mut strangers)?
    {
        found
            .iter_mut()
            .for_each(|listing| listing.is_unsure = true);
        listings = Ok(found);
    }
    if let Ok([only]) = listings.as_deref_mut() {
        tags::complete(only, &page, &strangers);
    }
    let of_tags = |cause| match tags::read(&page, &strangers, !blocks.is_empty()) {
        Some(listing) => Ok(vec![listing]),
        None if blocks.is_empty() => Err(NOTHING.into()),
        None => Err(cause),
    };
    findings(listings.or_else(of_tags), faults)
}

pub(super) fn read_json(text: &str, url: Option<Url>) -> Result<Findings> {
    let (values, faults) = parsed(&[text.into()]);
    findings(read(&values, &Page::at(url), &mut Vec::new())?, faults)
}

/// The values of the blocks, and what is wrong with the first few that cannot be read.
fn parsed(blocks: &[String]) -> (Vec<Value>, Vec<String>) {
    let (mut values, mut faults) = (Vec::new(), Vec::new());
    for (at, block) in blocks.iter().enumerate() {
        if let Err(error) = json::read(block, &mut values) {
            faults.push(format!("JSON-LD block {} is not JSON: {error}", at + 1));
        }
    }
    faults.truncate(5);
    (values, faults)
}

/// The page's own businesses, or why there is none. Adds those that are not to `strangers`.
fn read(values: &[Value], page: &Page, strangers: &mut Vec<Stranger>) -> Result<Listings> {
    let graph = Graph::of(values);
    let mut parties = ownership::parties(&graph, page);
    strangers.append(&mut parties.strangers);
    let subjects = subjects::find(&graph, parties);
    let listings = subjects.map(|subjects| {
        let listing = |subject| {
            let mut listing = facts::read(subject, &graph, page);
            read_faqs(&graph, subjects.len() == 1, &mut listing);
            listing
        };
        subjects.iter().map(listing).collect()
    });
    graph.check_effort().map(|()| listings)
}

fn findings(listings: Listings, faults: Vec<String>) -> Result<Findings> {
    let listings =
        listings.map_err(|cause| anyhow!([vec![cause], faults.clone()].concat().join("; ")))?;
    let count = listings.len();
    let finding = |(number, mut listing): (usize, Listing)| {
        faults.iter().for_each(|fault| listing.note("", fault));
        let place = (count > 1).then(|| format!("location {number}"));
        (
            place.unwrap_or_default(),
            Found::Business(Box::new(listing)),
        )
    };
    Ok((1..).zip(listings).map(finding).collect())
}

fn read_faqs(graph: &Graph<'_>, is_only_business: bool, listing: &mut Listing) {
    let tops = graph.tops();
    let nested = tops
        .iter()
        .flat_map(|top| ["mainEntity", "subjectOf", "hasPart"].map(|key| top.things(key)))
        .flatten();
    let pages: Vec<Thing<'_>> = nested
        .chain(tops.iter().cloned())
        .filter(|thing| thing.is("FAQPage"))
        .collect();
    let questions = pages
        .iter()
        .flat_map(|page| page.things("mainEntity"))
        .filter(|thing| !thing.is("FAQPage"));
    for question in questions {
        if !is_only_business {
            return listing.note(
                "faqs",
                "left out: the page does not say which location its questions are about",
            );
        }
        let answer = question
            .things("acceptedAnswer")
            .first()
            .map(|answer| answer.text("text"));
        let answer = answer.unwrap_or_else(|| question.text("acceptedAnswer"));
        match question.first_text(&["name", "text"]) {
            asked if asked.is_empty() => {}
            asked if answer.is_empty() => listing.note(
                "faqs",
                format!("left out: `{}` has no answer", excerpt(&asked)),
            ),
            asked => listing.faqs.push((asked, answer)),
        }
    }
}
