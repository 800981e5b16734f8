//! Public holidays, by country and region.

use std::collections::BTreeSet;

use shopsign_model::hours::{Holiday, Holidays, Hours};

use super::Region;
use super::table::Table;
use crate::Business;
use crate::diagnostics::{Problem, Report};

static TABLE: Table = Table::new(include_str!("holidays.txt"));

/// Countries whose provinces are named after a town, and have that town's holiday.
const BY_TOWN: [&str; 2] = ["IT", "PT"];

/// Those of a place, as [`Business::holiday_place`] names it. Nothing for a country that the table
/// lacks.
pub fn of(place: &str) -> Option<Holidays> {
    let country = place.get(..2)?;
    let (last_year, [certain, doubtful]) = row(&format!("{country}-"))?;
    // Any other row has the days that differ from the country's own.
    let (_, [other_certain, other_doubtful]) = row(place)
        .filter(|_| !place.ends_with('-'))
        .unwrap_or_default();
    Some(Holidays {
        last_year: last_year.parse().ok()?,
        certain: Vec::from_iter(&certain ^ &other_certain),
        doubtful: Vec::from_iter(&doubtful ^ &other_doubtful),
    })
}

fn row(place: &str) -> Option<(&'static str, [BTreeSet<u16>; 2])> {
    let mut cells = cells_of(place)?;
    let days = |gaps: &str| {
        let gaps = gaps.split(',').filter_map(|gap| gap.parse::<u16>().ok());
        let add = |day: &mut u16, gap| {
            *day = day.checked_add(gap)?;
            Some(*day)
        };
        gaps.scan(0, add).collect()
    };
    Some((cells.next()?, [days(cells.next()?), days(cells.next()?)]))
}

fn cells_of(place: &str) -> Option<std::str::Split<'static, char>> {
    let mut rows = TABLE.rows(place.get(..2)?);
    rows.find_map(|mut cells| (cells.next() == Some(place)).then_some(cells))
}

impl Business {
    /// Whose public holidays its hours refer to, if they do: `DE-BY` for a region, `DE-` for one
    /// that keeps just its country's, and `DE` if the region is not known. It is empty with no
    /// country.
    pub fn holiday_place(&self) -> Option<String> {
        let parts = self.other_hours.iter().map(|other| &other.hours);
        let booking = self.booking.iter().flat_map(|rules| rules.all_hours());
        let all = [&self.hours].into_iter().chain(parts).chain(booking);
        let rules = all
            .flat_map(Hours::schedules)
            .flat_map(|schedule| &schedule.0);
        rules
            .flat_map(|rule| &rule.days.holidays)
            .find(|kind| **kind != Holiday::School)?;

        let address = self.profile.address.as_ref();
        let Some((address, country)) =
            address.and_then(|address| Some((address, address.country.as_deref()?)))
        else {
            return Some(String::new());
        };
        let town = address
            .city
            .as_deref()
            .filter(|_| BY_TOWN.contains(&country));
        let names = town.into_iter().chain(address.region.as_deref());
        let Some(lineage) = names
            .map(|name| Region::lineage(country, name))
            .find(|found| !found.is_empty())
        else {
            return Some(country.into());
        };
        let listed = lineage
            .iter()
            .find(|region| cells_of(region.code).is_some());
        Some(listed.map_or_else(|| format!("{country}-"), |region| region.code.into()))
    }
}

pub(crate) fn warn_if_unknown(business: &Business, report: &mut Report) {
    let Some(place) = business.holiday_place() else {
        return;
    };
    let content = business.layers.merged();
    let region = content
        .get("address")
        .and_then(|address| address.get("region"));
    let (key, message, help) = match place.get(..2) {
        None => (
            content.get("hours"),
            "these hours name public holidays, but no country, so on no day can an agent be sure that you are open",
            "add `address.country`",
        ),
        Some(country) if cells_of(&format!("{country}-")).is_none() => (
            content.get("hours"),
            "this country's public holidays are not known, so on no day can an agent be sure that you are open",
            "list them in `special_hours`, and take them out of `hours`",
        ),
        Some(country) if country == place && region.is_some() && cells_of(country).is_some() => (
            region,
            "this region is not recognised, so each holiday that only some regions keep is unknown",
            "write its name or its ISO 3166-2 code, such as `Bavaria` or `DE-BY`",
        ),
        _ => return,
    };
    report.warn(
        key.map_or(&business.slug.at, |key| &key.at),
        Problem::new(message, help),
    );
}
