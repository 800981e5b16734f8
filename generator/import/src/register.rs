//! The businesses that a project has, so that none is added twice and no slug or id is given twice.

use std::collections::{HashMap, HashSet};

use shopsign_content::RESERVED_SLUGS;
use shopsign_content::inventory::ExistingFile;
use shopsign_content::values::Slug;
use shopsign_content::yaml::Yaml;

use super::identity::Identity;
use super::ledger::Ledger;
use super::listing::Listing;

/// Leaves room in a slug for what tells a branch from the others.
const LONGEST_STEM: usize = 40;
/// For a name with no letters or digits.
const NAMELESS: &str = "business";

#[derive(Default)]
pub(super) struct Register {
    /// Slugs, former slugs and ids.
    taken: HashSet<String>,
    by_name: HashMap<String, Vec<Known>>,
    by_store_code: HashMap<String, Vec<Known>>,
    path_by_fingerprint: HashMap<String, String>,
    unreadable_by_slug: HashMap<String, String>,
}

#[derive(Clone)]
struct Known {
    identity: Identity,
    path: String,
    is_new: bool,
}

impl Register {
    pub(super) fn of(files: &[ExistingFile], ledger: &Ledger) -> Self {
        let mut register = Self {
            taken: RESERVED_SLUGS.map(String::from).into(),
            ..Self::default()
        };
        for file @ ExistingFile {
            path, slug, keys, ..
        } in files
        {
            register.taken.insert(slug.to_string());
            let Some(keys) = keys else {
                register
                    .unreadable_by_slug
                    .insert(slug.to_string(), path.clone());
                continue;
            };
            let names = ["id", "former_slugs"]
                .into_iter()
                .filter_map(|key| keys.get(key))
                .flat_map(Yaml::items);
            register.taken.extend(
                names
                    .filter_map(|name| name.text())
                    .map(|name| name.trim().to_owned()),
            );
            // Its source knows nothing of what was edited by hand.
            let imported = ledger.keys_of(file);
            for keys in [&keys.to_json()].into_iter().chain(imported) {
                register.remember(Known {
                    identity: Identity::of_keys(keys),
                    path: path.clone(),
                    is_new: false,
                });
            }
        }
        register
    }

    pub(super) fn add(&mut self, slug: &Slug, path: &str, identity: Identity) {
        self.taken.insert(slug.to_string());
        self.remember(Known {
            identity,
            path: path.into(),
            is_new: true,
        });
    }

    fn remember(&mut self, known: Known) {
        self.path_by_fingerprint
            .insert(known.identity.fingerprint.clone(), known.path.clone());
        if !known.identity.store_code.is_empty() {
            let others = self.by_store_code.entry(known.identity.store_code.clone());
            others.or_default().push(known.clone());
        }
        self.by_name
            .entry(known.identity.name.clone())
            .or_default()
            .push(known);
    }

    /// The file that has this business. `chain` is every business of its name in its source, itself
    /// included. A store code that no other there has follows it wherever it moves.
    pub(super) fn find(
        &self,
        listing: &Listing,
        identity: &Identity,
        chain: &[Identity],
        has_own_code: bool,
    ) -> Option<&str> {
        let with_same_code = || {
            let holders = self
                .by_store_code
                .get(&identity.store_code)
                .filter(|_| has_own_code)?;
            let alike = holders
                .iter()
                .filter(|it| identity.shares_anything_with(&it.identity));
            let paths = HashSet::<_>::from_iter(alike.map(|known| &known.path));
            paths.iter().next().copied().filter(|_| paths.len() == 1)
        };
        let at_same_place = || {
            let mut namesakes = self.by_name.get(&identity.name)?.iter();
            namesakes
                .find(|known| identity.is_same_place(&known.identity, chain.len() > 1))
                .map(|known| &known.path)
        };
        // A file that cannot be read is known only by its name.
        let unreadable =
            || slugs(listing, identity, chain).find_map(|slug| self.unreadable_by_slug.get(&*slug));
        self.path_by_fingerprint
            .get(&identity.fingerprint)
            .or_else(with_same_code)
            .or_else(at_same_place)
            .or_else(unreadable)
            .map(|path| &**path)
    }

    /// A file from before this run with the same name in it, which may be this business with its
    /// address spelled another way.
    pub(super) fn earlier_namesake(&self, identity: &Identity) -> Option<&str> {
        let mut namesakes = self.by_name.get(&identity.name)?.iter();
        namesakes
            .find(|known| !known.is_new && identity.may_be_respelled(&known.identity))
            .map(|known| &*known.path)
    }

    pub(super) fn free_slug(
        &self,
        listing: &Listing,
        identity: &Identity,
        chain: &[Identity],
    ) -> Option<Slug> {
        let numbered = (2..self.taken.len() + 3)
            .filter_map(|number| suffixed(&listing.name, &number.to_string()));
        slugs(listing, identity, chain)
            .chain(numbered)
            .find(|slug| !self.taken.contains(&**slug))
    }
}

/// From the best. No branch gets the chain's bare name, and a city comes before a store code since
/// slugs are public.
fn slugs<'a>(
    listing: &'a Listing,
    identity: &Identity,
    chain: &[Identity],
) -> impl Iterator<Item = Slug> + 'a {
    let is_branch = chain
        .iter()
        .any(|other| other.fingerprint != identity.fingerprint);
    let shares_city = chain
        .iter()
        .any(|other| other.city == identity.city && other.fingerprint != identity.fingerprint);
    let bare = Slug::from_name(&listing.name)
        .or(Slug::from_name(NAMELESS))
        .filter(|_| !is_branch);
    let city = if shares_city {
        ""
    } else {
        &listing.address.city
    };
    let suffixes = [city, &listing.store_code, &listing.address.street];
    bare.into_iter().chain(
        suffixes
            .into_iter()
            .filter_map(|suffix| suffixed(&listing.name, suffix)),
    )
}

fn suffixed(name: &str, suffix: &str) -> Option<Slug> {
    let (name, suffix) = (Slug::from_name(name), Slug::from_name(suffix)?);
    let stem = name.as_deref().unwrap_or(NAMELESS);
    Slug::from_name(&format!(
        "{}-{suffix}",
        stem.get(..LONGEST_STEM).unwrap_or(stem)
    ))
}
