//! Hours in each of the shapes that YAML allows.

use std::sync::Arc;

use serde_json::{Value, json};
use shopsign_model::hours::Schedule;

use super::hours;
use super::read::{Read, checked_text};
use super::values::Line;
use super::yaml::{Node, Yaml};
use crate::diagnostics::{Located, Location, Problem, Report};

/// A schedule, typed as text, as a list of lines, or as a map of days.
pub struct TypedHours(pub Schedule);

/// The starts of a class, in the same shapes.
pub struct TypedStarts(pub Schedule);

type Reader = fn(&str) -> Result<hours::Reading, Problem>;

impl Read for TypedStarts {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        read_shape(node, [hours::read_starts; 2], report).map(Self)
    }

    fn schema() -> Value {
        schema("starts")
    }
}

impl Read for TypedHours {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        read_shape(node, [hours::read, hours::read_rules], report).map(Self)
    }

    fn schema() -> Value {
        schema("hours")
    }
}

fn schema(format: &str) -> Value {
    let lines = json!({ "anyOf": [Option::<Line>::schema(), { "type": "array", "items": Option::<Line>::schema() }] });
    json!({ "anyOf": [Line::schema(), lines["anyOf"][1], { "type": "object", "additionalProperties": lines }], "x-format": format })
}

/// `overlay` reads the days that a nearer file lays over those of its `_defaults.yaml`.
fn read_shape(node: &Node, [whole, overlay]: [Reader; 2], report: &mut Report) -> Option<Schedule> {
    let Yaml::Map(days) = &node.value else {
        let lines: Option<Vec<Located<String>>> = Yaml::items(node)
            .iter()
            .map(|line| line_of(line, report))
            .collect();
        return read_together(&lines?, "\n", whole, &node.at, report);
    };
    let mut rules = Vec::new();
    // A branch's days replace those of its `_defaults.yaml` without question.
    for one_file in days.chunk_by(|(one, _), (other, _)| same_file(&one.at, &other.at)) {
        let lines: Vec<Option<Located<String>>> = one_file
            .iter()
            .map(|(days, times)| day_line(days, times, report))
            .collect();
        let lines = lines.into_iter().collect::<Option<Vec<_>>>()?;
        let read = if rules.is_empty() { whole } else { overlay };
        // The doubled mark tells the reader that this is not OpenStreetMap syntax, to be taken as
        // written.
        rules.extend(read_together(&lines, ";;", read, &node.at, report)?.0);
    }
    (!rules.is_empty()).then_some(Schedule(rules))
}

fn line_of(node: &Node, report: &mut Report) -> Option<Located<String>> {
    match &node.value {
        // `- Mon-Fri: 9am-5pm` in a list.
        Yaml::Map(entry) if entry.len() == 1 => day_line(&entry[0].0, &entry[0].1, report),
        _ => Some(Located {
            value: report.ok(&node.at, checked_text(node, false))?.into(),
            at: node.at.clone(),
        }),
    }
}

fn day_line(days: &Located<String>, times: &Node, report: &mut Report) -> Option<Located<String>> {
    let shifts: Result<Vec<&str>, Problem> = Yaml::items(times)
        .iter()
        .map(|shift| checked_text(shift, false))
        .collect();
    let shifts = report
        .ok(&times.at, shifts)?
        .join(", ")
        .replace([';', '\n'], ", ");
    if shifts.is_empty() {
        report.error(
            &days.at,
            Problem::new(
                format!("`{}` has no hours", days.value),
                "give its times, or write `closed`",
            ),
        );
        return None;
    }
    Some(Located {
        value: format!("{} {shifts}", days.replace('_', " ")),
        at: days.at.clone(),
    })
}

/// Reads lines as one text, and points at the faulty one if there is just one to blame.
fn read_together(
    lines: &[Located<String>],
    separator: &str,
    read: Reader,
    whole: &Location,
    report: &mut Report,
) -> Option<Schedule> {
    if lines.is_empty() {
        return None;
    }
    let place = |is_cause: &dyn Fn(Result<hours::Reading, Problem>) -> bool| {
        lines
            .iter()
            .find(|line| is_cause(read(line)))
            .map_or(whole, |line| &line.at)
    };
    match read(
        &lines
            .iter()
            .map(|line| line.as_str())
            .collect::<Vec<_>>()
            .join(separator),
    ) {
        Ok(reading) => {
            for warning in reading.warnings {
                report.warn(
                    place(&|alone| alone.is_ok_and(|alone| alone.warnings.contains(&warning))),
                    warning.clone(),
                );
            }
            Some(reading.schedule)
        }
        Err(problem) => {
            report.error(
                place(&|alone| alone.is_err_and(|alone| alone == problem)),
                problem.clone(),
            );
            None
        }
    }
}

pub(super) fn same_file(one: &Location, other: &Location) -> bool {
    Arc::ptr_eq(&one.source, &other.source)
}
