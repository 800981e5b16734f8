//! What the runtime needs in order to write to people.

use serde::{Deserialize, Serialize};

use super::{Template, Words};

/// For one language.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Language {
    /// The theme's fixed wording.
    pub words: Words,
    /// A mail as plain text.
    pub text_mail: MailLayout,
    /// The same mail as HTML.
    pub html_mail: MailLayout,
    /// What the pages about bookings are put together from.
    pub parts: PageParts,
}

/// Pieces of HTML, with slots.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PageParts {
    /// The `<style>` element for all of these.
    pub style: String,
    /// Says that what was asked was not done. It has `text`.
    pub alert: Template,
    /// One step of the picker. It has `id`, `title`, `items` and `note`.
    pub step: Template,
    /// A link in a step. It has `url`, `above`, `label` and `current`.
    pub choice: Template,
    /// A form's free times. It has `title`, `items`, `error` and `zone`.
    pub times: Template,
    /// One of them. It has `value`, `label`, `note` and `checked`.
    pub time: Template,
    /// An input that is not shown. It has `name` and `value`.
    pub hidden: Template,
    /// What is known of a booking. It has `rows`.
    pub facts: Template,
    /// One such row. It has `label` and `value`.
    pub fact: Template,
    /// A phone number as a link, also in mail. It has `number` and `label`.
    pub phone: Template,
    /// With which a customer cancels.
    pub cancel: Template,
    /// Leads to the picker. It has `url`.
    pub r#move: Template,
    /// With which a customer moves. It has `times`.
    pub reschedule: Template,
    /// With which an owner declines what was confirmed. It has `open`.
    pub decline: Template,
    /// The document of a view in a chat. It has `title` and `editions`.
    pub view: Template,
}

/// A mail, with slots.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MailLayout {
    /// Has `title`, `rows`, `link` and `footer`.
    pub frame: Template,
    /// Has `label` and `value`.
    pub row: Template,
    /// Has `label` and `url`.
    pub link: Template,
}

/// The place among some languages of the one for a reader of that: itself, or else one that differs
/// only in its region.
pub fn closest_language<'a>(
    wanted: &str,
    mut codes: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let wanted = wanted.trim().replace('_', "-");
    let primary = |code: &str| code.split('-').next().map(str::to_lowercase);
    (codes
        .clone()
        .position(|it| it.eq_ignore_ascii_case(&wanted)))
    .or_else(|| codes.position(|it| primary(it) == primary(&wanted)))
}
