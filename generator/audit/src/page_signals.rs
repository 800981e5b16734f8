//! Checks the signals that a page carries: links, JSON-LD, forms and its Markdown twin.

use anyhow::{Result, ensure};
use url::Url;

use super::format::Format;
use super::link_header::Link;
use super::page::Page;
use super::reading::{Reading, Target, below};
use super::signal::{REBUILD, SET_UP, Signal};
use super::{Audit, documents, json_readers};

const FROM_RUNTIME: &str =
    "The runtime does this. A static host may be unable to, and agents then use the head links.";

pub(super) fn check_business_page(audit: &mut Audit, page: &Page, root: &Url) {
    let served = page.response.media_type();
    if served == "text/html" {
        audit.report.pass("page", root.as_str());
    } else {
        let signal = Signal::needed(
            "page",
            "Serve it with `Content-Type: text/html; charset=utf-8`.",
        );
        audit
            .report
            .broken(&signal, &format!("{root} is served as `{served}`"));
    }
    documents::record(
        audit,
        Signal::optional("head links", REBUILD),
        links(&page.head_links, root),
    );
    documents::record(
        audit,
        Signal::optional("Link header", FROM_RUNTIME),
        links(&page.header_links, root),
    );
    documents::record(audit, Signal::needed("JSON-LD", REBUILD), json_ld(page));
    if !page.forms.is_empty()
        || audit
            .readings
            .iter()
            .any(|(_, reading)| !reading.actions.is_empty())
    {
        documents::record(audit, Signal::optional("forms", REBUILD), forms(page));
    }
    let negotiation = markdown_negotiation(audit, root);
    audit.report.outcome(
        &Signal::optional("Markdown negotiation", FROM_RUNTIME),
        negotiation,
    );
}

pub(super) fn check_website(audit: &mut Audit, page: &Page, root: &Url) {
    documents::record(
        audit,
        Signal::optional("website head links", SET_UP),
        links(&page.head_links, root),
    );
    documents::record(
        audit,
        Signal::optional("website Link header", SET_UP),
        links(&page.header_links, root),
    );
    documents::record(
        audit,
        Signal::optional("website JSON-LD", SET_UP),
        json_ld(page),
    );
}

fn links(links: &[Link], root: &Url) -> Result<Reading> {
    let mut reading = Reading::default();
    let mut missing = Vec::new();
    reading.claim(
        Target::Mcp,
        links
            .iter()
            .filter(|link| link.rel == "mcp")
            .map(|link| link.url.clone())
            .collect(),
    );
    if reading.claims.is_empty() {
        missing.push("mcp");
    }
    for (rel, format) in Format::LINKED {
        let urls = links
            .iter()
            .filter(|link| link.rel == rel && Format::of_link(link) == Some(format))
            .map(|link| &link.url);
        // Beside the business's file, a website may link one of its own.
        match urls.min_by_key(|url| **url != below(root, format.path())) {
            Some(url) => reading.point_to(format, url.clone()),
            None => missing.push(rel),
        }
    }
    ensure!(
        missing.len() <= Format::LINKED.len(),
        "no discovery links are given"
    );
    if !missing.is_empty() {
        reading
            .flaws
            .push(format!("has no link with rel {}", missing.join(", ")));
    }
    Ok(reading)
}

fn json_ld(page: &Page) -> Result<Reading> {
    json_readers::json_ld_nodes(&page.nodes).map_err(|absence| match &page.json_ld_error {
        Some(error) => anyhow::anyhow!("a block is not JSON: {error}"),
        None => absence,
    })
}

fn forms(page: &Page) -> Result<Reading> {
    ensure!(
        !page.forms.is_empty(),
        "the business has actions, but its page has no form for them"
    );
    let mut reading = Reading::default();
    for form in &page.forms {
        reading.claim_action(&form.action[..url::Position::AfterPath])?;
    }
    if let Some(form) = page.forms.iter().find(|form| !form.is_tool) {
        reading.flaws.push(format!(
            "the form for {} lacks `toolname` or `tooldescription`",
            form.action
        ));
    }
    Ok(reading)
}

fn markdown_negotiation(audit: &Audit, root: &Url) -> Result<String> {
    let response = audit.fetcher.get(root, &[("accept", "text/markdown")])?;
    let (status, served) = (response.status, response.media_type());
    ensure!(
        status == 200 && served == "text/markdown",
        "`Accept: text/markdown` gets HTTP {status} and `{served}`"
    );
    ensure!(
        response.lists("vary", "accept"),
        "without `Vary: Accept`, a cache may give people the Markdown"
    );
    Ok("`Accept: text/markdown` gets the profile".into())
}
