//! Which time zones a country has.

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// A country's code and its zones on each line, as in the tz database's `zone.tab`.
const BY_COUNTRY: &str = include_str!("zones.txt");

/// None for a code that the table lacks.
pub fn zones_of(country: &str) -> Vec<&'static str> {
    let line = BY_COUNTRY.lines().find_map(|it| it.strip_prefix(country));
    line.unwrap_or_default().split_whitespace().collect()
}

/// Whether no clock in that country agrees with that zone, in both winter and summer.
pub(crate) fn is_foreign(zone: &str, country: &str) -> bool {
    // The middles of January and July 2027, since a build reads no clock.
    let seasons = [1_800_000_000, 1_815_600_000].map(|it| Timestamp::constant(it, 0));
    let offsets = |name: &str| {
        let zone = TimeZone::get(name).ok()?;
        Some(seasons.map(|it| zone.to_offset(it)))
    };
    let (own, typed) = (zones_of(country), offsets(zone));
    !own.is_empty() && own.into_iter().all(|it| offsets(it) != typed)
}
