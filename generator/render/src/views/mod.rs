//! The views that a chat shows: one document for a whole site, and a part of it for each business
//! and language.

use anyhow::Result;
use shopsign_model::manifest::{BOOKING_ACTION, Template};
use tera::Context;

use super::Subject;
use super::file::with_unix_lines;
use super::theme::Theme;

const SCRIPT: &str = concat!(
    include_str!("host.js"),
    include_str!("form.js"),
    include_str!("picker.js"),
    include_str!("start.js"),
);

pub(super) fn frame(theme: &Theme, language_context: &Context) -> Result<Template> {
    let mut context = language_context.clone();
    context.insert("script", &with_unix_lines(SCRIPT));
    theme.render_ahead("views/frame.html", &context)
}

pub(super) fn edition(subject: &Subject<'_>, context: &mut Context) -> Result<Template> {
    let business = &subject.manifest;
    if business.actions.is_empty() {
        return Ok(Template::default());
    }
    let booking = business.action(BOOKING_ACTION).into_iter();
    let mut fields = booking.flat_map(|action| &action.fields);
    let service = fields.find(|field| field.name == "service");
    context.insert("services", &service.map(|field| &field.choices));
    (subject.site.theme).render_ahead("views/edition.html", context)
}
