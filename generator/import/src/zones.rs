//! A business's time zone, from where it is.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use shopsign_content::places::zones::zones_of;
use shopsign_content::read::Scalar;
use shopsign_content::values::{Country, Timezone};
use tzf_rs::EmbeddedFinder;

use crate::listing::{Listing, degrees};

/// In degrees. The map's borders are right to a third of this.
const NEAR: f64 = 0.003;

static MAP: LazyLock<EmbeddedFinder> = LazyLock::new(EmbeddedFinder::new);

/// What a place says of its zone.
#[derive(Default)]
pub(crate) struct Located {
    pub(crate) zone: Option<Timezone>,
    /// For a person to look at.
    pub(crate) doubt: Option<String>,
}

/// By its coordinates, or by a country whose clocks all agree.
pub(crate) fn of(listing: &Listing, country: Option<&Country>) -> Located {
    let own = country.map(|it| zones_of(it)).unwrap_or_default();
    let only = own
        .first()
        .filter(|first| own.iter().all(|other| keep_the_same_time(first, other)));
    let by_country = only.and_then(|name| Timezone::parse(name).ok());
    let Some((lat, lon)) = point(listing) else {
        return Located {
            zone: by_country,
            doubt: None,
        };
    };
    let at = |lat, lon| Timezone::parse(MAP.get_tz_name(lon, lat)).ok();
    let is_at_home = |zone: &Timezone| own.is_empty() || own.contains(&&**zone);
    let around = [(NEAR, 0.0), (-NEAR, 0.0), (0.0, NEAR), (0.0, -NEAR)];
    let around = around.map(|(north, east)| at(lat + north, lon + east));
    let mut found = [at(lat, lon)]
        .into_iter()
        .chain(around)
        .flatten()
        .filter(is_at_home);
    match found.next() {
        Some(zone) => Located {
            doubt: (found.find(|other| !keep_the_same_time(&zone, other)))
                .map(|other| format!("it lies at the border of {other}")),
            zone: by_country.or(Some(zone)),
        },
        None => Located {
            zone: by_country,
            doubt: Some(format!(
                "the coordinates are not in {}; are they swapped, or is a minus missing?",
                country.map_or("any country", |country| country)
            )),
        },
    }
}

/// Not the `0, 0` that stands for none.
fn point(listing: &Listing) -> Option<(f64, f64)> {
    let (lat, lon) = (degrees(&listing.latitude)?, degrees(&listing.longitude)?);
    (lat.abs() <= 90.0 && lon.abs() <= 180.0 && (lat, lon) != (0.0, 0.0)).then_some((lat, lon))
}

/// In each week of the coming year.
pub(crate) fn keep_the_same_time(one: &str, other: &str) -> bool {
    let Ok((one, other)) = TimeZone::get(one).and_then(|it| Ok((it, TimeZone::get(other)?))) else {
        return false;
    };
    let now = Timestamp::now();
    let mut weeks = (0..53).filter_map(|week| {
        now.checked_add(SignedDuration::from_hours(week * 7 * 24))
            .ok()
    });
    weeks.all(|moment| one.to_offset(moment) == other.to_offset(moment))
}
