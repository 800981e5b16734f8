//! Whether a place lies in a business's service area. Each rule says yes, no, or that it cannot
//! tell.

mod postal;
mod written;

use std::cell::RefCell;
use std::collections::HashMap;

use crate::manifest::{Place, Point, comparable};
use crate::phrases::Phrase;
use postal::Overlap;
pub use postal::PostalCode;
use written::WrittenPlace;

/// What a customer said about where they are.
pub(crate) struct Whereabouts<'a> {
    pub(crate) postal_code: Option<&'a str>,
    pub(crate) place: Option<&'a str>,
    pub(crate) point: Option<Point>,
}

/// What one rule says, and why.
pub(crate) struct Finding {
    pub(crate) served: Option<bool>,
    pub(crate) reasons: Vec<Phrase>,
}

impl Finding {
    fn new(served: Option<bool>, reason: Phrase) -> Self {
        Self {
            served,
            reasons: vec![reason],
        }
    }
}

/// A place or postal code, read once to be tested against many businesses.
pub struct Sought {
    place: WrittenPlace,
    /// What stands in it as a postal code, read for each country that has been met.
    code: Option<(String, RefCell<ByCountry>)>,
}

type ByCountry = HashMap<Box<str>, PostalCode>;

impl Sought {
    /// From the text as it was given.
    pub fn new(text: &str) -> Self {
        Self {
            place: WrittenPlace::new(text),
            code: code_in(text).map(|code| (code, RefCell::default())),
        }
    }

    /// Whether a business is there, or is known to serve it.
    pub fn is_covered_by(&self, area: &Place) -> bool {
        let by_code = |(text, read): &(String, RefCell<ByCountry>)| {
            let mut read = read.borrow_mut();
            let code = read
                .entry(area.country.clone())
                .or_insert_with(|| PostalCode::new(text, &area.country));
            let is_in_it =
                |own| PostalCode::new(own, &area.country).overlap(&comparable(text), &area.country);
            best_overlap(code, area) == Overlap::Within
                || area.code.iter().any(|own| {
                    code.overlap(own, &area.country).max(is_in_it(own)) == Overlap::Within
                })
        };
        self.place.is_among(&area.town, area)
            || self.place.is_among(&area.served_places, area)
            || self.place.is_around(area)
            || self.code.as_ref().is_some_and(by_code)
    }
}

fn best_overlap(code: &PostalCode, area: &Place) -> Overlap {
    let overlaps = area
        .served_codes
        .iter()
        .map(|listed| code.overlap(listed, &area.country));
    overlaps.max().unwrap_or(Overlap::None)
}

/// The text if it is a postal code, or else the one that ends it, as in `Austin, TX 78704`.
fn code_in(text: &str) -> Option<String> {
    if looks_like_a_code(text) {
        return Some(text.into());
    }
    let words = text.split([' ', ',']).filter(|word| !word.is_empty()).rev();
    let mut last = Vec::from_iter(words.take(2).take_while(|word| looks_like_a_code(word)));
    last.reverse();
    // Anything shorter may be the number of a house.
    Some(last.join(" ")).filter(|code| code.len() >= 5)
}

/// True if any rule matches, and false only if every rule could be tested.
pub(crate) fn check(area: &Place, given: &Whereabouts<'_>) -> Finding {
    let rules = [
        (!area.served_codes.is_empty()).then(|| {
            by_code(
                area,
                given
                    .postal_code
                    .map(String::from)
                    .or_else(|| code_in(given.place?)),
            )
        }),
        (!area.served_places.is_empty())
            .then(|| by_name(area, given.place.filter(|place| !looks_like_a_code(place)))),
        area.radius_km
            .map(|radius| by_distance(area, radius, given.point)),
    ];
    let (matches, others): (Vec<Finding>, Vec<Finding>) = rules
        .into_iter()
        .flatten()
        .partition(|finding| finding.served == Some(true));
    matches.into_iter().next().unwrap_or_else(|| {
        let all_tested = others.iter().all(|finding| finding.served.is_some());
        Finding {
            served: all_tested.then_some(false),
            reasons: others
                .into_iter()
                .flat_map(|finding| finding.reasons)
                .collect(),
        }
    })
}

fn looks_like_a_code(text: &str) -> bool {
    text.len() <= 10
        && text
            .split([' ', '-'])
            .all(|part| part.contains(|c: char| c.is_ascii_digit()))
}

fn by_code(area: &Place, code: Option<String>) -> Finding {
    let Some(code) = code else {
        return Finding::new(None, Phrase::CodeNotGiven);
    };
    match best_overlap(&PostalCode::new(&code, &area.country), area) {
        Overlap::Within => Finding::new(Some(true), Phrase::CodeServed),
        Overlap::Partial => Finding::new(None, Phrase::CodePartlyListed),
        Overlap::None => Finding::new(Some(false), Phrase::CodeNotListed),
    }
}

fn by_name(area: &Place, place: Option<&str>) -> Finding {
    let Some(place) = place else {
        return Finding::new(None, Phrase::PlaceNotGiven);
    };
    let place = WrittenPlace::new(place);
    if place.is_among(&area.served_places, area) {
        Finding::new(Some(true), Phrase::PlaceServed)
    } else if place.is_like_any(&area.served_places) {
        Finding::new(None, Phrase::PlaceLikeListed)
    } else if place.is_around(area) {
        Finding::new(None, Phrase::PlaceTooWide)
    } else if area
        .served_places
        .iter()
        .any(|name| area.wider.has(name) && !area.town.has(name))
    {
        // It serves a whole region, and which towns lie there is not known.
        Finding::new(None, Phrase::RegionNotGiven)
    } else {
        Finding::new(Some(false), Phrase::PlaceNotListed)
    }
}

fn by_distance(area: &Place, radius: f64, point: Option<Point>) -> Finding {
    let Some(centre) = area.point else {
        return Finding::new(None, Phrase::RadiusWithoutCentre { radius });
    };
    let Some(km) = point.map(|point| point.km_to(centre)) else {
        return Finding::new(None, Phrase::PointNotGiven { radius });
    };
    // Exact distances would give a hidden location away.
    let distance = (!area.is_blurred).then_some((km * 10.0).round() / 10.0);
    if km + area.blur_km() <= radius {
        Finding::new(
            Some(true),
            distance.map_or(Phrase::WithinRadius { radius }, |distance| {
                Phrase::WithinRadiusAt { distance, radius }
            }),
        )
    } else if km - area.blur_km() > radius {
        Finding::new(
            Some(false),
            distance.map_or(Phrase::OutsideRadius { radius }, |distance| {
                Phrase::OutsideRadiusAt { distance, radius }
            }),
        )
    } else {
        Finding::new(None, Phrase::NearEdge { radius })
    }
}
