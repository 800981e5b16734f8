//! Reads opening hours, in OpenStreetMap syntax or as people type them.
//!
//! A wrong reading is far worse than a refusal, so any word that is not understood, and any text with two readings,
//! is refused. Text goes to `tokens`, tokens to `rules` made of `days` and `times`, and rules through a `review`.

mod cursor;
mod days;
mod review;
mod rules;
#[cfg(test)]
mod tests;
mod times;
mod tokens;
mod vocabulary;

use shopsign_runtime::hours::Schedule;

use crate::diagnostics::Problem;

const LONGEST_TEXT: usize = 2_000;
const HOW_TO_WRITE: &str =
    "write hours as `Mon-Fri 9am-5pm; Sat 10am-2pm` or `Mo-Fr 09:00-17:00`, and put remarks in `hours_note`";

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
    if text.chars().count() > LONGEST_TEXT {
        return Err(Problem::new(
            format!("these hours are longer than {LONGEST_TEXT} characters"),
            "move single dates to `special_hours`",
        ));
    }
    let tokens = tokens::split(text)?;
    let mut cursor = cursor::Cursor::new(&tokens);
    let mut rules = rules::read(&mut cursor)?;
    review::review(&mut rules, &mut cursor)?;
    Ok(Reading { schedule: Schedule(rules), warnings: cursor.warnings })
}

fn unreadable(why: impl Into<String>) -> Problem {
    Problem::new(why, HOW_TO_WRITE)
}
