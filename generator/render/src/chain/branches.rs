//! What `find_location` searches.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use shopsign_model::manifest::{Branches, Location};
use shopsign_model::search::{Fact, SearchIndex};

use super::{Family, Relative};
use crate::file::compact_json;

/// Values of which each is kept once.
struct Distinct<Key, Value> {
    places: HashMap<Key, usize>,
    values: Vec<Value>,
}

impl<Key: Eq + Hash, Value> Distinct<Key, Value> {
    fn new() -> Self {
        Self {
            places: HashMap::new(),
            values: Vec::new(),
        }
    }

    fn place(&mut self, key: Key, value: impl FnOnce() -> Value) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.values.push(value());
            self.values.len() - 1
        })
    }
}

/// For a brand's manifest in that language.
pub(crate) fn for_runtime(family: &Family<'_>, language: &str) -> Option<Box<Branches>> {
    family.branches.first()?;
    let (mut openings, mut ranges) = (Distinct::new(), Distinct::new());
    let mut services = Distinct::new();
    let location = |branch: &&Relative| {
        let (sign, face) = (&branch.sign, branch.sign.face(language));
        let mut range = Vec::new();
        for service in &branch.services {
            let mut names = service.names.clone();
            names.swap(0, sign.place_of(language));
            let at = services.place(names.clone(), || (names, BTreeSet::new()));
            services.values[at].1.extend(service.keywords.clone());
            range.push(at);
        }
        Location {
            slug: sign.slug.clone(),
            name: face.name.clone(),
            address: branch.address.clone(),
            phone: branch.phone.clone(),
            url: face.page.clone(),
            mcp_url: sign.mcp_url.clone(),
            place: branch.place.clone(),
            opening: openings.place(compact_json(&branch.opening), || branch.opening.clone()),
            range: ranges.place(range.clone(), || range),
        }
    };
    let locations = family.branches.iter().map(location).collect();
    let entry = |(names, keywords): &(Vec<String>, BTreeSet<String>)| {
        let keywords = Vec::from_iter(keywords.iter().map(String::as_str));
        let fact = Fact::new("", &names.join(". "), String::new());
        (fact, keywords.join(". "))
    };
    let entries = services.values.iter().map(entry).collect();
    Some(Box::new(Branches {
        locations,
        openings: openings.values,
        ranges: ranges.values,
        search: SearchIndex::build(language, entries).without_text(),
        services: services
            .values
            .into_iter()
            .map(|(names, _)| names)
            .collect(),
        holidays: Default::default(),
    }))
}
