//! The products that a lead names.

use jiff::Timestamp;
use serde_json::Value;
use shopsign_model::Object;
use shopsign_model::manifest::{Action, Field};
use shopsign_model::products::with_currency;
use shopsign_model::refusal::{Fault, Issue, Refusal};

use crate::site::Business;

/// Puts each product's name and today's price after its sku, so that the lead still says what was
/// meant when the catalogue has changed. One that is sold out is taken like any other.
pub(super) async fn name_products(
    business: &Business,
    action: &Action,
    fields: &mut Object,
    now: Timestamp,
) -> Result<(), Refusal> {
    let mut issues = Vec::new();
    for field in &action.fields {
        let sku = fields.get(&field.name).and_then(Value::as_str);
        let Some((sku, [name_key, price_key])) = sku.zip(field.companions()) else {
            continue;
        };
        let table = business.product_table().await?;
        let Some(place) = table.place_of(sku) else {
            issues.push(Issue {
                path: field.name.clone(),
                fault: Fault::NotAProduct,
            });
            continue;
        };
        let product = business.product(&table, place.product).await?;
        let (sku, name, price) = product.quote(&place, now);
        let price = price.map(|price| with_currency(&price, table.terms.currency.as_deref()));
        let after = fields
            .keys()
            .position(|key| *key == field.name)
            .unwrap_or_default()
            + 1;
        fields.insert(field.name.clone(), sku.into());
        fields.shift_insert(after, name_key, name.into());
        fields.shift_insert(after + 1, price_key, price.into());
    }
    match issues.is_empty() {
        true => Ok(()),
        false => Err(Refusal::invalid(issues)),
    }
}

/// What a lead asks for. Neither a price that has changed since nor another language makes a new
/// request.
pub(super) fn as_given(action: &Action, fields: &Object) -> Object {
    let mut given = fields.clone();
    for key in action.fields.iter().filter_map(Field::companions).flatten() {
        given.shift_remove(&key);
    }
    if let Some(field) = action.language_field() {
        given.shift_remove(&field.name);
    }
    given
}

/// Such as `Margherita (Large) · 14 EUR · margherita-l`.
pub(super) fn for_people(field: &Field, fields: &Object) -> Option<String> {
    let [name, price] = field.companions()?;
    let parts = [&name, &price, &field.name].map(|key| fields.get(key)?.as_str());
    Some(Vec::from_iter(parts.into_iter().flatten()).join(" · "))
}
