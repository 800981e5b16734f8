//! Services and their prices. A file has one currency, and a price is live only if it is known to
//! be in that one.

use std::collections::HashSet;

use shopsign_content::read::Scalar;
use shopsign_content::values::{Currency, Price};

use super::entry::Entry;
use crate::listing::{Listing, Service};
use crate::text::excerpt;

/// The keys `currency`, `price_range` and `services`.
pub(super) fn of(listing: &Listing, inherited: Option<&str>) -> [Entry; 3] {
    let parse = |code: &str| Currency::parse(code).ok();
    let (general, inherited) = (parse(&listing.currency), inherited.and_then(parse));
    let stated = listing
        .services
        .iter()
        .find_map(|service| parse(&service.currency))
        .or(general.clone());
    let in_force = stated.as_ref().or(inherited.as_ref());
    let is_paid = |service: &Service| {
        !service.price.is_empty() && Price::without_amount(&service.price).is_none()
    };
    let price = |service: &Service| {
        let entry = Entry::line("price", &service.price);
        let own = if service.currency.is_empty() {
            general.clone().or(inherited.clone())
        } else {
            parse(&service.currency)
        };
        match in_force {
            _ if !is_paid(service) || (own.is_some() && own.as_ref() == in_force) => entry,
            None => entry.commented(),
            Some(currency) => {
                let other = if service.currency.is_empty() {
                    "no stated currency"
                } else {
                    &service.currency
                };
                let (name, other) = (excerpt(&service.name), excerpt(other));
                entry.commented().noting(format!(
                    "left out: the price of {name} is in {other}, and not {currency}"
                ))
            }
        }
    };
    let mut currency = Entry::line("currency", stated.as_deref().unwrap_or_default());
    if in_force.is_none() && listing.services.iter().any(is_paid) {
        let note = "the prices are comments until there is a currency; give one, such as USD, and remove each `# `";
        currency = currency.commented().noting(note);
    } else if let Some(inherited) = inherited
        .as_ref()
        .filter(|inherited| Some(*inherited) != in_force)
    {
        currency.note(&format!(
            "this replaces {inherited} for the prices in _defaults.yaml too"
        ));
    }
    let mut seen = HashSet::new();
    let distinct = listing
        .services
        .iter()
        .filter(|service| seen.insert((&service.name, &service.price)));
    let services = distinct.map(|service| {
        let name = Entry::line("name", &service.name).vital();
        Entry::item([
            name,
            Entry::prose("description", &service.description),
            price(service),
        ])
    });
    [
        currency,
        Entry::line("price_range", &listing.price_range),
        Entry::group("services", services),
    ]
}
