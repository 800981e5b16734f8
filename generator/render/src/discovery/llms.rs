//! `llms.txt`, for a business and for the site.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use shopsign_model::limits;
use shopsign_model::manifest::Action;
use shopsign_model::operations::public;

use crate::{File, Listing, Site, Subject, contract, directory};

/// In bytes. An agent reads the site's llms.txt whole.
const LARGEST_ROOT: usize = 50_000;
/// No business's line is shorter.
const SHORTEST_LINE: usize = 24;
const PER_PAGE: usize = 200;
/// So many links fit in the root, whatever the names. Beyond that, the pages grow.
const MOST_PAGES: usize = 150;

pub(crate) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let mut context = subject.context.clone();
    let tools = public::built_in(&subject.manifest);
    context.insert_value("tools", contract::of(tools, &subject.addresses));
    context.insert("ground_rule", Action::GROUND_RULE);
    context.insert(
        "limits",
        &json!({ "text": limits::TEXT_CHARS, "long_text": limits::LONG_TEXT_CHARS }),
    );
    Ok(
        File::new("llms.txt", subject.site.theme.render("llms.txt", &context)?)
            .with_aliases(&[".well-known/llms.txt"]),
    )
}

/// It lists the businesses if that fits, and otherwise points to pages that do.
pub(crate) fn render_site(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    let render = |businesses: &[&Listing], pages: &[Value]| {
        let mut context = site.context();
        context.insert("businesses", businesses);
        context.insert("pages", pages);
        site.theme.render("site-llms.txt", &context)
    };
    let root = |text: String| File::new("llms.txt", text).with_aliases(&[".well-known/llms.txt"]);
    let whole = (listings.len() * SHORTEST_LINE < LARGEST_ROOT)
        .then(|| render(listings, &[]))
        .transpose()?;
    if let Some(text) = whole.filter(|text| text.len() < LARGEST_ROOT) {
        return Ok(root(text));
    }
    let by_name = Listing::by_name(listings);
    let per_page = listings.len().div_ceil(MOST_PAGES).max(PER_PAGE);
    let page = |(at, listed): (usize, &[&Listing])| {
        let path = format!("llms-{}.txt", at + 1);
        let tab = directory::tab(&(site.addresses.root() + &path), listed);
        anyhow::Ok((File::new(&path, render(listed, &[])?), tab))
    };
    let made = by_name.par_chunks(per_page).enumerate().map(page);
    let (mut files, pages): (Vec<_>, Vec<_>) = made.collect::<Result<_>>()?;
    files.extend(root(render(&[], &pages)?));
    Ok(files)
}
