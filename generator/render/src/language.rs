//! The mail and the parts of pages of one language, rendered ahead for the runtime to complete.

use anyhow::Result;
use shopsign_content::values::Language;
use shopsign_model::manifest::{self, MailLayout, PageParts};
use tera::Context;

use super::theme::Theme;
use super::{style, views};

/// For a template that is the same for every business of a language.
pub(super) fn context(theme: &Theme, code: &Language) -> Context {
    let mut context = Context::new();
    context.insert("language", code);
    context.insert("direction", code.direction());
    context.insert_value("words", theme.words_for_templates(code));
    context
}

pub(super) fn render(theme: &Theme, code: &Language) -> Result<manifest::Language> {
    let context = context(theme, code);
    let layout = |extension: &str| {
        let part = |name: &str| theme.render_ahead(&format!("mail/{name}.{extension}"), &context);
        anyhow::Ok(MailLayout {
            frame: part("frame")?,
            row: part("row")?,
            link: part("link")?,
        })
    };
    let part = |name: &str| theme.render_ahead(&format!("parts/{name}.html"), &context);
    Ok(manifest::Language {
        parts: PageParts {
            style: format!("<style>{}</style>\n", style::of_parts(theme)?),
            alert: part("alert")?,
            step: part("step")?,
            choice: part("choice")?,
            times: part("times")?,
            time: part("time")?,
            hidden: part("hidden")?,
            facts: part("facts")?,
            fact: part("fact")?,
            phone: part("phone")?,
            cancel: part("cancel")?,
            r#move: part("move")?,
            reschedule: part("reschedule")?,
            decline: part("decline")?,
            view: views::frame(theme, &context)?,
        },
        words: theme.words(code).clone(),
        text_mail: layout("txt")?,
        html_mail: layout("html")?,
    })
}
