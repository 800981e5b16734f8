//! What to add to a business's own website and DNS, as text and as a page to send to its webmaster.

use std::net::IpAddr;

use anyhow::Result;
use pulldown_cmark::{Event, Parser};
use serde_json::json;
use shopsign_model::platforms::Control;
use url::Url;

use super::addresses::{AI_CATALOG, host_of};
use super::file::USUAL_BYTES;
use super::{File, Subject};

/// The steps, in Markdown.
pub fn steps(subject: &Subject<'_>) -> Result<String> {
    let (business, site) = (subject.business, &subject.site.addresses);
    let domain = business.domain.as_ref().map(|domain| &*domain.value);
    let target = host_of(&site.runtime);
    let alias = domain
        .filter(|domain| *domain != site.base_host && *domain != target)
        .map(|domain| match target.trim_matches(['[', ']']).parse() {
            Ok(IpAddr::V4(address)) => format!("{domain}.  A  {address}"),
            Ok(IpAddr::V6(address)) => format!("{domain}.  AAAA  {address}"),
            Err(_) => format!("{domain}.  CNAME  {target}."),
        });
    let website = business
        .profile
        .website
        .as_deref()
        .and_then(|url| Url::parse(url).ok());
    let control = website.as_ref().map_or(Control::All, Control::of);
    let host = website.as_ref().and_then(Url::host_str);
    let own_host = host.filter(|_| control == Control::All);
    let zone = own_host
        .map(|host| host.strip_prefix("www.").unwrap_or(host))
        .or(domain);
    let mut context = subject.context.clone();
    let www = own_host.filter(|host| host.starts_with("www."));
    context.insert(
        "dns",
        &json!({ "alias": alias, "zone": zone, "www": www, "pending": business.domain_pending }),
    );
    let platform = host.filter(|_| control != Control::All);
    context.insert(
        "platform",
        &json!({ "host": platform, "has_own_pages": control != Control::Nothing }),
    );
    context.insert("catalog", &subject.addresses.file(AI_CATALOG));
    context.insert("link_header", &subject.manifest.page_headers.link);
    context.insert("json_ld", &subject.json_ld.on_page);
    subject.site.theme.render("setup.md", &context)
}

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let mut html = String::with_capacity(USUAL_BYTES);
    let as_text = |event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        other => other,
    };
    let steps = steps(subject)?;
    pulldown_cmark::html::push_html(&mut html, Parser::new(&steps).map(as_text));
    let mut context = subject.context.clone();
    context.insert("steps", &html);
    let page = subject.site.theme.render("setup.html", &context)?;
    Ok(vec![subject.page_file("setup.html", page)])
}
