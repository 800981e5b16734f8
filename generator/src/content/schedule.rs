//! The `hours` and `special_hours` keys.

use serde_json::Value;
use shopsign_runtime::hours::{Hours, Schedule, SpecialHours};

use super::format::SpecialHoursEntry;
use super::hours;
use super::read::{Read, checked_text};
use super::values::Line;
use super::yaml::Node;
use crate::diagnostics::{Located, Problem, Report};

const LONGEST_RANGE_DAYS: i64 = 3 * 366;

/// A schedule, however it was typed.
pub struct TypedHours(pub Schedule);

impl Read for TypedHours {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let reading = report.ok(&node.at, checked_text(node, false).and_then(hours::read))?;
        reading.warnings.into_iter().for_each(|warning| report.warn(&node.at, warning));
        Some(Self(reading.schedule))
    }

    fn schema() -> Value {
        Line::schema()
    }
}

pub(super) fn check(
    regular: Option<Located<TypedHours>>,
    entries: Vec<Located<SpecialHoursEntry>>,
    report: &mut Report,
) -> Hours {
    let mut special: Vec<Located<SpecialHours>> = Vec::new();
    for Located { value: entry, at } in entries {
        let Some(value) = report.ok(&at, special_hours(entry)) else { continue };
        // One entry may lie inside another. Otherwise neither would clearly win.
        let is_inside = |inner: &SpecialHours, outer: &SpecialHours| outer.from <= inner.from && inner.to <= outer.to;
        let clashes = |other: &&Located<SpecialHours>| {
            other.from <= value.to && value.from <= other.to && is_inside(other, &value) == is_inside(&value, other)
        };
        if let Some(other) = special.iter().find(clashes) {
            let message = format!("these dates overlap those at {}", other.at.describe());
            report.error(
                &at,
                Problem::new(message, "give each date once; a shorter entry may lie wholly inside a longer one"),
            );
        } else if regular.is_none() && value.only_on_open_days() {
            report.error(
                &at,
                Problem::new(
                    "bare times in a range apply to the days that are normally open, but there are no `hours`",
                    "name the days, as in `Mon-Fri 9am-1pm`",
                ),
            );
        }
        special.push(Located { value, at });
    }
    special.sort_by_key(|entry| (entry.from, entry.to));
    Hours {
        regular: regular.map(|hours| hours.value.0),
        special: special.into_iter().map(|entry| entry.value).collect(),
    }
}

fn special_hours(entry: SpecialHoursEntry) -> Result<SpecialHours, Problem> {
    let (from, to) = match (entry.date, entry.from, entry.to) {
        (Some(date), None, None) => (date, date),
        (None, Some(from), Some(to)) if to < from => {
            return Err(Problem::new("`to` is before `from`", "check the years, or swap the two"));
        }
        (None, Some(from), Some(to)) if to.duration_since(from).as_hours() / 24 > LONGEST_RANGE_DAYS => {
            return Err(Problem::new(
                "this range is longer than three years",
                "check the years, or change `hours` itself",
            ));
        }
        (None, Some(from), Some(to)) => (from, to),
        _ => return Err(Problem::new("special hours need their dates", "give `date`, or both `from` and `to`")),
    };
    Ok(SpecialHours { from, to, hours: entry.hours.value.0, note: entry.note.map(|note| note.to_string()) })
}
