//! Who is in a site, by the facts that tell one business from another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Destination, is_default};

/// All that decides whose data is whose, and where it is sent. Two sites with the same roster count
/// as one build.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Roster {
    /// Each published business.
    pub members: Vec<Member>,
    /// The site's destinations.
    pub notify: Vec<Destination>,
    /// How many businesses name each variable as the address of a destination of their own.
    pub variables: BTreeMap<String, usize>,
}

impl Roster {
    /// Where a member's leads go: its own destinations, or else the site's.
    pub fn destinations<'a>(&'a self, member: &'a Member) -> &'a [Destination] {
        if member.notify.is_empty() {
            &self.notify
        } else {
            &member.notify
        }
    }
}

/// One business of a roster.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Member {
    /// Its `id`, or else its slug.
    pub id: String,
    /// Names it in addresses.
    pub slug: String,
    /// Its earlier slugs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_slugs: Vec<String>,
    /// The name that customers know.
    pub name: String,
    /// The id of the business that it is a branch of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brand: Option<Box<str>>,
    /// What it is recognised by.
    pub facts: Facts,
    /// Its own destinations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notify: Vec<Destination>,
    /// Those of its staff, by their ids.
    #[serde(default, skip_serializing_if = "is_default")]
    pub staff_notify: BTreeMap<String, Vec<Destination>>,
}

/// What a business is recognised by. Stored facts must stay readable, so a new field needs a
/// default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Facts {
    pub name: Option<Fact>,
    #[serde(skip_serializing_if = "is_default")]
    pub street: Option<Fact>,
    #[serde(skip_serializing_if = "is_default")]
    pub phone: Option<Fact>,
    #[serde(skip_serializing_if = "is_default")]
    pub website: Option<Fact>,
    /// Its public email, and each destination that is written out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<Fact>,
}

/// One value, as a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    /// Equal for equal values.
    pub hash: u64,
    /// Whether others have it too, so that it proves nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared: bool,
}

impl Fact {
    /// From a value in its one spelling. Stores keep these, so neither the hash nor the spelling
    /// may change.
    pub fn of(value: &str) -> Self {
        Self {
            hash: short_hash(value.as_bytes()),
            shared: false,
        }
    }
}

impl Facts {
    /// Every fact that there is.
    pub fn each(&mut self) -> impl Iterator<Item = &mut Fact> {
        let single = [
            &mut self.name,
            &mut self.street,
            &mut self.phone,
            &mut self.website,
        ];
        single.into_iter().flatten().chain(&mut self.addresses)
    }

    /// Whether these are the facts of the business that had those earlier ones.
    pub fn continue_from(&self, earlier: &Self) -> bool {
        self.prove(earlier) || (self.has_name_of(earlier) && !self.replace_any_of(earlier))
    }

    /// The same, with a value that both have and nobody else does, and not just for want of a
    /// difference.
    pub fn prove(&self, earlier: &Self) -> bool {
        let is_unchanged = |fact: &Fact| !fact.shared && earlier.contacts().any(|old| old == fact);
        let is_own = |facts: &Self| {
            [facts.name, facts.street]
                .iter()
                .flatten()
                .any(|fact| !fact.shared)
        };
        let is_same_shop =
            self.has_name_of(earlier) && same(self.street, earlier.street) == Some(true);
        self.contacts().any(is_unchanged) || (is_same_shop && is_own(self) && is_own(earlier))
    }

    /// Whether the name is unchanged.
    pub fn has_name_of(&self, earlier: &Self) -> bool {
        same(self.name, earlier.name) == Some(true)
    }

    /// Whether several businesses have this name, as the branches of a chain may.
    pub fn has_shared_name(&self) -> bool {
        self.name.is_some_and(|name| name.shared)
    }

    fn contacts(&self) -> impl Iterator<Item = &Fact> {
        self.phone
            .iter()
            .chain(&self.website)
            .chain(&self.addresses)
    }

    fn replace_any_of(&self, earlier: &Self) -> bool {
        [
            (self.phone, earlier.phone),
            (self.website, earlier.website),
            (self.street, earlier.street),
        ]
        .into_iter()
        .any(|(new, old)| same(new, old) == Some(false))
    }
}

impl Member {
    /// Its own destinations, and those of all its staff.
    pub fn named_destinations(&self) -> impl Iterator<Item = &Destination> {
        self.notify
            .iter()
            .chain(self.staff_notify.values().flatten())
    }

    /// Equal for two builds in which the business has the same id and facts, whoever else is in
    /// them.
    pub fn likeness(&self) -> u64 {
        let mut bytes = self.id.clone().into_bytes();
        bytes.extend(
            self.facts
                .clone()
                .each()
                .flat_map(|fact| fact.hash.to_be_bytes()),
        );
        short_hash(&bytes)
    }
}

/// Unknown if either is absent.
fn same(one: Option<Fact>, other: Option<Fact>) -> Option<bool> {
    Some(one?.hash == other?.hash)
}

fn short_hash(bytes: &[u8]) -> u64 {
    Sha256::digest(bytes)
        .first_chunk()
        .copied()
        .map(u64::from_be_bytes)
        .unwrap_or_default()
}
