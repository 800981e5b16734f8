//! Reads a JSON-LD block as sites really write it. Only slips with one possible meaning are mended.

use serde_json::{Deserializer, Map, Value};

const WRAPPERS: [&str; 8] = [
    "/*<![CDATA[*/",
    "/*]]>*/",
    "//<![CDATA[",
    "//]]>",
    "<![CDATA[",
    "]]>",
    "<!--",
    "-->",
];

/// The properties that are read and have a capital in them. Sites write them in any case.
const IN_CAMEL_CASE: &str = "acceptedAnswer acceptsReservations additionalProperty addressCountry addressLocality addressRegion \
    aggregateRating areaServed branchCode branchOf contactPoint currenciesAccepted dayOfWeek extendedAddress \
    geoMidpoint geoRadius hasCredential hasMap hasMenu hasOfferCatalog hasPOS hasPart highPrice hiringOrganization \
    inLanguage itemListElement itemOffered itemReviewed legalName lowPrice mainEntity mainEntityOfPage makesOffer \
    maxPrice memberOf minPrice openingHours openingHoursSpecification parentOrganization postOfficeBoxNumber \
    postalCode potentialAction priceCurrency priceRange priceSpecification recognizedBy referenceQuantity sameAs \
    serviceArea serviceType specialOpeningHoursSpecification streetAddress subOrganization subjectOf unitCode \
    unitText validFrom validThrough";
/// What sites write for a keyword or a property, in lower case.
const MISNAMED: [(&str, &str); 5] = [
    ("type", "@type"),
    ("phone", "telephone"),
    ("phonenumber", "telephone"),
    ("telephonenumber", "telephone"),
    ("tel", "telephone"),
];

/// Adds the block's values, of which there may be several in a row.
pub(super) fn read(block: &str, values: &mut Vec<Value>) -> serde_json::Result<()> {
    let bare = WRAPPERS.iter().fold(block.trim(), |text, mark| {
        text.trim_start_matches(mark).trim_end_matches(mark).trim()
    });
    for value in Deserializer::from_str(&mended(bare.trim_end_matches(';'))).into_iter() {
        values.push(with_usual_keys(value?));
    }
    Ok(())
}

/// `schema:Plumber` and `https://schema.org/Plumber` are `Plumber`.
pub(super) fn short_name(name: &str) -> &str {
    name.strip_prefix("schema:")
        .or(name.split_once("schema.org/").map(|(_, name)| name))
        .unwrap_or(name)
}

/// As schema.org spells it, if it is one that is read.
fn spelled(key: &str) -> String {
    let key = short_name(key.trim());
    let plain = key.to_lowercase().replace(['_', '-', ' '], "");
    let in_camel_case = IN_CAMEL_CASE
        .split(' ')
        .find(|known| known.eq_ignore_ascii_case(&plain));
    let misnamed = MISNAMED
        .iter()
        .find(|(wrong, _)| *wrong == plain)
        .map(|(_, right)| *right);
    match in_camel_case.or(misnamed) {
        Some(known) => known.into(),
        None if key.starts_with('@') => key.to_lowercase(),
        None if key.chars().skip(1).any(char::is_uppercase)
            && key.chars().any(char::is_lowercase) =>
        {
            key.into()
        }
        None => key.to_lowercase(),
    }
}

/// Where two spellings of a key are in one node, it has the values of both.
pub(super) fn with_usual_keys(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_usual_keys).collect(),
        Value::Object(members) => {
            let mut node = Map::new();
            for (key, value) in members {
                add(&mut node, spelled(&key), with_usual_keys(value));
            }
            node.into()
        }
        other => other,
    }
}

/// Gives a node's property one more value.
pub(super) fn add(node: &mut Map<String, Value>, key: String, value: Value) {
    match node.entry(key).or_insert(Value::Null) {
        Value::Array(values) => values.push(value),
        none @ Value::Null => *none = value,
        one => *one = vec![one.take(), value].into(),
    }
}

/// Escapes raw line breaks in strings, drops comments and a comma before a closing bracket, and
/// quotes numbers so that `19.90` and `09111` keep their digits.
fn mended(json: &str) -> String {
    let (mut result, mut rest) = (String::with_capacity(json.len()), json.chars().peekable());
    let mut is_in_string = false;
    while let Some(c) = rest.next() {
        match c {
            '"' => {
                is_in_string = !is_in_string;
                result.push(c);
            }
            '\\' if is_in_string && rest.peek() == Some(&'\'') => {}
            '\\' if is_in_string => result.extend([c].into_iter().chain(rest.next())),
            '\0'..' ' if is_in_string => result += &format!("\\u{:04x}", u32::from(c)),
            _ if is_in_string => result.push(c),
            '/' if rest.peek() == Some(&'/') => while rest.next_if(|c| *c != '\n').is_some() {},
            '}' | ']' => {
                if let Some(before) = result.trim_end().strip_suffix(',') {
                    result.truncate(before.len());
                }
                result.push(c);
            }
            '0'..='9' | '-' => {
                let digits = std::iter::from_fn(|| {
                    rest.next_if(|c| c.is_ascii_digit() || ".eE+-".contains(*c))
                });
                result.extend(['"', c].into_iter().chain(digits).chain(['"']));
            }
            _ => result.push(c),
        }
    }
    result
}
