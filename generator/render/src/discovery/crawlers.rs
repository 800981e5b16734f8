//! `robots.txt` and `sitemap.xml`.

use anyhow::Result;
use tera::Context;

use crate::addresses::AI_CATALOG;
use crate::products::Pages;
use crate::theme::Theme;
use crate::{File, Listing, Site, Subject, directory};

/// The sitemap protocol's limit for one file.
const MOST_URLS: usize = 50_000;

pub(crate) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let pages = |edition: &Subject<'_>| {
        let further = Pages::of(edition.business, edition.words).paths();
        let paths = [String::new()].into_iter().chain(further);
        Vec::from_iter(paths.map(|path| edition.addresses.file(&path)))
    };
    let editions = [subject].into_iter().chain(&subject.translations);
    files(
        &subject.site.theme,
        &subject.addresses.page,
        Some(&subject.addresses.mcp),
        &Vec::from_iter(editions.flat_map(pages)),
    )
}

pub(crate) fn render_site(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    let root = site.addresses.root();
    // A sitemap may name only its own host. A business with a domain has its own there.
    let pages = listings
        .iter()
        .flat_map(|listing| listing.pages())
        .filter(|page| page.starts_with(&root));
    files(
        &site.theme,
        &root,
        site.directory().as_deref(),
        &directory::page_urls(&root, listings)
            .chain(pages)
            .collect::<Vec<_>>(),
    )
}

fn files(theme: &Theme, root: &str, mcp: Option<&str>, pages: &[String]) -> Result<Vec<File>> {
    let sitemap = |path: &str, [set, entry]: [&str; 2], urls: &[String]| {
        let mut context = Context::new();
        context.insert("set", set);
        context.insert("entry", entry);
        context.insert("urls", urls);
        anyhow::Ok(File::new(path, theme.render("sitemap.xml", &context)?))
    };
    let mut files = Vec::new();
    for (number, part) in (1..).zip(pages.chunks(MOST_URLS)) {
        let path = if pages.len() > MOST_URLS {
            format!("sitemap-{number}.xml")
        } else {
            "sitemap.xml".into()
        };
        files.push(sitemap(&path, ["urlset", "url"], part)?);
    }
    if files.len() > 1 {
        let parts: Vec<String> = files
            .iter()
            .map(|file| format!("{root}{}", file.path))
            .collect();
        files.push(sitemap("sitemap.xml", ["sitemapindex", "sitemap"], &parts)?);
    }
    let mut context = Context::new();
    context.insert("root", root);
    context.insert("catalog", &format!("{root}{AI_CATALOG}"));
    context.insert("mcp", &mcp);
    files.push(File::new(
        "robots.txt",
        theme.render("robots.txt", &context)?,
    ));
    Ok(files)
}
