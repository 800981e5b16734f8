//! Brands and their branches, which are the only businesses whose files tell of one another.

mod branches;
mod relative;

use std::collections::HashMap;

use serde::Serialize;
use shopsign_model::manifest::Hash;

use crate::file::compact_json;
pub(crate) use branches::for_runtime;
pub(crate) use relative::{Relative, Sign};

/// Every published brand and branch.
#[derive(Default)]
pub(crate) struct Chains {
    by_slug: HashMap<String, Relative>,
    /// For each brand, the slugs of its branches in order of name.
    branches: HashMap<String, Vec<String>>,
}

/// Those of whom one business's files tell.
#[derive(Default, Serialize)]
pub(crate) struct Family<'a> {
    pub(crate) brand: Option<&'a Sign>,
    pub(crate) branches: Vec<&'a Relative>,
}

impl Chains {
    pub(crate) fn new(mut relatives: Vec<Relative>) -> Self {
        relatives.sort_by_cached_key(|it| {
            let name = deunicode::deunicode(&it.sign.original().name);
            (name.to_lowercase(), it.sign.slug.clone())
        });
        let mut chains = Self::default();
        for relative in relatives {
            let slug = relative.sign.slug.clone();
            if let Some(brand) = relative.brand.clone() {
                chains.branches.entry(brand).or_default().push(slug.clone());
            }
            chains.by_slug.insert(slug, relative);
        }
        chains
    }

    pub(crate) fn get(&self, slug: &str) -> Option<&Relative> {
        self.by_slug.get(slug)
    }

    pub(crate) fn family_of(&self, slug: &str) -> Family<'_> {
        let brand = || self.get(self.get(slug)?.brand.as_ref()?);
        let branches = self.branches.get(slug).into_iter().flatten();
        Family {
            brand: brand().map(|brand| &brand.sign),
            branches: branches.filter_map(|slug| self.get(slug)).collect(),
        }
    }
}

/// A relative, as templates get it.
#[derive(Serialize)]
pub(crate) struct Shown<'a> {
    pub(crate) name: &'a str,
    pub(crate) url: &'a str,
    mcp_url: &'a str,
    pub(crate) address: Option<&'a str>,
    phone: Option<&'a str>,
}

impl<'a> Family<'a> {
    /// Changes whenever a business's files must.
    pub(crate) fn hash(&self) -> Option<Hash> {
        let is_alone = self.brand.is_none() && self.branches.is_empty();
        (!is_alone).then(|| Hash::of(&compact_json(self)))
    }

    pub(crate) fn brand_in(&self, language: &str) -> Option<Shown<'a>> {
        Some(Shown::of(self.brand?, language))
    }

    pub(crate) fn branches_in(&self, language: &str) -> Vec<Shown<'a>> {
        let shown = |branch: &&'a Relative| Shown {
            address: branch.address.as_deref(),
            phone: branch.phone.as_deref(),
            ..Shown::of(&branch.sign, language)
        };
        self.branches.iter().map(shown).collect()
    }
}

impl<'a> Shown<'a> {
    fn of(sign: &'a Sign, language: &str) -> Self {
        let face = sign.face(language);
        Self {
            name: &face.name,
            url: &face.page,
            mcp_url: &sign.mcp_url,
            address: None,
            phone: None,
        }
    }
}
