//! The products that `search_business_info` finds, each as a text.

use super::Call;
use crate::manifest::comparable;
use crate::phrases::Phrase;
use crate::products::{Filter, Shown, Variant, with_currency};
use crate::refusal::Refusal;

const MOST_VARIANTS: usize = 10;

/// What the catalogue adds to a search.
#[derive(Default)]
pub(super) struct Products {
    /// Each one's name and text.
    pub(super) answers: Vec<(String, String)>,
    pub(super) total: usize,
    /// Whether the question has the name of the best.
    pub(super) is_named: bool,
    pub(super) cautions: Vec<Phrase>,
}

impl Products {
    /// `is_alone` if no other fact answers.
    pub(super) async fn matching(
        call: &Call<'_>,
        query: &str,
        limit: usize,
        is_alone: bool,
    ) -> Result<Self, Refusal> {
        let filter = Filter {
            query: Some(query.into()),
            ..Filter::default()
        };
        let shop = call.records.shop().await?;
        let found = shop.find(call, &filter).await?;
        // A product that only shares a word with a question is no answer to it.
        if found.is_unfiltered || (found.is_partial && !is_alone) {
            return Ok(Self::default());
        }
        let shown = shop.show(call, &found, 0, limit).await?;
        let spaced = |text: &str| format!(" {} ", comparable(text));
        let is_named = |best: &Shown| spaced(query).contains(&spaced(&best.name));
        let currency = shop.table.terms.currency.as_deref();
        Ok(Self {
            is_named: shown.first().is_some_and(is_named),
            answers: shown
                .into_iter()
                .map(|it| product_answer(call, it, currency))
                .collect(),
            total: found.products.len(),
            cautions: (found.is_partial && !found.products.is_empty())
                .then_some(Phrase::PartlyMatched)
                .into_iter()
                .chain(shop.cautions(&found))
                .collect(),
        })
    }
}

fn product_answer(call: &Call<'_>, product: Shown, currency: Option<&str>) -> (String, String) {
    let (offer, words) = (product.offer, call.words);
    let state = |is_available| {
        call.say(&if is_available {
            Phrase::Available
        } else {
            Phrase::SoldOut
        })
    };
    let variant = |it: Variant| match it.offer.available {
        Some(is_available) => format!("{} ({})", it.name, state(is_available)),
        None => it.name,
    };
    let names = Vec::from_iter(
        product
            .variants
            .into_iter()
            .take(MOST_VARIANTS)
            .map(variant),
    );
    let allergens = |key: &str, names: &[&str]| {
        let worded = names
            .iter()
            .map(|name| words.get(&format!("allergen_{name}")).into());
        (!names.is_empty()).then(|| words.fill(key, &[&words.list(worded)]))
    };
    let contains = offer.contains.map(|declared| match declared {
        Some(names) => {
            allergens("contains", &names).unwrap_or_else(|| words.get("contains_none").into())
        }
        None => words.get("allergens_unknown").into(),
    });
    let as_of = offer
        .stock_as_of
        .map(|at| format!(" ({at})"))
        .unwrap_or_default();
    let lines = [
        product.description,
        offer.price.map(|price| {
            format!(
                "{}: {}",
                words.get("price"),
                with_currency(&price, currency)
            )
        }),
        offer
            .available
            .map(|is_available| state(is_available) + &as_of),
        (!names.is_empty()).then(|| call.say(&Phrase::AsVariants { names })),
        contains,
        allergens("may_contain", &offer.may_contain),
        Some(format!("sku: {}", product.sku)),
    ];
    (
        product.name,
        Vec::from_iter(lines.into_iter().flatten()).join("\n"),
    )
}
