//! The `other_hours` key: a kitchen, a counter or a line with hours of its own.

use std::collections::HashSet;

use shopsign_model::hours::{DAY, Hours, OtherHours, Schedule, Tie};
use shopsign_model::manifest::comparable;

use super::format::OtherHoursEntry;
use super::schedule;
use crate::diagnostics::{Problem, Report};

/// Each is in every answer about hours.
const MOST: usize = 50;

pub(super) fn check(
    entries: Vec<OtherHoursEntry>,
    opening: &Hours,
    report: &mut Report,
) -> Vec<OtherHours> {
    if let Some(one_more) = entries.get(MOST) {
        let message = format!("there are more than {MOST} `other_hours`");
        report.error(
            &one_more.name.at,
            Problem::new(message, "make a business of each branch"),
        );
    }
    let mut seen = HashSet::new();
    let read = |entry: OtherHoursEntry| {
        if !seen.insert(comparable(&entry.name)) {
            let message = format!("`{}` has hours already", entry.name.value);
            report.error(
                &entry.name.at,
                Problem::new(message, "join the two, or rename one"),
            );
        }
        OtherHours {
            name: entry.name.to_string(),
            tie: tie(&entry.hours.0, opening.regular.as_ref()),
            hours: schedule::check(Some(entry.hours), entry.special_hours, report),
        }
    };
    entries.into_iter().take(MOST).map(read).collect()
}

/// In a usual week.
pub(super) fn lies_inside(own: &Schedule, opening: Option<&Schedule>) -> bool {
    (0..7).all(|weekday| {
        let around = opening.map(|opening| opening.usual_plan(weekday).open_times());
        let fits = |&(start, end): &(u16, u16)| {
            around
                .iter()
                .flatten()
                .any(|&(from, to)| from <= start && end <= to)
        };
        own.usual_plan(weekday).open_times().iter().all(fits)
    })
}

fn tie(own: &Schedule, opening: Option<&Schedule>) -> Tie {
    if (0..7).all(|weekday| own.usual_plan(weekday).open_times() == [(0, DAY)]) {
        Tie::None
    } else if lies_inside(own, opening) {
        Tie::Inside
    } else {
        Tie::Beside
    }
}
