//! A page of the catalogue in schema.org's terms. It claims no availability.

use serde_json::{Value, json};
use shopsign_content::products::Listed;
use shopsign_content::values::Price;
use shopsign_model::products::{Item, Product};

use super::is_menu;
use crate::json_ld::{add_price, for_script};
use crate::{Subject, pruned, shortened};

/// In characters. The page has the rest.
const LONGEST_DESCRIPTION: usize = 500;
const DIETS: [(&str, &str); 5] = [
    ("vegan", "VeganDiet"),
    ("vegetarian", "VegetarianDiet"),
    ("gluten-free", "GlutenFreeDiet"),
    ("halal", "HalalDiet"),
    ("kosher", "KosherDiet"),
];

/// For a `<script>` block. Nothing for a page with no products.
pub(super) fn of_page(
    subject: &Subject<'_>,
    title: &str,
    url: &str,
    sections: &[(&str, &[&Listed])],
) -> Option<String> {
    sections.first()?;
    let currency = subject.business.profile.currency.as_deref();
    let mut page =
        json!({ "@context": "https://schema.org", "@type": "ItemList", "name": title, "url": url });
    if is_menu(subject.business) {
        let dishes = |products: &[&Listed]| {
            Value::from_iter(products.iter().map(|it| dish(&it.product, currency)))
        };
        let section = |(name, products): &(&str, &[&Listed])| json!({ "@type": "MenuSection", "name": name, "hasMenuItem": dishes(products) });
        page["@type"] = "Menu".into();
        page["inLanguage"] = subject.business.profile.language.to_string().into();
        match sections {
            [("", products)] => page["hasMenuItem"] = dishes(products),
            _ => page["hasMenuSection"] = sections.iter().map(section).collect(),
        }
    } else {
        let products = sections.iter().flat_map(|(_, products)| *products);
        page["itemListElement"] = (1..)
            .zip(products)
            .map(|(at, it)| entry(at, &it.product, currency))
            .collect();
    }
    Some(for_script(&pruned(page)))
}

fn described(kind: &str, product: &Product<Price>, offers: Vec<Value>) -> Value {
    let description = product
        .description
        .as_deref()
        .map(|it| shortened(it, LONGEST_DESCRIPTION));
    let mut node = json!({ "@type": kind, "name": product.name, "description": description, "url": product.url, "image": product.image });
    node["offers"] = match <[Value; 1]>::try_from(offers) {
        Ok([only]) => only,
        Err(offers) => offers.into(),
    };
    node
}

fn dish(product: &Product<Price>, currency: Option<&str>) -> Value {
    let offers = product
        .items
        .iter()
        .filter_map(|item| offer(item, currency));
    let suits_all = |(diet, _): &&(&str, &str)| {
        product
            .items
            .iter()
            .all(|it| it.diets.iter().any(|own| own == diet))
    };
    let mut dish = described("MenuItem", product, offers.collect());
    dish["suitableForDiet"] = DIETS
        .iter()
        .filter(suits_all)
        .map(|(_, name)| format!("https://schema.org/{name}"))
        .collect();
    dish
}

/// Google takes a `Product` with no price for an error, so such a one is only named.
fn entry(position: usize, product: &Product<Price>, currency: Option<&str>) -> Value {
    let offers = Vec::from_iter(
        product
            .items
            .iter()
            .filter_map(|item| offer(item, currency)),
    );
    let mut entry = json!({ "@type": "ListItem", "position": position, "name": product.name });
    if !offers.is_empty() {
        entry["item"] = described("Product", product, offers);
        entry["item"]["sku"] = without_spaces(&product.sku).into();
        entry["item"]["category"] = product.categories.first().map(String::as_str).into();
    }
    entry
}

/// Google wants a `price`, or else the `lowPrice` of an aggregate.
fn offer(item: &Item<Price>, currency: Option<&str>) -> Option<Value> {
    let price = item
        .price
        .as_ref()
        .filter(|price| !price.on_request && currency.is_some())?;
    let mut offer = json!({ "@type": "Offer", "name": item.name, "sku": without_spaces(&item.sku), "url": item.url });
    if price.min == price.max {
        add_price(&mut offer, price, currency);
    } else {
        // An aggregate has no way to say what a price is for.
        let least = price.min.as_deref().filter(|_| price.per.is_none())?;
        offer["@type"] = "AggregateOffer".into();
        offer["lowPrice"] = least.into();
        offer["highPrice"] = price.max.as_deref().into();
        offer["priceCurrency"] = currency.into();
    }
    Some(offer)
}

/// Google allows none in a sku.
fn without_spaces(sku: &str) -> Option<&str> {
    Some(sku).filter(|sku| !sku.contains(' '))
}
