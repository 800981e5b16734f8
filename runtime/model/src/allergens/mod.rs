//! Allergens, and what a declaration proves. Whatever it does not prove is unknown, and never safe.

mod words;

use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};

use crate::names::Named;
pub use words::{diet_named, is_diet_word};

crate::names! {
    /// Those that the law of the EU or of the US lists.
    #[allow(missing_docs)]
    pub enum Allergen {
        Gluten = "gluten",
        Wheat = "wheat",
        Crustaceans = "crustaceans",
        Molluscs = "molluscs",
        Fish = "fish",
        Eggs = "eggs",
        Milk = "milk",
        /// Tree nuts.
        Nuts = "nuts",
        Peanuts = "peanuts",
        Soy = "soy",
        Sesame = "sesame",
        Celery = "celery",
        Mustard = "mustard",
        Lupin = "lupin",
        Sulphites = "sulphites",
    }
}
use Allergen::*;

/// A set of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allergens(u16);

impl Allergens {
    /// No allergen.
    pub const NONE: Self = Self(0);

    const fn of(allergens: &[Allergen]) -> Self {
        match allergens {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    /// Every one.
    pub const ALL: Self = Self::of(Allergen::ALL);

    /// What a declaration covers for a business in that country.
    pub fn listed_in(country: Option<&str>) -> Self {
        let unlisted = match country {
            Some("US") => Self::of(&[Gluten, Molluscs, Celery, Mustard, Lupin, Sulphites]),
            _ => Self::of(&[Wheat]),
        };
        Self::ALL - unlisted
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// Whether all of those are among them.
    pub fn include(self, those: Self) -> bool {
        (those - self).is_empty()
    }

    /// In the order of [`Allergen`].
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = Allergen::ALL.iter().copied();
        all.filter(move |&one| self.include(one.into()))
            .map(Allergen::name)
    }

    /// Wheat implies gluten.
    fn with_implied(self) -> Self {
        match self.include(Wheat.into()) {
            true => self | Gluten.into(),
            false => self,
        }
    }

    /// What a list that is complete for these also settles: what has no gluten has no wheat.
    pub fn and_settled(self) -> Self {
        match self.include(Gluten.into()) {
            true => self | Wheat.into(),
            false => self,
        }
    }

    /// Those of them that no item of that diet can have. `diet` comes from [`diet_named`].
    pub fn against(self, diet: &str) -> Self {
        let barred = match diet {
            "vegan" => Self::of(&[Crustaceans, Molluscs, Fish, Eggs, Milk]),
            "vegetarian" => Self::of(&[Crustaceans, Molluscs, Fish]),
            _ => Self::denied_by(diet),
        };
        self.with_implied() & barred
    }
}

impl From<Allergen> for Allergens {
    fn from(one: Allergen) -> Self {
        Self::of(&[one])
    }
}

impl FromIterator<Self> for Allergens {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}

impl BitOr for Allergens {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Allergens {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Allergens {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// What a business says that an item has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declaration {
    /// Nothing if it has not said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<Allergens>,
    /// As traces.
    #[serde(skip_serializing_if = "Allergens::is_empty")]
    pub may_contain: Allergens,
}

impl Declaration {
    /// Those that the item has, or may have.
    pub fn present(self) -> Allergens {
        (self.contains.unwrap_or_default() | self.may_contain).with_implied()
    }

    /// Those that it is known to lack, where declarations cover `listed` and its diets deny
    /// `denied`.
    pub fn absent(self, listed: Allergens, denied: Allergens) -> Allergens {
        if self.contains.is_none() {
            return Allergens::NONE;
        }
        // Whoever writes "gluten" may mean wheat.
        (listed.and_settled() | denied) - self.present().and_settled()
    }
}
