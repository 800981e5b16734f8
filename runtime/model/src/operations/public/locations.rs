//! `find_location`.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Call, Public};
use crate::area::Sought;
use crate::manifest::{Branches, Business, Location, comparable};
use crate::operations::{About, Between, Cursor, Effect, Operation, page_size, point};
use crate::phrases::Phrase;
use crate::refusal::Refusal;

/// Of towns or services in a message, and of services at one location.
const MOST_NAMED: usize = 30;
const MOST_MATCHES: usize = 5;

/// The name of the operation that looks at every branch.
pub const FIND_LOCATION: &str = "find_location";

pub(super) struct FindLocation;

crate::arguments! {
    pub(super) struct Need {
        /// A town, region or postal code that the branch is in or serves.
        place: Option<String>,
        /// Latitude, in degrees.
        lat: Option<Between<-90, 90>>,
        /// Longitude, in degrees.
        lon: Option<Between<-180, 180>>,
        /// True gives only those that are known to be open now.
        open_now: Option<bool>,
        /// Only those that offer it.
        service: Option<String>,
        /// 10 by default, 50 at most.
        limit: Option<f64>,
        /// The next_cursor of the page before.
        cursor: Option<Cursor>,
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Page<'a> {
    locations: Vec<Found<'a>>,
    /// Of all pages.
    total: usize,
    next_cursor: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
}

#[derive(Serialize, JsonSchema)]
struct Found<'a> {
    slug: &'a str,
    name: &'a str,
    address: Option<&'a str>,
    phone: Option<&'a str>,
    /// Now. Null if unknown.
    open: Option<bool>,
    /// In a straight line. Null if unknown.
    distance_km: Option<f64>,
    /// Those that were taken for `service`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    services: Vec<&'a str>,
    url: &'a str,
    mcp_url: &'a str,
}

impl Operation<Public> for FindLocation {
    const ABOUT: About = About {
        name: FIND_LOCATION,
        title: "Find a branch",
        description: "The branches of {name}. With lat and lon, the nearest come first. For a branch's hours, prices \
                      and bookings, connect to its mcp_url.",
        effect: Effect::Reads,
    };
    type Arguments = Need;
    type Answer<'a> = Page<'a>;

    fn is_offered(business: &Business) -> bool {
        business.branches.is_some()
    }

    async fn run<'a>(call: &'a Call<'a>, need: Need) -> Result<Page<'a>, Refusal> {
        let point = point(need.lat, need.lon)?;
        let Some(branches) = call.business.branches.as_deref() else {
            return Err(Refusal::invalid_argument("name", "It has no branches."));
        };
        let (mut found, mut message) = (Vec::from_iter(&branches.locations), Vec::new());
        if let Some(place) = need.place.as_deref().map(Sought::new) {
            let is_there = |it: &&Location| place.is_covered_by(&it.place);
            // Coordinates still find the nearest to a town that has none.
            let is_idle = point.is_some() && !found.iter().any(is_there);
            found.retain(|it| is_idle || is_there(it));
            message.extend(is_idle.then_some(Phrase::NearestInstead));
            message.extend(found.is_empty().then(|| no_such_place(branches)));
        }
        let offers = need.service.map(|name| Offers::of(branches, &name));
        let offered = |it: &Location| offers.as_ref()?.by_range.get(it.range);
        if let Some(offers) = &offers {
            found.retain(|it| offered(it).is_some_and(|names| !names.is_empty()));
            let is_nowhere = offers.by_range.iter().all(Vec::is_empty);
            message.extend(is_nowhere.then(|| no_such_service(branches)));
            let is_guessed = !offers.are_named && !found.is_empty();
            message.extend(is_guessed.then_some(Phrase::SimilarServices));
        }
        // Branches share their hours, and each set is looked at once.
        let mut states = vec![None; branches.openings.len()];
        let mut is_open = |it: &Location| {
            let (state, opening) =
                (states.get_mut(it.opening)).zip(branches.openings.get(it.opening))?;
            let look = || opening.timeline(&branches.holidays).state_at(call.now);
            state.get_or_insert_with(look).is_open()
        };
        if need.open_now == Some(true) {
            let count = found.iter().filter(|it| is_open(it).is_none()).count();
            let had_some = !found.is_empty();
            found.retain(|it| is_open(it) == Some(true));
            message.extend((had_some && found.is_empty()).then_some(Phrase::NoneIsOpen));
            message.extend((count > 0).then_some(Phrase::HoursUnknownAt { count }));
        }
        if let Some(point) = point {
            found.sort_by_cached_key(|it| it.place.rank_from(point));
            let count = found.iter().filter(|it| it.place.point.is_none()).count();
            message.extend((count > 0).then_some(Phrase::DistanceUnknownAt { count }));
        }
        let start = need.cursor.map_or(0, |Cursor(at)| at as usize);
        let end = start.saturating_add(page_size(need.limit, 10, 50));
        let shown = |it: &&'a Location| Found {
            slug: &it.slug,
            name: &it.name,
            address: it.address.as_deref(),
            phone: it.phone.as_deref(),
            open: is_open(it),
            distance_km: it.place.distance_km(point),
            services: offered(it).cloned().unwrap_or_default(),
            url: &it.url,
            mcp_url: &it.mcp_url,
        };
        Ok(Page {
            locations: found.iter().take(end).skip(start).map(shown).collect(),
            total: found.len(),
            next_cursor: (end < found.len()).then(|| end.to_string()),
            message: call.say(&message[..]),
        })
    }
}

/// The services that have the name that was asked for, or else all of its words.
struct Offers<'a> {
    by_range: Vec<Vec<&'a str>>,
    are_named: bool,
}

impl<'a> Offers<'a> {
    fn of(branches: &'a Branches, asked: &str) -> Self {
        let (wanted, services) = (comparable(asked), branches.services.iter().enumerate());
        let named = services.filter(|(_, names)| names.iter().any(|it| comparable(it) == wanted));
        let mut meant: HashSet<usize> = named.map(|(at, _)| at).collect();
        let are_named = !meant.is_empty();
        if !are_named {
            meant.extend(branches.search.having_all_of(asked));
        }
        let names = |range: &Vec<usize>| {
            let own = range.iter().filter(|at| meant.contains(at));
            let names = own.filter_map(|&at| branches.services.get(at)?.first());
            names.take(MOST_MATCHES).map(String::as_str).collect()
        };
        Self {
            by_range: branches.ranges.iter().map(names).collect(),
            are_named,
        }
    }
}

fn no_such_place(branches: &Branches) -> Phrase {
    let towns = (branches.locations.iter()).filter_map(|it| it.place.city.as_deref());
    Phrase::NoBranchThere {
        towns: some_of(towns),
    }
}

fn no_such_service(branches: &Branches) -> Phrase {
    let names = branches.services.iter().filter_map(|names| names.first());
    Phrase::NoBranchOffers {
        services: some_of(names.map(String::as_str)),
    }
}

fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names = BTreeSet::from_iter(names);
    let more = (names.len() > MOST_NAMED).then_some("…");
    let some = names.into_iter().take(MOST_NAMED).chain(more);
    some.map(String::from).collect()
}
