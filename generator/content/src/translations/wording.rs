//! Puts a translation's words in place of the original's.

use shopsign_model::manifest::{Action, Choice, Field};
use shopsign_model::products::Item;

use super::keys::{ByName, FieldWords, Short, Translation};
use super::pairing::{Kept, Pairing};
use crate::Business;
use crate::diagnostics::{Located, Problem};
use crate::format::{Faq, Link, Policy};
use crate::products::{Listed, category, product_name};
use crate::profile::{Profile, Service};
use crate::values::{Line, Price};

pub(super) fn translate(business: &mut Business, words: &Translation, pairing: &mut Pairing) {
    translate_keys(&mut business.profile, words, pairing);
    translate_lists(&mut business.profile, words, pairing);

    let names = business.other_hours.iter_mut().map(|it| &mut it.name);
    pairing.texts("other_hours", names, &words.other_hours);
    let all = business.other_hours.iter_mut().map(|it| &mut it.hours);
    let days = all
        .chain([&mut business.hours])
        .flat_map(|hours| &mut hours.special);
    let notes = days.flat_map(|day| &mut day.note);
    pairing.texts("notes of special_hours", notes, &words.special_hours);
    (business.profile).set_hours(&business.hours, &business.other_hours);

    translate_actions(&mut business.actions, words, pairing);
}

fn translate_keys(profile: &mut Profile, words: &Translation, pairing: &mut Pairing) {
    let mut kept = Kept::default();
    if let Some(name) = &words.name {
        profile.name = name.to_string();
    }
    kept.put_optional("summary", &mut profile.summary, words.summary.clone());
    let description = words.description.clone();
    kept.put_optional("description", &mut profile.description, description);
    let facts = [
        ("hours_note", &mut profile.hours_note, &words.hours_note),
        (
            "response_time",
            &mut profile.response_time,
            &words.response_time,
        ),
    ];
    for (key, text, translation) in facts {
        match translation {
            // It would go on stating what the original has dropped.
            Some(Located { at, .. }) if text.is_none() => pairing.orphans.push(Located {
                value: Problem::new(
                    format!("`{key}` is translated, but the original has none"),
                    "add the original, or remove its translation",
                ),
                at: at.clone(),
            }),
            _ => kept.put_optional(key, text, translation.as_deref().cloned()),
        }
    }
    pairing.note_keys(kept);
}

fn translate_lists(profile: &mut Profile, words: &Translation, pairing: &mut Pairing) {
    pairing.each(
        "services",
        &mut profile.services,
        |it: &Service| vec![it.name.to_string()],
        &words.services,
        |_, kept, service, words| {
            let (words, original) = (words.map(|it| &it.0), service.name.value.clone());
            kept.put(
                "name",
                &mut service.name,
                words.and_then(|it| it.name.clone()),
            );
            let description = words.and_then(|it| it.description.clone());
            kept.put_optional("description", &mut service.description, description);
            let keywords = words.iter().flat_map(|it| it.keywords.clone());
            let original = (original != service.name.value).then_some(original);
            service.keywords.extend(keywords.chain(original));
        },
    );
    pairing.each(
        "faqs",
        &mut profile.faqs,
        |it: &Faq| vec![it.question.to_string()],
        &words.faqs,
        |_, kept, faq, words| {
            let question = words.and_then(|it| it.question.clone());
            kept.put("question", &mut faq.question.value, question);
            kept.put(
                "answer",
                &mut faq.answer,
                words.and_then(|it| it.answer.clone()),
            );
            (faq.keywords).extend(words.iter().flat_map(|it| it.keywords.clone()));
        },
    );
    pairing.each(
        "policies",
        &mut profile.policies,
        |it: &Policy| vec![it.title.to_string()],
        &words.policies,
        |_, kept, policy, words| {
            kept.put(
                "title",
                &mut policy.title,
                words.and_then(|it| it.title.clone()),
            );
            kept.put(
                "text",
                &mut policy.text,
                words.and_then(|it| it.text.clone()),
            );
        },
    );
    pairing.each(
        "links",
        &mut profile.links,
        |it: &Link| vec![it.label.to_string()],
        &words.links,
        |_, kept, link, words| {
            kept.put(
                "label",
                &mut link.label,
                words.and_then(|it| it.0.label.clone()),
            );
            if let Some(url) = words.and_then(|it| it.0.url.clone()) {
                link.url = url;
            }
        },
    );
    pairing.each(
        "credentials",
        &mut profile.credentials,
        |it: &Line| vec![it.to_string()],
        &words.credentials,
        |_, kept, credential, words| kept.put("text", credential, words.cloned()),
    );
}

/// The theme words the built-in actions and fields, which have no title or label yet.
fn translate_actions(actions: &mut [Action], words: &Translation, pairing: &mut Pairing) {
    let (built_in, own): (Vec<_>, Vec<_>) = actions.iter_mut().partition(|it| it.title.is_empty());
    let (names, none) = (|it: &Action| vec![it.name.clone()], ByName::default());
    let entries = &words.custom_actions;
    pairing.each(
        "custom_actions",
        own,
        names,
        entries,
        |pairing, kept, action, words| {
            let title = words.and_then(|it| it.0.title.as_deref().map(String::from));
            kept.put("title", &mut action.title, title);
            translate_fields(action, words.map_or(&none, |it| &it.0.fields), pairing);
        },
    );
    let entries = &words.extra_fields;
    pairing.each(
        "actions",
        built_in,
        names,
        entries,
        |pairing, _, action, words| {
            translate_fields(action, words.unwrap_or(&none), pairing);
        },
    );
}

fn translate_fields(
    action: &mut Action,
    entries: &ByName<Short<FieldWords>>,
    pairing: &mut Pairing,
) {
    let own = action.fields.iter_mut().filter(|it| !it.label.is_empty());
    let (names, none) = (|it: &Field| vec![it.name.clone()], ByName::default());
    pairing.each(
        "fields",
        own,
        names,
        entries,
        |pairing, kept, field, words| {
            let words = words.map(|it| &it.0);
            let text = |line: &Option<Line>| line.as_deref().map(String::from);
            kept.put(
                "label",
                &mut field.label,
                words.and_then(|it| text(&it.label)),
            );
            let description = words.and_then(|it| text(&it.description));
            kept.put_optional("description", &mut field.description, description);
            pairing.each(
                "choices",
                &mut field.choices,
                |it: &Choice| vec![it.value.clone(), it.label.clone()],
                words.map_or(&none, |it| &it.choices),
                |_, kept, choice, label| {
                    kept.put("label", &mut choice.label, label.map(ToString::to_string));
                },
            );
        },
    );
}

/// Gives the translations that have no product, variant or category.
pub(super) fn translate_catalogue(
    business: &mut Business,
    words: &Translation,
    pairing: &mut Pairing,
) -> Vec<Located<Problem>> {
    let (catalogue, earlier) = (&mut business.catalogue, pairing.orphans.len());
    catalogue.is_translated = !words.products.0.is_empty() || !words.categories.0.is_empty();
    let names = |it: &Listed| vec![it.product.name.clone(), it.product.sku.clone()];
    let (products, entries) = (&mut catalogue.products, &words.products);
    pairing.each(
        "products",
        products,
        names,
        entries,
        |pairing, kept, listed, words| {
            let (words, product) = (words.map(|it| &it.0), &mut listed.product);
            let name = words.and_then(|it| it.name.as_deref().map(product_name));
            listed
                .keywords
                .extend(name.is_some().then(|| product.name.clone()));
            kept.put("name", &mut product.name, name);
            let description = words.and_then(|it| it.description.clone());
            let plain = description.as_ref().map(|text| text.plain());
            kept.put_optional("description", &mut product.description, plain);
            listed.markdown = description.or(listed.markdown.take());
            let Some(words) = words else { return };
            (listed.keywords).extend(words.keywords.iter().map(ToString::to_string));
            pairing.each(
                "variants",
                product.items.iter_mut().filter(|item| item.name.is_some()),
                |it: &Item<Price>| it.name.iter().chain([&it.sku]).cloned().collect(),
                &words.variants,
                |_, kept, item, name| {
                    kept.put_optional("name", &mut item.name, name.map(|it| product_name(it)));
                },
            );
        },
    );
    let products = catalogue.products.iter_mut();
    pairing.each(
        "categories",
        products.flat_map(|listed| &mut listed.product.categories),
        |name: &String| vec![name.clone()],
        &words.categories,
        |_, kept, name, words| kept.put("name", name, words.map(|it| category(it))),
    );
    pairing.orphans.split_off(earlier)
}
