//! A business in its other languages. Each is a copy in which only words differ, so that every
//! output can be made from it as from the original.

mod inherited;
mod keys;
mod pairing;
mod wording;

use std::collections::HashMap;

use shopsign_model::manifest::{BOOKING_ACTION, Choice, Field, FieldType};

use super::Business;
use super::read::Scalar;
use super::values::Language;
use crate::diagnostics::{Located, Problem, Report};
pub(crate) use inherited::drop_outdated;
pub use keys::{ByName, Translation};
use pairing::{Pairing, key};

const MOST_TRANSLATIONS: usize = 20;
/// Codes of languages that are also routes of a business.
const RESERVED: [&str; 2] = ["api", "mcp"];

/// All that came of a business's `translations`.
#[derive(Clone, Default)]
pub struct Translations {
    /// The business in each of those languages.
    pub editions: Vec<Business>,
    /// What `check` tells the author.
    pub(crate) notes: Vec<Located<Problem>>,
    /// Those from its defaults that have no item here. Another business may have it.
    pub(crate) idle: Vec<Located<Problem>>,
}

/// Gives a business its editions, and teaches it the words by which they call things.
pub(super) fn add(business: &mut Business, entries: ByName<Translation>, report: &mut Report) {
    let mut entries = by_language(business, entries, report);
    let mut made = Translations::default();
    // A chain's defaults may translate into the language that one branch is written in.
    for (_, words) in entries.extract_if(.., |(it, _)| it.value == business.profile.language) {
        let (mut unused, mut pairing) = (business.clone(), Pairing::default());
        wording::translate(&mut unused, &words, &mut pairing);
        made.idle.extend(wording::translate_catalogue(
            &mut unused,
            &words,
            &mut pairing,
        ));
        made.idle.extend(pairing.orphans);
    }
    if entries.is_empty() {
        business.translations = made;
        return;
    }
    let languages = entries.iter().map(|(language, _)| &language.value);
    let field = language_field([&business.profile.language].into_iter().chain(languages));
    for action in &mut business.actions {
        if action.fields.iter().all(|own| own.name != field.name) {
            action.fields.push(field.clone());
        }
    }
    business.language_field = Some(field);

    for (language, words) in &entries {
        let (mut edition, mut pairing) = (business.clone(), Pairing::default());
        edition.profile.language = language.value.clone();
        wording::translate(&mut edition, words, &mut pairing);
        // A product may leave a shop's export any night, and that must not stop a build.
        let mut of_products = wording::translate_catalogue(&mut edition, words, &mut pairing);
        if !business.catalogue.files.is_empty() {
            (of_products.drain(..)).for_each(|orphan| report.warn(&orphan.at, orphan.value));
        }
        for orphan in pairing.orphans.drain(..).chain(of_products) {
            match is_own(business, &orphan) {
                true => report.error(&orphan.at, orphan.value),
                false => made.idle.push(orphan),
            }
        }
        let at = &language.at;
        let notes = pairing.untranslated(language);
        made.notes.extend(notes.map(|value| Located {
            value,
            at: at.clone(),
        }));
        made.editions.push(edition);
    }
    share_service_names(business, &mut made.editions, report);
    share_choices(business, &made.editions);
    business.translations = made;
}

fn is_own<T>(business: &Business, written: &Located<T>) -> bool {
    written.at.source.path == business.layers.own.at.source.path
}

fn by_language(
    business: &Business,
    entries: ByName<Translation>,
    report: &mut Report,
) -> Vec<(Located<Language>, Translation)> {
    let mut found: Vec<(Located<Language>, Translation)> = Vec::new();
    for (code, words) in entries.0 {
        let Some(value) = report.ok(&code.at, Language::parse(code.trim())) else {
            continue;
        };
        let is_same = |other: &Language| other.eq_ignore_ascii_case(&value);
        let (message, help) = if is_same(&business.profile.language) && is_own(business, &code) {
            let help = "set `language` to that of the rest of the file";
            (format!("`{value}` is the business's own language"), help)
        } else if found.iter().any(|(other, _)| is_same(other)) {
            (format!("`{value}` is here twice"), "join the two")
        } else if RESERVED.contains(&&*value) {
            let message = format!("`{value}` would hide one of the business's addresses");
            (message, "write a code such as `es` or `pt-BR`")
        } else if found.len() == MOST_TRANSLATIONS {
            let message = format!("a business may have {MOST_TRANSLATIONS} translations");
            report.error(&code.at, Problem::new(message, "leave some out"));
            break;
        } else {
            found.push((Located { value, at: code.at }, words));
            continue;
        };
        report.error(&code.at, Problem::new(message, help));
    }
    found
}

/// The theme gives it a label.
fn language_field<'a>(languages: impl Iterator<Item = &'a Language>) -> Field {
    let choice = |language: &Language| Choice::new(language, language.own_name());
    Field {
        choices: languages.map(choice).collect(),
        ..Field::new("language", FieldType::Language, "The person's language")
    }
}

/// A service can be booked by any of its names, so no two may share one.
fn share_service_names(business: &mut Business, editions: &mut [Business], report: &mut Report) {
    let Some(rules) = &mut business.booking else {
        return;
    };
    let labels = rules
        .services
        .iter()
        .map(|service| key(&service.label.name));
    let mut places: HashMap<String, usize> = labels.zip(0..).collect();
    let bookable = places.clone();
    for edition in editions.iter_mut() {
        let mut shown = vec![None; rules.services.len()];
        for (original, service) in business
            .profile
            .services
            .iter()
            .zip(&edition.profile.services)
        {
            let Some(&at) = bookable.get(&key(&original.name)) else {
                continue;
            };
            shown[at] = Some(service.name.to_string());
            match places.insert(key(&service.name), at) {
                None => rules.services[at]
                    .other_names
                    .push(service.name.to_string()),
                Some(other) if other == at => {}
                Some(other) => {
                    let message = format!(
                        "`{}` would book both `{}` and `{}`",
                        service.name.value, original.name.value, rules.services[other].label.name
                    );
                    let help = "give each service a name of its own";
                    report.error(&service.name.at, Problem::new(message, help));
                }
            }
        }
        show_services_as(edition, shown);
    }
    for own in editions.iter_mut().flat_map(|it| &mut it.booking) {
        for (service, original) in own.services.iter_mut().zip(&rules.services) {
            service.other_names.clone_from(&original.other_names);
        }
    }
}

/// `names` are in the order of the booking's rules.
fn show_services_as(edition: &mut Business, names: Vec<Option<String>>) {
    let action = edition.actions.iter_mut();
    let fields = action
        .filter(|action| action.name == BOOKING_ACTION)
        .flat_map(|action| &mut action.fields);
    let choices = fields
        .filter(|field| field.name == "service")
        .flat_map(|field| &mut field.choices);
    let services = edition.booking.iter_mut().flat_map(|it| &mut it.services);
    let listed = edition.profile.booking.iter_mut();
    let listed = listed.flat_map(|booking| &mut booking.services);
    for (((choice, service), listed), name) in choices.zip(services).zip(listed).zip(names) {
        if let Some(name) = &name {
            choice.label.clone_from(name);
            listed.clone_from(name);
        }
        service.shown_name = name;
    }
}

/// A choice is taken by its label in any language.
fn share_choices(business: &mut Business, editions: &[Business]) {
    for edition in editions {
        let fields = business.actions.iter_mut().flat_map(|it| &mut it.fields);
        let translated = edition.actions.iter().flat_map(|it| &it.fields);
        let translated = translated.flat_map(|field| &field.choices);
        for (choice, other) in fields.flat_map(|field| &mut field.choices).zip(translated) {
            if other.label != choice.label && !choice.other_labels.contains(&other.label) {
                choice.other_labels.push(other.label.clone());
            }
        }
    }
}
