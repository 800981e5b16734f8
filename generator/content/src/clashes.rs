//! Faults that show only between businesses, or between one and the site.

use std::collections::{HashMap, HashSet};

use super::outline::{Marked, Spot};
use super::{BusinessText, Outline, SiteFile, Sources, brands};
use crate::diagnostics::{Location, Problem, Report};

/// The routes of the shared host. Site files have a dot in their names, which no slug has.
pub const RESERVED_SLUGS: [&str; 5] = ["mcp", "api", "owner", "healthz", "server-card"];

/// A name that one business takes for itself.
#[derive(Clone, Copy)]
struct Claim<'a> {
    name: &'a str,
    spot: Spot,
    text: &'a BusinessText,
}

impl<'a> Claim<'a> {
    fn each(marked: &'a [Marked], text: &'a BusinessText) -> impl Iterator<Item = Self> {
        marked.iter().map(move |(name, spot)| Self {
            name,
            spot: *spot,
            text,
        })
    }

    fn at(self) -> Location {
        self.spot.locate(self.text)
    }
}

/// Checks businesses that are in order of slug.
pub fn check_between(
    sources: &Sources,
    businesses: &[(&BusinessText, &Outline)],
    report: &mut Report,
) {
    let slugs = businesses.iter().flat_map(|&(text, outline)| {
        let present = Claim {
            name: &text.slug,
            spot: Spot::default(),
            text,
        };
        std::iter::once(present).chain(Claim::each(&outline.former_slugs, text))
    });
    let slugs = Vec::from_iter(slugs);
    for slug in slugs
        .iter()
        .filter(|slug| RESERVED_SLUGS.contains(&slug.name))
    {
        let message = format!(
            "the slug `{}` would hide one of the site's own addresses",
            slug.name
        );
        report.error(&slug.at(), Problem::new(message, "rename the file"));
    }
    let clashing_slugs = unique(
        slugs,
        "slug",
        "rename one of the files, or remove the former slug",
        report,
    );

    let ids = businesses
        .iter()
        .flat_map(|(text, outline)| Claim::each(std::slice::from_ref(&outline.id), text));
    let ids = ids.filter(|id| !clashing_slugs.contains(id.name));
    unique(
        ids,
        "id",
        "give each business its own `id`, or they would share their leads",
        report,
    );

    let hosts = businesses
        .iter()
        .flat_map(|(text, outline)| Claim::each(&outline.hosts, text));
    unique(
        hosts,
        "domain",
        "a domain answers for one business alone",
        report,
    );
    if let Some((site, _)) = &sources.site {
        check_shared_hosts(site, businesses, report);
    }
    brands::check(&sources.businesses, businesses, report);
    check_shared_translations(&sources.businesses, businesses, report);
}

/// A translation in defaults may be of what only some of the businesses below them have.
fn check_shared_translations(
    all: &[BusinessText],
    businesses: &[(&BusinessText, &Outline)],
    report: &mut Report,
) {
    let mut others: HashMap<&str, usize> = HashMap::new();
    for source in all.iter().flat_map(|text| &text.defaults) {
        *others.entry(&source.path).or_default() += 1;
    }
    let mut lacking = HashMap::new();
    for (text, outline) in businesses {
        for (problem, spot) in &outline.idle_translations {
            let (path, place) = spot.in_file(text);
            let count = lacking.entry((path, place)).or_insert(0);
            *count += 1;
            if others.get(path) == Some(count) {
                report.error(&spot.locate(text), problem.clone());
            }
        }
    }
}

/// Reports each name that is claimed twice, and returns those names.
fn unique<'a>(
    claims: impl IntoIterator<Item = Claim<'a>>,
    what: &str,
    help: &str,
    report: &mut Report,
) -> HashSet<&'a str> {
    let mut seen = HashMap::new();
    let mut repeated = HashSet::new();
    for claim in claims {
        if let Some(first) = seen.insert(claim.name, claim) {
            let [first, second] = [first, claim].map(|claim| claim.at().describe());
            let message = format!(
                "the {what} `{}` is used by both {first} and {second}",
                claim.name
            );
            report.error(&claim.at(), Problem::new(message, help));
            repeated.insert(claim.name);
        }
    }
    repeated
}

/// A business's host answers for that business alone, so no other can then rely on it.
fn check_shared_hosts(
    site: &SiteFile,
    businesses: &[(&BusinessText, &Outline)],
    report: &mut Report,
) {
    let shared = Vec::from_iter(
        site.runtime_url
            .iter()
            .chain([&site.base_url])
            .map(|url| url.host()),
    );
    let published = || businesses.iter().filter(|(_, outline)| !outline.draft);
    for (owner, outline) in published() {
        let mut hosts = Claim::each(&outline.hosts, owner);
        let Some(host) = hosts.find(|host| shared.iter().any(|shared| shared == host.name)) else {
            continue;
        };
        if let Some((other, _)) =
            published().find(|(text, other)| text.slug != owner.slug && other.needs_shared_host)
        {
            let message = format!(
                "`{}` is the site's own host, so {} could not be reached",
                host.name, other.own.path
            );
            let help = "give this business another domain, or give every other business its own";
            report.error(&host.at(), Problem::new(message, help));
        }
    }
}
