//! What `find_businesses` searches.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use shopsign_content::profile::Profile;
use shopsign_model::manifest::{Blob, Card, Directory, Part, Place};
use shopsign_model::search::{Fact, SearchIndex};

use super::{Listing, Subject, manifest, search};

/// What the directory needs of a business, beside its [`Listing`].
#[derive(Serialize, Deserialize)]
pub(super) struct Listed {
    kind: String,
    /// For each of its languages, with no region: that, its name, and what it is about.
    words: Vec<[String; 3]>,
    place: Place,
    /// An `Opening`, as text by which equal ones are found.
    opening: Box<RawValue>,
}

impl Listed {
    pub(super) fn of(subject: &Subject<'_>) -> Result<Self> {
        let business = subject.business;
        Ok(Self {
            kind: search::trade(&business.profile),
            words: business.editions().map(|it| words(&it.profile)).collect(),
            place: subject.manifest.place.clone(),
            opening: to_raw_value(&manifest::opening(business))?,
        })
    }
}

fn words(profile: &Profile) -> [String; 3] {
    let services = profile
        .services
        .iter()
        .flat_map(|service| [&service.name.value].into_iter().chain(&service.keywords));
    let about = profile
        .summary
        .iter()
        .chain(profile.address.iter().flat_map(|address| &address.city))
        .chain(services);
    [
        profile.language.primary().into(),
        profile.name.clone(),
        about.map(|text| &**text).collect::<Vec<_>>().join(". "),
    ]
}

/// `businesses` are in order of slug.
pub(super) fn parts(businesses: &[(&Listing, &Listed)]) -> Result<[(Part, Vec<u8>); 2]> {
    let (mut cards, mut openings) = (Vec::new(), Vec::new());
    let mut opening_places = HashMap::new();
    let mut by_language: BTreeMap<&str, (Vec<usize>, Vec<_>)> = BTreeMap::new();
    for (at, (listing, listed)) in businesses.iter().enumerate() {
        for [language, name, about] in &listed.words {
            let (members, entries) = by_language.entry(language).or_default();
            members.push(at);
            entries.push((Fact::new("", name, about.clone()), listed.kind.clone()));
        }
        let opening = *opening_places
            .entry(listed.opening.get())
            .or_insert(openings.len());
        if opening == openings.len() {
            openings.push(serde_json::from_str(listed.opening.get())?);
        }
        cards.push(Card {
            slug: listing.slug.as_str().into(),
            name: listing.name.as_str().into(),
            summary: listing.summary.as_deref().unwrap_or_default().into(),
            mcp_url: listing.addresses.mcp.as_str().into(),
            place: listed.place.clone(),
            opening,
        });
    }
    let index = |(language, (members, entries))| {
        (
            members,
            SearchIndex::build(language, entries).without_text(),
        )
    };
    let (mut written, mut runs) = (Vec::new(), Vec::new());
    for run in cards.chunks(Directory::CARDS_IN_A_RUN) {
        runs.push(Blob::appended(&mut written, &serde_json::to_vec(run)?));
    }
    let directory = Directory {
        runs,
        openings,
        indexes: by_language.into_par_iter().map(index).collect(),
    };
    Ok([
        (Part::Directory, serde_json::to_vec(&directory)?),
        (Part::Cards, written),
    ])
}
