//! The site's index page.

use anyhow::Result;

use super::{File, Listing, Site};

pub(super) fn render(site: &Site<'_>, listings: &[Listing]) -> Result<Vec<File>> {
    let mut context = site.context();
    context.insert("businesses", listings);
    context.insert("words", site.theme.english());
    Ok(vec![File::new("index.html", site.theme.render("index.html", &context)?)])
}
