//! The `hours` and `special_hours` keys.

use std::sync::Arc;

use serde_json::{Value, json};
use shopsign_runtime::hours::{Days, Hours, Schedule, SpecialHours, State};

use super::format::SpecialHoursEntry;
use super::hours;
use super::read::{Read, checked_text};
use super::values::Line;
use super::yaml::{Node, Yaml};
use crate::diagnostics::{Located, Location, Problem, Report};

const LONGEST_RANGE_DAYS: i64 = 3 * 366;

/// A schedule, typed as text, as a list of lines, or as a map of days.
pub struct TypedHours(pub Schedule);

impl Read for TypedHours {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let Yaml::Map(days) = &node.value else {
            let lines: Option<Vec<Located<String>>> =
                Yaml::items(node).iter().map(|line| line_of(line, report)).collect();
            return read_together(&lines?, "\n", hours::read, &node.at, report).map(Self);
        };
        let mut rules = Vec::new();
        // A branch's days come after those of its `_defaults.yaml`, and replace them without question.
        for one_file in days.chunk_by(|(one, _), (other, _)| same_file(&one.at, &other.at)) {
            let lines: Vec<Option<Located<String>>> =
                one_file.iter().map(|(days, times)| day_line(days, times, report)).collect();
            let read = if rules.is_empty() { hours::read } else { hours::read_rules };
            // The doubled mark tells the reader that this is not OpenStreetMap syntax, to be taken as written.
            rules.extend(
                read_together(&lines.into_iter().collect::<Option<Vec<_>>>()?, ";;", read, &node.at, report)?.0,
            );
        }
        (!rules.is_empty()).then_some(Self(Schedule(rules)))
    }

    fn schema() -> Value {
        let lines =
            json!({ "anyOf": [Option::<Line>::schema(), { "type": "array", "items": Option::<Line>::schema() }] });
        json!({ "anyOf": [Line::schema(), lines["anyOf"][1], { "type": "object", "additionalProperties": lines }] })
    }
}

fn line_of(node: &Node, report: &mut Report) -> Option<Located<String>> {
    match &node.value {
        // `- Mon-Fri: 9am-5pm` in a list.
        Yaml::Map(entry) if entry.len() == 1 => day_line(&entry[0].0, &entry[0].1, report),
        _ => Some(Located { value: report.ok(&node.at, checked_text(node, false))?.into(), at: node.at.clone() }),
    }
}

fn day_line(days: &Located<String>, times: &Node, report: &mut Report) -> Option<Located<String>> {
    let shifts: Result<Vec<&str>, Problem> =
        Yaml::items(times).iter().map(|shift| checked_text(shift, false)).collect();
    let shifts = report.ok(&times.at, shifts)?.join(", ").replace([';', '\n'], ", ");
    if shifts.is_empty() {
        report.error(
            &days.at,
            Problem::new(format!("`{}` has no hours", days.value), "give its times, or write `closed`"),
        );
        return None;
    }
    Some(Located { value: format!("{} {shifts}", days.replace('_', " ")), at: days.at.clone() })
}

/// Reads lines as one text, and points at the faulty one if there is just one to blame.
fn read_together(
    lines: &[Located<String>],
    separator: &str,
    read: fn(&str) -> Result<hours::Reading, Problem>,
    whole: &Location,
    report: &mut Report,
) -> Option<Schedule> {
    if lines.is_empty() {
        return None;
    }
    let place = |is_cause: &dyn Fn(Result<hours::Reading, Problem>) -> bool| {
        lines.iter().find(|line| is_cause(read(line))).map_or(whole, |line| &line.at)
    };
    match read(&lines.iter().map(|line| line.as_str()).collect::<Vec<_>>().join(separator)) {
        Ok(reading) => {
            for warning in reading.warnings {
                report
                    .warn(place(&|alone| alone.is_ok_and(|alone| alone.warnings.contains(&warning))), warning.clone());
            }
            Some(reading.schedule)
        }
        Err(problem) => {
            report.error(place(&|alone| alone.is_err_and(|alone| alone == problem)), problem.clone());
            None
        }
    }
}

fn same_file(one: &Location, other: &Location) -> bool {
    Arc::ptr_eq(&one.source, &other.source)
}

/// `entries` has those of the farthest `_defaults.yaml` first, and the business's own last.
pub(super) fn check(
    regular: Option<Located<TypedHours>>,
    entries: Vec<Located<SpecialHoursEntry>>,
    report: &mut Report,
) -> Hours {
    let read = |Located { value, at }| Some(Located { value: report.ok(&at, special_hours(value))?, at });
    let entries: Vec<Located<SpecialHours>> = entries.into_iter().filter_map(read).collect();
    let mut special: Vec<SpecialHours> = Vec::new();
    for one_file in entries.chunk_by(|one, other| same_file(&one.at, &other.at)) {
        check_file(one_file, regular.is_some(), report);
        // The nearer file wins each date that it names, and no other.
        for nearer in one_file {
            special = special.into_iter().flat_map(|farther| outside(farther, nearer)).collect();
        }
        special.extend(one_file.iter().map(|entry| entry.value.clone()));
        special.sort_by_key(|entry| entry.to.duration_since(entry.from));
    }
    special.sort_by_key(|entry| (entry.from, entry.to));
    special.dedup_by_key(|entry| (entry.from, entry.to));
    Hours { regular: regular.map(|hours| hours.value.0), special }
}

fn check_file(entries: &[Located<SpecialHours>], has_regular_hours: bool, report: &mut Report) {
    let is_inside = |inner: &SpecialHours, outer: &SpecialHours| outer.from <= inner.from && inner.to <= outer.to;
    for (at, entry) in entries.iter().enumerate() {
        // One entry may lie inside another. Otherwise neither would clearly win.
        let clashes = |other: &&Located<SpecialHours>| {
            other.from <= entry.to && entry.from <= other.to && is_inside(other, entry) == is_inside(entry, other)
        };
        if let Some(other) = entries[..at].iter().find(clashes) {
            let message = format!("these dates overlap those at {}", other.at.describe());
            report.error(
                &entry.at,
                Problem::new(message, "give each date once; a shorter entry may lie wholly inside a longer one"),
            );
        } else if !has_regular_hours && entry.only_on_open_days {
            let message = "bare times in a range apply to the days that are normally open, but there are no `hours`";
            report.error(&entry.at, Problem::new(message, "name the days, as in `Mon-Fri 9am-1pm`"));
        }
    }
}

/// The parts of an entry before and after another.
fn outside(entry: SpecialHours, other: &SpecialHours) -> Vec<SpecialHours> {
    let before = other.from.yesterday().map(|last| SpecialHours { to: entry.to.min(last), ..entry.clone() });
    let after = other.to.tomorrow().map(|first| SpecialHours { from: entry.from.max(first), ..entry });
    [before, after].into_iter().flatten().filter(|part| part.from <= part.to).collect()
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
    let hours = entry.hours.value.0;
    let is_bare_times = hours.0.iter().all(|rule| rule.days == Days::default())
        && hours.0.iter().any(|rule| rule.state != State::Closed);
    Ok(SpecialHours {
        from,
        to,
        only_on_open_days: from != to && is_bare_times,
        hours,
        note: entry.note.map(|note| note.to_string()),
    })
}
