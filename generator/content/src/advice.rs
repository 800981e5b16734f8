//! What an agent or a customer will miss. `check` says it; a build does not.

use super::Business;
use super::yaml::{Node, Yaml};
use crate::diagnostics::{Problem, Report};

/// Warns of each question that no agent could answer about a published business.
pub fn warn_of_gaps(business: &Business, report: &mut Report) {
    // By the keys as typed, so that a faulty value is not also reported as missing.
    let content = business.layers.merged();
    let gaps = [
        (
            &["hours", "hours_note"][..],
            "no hours: an agent cannot say when this business is open",
            "add `hours`, or an `hours_note` if there are none",
        ),
        (
            &["phone", "email"],
            "no contact: an agent cannot say how to reach this business",
            "add a `phone` or an `email`",
        ),
        (
            &["address", "service_area"],
            "no address: an agent cannot say where this business is",
            "add an `address`, or a `service_area`",
        ),
    ];
    for (_, message, help) in gaps
        .into_iter()
        .filter(|(keys, ..)| !business.draft && keys.iter().all(|key| content.get(key).is_none()))
    {
        report.warn(&business.slug.at, Problem::new(message, help));
    }
    for note in (business.catalogue.notes.iter()).chain(&business.translations.notes) {
        report.note(&note.at, note.value.clone());
    }
    if business.profile.language.primary() != "en" {
        warn_of_missing_labels(&content, report);
    }
}

/// A name is for programs, and is seldom a word of the business's language.
fn warn_of_missing_labels(content: &Node, report: &mut Report) {
    let actions = content
        .get("custom_actions")
        .map(Yaml::items)
        .unwrap_or_default();
    let mut lists = Vec::from_iter(actions.iter().filter_map(|action| action.get("fields")));
    if let Some(Yaml::Map(by_action)) = content.get("extra_fields").map(|node| &node.value) {
        lists.extend(by_action.iter().map(|(_, fields)| fields));
    }
    let fields = lists
        .into_iter()
        .flat_map(Yaml::items)
        .map(|field| (field, "label"));
    for (entry, key) in fields.chain(actions.iter().map(|action| (action, "title"))) {
        if let (Some(name), None) = (entry.get("name"), entry.get(key)) {
            let shown = super::naming::label_for(name.text().unwrap_or_default());
            let message = format!("with no `{key}`, customers see \"{shown}\"");
            let help = format!("add a `{key}` in the business's language");
            report.warn(&name.at, Problem::new(message, help));
        }
    }
}
