//! A product as an answer shows it: at today's prices, with its stock, and only the variants that
//! were asked for.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Attribute, Cost, Item, Matches, Place, Product, Sale, Sieve};
use crate::allergens::Allergens;
use crate::manifest::local_time;

/// A product. Where its variants differ, it has what holds for those that are shown.
#[derive(Serialize, JsonSchema)]
#[allow(missing_docs)]
pub struct Shown {
    pub sku: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(flatten)]
    pub offer: Offer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// How many match, if those are not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variants_total: Option<usize>,
}

/// One of a product's variants.
#[derive(Serialize, JsonSchema)]
pub struct Variant {
    sku: String,
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) offer: Offer,
}

/// What a product and a variant both have.
#[derive(Serialize, JsonSchema)]
#[allow(missing_docs)]
pub struct Offer {
    /// Today's, such as `11.50`, `11.50-14` or `on request`. Null if unknown.
    pub price: Option<String>,
    /// During a sale.
    #[serde(skip_serializing_if = "Option::is_none")]
    regular_price: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sale_until: Option<String>,
    /// Whether it can be bought or ordered now. Null if unknown.
    pub available: Option<bool>,
    /// When that was last reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stock_as_of: Option<String>,
    /// Its declared allergens. Null or absent if unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub contains: Option<Option<Vec<&'static str>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub may_contain: Vec<&'static str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    diets: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    attributes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

/// An item, with its place among the table's entries.
type Placed<'a> = (usize, &'a Item);

impl Sieve<'_> {
    /// With the variants that matched, or else with all.
    pub fn show(
        self,
        at: usize,
        product: &Product,
        found: Option<&Matches>,
        zone: &TimeZone,
    ) -> Shown {
        let is_match =
            |at: &usize| found.is_none_or(|found| found.is_match.get(*at) == Some(&true));
        let all = self.table.items_of(at).zip(&product.items);
        let items = Vec::from_iter(all.filter(|(at, _)| is_match(at)));
        let variant = |&(at, item): &Placed<'_>| {
            Some(Variant {
                sku: item.sku.clone(),
                name: item.name.clone()?,
                offer: Offer {
                    attributes: by_name(item.attributes.iter()),
                    url: item.url.clone(),
                    ..self.offer(&[(at, item)], zone)
                },
            })
        };
        Shown {
            sku: product.sku.clone(),
            name: product.name.clone(),
            category: product.categories.first().cloned(),
            description: product.description.clone(),
            offer: Offer {
                attributes: by_name(product.shared_attributes()),
                url: product.url.clone(),
                ..self.offer(&items, zone)
            },
            image: product.image.clone(),
            variants: items.iter().filter_map(variant).collect(),
            variants_total: None,
        }
    }

    fn offer(self, items: &[Placed<'_>], zone: &TimeZone) -> Offer {
        let each = || items.iter().map(|(_, item)| *item);
        let (price, regular_price) = (price_at(each(), Some(self.now)), price_at(each(), None));
        let ends = each().filter_map(|item| sale_at(item, self.now)?.until);
        let states = items
            .iter()
            .map(|&(at, _)| self.stock.available(self.table, at, self.now));
        let is_sold_out = states.clone().all(|state| state == Some(false));
        let is_available = states.clone().any(|state| state == Some(true));
        let figures = items.iter().filter_map(|&(at, _)| self.stock.figure(at));
        let contains: Option<Allergens> = each().map(|item| item.allergens.contains).collect();
        let may_contain: Allergens = each().map(|item| item.allergens.may_contain).collect();
        let mut diets = each()
            .next()
            .map(|item| item.diets.clone())
            .unwrap_or_default();
        diets.retain(|diet| each().all(|item| item.diets.contains(diet)));
        Offer {
            regular_price: regular_price.filter(|regular| Some(regular) != price.as_ref()),
            price,
            sale_until: ends.min().map(|end| local_time(end, zone)),
            available: (is_available || is_sold_out).then_some(is_available),
            stock_as_of: figures
                .map(|it| it.pushed_at)
                .min()
                .map(|at| local_time(at, zone)),
            contains: (self.table.has_declarations)
                .then(|| contains.map(|it| it.names().collect())),
            may_contain: may_contain.names().collect(),
            diets,
            attributes: BTreeMap::new(),
            url: None,
        }
    }
}

impl Product {
    /// The sku, the name and the price at that time of what a sku stands for.
    pub fn quote(&self, place: &Place, now: Timestamp) -> (&str, String, Option<String>) {
        match place.item.and_then(|at| self.items.get(at)) {
            Some(item) => (
                &item.sku,
                self.name_of(item),
                price_at([item].into_iter(), Some(now)),
            ),
            None => (
                &self.sku,
                self.name.clone(),
                price_at(self.items.iter(), Some(now)),
            ),
        }
    }
}

/// `11.50 EUR`, or `from 9 EUR/hour`. A price with no amount needs none.
pub fn with_currency(price: &str, currency: Option<&str>) -> String {
    let start = price.find(|c: char| c.is_ascii_digit());
    let Some((start, currency)) = start.zip(currency) else {
        return price.into();
    };
    let length = price[start..]
        .find(['/', ' '])
        .unwrap_or(price.len() - start);
    let (amount, rest) = price.split_at(start + length);
    format!("{amount} {currency}{rest}")
}

fn by_name<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> BTreeMap<String, String> {
    attributes
        .map(|(name, values)| (name.clone(), values.join(", ")))
        .collect()
}

fn sale_at(item: &Item, now: Timestamp) -> Option<&Sale<Cost>> {
    item.sale.as_ref().filter(|sale| sale.is_on(now))
}

/// That of the product itself if it is among them, and otherwise their range. With no time, sales
/// are passed over.
fn price_at<'a>(items: impl Iterator<Item = &'a Item>, now: Option<Timestamp>) -> Option<String> {
    let mut prices: Vec<&Cost> = Vec::new();
    for item in items {
        let sale = now.and_then(|now| sale_at(item, now));
        prices.extend(sale.map(|sale| &sale.price).or(item.price.as_ref()));
        if item.name.is_none() {
            break;
        }
    }
    let amount = |price: &Cost| price.amount.unwrap_or(f64::MAX);
    prices.sort_by(|one, other| amount(one).total_cmp(&amount(other)));
    let (least, most) = prices.first().zip(prices.last())?;
    let is_plain = |price: &&Cost| price.text.parse::<f64>().is_ok();
    Some(if prices.iter().all(|price| price.text == least.text) {
        least.text.clone()
    } else if !prices.iter().all(is_plain) {
        // The lowest keeps its unit and its tax.
        match least.text.starts_with(|c: char| c.is_ascii_digit()) && !least.text.contains('-') {
            true => format!("from {}", least.text),
            false => format!("from {}", least.amount?),
        }
    } else if least.amount == most.amount {
        least.text.clone()
    } else {
        format!("{}-{}", least.text, most.text)
    })
}
