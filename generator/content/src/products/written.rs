//! The products that are written in YAML.

use shopsign_model::allergens::Declaration;
use shopsign_model::manifest::Hash;
use shopsign_model::products::{Item, Product, attribute_key};

use super::keys::{AllergenList, ProductEntry, VariantEntry};
use super::skus::{self, Unsettled};
use super::{LONGEST_NAME, Listed, Seller, category, declarations};
use crate::diagnostics::{Located, Problem, Report};
use crate::plain_text::shortened;
use crate::values::{Price, TypedPrice};

pub(super) fn read(
    entries: Vec<Located<ProductEntry>>,
    seller: &Seller<'_>,
    report: &mut Report,
) -> Vec<Listed> {
    let Some(first) = entries.first().map(|entry| entry.at.clone()) else {
        return Vec::new();
    };
    let products = entries
        .into_iter()
        .map(|entry| product(entry.value, seller, report));
    let (products, repeated) = skus::settle(products.collect());
    for sku in repeated {
        let message =
            format!("the sku `{sku}` is repeated, so each that has it gets one made from its name");
        report.warn(&first, Problem::new(message, "give each its own"));
    }
    products
}

fn product(entry: ProductEntry, seller: &Seller<'_>, report: &mut Report) -> Unsettled {
    let allergens = Declaration {
        contains: stated(entry.contains),
        may_contain: stated(entry.may_contain).unwrap_or_default(),
    };
    let itself = Item {
        price: entry.price.and_then(|typed| price(&typed, seller, report)),
        available: entry.available,
        allergens,
        diets: entry.diets.map_or_else(Vec::new, |diets| {
            report.ok(&diets.at, declarations::check(&diets.0, allergens));
            diets.value.0
        }),
        attributes: entry.attributes.unwrap_or_default().0,
        ..Item::default()
    };
    let variants = entry.variants.into_iter();
    let mut items = Vec::from_iter(variants.map(|it| variant(it, &itself, seller, report)));
    // A price that no variant has is that of the product as it comes.
    let amount = |item: &Item<Price>| item.price.as_ref().map(Price::lowest);
    let is_exact = itself
        .price
        .as_ref()
        .is_some_and(|it| it.min.is_some() && it.min == it.max);
    if items.is_empty() || (is_exact && items.iter().all(|item| amount(item) != amount(&itself))) {
        items.insert(0, itself);
    }
    let product = Product {
        sku: entry.sku.as_deref().unwrap_or_default().into(),
        name: shortened(&entry.name, LONGEST_NAME),
        categories: entry
            .category
            .iter()
            .map(|name| category(name))
            .filter(|it| !it.is_empty())
            .collect(),
        description: entry.description.as_ref().map(|text| text.plain()),
        url: entry.url.as_deref().map(String::from),
        image: entry.image.as_deref().map(String::from),
        items,
    };
    let item_marks = Vec::from_iter(product.items.iter().map(mark));
    let own = serde_json::to_vec(&(
        &product.name,
        &product.description,
        &product.url,
        &item_marks,
    ));
    Unsettled {
        handle: product.name.clone(),
        mark: Hash::of(&own.unwrap_or_default()),
        item_marks,
        listed: Listed {
            product,
            markdown: entry.description,
            keywords: entry.keywords.iter().map(ToString::to_string).collect(),
        },
    }
}

fn variant(
    entry: VariantEntry,
    of: &Item<Price>,
    seller: &Seller<'_>,
    report: &mut Report,
) -> Item<Price> {
    // Key by key, since traces are the kitchen's and stay whatever a variant is made of.
    let allergens = Declaration {
        contains: entry.contains.map_or(of.allergens.contains, |own| own.0),
        may_contain: stated(entry.may_contain).unwrap_or(of.allergens.may_contain),
    };
    let own = entry.attributes.unwrap_or_default().0;
    let keys = Vec::from_iter(own.iter().map(|(name, _)| attribute_key(name)));
    let inherited = of
        .attributes
        .iter()
        .filter(|(name, _)| !keys.contains(&attribute_key(name)));
    Item {
        sku: entry.sku.as_deref().unwrap_or_default().into(),
        name: Some(shortened(&entry.name, LONGEST_NAME)),
        price: entry
            .price
            .map_or_else(|| of.price.clone(), |it| price(&it, seller, report)),
        available: entry.available.or(of.available),
        allergens,
        diets: match entry.diets {
            Some(diets) => {
                report.ok(&diets.at, declarations::check(&diets.0, allergens));
                diets.value.0
            }
            None => declarations::inherited(&of.diets, allergens),
        },
        attributes: inherited.cloned().chain(own).collect(),
        ..Item::default()
    }
}

fn stated(list: Option<AllergenList>) -> Option<shopsign_model::allergens::Allergens> {
    list?.0
}

fn price(typed: &Located<TypedPrice>, seller: &Seller<'_>, report: &mut Report) -> Option<Price> {
    report.ok(&typed.at, Price::read_any(typed, seller.currency))
}

fn mark(item: &Item<Price>) -> Hash {
    let described = (
        &item.name,
        &item.price,
        item.allergens,
        &item.diets,
        &item.attributes,
    );
    Hash::of(&serde_json::to_vec(&described).unwrap_or_default())
}
