//! Each action's HTML form, and the pages on which the runtime answers a browser.

use anyhow::Result;
use serde::Serialize;
use shopsign_content::values::Price;
use shopsign_model::manifest::{
    Action, BOOKING_ACTION, Choice, Field, FieldType, Forms, Template, Words,
};
use shopsign_model::operations::Definition;
use shopsign_model::products::{Item, Product};
use tera::Context;

use super::facts::price_for_people;
use super::{Subject, views};

const MOST_PRODUCTS_IN_A_LIST: usize = 200;

#[derive(Serialize)]
struct Form<'a> {
    name: &'a str,
    title: &'a str,
    instructions: String,
    url: String,
    needs_contact: bool,
    fields: Vec<Control<'a>>,
}

#[derive(Serialize)]
struct Control<'a> {
    name: &'a str,
    label: &'a str,
    /// For people. The descriptions of built-in fields are for models.
    hint: Option<&'a str>,
    guidance: String,
    required: bool,
    /// `textarea`, `select`, or an input's type.
    kind: &'static str,
    autocomplete: Option<&'static str>,
    min_length: Option<usize>,
    max_length: usize,
    min: Option<String>,
    max: Option<String>,
    choices: Vec<Choice>,
}

/// The business's actions, with the titles and labels of the built-in ones in its language.
pub(super) fn worded(actions: &[Action], words: &Words) -> Vec<Action> {
    let mut actions = actions.to_vec();
    for action in &mut actions {
        let labels = action
            .fields
            .iter_mut()
            .map(|field| (&mut field.label, format!("field_{}", field.name)));
        for (text, key) in labels
            .chain([(&mut action.title, format!("action_{}", action.name))])
            .filter(|(text, _)| text.is_empty())
        {
            *text = words.get(&key).into();
        }
    }
    actions
}

pub(super) fn render(subject: &Subject<'_>, page_context: &Context) -> Result<Forms> {
    let (theme, mut context) = (&subject.site.theme, page_context.clone());
    let mut forms = Forms {
        // Both are needed for as long as a booking is stored, whatever the content says by then.
        page: theme.render_ahead("answer.html", page_context)?,
        button: theme.render_ahead("button.html", page_context)?,
        view: views::edition(subject, &mut context)?,
        by_action: Vec::new(),
    };
    for (action, typed) in subject
        .manifest
        .actions
        .iter()
        .zip(&subject.business.actions)
    {
        let mut form = form(subject, action, typed);
        let mut template = "form.html";
        if let Some(rules) = subject
            .business
            .booking
            .as_ref()
            .filter(|_| action.name == BOOKING_ACTION)
        {
            form.fields.retain(|field| !rules.picks_slot_by(field.name));
            template = "booking.html";
        }
        context.insert("form", &form);
        forms
            .by_action
            .push((action.name.clone(), theme.render_ahead(template, &context)?));
    }
    Ok(forms)
}

/// Each action's form as the business's page has it. That of a booking only leads to the picker.
pub(super) fn on_page(subject: &Subject<'_>, page_context: &Context) -> Result<Vec<String>> {
    let actions = subject
        .manifest
        .actions
        .iter()
        .zip(&subject.business.actions);
    let each = |((action, typed), (_, template)): ((&Action, &Action), &(String, Template))| {
        if action.name != BOOKING_ACTION {
            return Ok(template.fill(&[]));
        }
        let mut context = page_context.clone();
        context.insert("form", &form(subject, action, typed));
        subject.site.theme.render("book.html", &context)
    };
    actions.zip(&subject.forms.by_action).map(each).collect()
}

/// `typed` is the action before it was worded.
fn form<'a>(subject: &Subject<'a>, action: &'a Action, typed: &Action) -> Form<'a> {
    // The form's address says which language it is in.
    let fields = action.fields.iter().zip(&typed.fields);
    let fields = fields.filter(|(field, _)| field.kind != FieldType::Language);
    Form {
        name: &action.name,
        title: &action.title,
        instructions: action.instructions(),
        url: subject.addresses.operation(&Definition::of_action(action)),
        needs_contact: action.form_needs_contact(),
        fields: fields
            .map(|(field, typed)| control(field, !typed.label.is_empty(), subject))
            .collect(),
    }
}

/// None if they are too many for a list. The catalogue's pages then fill the field in.
fn products(subject: &Subject<'_>) -> Vec<Choice> {
    let listed = subject.business.catalogue.products.iter();
    let listed = listed.filter(|_| subject.manifest.product_items <= MOST_PRODUCTS_IN_A_LIST);
    let each = listed.flat_map(|it| it.product.items.iter().map(|item| (&it.product, item)));
    let choice = |(product, item): (&Product<Price>, &Item<Price>)| {
        let price = item
            .price
            .iter()
            .map(|it| price_for_people(it, subject.business, subject.words));
        let label = Vec::from_iter([product.name_of(item)].into_iter().chain(price));
        Choice::new(&item.sku, &label.join(" · "))
    };
    each.map(choice).collect()
}

fn control<'a>(field: &'a Field, is_owners: bool, subject: &Subject<'a>) -> Control<'a> {
    let words = subject.words;
    let choice = |(value, word): (&str, &str)| Choice::new(value, words.get(word));
    let choices = match field.kind {
        FieldType::Boolean => [("true", "yes"), ("false", "no")].map(choice).into(),
        FieldType::Product => products(subject),
        _ => field.choices.clone(),
    };
    let is_typed_sku = field.kind == FieldType::Product && choices.is_empty();
    let (kind, autocomplete) = match field.kind {
        FieldType::LongText => ("textarea", None),
        _ if !choices.is_empty() => ("select", None),
        FieldType::Email => ("email", Some("email")),
        FieldType::Phone => ("tel", Some("tel")),
        FieldType::Number => ("number", None),
        FieldType::Date => ("date", None),
        FieldType::Moment => ("datetime-local", None),
        _ => ("text", (field.name == "name").then_some("name")),
    };
    Control {
        name: &field.name,
        label: &field.label,
        hint: field
            .description
            .as_deref()
            .filter(|_| is_owners)
            .or(is_typed_sku.then(|| words.get("product_hint"))),
        guidance: field.guidance(),
        required: field.required,
        kind,
        autocomplete,
        min_length: field.min_length,
        max_length: field.kind.max_length(),
        min: field.min.as_ref().map(ToString::to_string),
        max: field.max.as_ref().map(ToString::to_string),
        choices,
    }
}
