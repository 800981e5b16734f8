//! The page around the JSON-LD.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use scraper::{ElementRef, Html};
use url::{Host, Url};

use super::ownership::host;
use crate::text::{folded, one_line};

/// What stands before the link to whoever made a site, folded.
const CREDITS: [&str; 12] = [
    "by",
    "design",
    "webdesign",
    "credit",
    "credits",
    "par",
    "por",
    "von",
    "door",
    "realisation",
    "umsetzung",
    "da",
];
/// Of each kind.
const MOST_LINKS: usize = 1_000;

/// What a page says outside its JSON-LD.
#[derive(Default)]
pub(super) struct Page {
    /// Where it was fetched, or else where it says it is.
    pub(super) url: Option<Url>,
    /// Where it says it is.
    pub(super) canonical: Option<Url>,
    pub(super) language: String,
    pub(super) title: String,
    /// Its first `h1`.
    pub(super) heading: String,
    /// The first content of each `meta` tag, by its name in lower case.
    metas: HashMap<String, String>,
    /// Those of its `tel:` links, in order.
    pub(super) phones: Vec<String>,
    /// Those of its `mailto:` links.
    pub(super) emails: Vec<String>,
    /// The hosts that it links to as in "Site by …".
    pub(super) credited: Vec<String>,
}

impl Page {
    pub(super) fn at(url: Option<Url>) -> Self {
        Self {
            url,
            ..Self::default()
        }
    }

    pub(super) fn of(html: &Html, url: Option<Url>) -> Self {
        let mut page = Self::default();
        let text = |tag: ElementRef<'_>| one_line(&tag.text().collect::<String>());
        for tag in html.root_element().descendent_elements() {
            match tag.value().name() {
                "title" if page.title.is_empty() => page.title = text(tag),
                "h1" if page.heading.is_empty() => page.heading = text(tag),
                "link" if tag.attr("rel") == Some("canonical") && page.canonical.is_none() => {
                    page.canonical = tag.attr("href").and_then(|href| Url::parse(href).ok());
                }
                "meta" if let Some(name) = tag.attr("property").or(tag.attr("name")) => {
                    let content = one_line(tag.attr("content").unwrap_or_default());
                    page.metas.entry(name.to_lowercase()).or_insert(content);
                }
                "a" => page.add_link(tag),
                _ => {}
            }
        }
        page.language = html.root_element().attr("lang").unwrap_or_default().into();
        page.canonical =
            (page.canonical.take()).or_else(|| Url::parse(page.meta(&["og:url"])).ok());
        page.url = url.or(page.canonical.clone());
        page
    }

    fn add_link(&mut self, tag: ElementRef<'_>) {
        let href = tag.attr("href").unwrap_or_default().trim();
        let (scheme, rest) = href.split_once(':').unwrap_or_default();
        let target = rest
            .split('?')
            .next()
            .unwrap_or_default()
            .trim_start_matches('/');
        let target = one_line(&percent_decode_str(target).decode_utf8_lossy());
        let (list, value) = match &*scheme.to_lowercase() {
            "tel" => (
                &mut self.phones,
                Some(target).filter(|it| it.contains(|c: char| c.is_ascii_digit())),
            ),
            "mailto" => (&mut self.emails, Some(target).filter(|it| it.contains('@'))),
            _ => (&mut self.credited, host(href).filter(|_| is_credit(tag))),
        };
        list.extend(value.filter(|_| list.len() < MOST_LINKS));
    }

    /// The content of the first of those tags that has any.
    pub(super) fn meta(&self, names: &[&str]) -> &str {
        let mut found = names.iter().filter_map(|name| self.metas.get(*name));
        found
            .find(|content| !content.is_empty())
            .map_or("", |it| it)
    }

    /// The domains that it is on. A bare address or a local name is no sign of whose page it is.
    pub(super) fn domains(&self) -> impl Iterator<Item = String> {
        let is_public = |url: &&Url| matches!(url.host(), Some(Host::Domain(name)) if !name.ends_with("localhost"));
        let urls = self.url.iter().chain(&self.canonical).filter(is_public);
        urls.filter_map(|url| host(url.as_str()))
    }

    /// Whether its title, its heading or its address has that folded name.
    pub(super) fn is_named_after(&self, name: &str) -> bool {
        let texts = [
            &*self.title,
            &self.heading,
            self.meta(&["og:site_name"]),
            self.meta(&["og:title"]),
        ];
        let mut texts = texts
            .map(folded)
            .into_iter()
            .chain(self.domains().map(|it| folded(&it)));
        !name.is_empty() && texts.any(|text| text.contains(name))
    }
}

fn is_credit(link: ElementRef<'_>) -> bool {
    let before = link
        .prev_sibling()
        .and_then(|node| Some(node.value().as_text()?.to_string()));
    let last = before
        .as_deref()
        .and_then(|text| text.split_whitespace().last());
    let own = link.text().flat_map(str::split_whitespace).take(3);
    last.into_iter()
        .chain(own)
        .any(|word| CREDITS.contains(&&*folded(word)))
}
