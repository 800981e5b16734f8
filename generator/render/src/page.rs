//! A business's page for people, and its logo.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use shopsign_content::Logo;
use shopsign_model::media_type::media_type;

use super::products::Pages;
use super::{File, Subject, forms};

/// A logo up to this size is inside the page, which then needs no second request at any of its
/// addresses.
const LARGEST_INLINE_LOGO: usize = 24 * 1024;
/// The catalogue's own first page has them all.
const MOST_CATEGORIES: usize = 12;

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let logo = subject.business.logo.as_ref();
    let small = logo.filter(|logo| logo.bytes.len() <= LARGEST_INLINE_LOGO);
    let mut context = subject.context.clone();
    context.insert("facts", &subject.facts);
    context.insert("logo", &small.map(inline).or_else(|| subject.logo_url()));
    context.insert("logo_url", &subject.logo_url());
    context.insert("json_ld", &subject.json_ld.on_page);
    if subject.overview.is_some() {
        let mut tabs = Pages::of(subject.business, subject.words).tabs(subject);
        tabs.truncate(MOST_CATEGORIES);
        context.insert("tabs", &tabs);
    }
    let forms = forms::on_page(subject, &context)?;
    context.insert_value("forms", forms.into());
    let page = subject.site.theme.render("page.html", &context)?;
    Ok(vec![subject.page_file("index.html", page)])
}

/// As an address.
pub(super) fn inline(logo: &Logo) -> String {
    let encoded = BASE64_STANDARD.encode(&logo.bytes);
    format!("data:{};base64,{encoded}", media_type(&logo.file_name))
}

pub(super) fn render_logo(subject: &Subject<'_>) -> Result<Vec<File>> {
    let logo = subject.business.logo.iter();
    Ok(Vec::from_iter(logo.map(|logo| {
        File::new(&logo.file_name, logo.bytes.clone())
    })))
}
