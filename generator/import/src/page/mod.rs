//! Web pages: `json` reads each JSON-LD block, `graph` joins them, `subjects` says which nodes are
//! the page's own businesses, and `facts` reads those.

mod areas;
mod facts;
mod graph;
mod hours;
mod json;
mod links;
mod offers;
mod ownership;
mod place;
mod setting;
mod subjects;

use anyhow::{Result, ensure};
use scraper::Html;
use url::Url;

use super::listing::{Findings, Found, Listing};
use super::text::excerpt;
use graph::{Graph, Thing};
use setting::Page;

pub(super) fn read_html(text: &str, url: Option<Url>) -> Result<Findings> {
    let html = Html::parse_document(text);
    let named = |name| {
        html.root_element()
            .descendent_elements()
            .filter(move |tag| tag.value().name() == name)
    };
    let is_json_ld = |kind: &str| {
        kind.trim()
            .to_lowercase()
            .starts_with("application/ld+json")
    };
    let scripts = named("script").filter(|script| script.attr("type").is_some_and(is_json_ld));
    let blocks: Vec<String> = scripts.map(|script| script.text().collect()).collect();
    ensure!(
        !blocks.is_empty(),
        "the page has no JSON-LD; try the home or contact page, or if scripts add it, save the page from a browser"
    );
    let mut canonical = named("link").filter(|link| link.attr("rel") == Some("canonical"));
    let url = url.or_else(|| Url::parse(canonical.next()?.attr("href")?).ok());
    read(
        &blocks,
        &Page {
            url,
            language: html.root_element().attr("lang").unwrap_or_default().into(),
        },
    )
}

pub(super) fn read_json(text: &str, url: Option<Url>) -> Result<Findings> {
    read(
        &[text.into()],
        &Page {
            url,
            ..Page::default()
        },
    )
}

fn read(blocks: &[String], page: &Page) -> Result<Findings> {
    let (mut values, mut faults) = (Vec::new(), Vec::new());
    for (at, block) in blocks.iter().enumerate() {
        if let Err(error) = json::read(block, &mut values) {
            faults.push(format!("JSON-LD block {} is not JSON: {error}", at + 1));
        }
    }
    faults.truncate(5);
    let graph = Graph::of(&values);
    let subjects = subjects::find(&graph, page);
    graph.check_effort()?;
    let subjects = subjects
        .map_err(|cause| anyhow::anyhow!([vec![cause], faults.clone()].concat().join("; ")))?;
    let mut findings = Vec::new();
    for (at, subject) in subjects.iter().enumerate() {
        let mut listing = facts::read(subject, &graph, page);
        read_faqs(&graph, subjects.len() == 1, &mut listing);
        faults.iter().for_each(|fault| listing.note("", fault));
        graph.check_effort()?;
        let place = if subjects.len() > 1 {
            format!("location {}", at + 1)
        } else {
            String::new()
        };
        findings.push((place, Found::Business(Box::new(listing))));
    }
    Ok(findings)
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
