//! The site's index: the businesses by name, in pages that stay small however many there are.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::discovery::links;
use super::style::Style;
use super::{File, Listing, Site, policy, shortened};

const PER_PAGE: usize = 200;
/// Fewer are seen at a glance.
const FEWEST_SEARCHED: usize = 13;
const SEARCH: &str = include_str!("directory_search.js");

/// With a policy that allows the search, if there is one.
pub(super) fn style(site: &Site<'_>, count: usize) -> Result<Style> {
    let mut style = Style::clone(&*site.own_style()?);
    if count >= FEWEST_SEARCHED {
        style.policy = policy::with_script(&style.policy, SEARCH);
    }
    Ok(style)
}

fn path(page: usize) -> String {
    if page == 0 {
        String::new()
    } else {
        format!("directory-{}.html", page + 1)
    }
}

pub(super) fn page_urls(root: &str, listings: &[&Listing]) -> impl Iterator<Item = String> {
    (0..listings.len().div_ceil(PER_PAGE).max(1)).map(move |page| format!("{root}{}", path(page)))
}

pub(super) fn render(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    let root = site.addresses.root();
    let by_name = Listing::by_name(listings);
    let pages: Vec<&[&Listing]> = if by_name.is_empty() {
        vec![&[]]
    } else {
        by_name.chunks(PER_PAGE).collect()
    };
    let tabs = pages
        .iter()
        .zip(page_urls(&root, listings))
        .map(|(page, url)| tab(&url, page));

    let mut context = site.context();
    context.insert("words", site.theme.words(&site.language()));
    context.insert("style", &style(site, listings.len())?);
    context.insert(
        "search",
        &(listings.len() >= FEWEST_SEARCHED).then_some(SEARCH),
    );
    context.insert("links", &links::of_root(&root));
    context.insert("count", &listings.len());
    context.insert("pages", &Vec::from_iter(tabs));
    let page = |(at, businesses): (usize, &&[&Listing])| {
        let mut context = context.clone();
        context.insert("businesses", businesses);
        context.insert("url", &format!("{root}{}", path(at)));
        Ok(File::new(
            &if at == 0 {
                "index.html".into()
            } else {
                path(at)
            },
            site.theme.render("index.html", &context)?,
        ))
    };
    pages.par_iter().enumerate().map(page).collect()
}

/// A link to a page of a list, with the names at its two ends.
pub(super) fn tab(url: &str, page: &[&Listing]) -> Value {
    let start = |listing: Option<&&Listing>| listing.map(|listing| shortened(&listing.name, 16));
    json!({ "url": url, "first": start(page.first()), "last": start(page.last()) })
}
