//! Reads the starts of a class: days as in any hours, and times with no end.

use crate::hours::{End, Join, Rule, Schedule, State, Time, TimeSpan};

use super::cursor::Cursor;
use super::{Reading, rules, tokens_of};
use crate::typed::Problem;

/// Each rule adds its starts to the others, and `off` takes away all that came before it.
pub fn read_starts(text: &str) -> Result<Reading, Problem> {
    let tokens = tokens_of(&text.replace(" at ", " "))?;
    let mut cursor = Cursor::new(&tokens);
    cursor.has_starts = true;
    let mut rules = rules::read(&mut cursor)?;
    let is_start = |span: &TimeSpan| matches!(span, TimeSpan(Time::Clock(_), End::Point));
    let has_starts = |rule: &Rule| {
        rule.state == State::Open && !rule.times.is_empty() && rule.times.iter().all(is_start)
    };
    let is_off = |rule: &Rule| rule.state == State::Closed && rule.times.is_empty();
    if !rules.iter().any(has_starts) || !rules.iter().all(|rule| has_starts(rule) || is_off(rule)) {
        return Err(Problem::new(
            "a class needs days with the times at which it starts, and no ends",
            "write such as `Mo,We 07:00; Sa 09:30`; its length is the service's `duration`",
        ));
    }
    for rule in rules.iter_mut().skip(1) {
        rule.join = if is_off(rule) {
            Join::Replace
        } else {
            Join::Add
        };
    }
    Ok(Reading {
        schedule: Schedule(rules),
        warnings: Vec::new(),
    })
}
