//! What `find_businesses` searches.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use shopsign_content::profile::Profile;
use shopsign_model::manifest::{Blob, Card, Directory, Opening, Part, Place};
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
    let (indexes, cards) = rayon::join(|| indexes(businesses), || Cards::of(businesses));
    let cards = cards?;
    let directory = Directory {
        runs: cards.runs,
        openings: cards.openings,
        indexes,
    };
    Ok([
        (Part::Directory, serde_json::to_vec(&directory)?),
        (Part::Cards, cards.written),
    ])
}

/// One for each language, with the places of the businesses that are in it.
fn indexes(businesses: &[(&Listing, &Listed)]) -> Vec<(Vec<usize>, SearchIndex)> {
    let mut by_language: BTreeMap<&str, (Vec<usize>, Vec<_>)> = BTreeMap::new();
    for (at, (_, listed)) in businesses.iter().enumerate() {
        for [language, name, about] in &listed.words {
            let (members, entries) = by_language.entry(language).or_default();
            members.push(at);
            entries.push((Fact::new("", name, about.clone()), listed.kind.clone()));
        }
    }
    let index = |(language, (members, entries))| {
        (
            members,
            SearchIndex::build(language, entries).without_text(),
        )
    };
    by_language.into_par_iter().map(index).collect()
}

/// A [`Card`] for each business.
#[derive(Default)]
struct Cards {
    written: Vec<u8>,
    /// Where they lie in that.
    runs: Vec<Blob>,
    /// Each that some card refers to.
    openings: Vec<Opening>,
}

impl Cards {
    fn of(businesses: &[(&Listing, &Listed)]) -> Result<Self> {
        let (mut all, mut opening_places) = (Self::default(), HashMap::new());
        for some in businesses.chunks(Directory::CARDS_IN_A_RUN) {
            let mut run = Vec::new();
            for (listing, listed) in some {
                let text = listed.opening.get();
                let opening = *opening_places.entry(text).or_insert(all.openings.len());
                if opening == all.openings.len() {
                    all.openings.push(serde_json::from_str(text)?);
                }
                run.push(Card {
                    slug: listing.slug.as_str().into(),
                    name: listing.name.as_str().into(),
                    summary: listing.summary.as_deref().unwrap_or_default().into(),
                    mcp_url: listing.addresses.mcp.as_str().into(),
                    place: listed.place.clone(),
                    opening,
                });
            }
            let run = serde_json::to_vec(&run)?;
            all.runs.push(Blob::appended(&mut all.written, &run));
        }
        Ok(all)
    }
}
