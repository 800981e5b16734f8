//! `booking.tables`.

use std::collections::{BTreeSet, HashSet};

use shopsign_model::manifest::Table;

use super::keys::TableEntry;
use super::names::Names;
use super::services::Services;
use crate::diagnostics::{Problem, Report};

const MOST_OF_A_KIND: u16 = 1_000;

/// Gives each service its tables, and returns them with the smallest first.
pub(super) fn add(
    entries: &[TableEntry],
    done_by_staff: &HashSet<usize>,
    services: &mut Services,
    report: &mut Report,
) -> Vec<Table> {
    let mut by_size = Vec::from_iter(entries);
    by_size.sort_by_key(|entry| entry.seats.1);
    let (mut names, mut tables) = (Names::default(), Vec::new());
    for (at, entry) in by_size.into_iter().enumerate() {
        let listed = entry.services.iter();
        let mut served: BTreeSet<usize> = listed
            .filter_map(|name| services.find(name, report))
            .collect();
        if entry.services.is_empty() {
            served.extend((0..services.all.len()).filter(|place| !done_by_staff.contains(place)));
        }
        served.retain(|&place| !services.all[place].is_class());
        if served.is_empty() {
            let help = "name one in its `services`; a class has seats of its own";
            report.error(
                &entry.name.at,
                Problem::new("no service takes this table", help),
            );
        }
        served
            .into_iter()
            .for_each(|place| services.all[place].tables.push(at));
        if let Some(count) = entry
            .count
            .as_ref()
            .filter(|it| !(1..=MOST_OF_A_KIND).contains(&it.value))
        {
            let message = format!("`count` must be from 1 to {MOST_OF_A_KIND}");
            report.error(
                &count.at,
                Problem::new(message, "change it, or remove the table"),
            );
        }
        tables.push(Table {
            label: names.add_resource(at, &entry.name, entry.id.as_ref(), report),
            least: entry.seats.0,
            most: entry.seats.1,
            count: entry.count.as_deref().copied().unwrap_or(1),
        });
    }
    tables
}
