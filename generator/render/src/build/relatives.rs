//! Finds the brands and branches before any business is rendered, since each tells of the others.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use shopsign_content::{BusinessText, Sources};

use super::record::{Record, text_hash};
use crate::Site;
use crate::chain::{Chains, Relative};

/// Only those whose text has changed since the `earlier` build are read. Their errors are left for
/// when they are rendered.
pub(super) fn gather<'a>(
    sources: &Sources,
    site: &Site<'_>,
    earlier: impl Iterator<Item = &'a Record>,
    shows_drafts: bool,
) -> Chains {
    let kept = earlier.filter_map(|record| record.relative.as_ref());
    let kept: HashMap<_, _> = kept.map(|(hash, relative)| (*hash, relative)).collect();
    let relative = |text: &BusinessText| {
        if let Some(&relative) = kept.get(&text_hash(text)) {
            return Some(relative.clone());
        }
        let (business, _) = sources.read(text).0?;
        (shows_drafts || !business.draft).then(|| Relative::of(site, &business))
    };
    let may_be_branch = |text: &&BusinessText| text.files().any(|it| it.text.contains("branch_of"));
    let all = sources.businesses.par_iter();
    let branches = all.clone().filter(may_be_branch).filter_map(relative);
    let mut found: Vec<_> = branches.collect();
    let named: HashSet<&str> = found.iter().filter_map(|it| it.brand.as_deref()).collect();
    let brands = all.filter(|text| named.contains(&*text.slug) && !may_be_branch(text));
    let brands: Vec<_> = brands.filter_map(relative).collect();
    found.extend(brands);
    Chains::new(found)
}
