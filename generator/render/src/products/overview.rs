//! What a profile says of a catalogue. It stays small however many products there are.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};
use shopsign_content::Business;
use shopsign_content::values::{Amount, Price};
use shopsign_model::products::{Product, attribute_key, key};

use super::{FOLDER, is_menu};
use crate::addresses::Addresses;

/// Of categories, attributes and diets each.
const MOST_LISTED: usize = 30;

#[derive(Serialize)]
pub(crate) struct Overview {
    count: usize,
    url: String,
    is_menu: bool,
    /// The range of all regular prices.
    price: Option<String>,
    /// The largest, in the order of the content.
    pub(crate) categories: Vec<Category>,
    /// If those are not all.
    categories_total: Option<usize>,
    attributes: Vec<String>,
    diets: Vec<String>,
    /// What a declaration covers, if there is one.
    allergens_covered: Vec<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct Category {
    pub(crate) name: String,
    count: usize,
    pub(crate) price: Option<String>,
}

impl Overview {
    /// Nothing for a business with no products. `worded` writes a price out.
    pub(crate) fn of(
        business: &Business,
        addresses: &Addresses,
        worded: impl Fn(&Price) -> String,
    ) -> Option<Self> {
        let catalogue = &business.catalogue;
        let products = Vec::from_iter(catalogue.products.iter().map(|listed| &listed.product));
        let items = || products.iter().flat_map(|product| &product.items);
        items().next()?;
        let memberships = products
            .iter()
            .flat_map(|&it| it.categories.iter().map(move |name| (name, it)));
        let categories = grouped(memberships, key);
        let categories_total = Some(categories.len()).filter(|&all| all > MOST_LISTED);
        let category = |(name, members): (&String, Vec<&Product<Price>>)| Category {
            name: name.clone(),
            count: members.len(),
            price: range(&members).map(|it| worded(&it)),
        };
        let attributes = items()
            .flat_map(|item| &item.attributes)
            .map(|(name, _)| (name, ()));
        let diets = items().flat_map(|item| &item.diets).map(|name| (name, ()));
        let names = |groups| {
            largest(groups)
                .map(|(name, _): (&String, _)| name.clone())
                .collect()
        };
        let is_declared = items().any(|item| item.allergens.contains.is_some());
        Some(Self {
            count: products.len(),
            url: addresses.file(FOLDER),
            is_menu: is_menu(business),
            price: range(&products).map(|it| worded(&it)),
            categories: largest(categories).map(category).collect(),
            categories_total,
            attributes: names(grouped(attributes, attribute_key)),
            diets: names(grouped(diets, key)),
            allergens_covered: catalogue.listed.names().filter(|_| is_declared).collect(),
        })
    }

    /// The property by which the business's own JSON-LD leads to the pages, and its value.
    pub(crate) fn in_json_ld(&self, title: &str) -> (&'static str, Value) {
        match self.is_menu {
            true => ("hasMenu", self.url.as_str().into()),
            false => (
                "hasOfferCatalog",
                json!({ "@type": "OfferCatalog", "name": title, "url": self.url, "numberOfItems": self.count }),
            ),
        }
    }
}

/// In the order in which they first come, and under the first spelling.
pub(super) fn grouped<'a, T>(
    members: impl Iterator<Item = (&'a String, T)>,
    key_of: fn(&str) -> String,
) -> Vec<(&'a String, Vec<T>)> {
    let mut groups: Vec<(&String, Vec<T>)> = Vec::new();
    let (mut by_spelling, mut by_key) = (HashMap::new(), HashMap::new());
    for (name, member) in members {
        let place = || *by_key.entry(key_of(name)).or_insert(groups.len());
        let at = *by_spelling.entry(name).or_insert_with(place);
        match groups.get_mut(at) {
            Some((_, others)) => others.push(member),
            None => groups.push((name, vec![member])),
        }
    }
    groups
}

/// They keep their order.
fn largest<T>(groups: Vec<(&String, Vec<T>)>) -> impl Iterator<Item = (&String, Vec<T>)> {
    let mut groups = Vec::from_iter(groups.into_iter().enumerate());
    groups.sort_by_key(|(_, (_, members))| std::cmp::Reverse(members.len()));
    groups.truncate(MOST_LISTED);
    groups.sort_by_key(|(at, _)| *at);
    groups.into_iter().map(|(_, group)| group)
}

/// Of the prices that have an amount. Nothing if they differ in their unit or their tax, as a rent
/// and a selling price do.
pub(super) fn range(products: &[&Product<Price>]) -> Option<Price> {
    let items = products.iter().flat_map(|product| &product.items);
    let prices = items.filter_map(|item| item.price.as_ref());
    let prices = prices.filter(|price| price.min.is_some() || price.max.is_some());
    let first = prices.clone().next()?;
    prices
        .clone()
        .all(|it| (&it.per, &it.tax) == (&first.per, &first.tax))
        .then_some(())?;
    let by_value = |one: &&Amount, other: &&Amount| one.get().total_cmp(&other.get());
    let least: Option<Vec<_>> = prices.clone().map(|price| price.min.as_ref()).collect();
    let most: Option<Vec<_>> = prices.map(|price| price.max.as_ref()).collect();
    let min = least
        .and_then(|all| all.into_iter().min_by(by_value))
        .cloned();
    let max = most
        .and_then(|all| all.into_iter().max_by(by_value))
        .cloned();
    // `5` and `5.00` make no range.
    let max = if min.as_ref().map(Amount::get) == max.as_ref().map(Amount::get) {
        min.clone()
    } else {
        max
    };
    (min.is_some() || max.is_some()).then(|| Price {
        min,
        max,
        ..first.clone()
    })
}
