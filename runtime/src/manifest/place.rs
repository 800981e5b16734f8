//! Where a business is, and where it works.

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const EARTH_RADIUS_KM: f64 = 6371.0;

/// A point on the Earth, in degrees.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Point {
    pub lat: f64,
    pub lon: f64,
}

/// Where a business is. Names and codes are in their [`comparable`] form.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Place {
    /// Its coordinates, which are only rough if it hides them.
    pub point: Option<Point>,
    /// How far off `point` may be.
    pub blur_km: f64,
    /// Its town, for people.
    pub city: Option<String>,
    /// Its town, region, postal code and country.
    pub names: Vec<String>,
    /// Its state or province.
    pub region: Option<String>,
    /// The places that it serves.
    pub served_places: Vec<String>,
    /// The postal codes that it serves.
    pub served_codes: Vec<String>,
    /// How far from `point` it goes.
    pub radius_km: Option<f64>,
}

impl Point {
    /// In a straight line.
    pub fn km_to(self, other: Self) -> f64 {
        let half_versine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let squeeze = self.lat.to_radians().cos() * other.lat.to_radians().cos();
        2.0 * EARTH_RADIUS_KM
            * (half_versine(other.lat - self.lat) + squeeze * half_versine(other.lon - self.lon)).sqrt().min(1.0).asin()
    }
}

impl Place {
    /// Whether a place as people write it, such as `12 Elm St, Austin TX`, has one of those names and is no namesake.
    pub(crate) fn is_among(&self, place: &str, names: &[String]) -> bool {
        let without_codes = |part: &str| {
            comparable(part)
                .split(' ')
                .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let parts: Vec<String> = place.split(',').map(without_codes).filter(|part| !part.is_empty()).collect();
        let is_named = |part: &String| {
            let with_region =
                |name: &String| part.strip_prefix(name)?.strip_prefix(' ').filter(|rest| self.is_called(rest));
            names.iter().any(|name| name == part || with_region(name).is_some())
        };
        // `Austin, MN` is not the Austin of a business in TX.
        let agrees = |later: &String| self.region.is_none() || self.is_called(later) || names.contains(later);
        names.contains(&comparable(place))
            || parts.iter().position(is_named).is_some_and(|at| parts[at + 1..].iter().all(agrees))
    }

    /// Whether a name may be that of its town, region or country, written out or as two letters.
    fn is_called(&self, name: &str) -> bool {
        let abbreviates = |short: &str, long: &str| {
            short.len() == 2
                && short.is_ascii()
                && long.strip_prefix(&short[..1]).is_some_and(|rest| rest.contains(&short[1..]))
        };
        self.names.iter().any(|own| own == name || abbreviates(own, name))
            || self.region.iter().any(|own| abbreviates(name, own))
    }

    /// Whether the business says where it works.
    pub fn has_service_area(&self) -> bool {
        !self.served_places.is_empty() || !self.served_codes.is_empty() || self.radius_km.is_some()
    }
}

/// Lower-case words with no accents or punctuation, so that `Saint-Étienne` meets `saint etienne`.
pub fn comparable(name: &str) -> String {
    let plain: String = name.to_lowercase().nfkd().filter(|&c| !is_combining_mark(c) && !"'’.".contains(c)).collect();
    plain
        .split(|c: char| !c.is_alphanumeric() && c != '*')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
