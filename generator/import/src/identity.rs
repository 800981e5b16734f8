//! Tells whether two records are of one business.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::listing::Listing;
use super::text::{folded, from_html};

/// Holds the fingerprint, by which a business is recognised after its file has been edited.
pub(super) const FINGERPRINT_KEY: &str = "x-import";
pub(super) const STORE_CODE_KEY: &str = "x-store-code";
/// Enough of a phone number to compare its national and international forms.
const LAST_DIGITS: usize = 7;

/// Each part is folded, and is empty if it is not known.
#[derive(Clone, Default)]
pub(super) struct Identity {
    pub(super) name: String,
    pub(super) city: String,
    pub(super) fingerprint: String,
    pub(super) store_code: String,
    street: String,
    phone: String,
}

impl Identity {
    pub(super) fn of_listing(listing: &Listing) -> Self {
        let Listing {
            name,
            store_code,
            address,
            phone,
            ..
        } = listing;
        let identity = Self::new([name, store_code, &address.street, &address.city, phone]);
        let Self {
            name,
            store_code,
            street,
            city,
            phone,
            ..
        } = &identity;
        let hash = Sha256::digest(format!("{name}/{store_code}/{street}/{city}/{phone}"));
        Self {
            fingerprint: hash
                .iter()
                .take(8)
                .map(|byte| format!("{byte:02x}"))
                .collect(),
            ..identity
        }
    }

    /// From a file's keys, or from those that it was last imported with.
    pub(super) fn of_keys(keys: &Value) -> Self {
        let parts = [
            &keys["name"],
            &keys[STORE_CODE_KEY],
            &keys["address"]["street"],
            &keys["address"]["city"],
            &keys["phone"],
        ];
        let parts = parts.map(|part| from_html(part.as_str().unwrap_or_default()));
        Self {
            fingerprint: keys[FINGERPRINT_KEY].as_str().unwrap_or_default().into(),
            ..Self::new(parts.each_ref().map(String::as_str))
        }
    }

    fn new([name, store_code, street, city, phone]: [&str; 5]) -> Self {
        Self {
            name: Some(folded(name))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| name.into()),
            // A spreadsheet may have turned 007 into 7.
            store_code: folded(store_code).trim_start_matches('0').into(),
            street: folded(street),
            city: folded(city),
            phone: last_digits(phone),
            fingerprint: String::new(),
        }
    }

    /// Whether a business with the same store code is this one. Two chains may both have a store 1.
    pub(super) fn shares_anything_with(&self, other: &Self) -> bool {
        let same = |one: &str, other: &str| !one.is_empty() && one == other;
        same(&self.name, &other.name)
            || same(&self.phone, &other.phone)
            || (same(&self.street, &other.street) && self.city == other.city)
    }

    /// Whether one of the same name at another address could still be this one. A brand has none.
    pub(super) fn may_be_respelled(&self, other: &Self) -> bool {
        let has_address = !other.street.is_empty() || !other.city.is_empty();
        let codes = [&self.store_code, &other.store_code];
        has_address && (codes[0] == codes[1] || codes.iter().any(|code| code.is_empty()))
    }

    /// Whether a business of the same name is this one. A branch of a chain must be shown to be,
    /// and any other only not shown to differ.
    pub(super) fn is_same_place(&self, other: &Self, is_branch: bool) -> bool {
        let agree =
            |one: &str, other: &str| (!one.is_empty() && !other.is_empty()).then(|| one == other);
        let city = agree(&self.city, &other.city);
        let street = agree(&self.street, &other.street);
        match (city, agree(&self.store_code, &other.store_code)) {
            (Some(false), _) | (_, Some(false)) => false,
            // Two rows with one store code and two streets are a slip in the codes.
            (_, Some(true)) => !is_branch || street != Some(false),
            _ => street
                .or(agree(&self.phone, &other.phone).filter(|same| !(*same && is_branch)))
                .unwrap_or(!is_branch),
        }
    }
}

/// Equal for the forms of one phone number.
pub(super) fn last_digits(phone: &str) -> String {
    let digits = phone.chars().rev().filter(char::is_ascii_digit);
    digits.take(LAST_DIGITS).collect()
}
