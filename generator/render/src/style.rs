//! A page's styles, and the content security policy that allows them and nothing else.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use shopsign_content::values::Colour;
use tera::{Context, Value};

use super::live_reload;
use super::memo::Memo;
use super::policy::{hash_source, origin};
use super::theme::Theme;

const DEFAULT_ACCENT: Colour = Colour([0x1f, 0x5f, 0x8b]);
/// The darkest background of the light scheme, and the lightest of the dark one.
const BACKGROUNDS: [Colour; 2] = [Colour([0xf7, 0xf6, 0xf3]), Colour([0x1f, 0x23, 0x27])];

/// The styles that were made so far, by accent and origins, which most businesses share.
#[derive(Default)]
pub(super) struct Styles(Memo<Prepared>);

/// The styles are inline, because a page answers at several addresses.
#[derive(Clone, Serialize)]
pub(super) struct Style {
    accent: Colour,
    /// The accent, dark enough to be read on white.
    ink: Colour,
    /// The same, light enough to be read on the dark scheme.
    dark_ink: Colour,
    on_accent: Colour,
    pub(super) css: String,
    pub(super) policy: String,
}

/// With its form for templates.
pub(super) type Prepared = (Arc<Style>, Value);

impl Styles {
    /// For a page whose images are at `files` and whose forms go to `forms`.
    pub(super) fn get(
        &self,
        theme: &Theme,
        live_reload: bool,
        accent: Option<Colour>,
        [files, forms]: [&str; 2],
    ) -> Result<Prepared> {
        let accent = accent.unwrap_or(DEFAULT_ACCENT);
        let (files, forms) = (origin(files), origin(forms));
        self.0.try_get((accent, files, forms), || {
            let style = Style::render(theme, live_reload, accent, files, forms)?;
            let for_templates = Value::from_serializable(&style);
            Ok((style.into(), for_templates))
        })
    }
}

/// For the pages that the runtime puts together. It takes its colours from the page's own.
pub(super) fn of_parts(theme: &Theme) -> Result<String> {
    theme.render("parts/style.css", &Context::new())
}

impl Style {
    fn render(
        theme: &Theme,
        live_reload: bool,
        accent: Colour,
        files: &str,
        forms: &str,
    ) -> Result<Self> {
        let [ink, dark_ink] = BACKGROUNDS.map(|background| accent.readable_on(background));
        let (on_accent, mut context) = (accent.text_on_it(), Context::new());
        context.insert("accent", &accent);
        context.insert("on_accent", &on_accent);
        context.insert("link", &ink);
        context.insert("dark_link", &dark_ink);
        let css = theme.render("style.css", &context)?;
        let hashes = [&css, &of_parts(theme)?].map(|css| hash_source(css));
        context.insert("style_hash", &hashes.join(" "));
        context.insert("files_origin", files);
        context.insert("forms_origin", forms);
        let policy = theme
            .render("policy.txt", &context)?
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let policy = if live_reload {
            live_reload::allowed_by(&policy)
        } else {
            policy
        };
        Ok(Self {
            accent,
            ink,
            dark_ink,
            on_accent,
            css,
            policy,
        })
    }
}
