//! Sorts a page's own organisations into businesses: one for each location, however many nodes
//! describe it.

use super::graph::{Graph, Thing};
use super::ownership::{Parties, bare_name, business_type};
use crate::identity::last_digits;
use crate::text::{excerpt, folded};

const MOST_ORGANISATIONS: usize = 1_000;
/// Without one of these, a node with no name says nothing about a business.
const FACTS: [&str; 5] = [
    "address",
    "telephone",
    "email",
    "geo",
    "openingHoursSpecification",
];

pub(super) struct Subject<'a> {
    pub(super) thing: Thing<'a>,
    /// The chain and the website that it belongs to. They lend it a name, a web address and
    /// profiles, but no contacts.
    pub(super) wider: Vec<Thing<'a>>,
    /// The names of organisations that were not taken for it.
    pub(super) passed_over: Vec<String>,
}

/// What tells one location from another, folded.
struct Marks {
    name: String,
    street: String,
    city: String,
    phone: String,
}

impl Marks {
    fn of(thing: &Thing<'_>) -> Self {
        let address = thing.things("address").into_iter().next();
        let part = |key| {
            address
                .as_ref()
                .map(|address| folded(&address.text(key)))
                .unwrap_or_default()
        };
        let phone = last_digits(&thing.text("telephone"));
        let street = if address.is_some() {
            part("streetAddress")
        } else {
            folded(&thing.text("address"))
        };
        Self {
            name: bare_name(thing),
            street,
            city: part("addressLocality"),
            phone,
        }
    }

    fn may_be(&self, other: &Self) -> bool {
        let agree = |one: &str, other: &str| one.is_empty() || other.is_empty() || one == other;
        // An address on one line starts with its street.
        let streets_agree =
            self.street.starts_with(&other.street) || other.street.starts_with(&self.street);
        agree(&self.name, &other.name) && streets_agree && agree(&self.city, &other.city)
    }

    fn is_same_location(&self, other: &Self) -> bool {
        let has_streets = !self.street.is_empty() && !other.street.is_empty();
        self.may_be(other)
            && (has_streets
                || self.phone.is_empty()
                || other.phone.is_empty()
                || self.phone == other.phone)
    }
}

/// The businesses, or why there is none.
pub(super) fn find<'a>(
    graph: &'a Graph<'a>,
    parties: Parties<'a>,
) -> Result<Vec<Subject<'a>>, String> {
    if parties.own.len() > MOST_ORGANISATIONS {
        return Err(format!(
            "it describes more than {MOST_ORGANISATIONS} businesses"
        ));
    }
    let had_empty_node = !parties.own.is_empty();
    let says_anything = |thing: &Thing<'_>| {
        thing.has("name") || thing.has("legalName") || FACTS.iter().any(|key| thing.has(key))
    };
    let (locations, organisations): (Vec<_>, Vec<_>) = parties
        .own
        .into_iter()
        .filter(says_anything)
        .partition(|thing| business_type(thing).is_some());
    let (mut locations, mut organisations) = (joined(locations), joined(organisations));
    if locations.is_empty() {
        locations = std::mem::take(&mut organisations);
    }
    if locations.is_empty() {
        return Err(why_none(graph, had_empty_node, &parties.others));
    }
    let sites: Vec<Thing<'a>> = graph
        .tops()
        .into_iter()
        .filter(|top| top.is("WebSite"))
        .collect();
    let is_alone = locations.len() == 1;
    let subject = |(thing, marks): (Thing<'a>, Marks)| {
        let is_namesake = |name: &str| {
            marks.name.is_empty() || (!name.is_empty() && marks.name.starts_with(name))
        };
        // A parent of another name is an owner, whose website is not this business's.
        let parents = ["parentOrganization", "branchOf"]
            .into_iter()
            .flat_map(|key| thing.things(key));
        let wider = parents
            .filter(|parent| is_namesake(&bare_name(parent)))
            .collect();
        let mut subject = Subject {
            thing,
            wider,
            passed_over: Vec::new(),
        };
        for (organisation, theirs) in &organisations {
            if is_alone
                && marks.may_be(theirs)
                && (!marks.name.is_empty() || organisations.len() == 1)
            {
                subject.thing.absorb(organisation);
            } else if is_namesake(&theirs.name) {
                subject.wider.push(organisation.clone());
            } else if is_alone && !theirs.name.is_empty() {
                subject
                    .passed_over
                    .push(organisation.first_text(&["name", "legalName"]));
            }
        }
        subject.wider.extend(
            sites
                .iter()
                .filter(|site| is_namesake(&bare_name(site)))
                .cloned(),
        );
        subject
    };
    Ok(locations.into_iter().map(subject).collect())
}

fn joined(things: Vec<Thing<'_>>) -> Vec<(Thing<'_>, Marks)> {
    let mut marked: Vec<_> = things
        .into_iter()
        .map(|thing| (Marks::of(&thing), thing))
        .collect();
    // Nodes with an address come first, so that one without can be seen to fit several.
    marked.sort_by_key(|(marks, _)| marks.street.is_empty() && marks.city.is_empty());
    let mut groups: Vec<(Thing<'_>, Marks)> = Vec::new();
    for (marks, thing) in marked {
        let mut fitting = groups
            .iter_mut()
            .filter(|(_, known)| known.is_same_location(&marks));
        match (fitting.next(), fitting.next()) {
            (Some((known, known_marks)), None) => {
                known.absorb(&thing);
                *known_marks = Marks::of(known);
            }
            // It is the chain itself, and no further branch.
            (Some(_), Some(_)) if marks.street.is_empty() && marks.city.is_empty() => {}
            _ => groups.push((thing, marks)),
        }
    }
    groups
}

fn why_none<'a>(graph: &'a Graph<'a>, had_empty_node: bool, others: &[String]) -> String {
    if had_empty_node {
        return "the business in its JSON-LD is empty: it has no name, address, phone or email"
            .into();
    }
    let mut kinds: Vec<&str> = graph.tops().iter().flat_map(Thing::types).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let mut cause = String::from("its JSON-LD describes no business of its own");
    if !kinds.is_empty() {
        cause += &format!(", only {}", excerpt(&kinds.join(", ")));
    }
    others
        .iter()
        .take(3)
        .fold(cause, |cause, other| format!("{cause}; {other}"))
}
