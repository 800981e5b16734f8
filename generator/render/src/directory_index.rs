//! What `find_businesses` searches.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use shopsign_model::manifest::{Blob, Card, Directory, Opening, Part, Place};
use shopsign_model::search::{Fact, SearchIndex};

use super::{Listing, Subject, search};

/// What the directory needs of a business, beside its [`Listing`].
#[derive(Serialize, Deserialize)]
pub(super) struct Listed {
    /// With no region.
    language: String,
    kind: String,
    about: String,
    place: Place,
    /// An [`Opening`], as text by which equal ones are found.
    opening: Box<RawValue>,
}

impl Listed {
    pub(super) fn of(subject: &Subject<'_>) -> Result<Self> {
        let profile = &subject.business.profile;
        let services = profile
            .services
            .iter()
            .flat_map(|service| [&service.name.value].into_iter().chain(&service.keywords));
        let about = profile
            .summary
            .iter()
            .chain(profile.address.iter().flat_map(|address| &address.city))
            .chain(services);
        Ok(Self {
            language: profile.language.primary().into(),
            kind: search::trade(profile),
            about: about.map(|text| &**text).collect::<Vec<_>>().join(". "),
            place: subject.manifest.place.clone(),
            opening: to_raw_value(&Opening::of(&subject.manifest))?,
        })
    }
}

/// `businesses` are in order of slug.
pub(super) fn parts(businesses: &[(&Listing, &Listed)]) -> Result<[(Part, Vec<u8>); 2]> {
    let (mut cards, mut openings) = (Vec::new(), Vec::new());
    let mut opening_places = HashMap::new();
    let mut by_language: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, (listing, listed)) in businesses.iter().enumerate() {
        by_language.entry(&listed.language).or_default().push(at);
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
    let entry = |&at: &usize| {
        let (listing, listed) = businesses[at];
        (
            Fact::new("", &listing.name, listed.about.clone()),
            listed.kind.clone(),
        )
    };
    let index = |(language, members): (&str, Vec<usize>)| {
        let index = SearchIndex::build(language, members.iter().map(entry).collect());
        (members, index.without_text())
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
