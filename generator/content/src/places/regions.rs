//! States, provinces and counties, by any of their names.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use shopsign_model::manifest::comparable;

use super::table::Table;
use crate::read::Scalar;
use crate::values::Country;

static TABLE: Table = Table::new(include_str!("regions.txt"));

/// One entry of ISO 3166-2.
#[derive(Debug)]
pub struct Region {
    /// Such as `DE-BY`.
    pub code: &'static str,
    parent: &'static str,
    /// In their comparable form, with the code.
    pub names: Vec<String>,
}

fn of_country(country: &str) -> Arc<[Arc<Region>]> {
    static READ: Mutex<BTreeMap<String, Arc<[Arc<Region>]>>> = Mutex::new(BTreeMap::new());
    let read = |mut cells: std::str::Split<'static, char>| {
        let (code, parent) = (cells.next()?, cells.next()?);
        let mut names = Vec::from_iter(
            [code, code.get(3..)?]
                .into_iter()
                .chain(cells)
                .map(comparable),
        );
        names.sort();
        names.dedup();
        Some(Arc::new(Region {
            code,
            parent,
            names,
        }))
    };
    let mut known = READ.lock().unwrap_or_else(PoisonError::into_inner);
    let regions = known.entry(country.into());
    Arc::clone(regions.or_insert_with(|| TABLE.rows(country).filter_map(read).collect()))
}

impl Region {
    /// The region of that country that has the name or code, and then each that it lies in. Empty
    /// if there is none, or if the name fits two that lie apart.
    pub fn lineage(country: &str, name: &str) -> Vec<Arc<Self>> {
        let (all, name) = (of_country(country), comparable(name));
        let lineage = |region| {
            let parent = |below: &&Arc<Self>| all.iter().find(|other| other.code == below.parent);
            Vec::from_iter(std::iter::successors(Some(region), parent).cloned())
        };
        let named = all.iter().filter(|region| region.names.contains(&name));
        let lineages = Vec::from_iter(named.map(lineage));
        // Madrid is a province within Madrid. The wider is right for both.
        let holds_all = |wide: &&Vec<Arc<Self>>| {
            let is_in = |narrow: &Vec<Arc<Self>>| narrow.iter().any(|one| one.code == wide[0].code);
            lineages.iter().all(is_in)
        };
        lineages.iter().find(holds_all).cloned().unwrap_or_default()
    }
}

/// A country's codes and names, in their comparable form.
pub fn country_names(country: &Country) -> Vec<String> {
    let known = celes::Country::from_alpha2(&**country).ok();
    let formal = known.iter().flat_map(|known| {
        // The last word of "The Republic of India" is its name, if it can be read as such.
        let short = known
            .long_name
            .rsplit(" Of ")
            .flat_map(|end| end.rsplit(" of "))
            .next();
        let short = short.filter(|short| Country::parse(short).as_ref() == Ok(country));
        [known.alpha3, known.long_name.trim_start_matches("The ")]
            .into_iter()
            .chain(short)
    });
    let all = formal.map(String::from).chain([country.to_string()]);
    let everyday = country.everyday_names().map(comparable);
    all.map(|name| comparable(&name)).chain(everyday).collect()
}
