//! Reads opening hours, in OpenStreetMap syntax or as people type them.
//!
//! A wrong reading is far worse than a refusal, so any word that is not understood, and any text
//! with two readings, is refused. Text goes to `tokens`, tokens to `rules` made of `days` and
//! `times`, and rules through a `review`.

mod cursor;
mod dates;
mod days;
mod refusal;
mod review;
mod rules;
mod starts;
#[cfg(test)]
mod tests;
mod times;
mod token;
mod tokens;
mod vocabulary;

use crate::hours::{Rule, Schedule, State, Weekdays};

use crate::typed::Problem;
pub use starts::read_starts;

const LONGEST_TEXT: usize = 2_000;

/// A schedule, with what looks like a slip in it.
#[derive(Debug)]
pub struct Reading {
    /// The one meaning of the text.
    pub schedule: Schedule,
    /// What was read as written, but may not be what was meant.
    pub warnings: Vec<Problem>,
}

/// Reads hours, or says why they cannot be read and how to write them.
pub fn read(text: &str) -> Result<Reading, Problem> {
    let mut reading = read_rules(text)?;
    let Schedule(rules) = &mut reading.schedule;
    // `closed Mondays` says nothing of other days, which would otherwise all count as closed too.
    let closed_days = rules
        .iter()
        .filter(|rule| rule.days.is_weekly() && rule.times.is_empty())
        .fold(0, |days, rule| {
            days | if rule.days.weekdays.0 == 0 {
                Weekdays::ALL.0
            } else {
                rule.days.weekdays.0
            }
        });
    if rules.iter().all(|rule| rule.state == State::Closed) && closed_days != Weekdays::ALL.0 {
        rules.insert(
            0,
            Rule {
                state: State::Unknown,
                ..Rule::default()
            },
        );
        reading.warnings.push(Problem::new(
            "these hours say only when you are closed, so agents are told that the rest is unknown",
            "add the opening times",
        ));
    }
    Ok(reading)
}

/// Like [`read`], for rules that will be laid over others and so need not be complete.
pub fn read_rules(text: &str) -> Result<Reading, Problem> {
    let tokens = tokens_of(text)?;
    let mut cursor = cursor::Cursor::new(&tokens);
    let mut rules = rules::read(&mut cursor)?;
    review::review(&mut rules, &mut cursor)?;
    Ok(Reading {
        schedule: Schedule(rules),
        warnings: cursor.warnings,
    })
}

fn tokens_of(text: &str) -> Result<Vec<token::Token>, Problem> {
    if text.chars().count() > LONGEST_TEXT {
        return Err(Problem::new(
            format!("these hours are longer than {LONGEST_TEXT} characters"),
            "move single dates to `special_hours`",
        ));
    }
    tokens::split(text)
}
