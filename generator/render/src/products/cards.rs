//! A product as a page shows it, so that the template needs no logic.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use shopsign_content::products::Listed;
use shopsign_content::values::{Markdown, Price};
use shopsign_model::allergens::Allergens;
use shopsign_model::manifest::{FieldType, Words};
use shopsign_model::operations::Definition;
use shopsign_model::products::{Attribute, Item};

use crate::Subject;
use crate::facts::price_for_people;

/// A product, in finished phrases.
#[derive(Serialize)]
pub(super) struct Card<'a> {
    name: &'a str,
    url: Option<&'a str>,
    markdown: Option<&'a Markdown>,
    text: Option<&'a str>,
    #[serde(flatten)]
    own: Row<'a>,
    variants: Vec<Row<'a>>,
}

#[derive(Default, Serialize)]
struct Row<'a> {
    variant: Option<&'a str>,
    price: Option<String>,
    /// Its attributes, diets and allergens.
    facts: Vec<String>,
    /// The form of an action that takes a product.
    request: Option<(&'a str, String)>,
}

pub(super) struct Writer<'a> {
    subject: &'a Subject<'a>,
    words: &'a Words,
    /// An action's title, and the address to which a sku is added.
    request: Option<(&'a str, String)>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(subject: &'a Subject<'a>) -> Self {
        let request = subject.manifest.actions.iter().find_map(|action| {
            let field = action
                .fields
                .iter()
                .find(|it| it.kind == FieldType::Product)?;
            let form = subject.addresses.operation(&Definition::of_action(action));
            Some((&*action.title, format!("{form}?{}=", field.name)))
        });
        Self {
            subject,
            words: subject.words,
            request,
        }
    }

    /// What all variants share is said once.
    pub(super) fn card(
        &self,
        Listed {
            product, markdown, ..
        }: &'a Listed,
    ) -> Card<'a> {
        let shared = Vec::from_iter(product.shared_attributes());
        let declared = Vec::from_iter(product.items.iter().map(|item| self.declared(item)));
        let is_alike = declared.iter().all(|own| Some(own) == declared.first());
        let is_undeclared = |item: &Item<Price>| item.allergens.contains.is_none();
        let some_declare = !product.items.iter().all(is_undeclared);
        let mut own = Row::default();
        own.facts.extend(shared.iter().copied().map(attribute));
        let mut variants = Vec::new();
        for (item, mut declared) in product.items.iter().zip(declared) {
            if some_declare && is_undeclared(item) {
                declared.push(self.words.get("allergens_unknown").into());
            }
            let row = self.row(item);
            let Some(name) = row.variant else {
                own.facts.extend(declared);
                own = Row {
                    facts: own.facts,
                    ..row
                };
                continue;
            };
            if is_alike && variants.is_empty() && product.items[0].name.is_some() {
                own.facts.extend(declared.iter().cloned());
            }
            let is_in_name =
                |(_, values): &Attribute| name.split(" / ").any(|part| *values == [part]);
            let further = item
                .attributes
                .iter()
                .filter(|it| !shared.contains(it) && !is_in_name(it));
            let facts = further
                .map(attribute)
                .chain(declared.into_iter().filter(|_| !is_alike));
            variants.push(Row {
                facts: facts.collect(),
                ..row
            });
        }
        Card {
            name: &product.name,
            url: product.url.as_deref(),
            markdown: markdown.as_ref(),
            text: product.description.as_deref(),
            own,
            variants,
        }
    }

    fn row(&self, item: &'a Item<Price>) -> Row<'a> {
        let request = |(title, start): &(&'a str, String)| {
            (
                *title,
                format!(
                    "{start}{}",
                    utf8_percent_encode(&item.sku, NON_ALPHANUMERIC)
                ),
            )
        };
        Row {
            variant: item.name.as_deref(),
            price: (item.price.as_ref())
                .map(|it| price_for_people(it, self.subject.business, self.words)),
            facts: Vec::new(),
            request: self.request.as_ref().map(request),
        }
    }

    fn declared(&self, item: &Item<Price>) -> Vec<String> {
        let words = self.words;
        let diet = |name: &String| {
            words
                .find(&format!("diet_{name}"))
                .unwrap_or(name)
                .to_owned()
        };
        let contains = item.allergens.contains.map(|some| match some.is_empty() {
            true => words.get("contains_none").into(),
            false => words.fill("contains", &[&self.allergens(some)]),
        });
        let traces = Some(item.allergens.may_contain).filter(|some| !some.is_empty());
        let traces = traces.map(|some| words.fill("may_contain", &[&self.allergens(some)]));
        item.diets
            .iter()
            .map(diet)
            .chain(contains)
            .chain(traces)
            .collect()
    }

    pub(super) fn allergens(&self, some: Allergens) -> String {
        let word = |name| self.words.get(&format!("allergen_{name}")).to_owned();
        self.words.list(some.names().map(word))
    }
}

fn attribute((name, values): &Attribute) -> String {
    format!("{}: {}", name.replace('_', " "), values.join(", "))
}
