//! `branch_of`, which names another business.

use std::collections::HashMap;

use super::format::BusinessFile;
use super::values::Slug;
use super::yaml::Node;
use super::{BusinessText, Outline};
use crate::diagnostics::{Located, Problem, Report};

/// A suggestion takes a look at every slug.
const MOST_SUGGESTIONS: usize = 20;

/// The brand's file often lies under the defaults that name it.
pub(super) fn brand_of(
    file: &mut BusinessFile,
    slug: &Slug,
    own: &Node,
    report: &mut Report,
) -> Option<Located<Slug>> {
    let brand = file.branch_of.take()?;
    if brand.value == *slug && own.get("branch_of").is_some() {
        let help = "remove `branch_of` here, and give it to the branches";
        let problem = Problem::new("a business cannot be its own branch", help);
        report.error(&brand.at, problem);
    }
    (brand.value != *slug).then_some(brand)
}

/// `all` has those too that could not be read.
pub(super) fn check(
    all: &[BusinessText],
    businesses: &[(&BusinessText, &Outline)],
    report: &mut Report,
) {
    let find = |slug: &str| {
        let at = businesses.binary_search_by(|(text, _)| (*text.slug).cmp(slug));
        businesses.get(at.ok()?)
    };
    let fault = |brand: &str, suggests: bool| {
        if let Some((text, outline)) = find(brand) {
            let (top, _) = outline.brand.as_ref()?;
            let message = format!("`{}` is itself a branch of `{top}`", text.slug);
            let help = format!("brands do not nest; write `branch_of: {top}`");
            return Some(Problem::new(message, help));
        }
        let is_there = all.binary_search_by(|text| (*text.slug).cmp(brand));
        is_there.err()?;
        let others = businesses.iter().filter(|_| suggests);
        let mut renamed = others.clone();
        let renamed = renamed.find(|(_, it)| it.former_slugs.iter().any(|(old, _)| old == brand));
        let otherwise = match renamed {
            Some((text, _)) => format!("its slug is now `{}`", text.slug),
            None => format!("give the slug of the brand's own file, or add `{brand}.yaml`"),
        };
        let brands = others.filter(|(_, it)| it.brand.is_none() && renamed.is_none());
        let slugs = brands.map(|(text, _)| &*text.slug);
        Some(Problem::unknown("brand", brand, slugs, &otherwise))
    };
    let (mut faults, mut found) = (HashMap::new(), 0);
    for (text, outline) in businesses {
        let Some((brand, spot)) = &outline.brand else {
            continue;
        };
        let problem = faults
            .entry(brand)
            .or_insert_with(|| fault(brand, found < MOST_SUGGESTIONS).inspect(|_| found += 1));
        if let Some(problem) = problem {
            report.error(&spot.locate(text), problem.clone());
        }
    }
}
