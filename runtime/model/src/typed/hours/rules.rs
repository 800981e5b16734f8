//! Pairs days with times, in either order.

use crate::hours::{DAY, Days, Join, Rule, State, TimeSpan, Weekdays};

use super::cursor::Cursor;
use super::days::{self, starts_days};
use super::refusal::unreadable;
use super::times::{self, starts_times};
use super::token::Token::{self, *};
use crate::typed::Problem;

pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Vec<Rule>, Problem> {
    let mut rules = Vec::new();
    let mut join = Join::Replace;
    while !cursor.rest.is_empty() {
        let rule = Rule {
            join,
            ..rule(cursor, rules.last())?
        };
        add(&mut rules, rule, cursor)?;
        join = separator(cursor);
    }
    if rules.iter().all(|rule| {
        rule.times.is_empty() && rule.state == State::Unknown && rule.days == Days::default()
    }) {
        return Err(Problem::new(
            "these hours give no times",
            "put text in `hours_note`, and leave `hours` out",
        ));
    }
    Ok(rules)
}

/// To OpenStreetMap, times with no days are for every day. People mean the days before them.
fn add(rules: &mut Vec<Rule>, mut rule: Rule, cursor: &Cursor<'_>) -> Result<(), Problem> {
    let has_days = |rule: &Rule| rule.days != Days::default();
    let is_shift = |rule: &Rule| rule.state == State::Open && !rule.times.is_empty();
    let adds_times = rule.join == Join::Add && !rule.times.is_empty();
    match rules.last_mut() {
        _ if has_days(&rule) => {}
        Some(previous) if has_days(previous) && !cursor.exact && rule.comment.is_none() => {
            if adds_times && is_shift(previous) && is_shift(&rule) {
                previous.times.append(&mut rule.times);
                return times::check_ends(&previous.times, false);
            }
            if cursor.rest.is_empty() {
                return Err(Problem::new(
                    "the last times in these hours name no days",
                    "put days before them, or join split shifts with `,`",
                ));
            }
        }
        _ => {}
    }
    // Printed with no days, they would read as more times of the rule before.
    if adds_times && !has_days(&rule) {
        rule.days.weekdays = Weekdays::ALL;
    }
    rules.push(rule);
    Ok(())
}

fn separator(cursor: &mut Cursor<'_>) -> Join {
    if cursor.list_goes_on(":", starts_days) {
        cursor.exact = false;
    }
    let length = cursor
        .rest
        .iter()
        .take_while(|token| matches!(token, Fallback | Symbol(';' | ',' | '|' | '.' | '/' | '&')))
        .count();
    let marks = &cursor.rest[..length];
    cursor.skip(length);
    cursor.exact &= cursor.rest.is_empty() || matches!(marks, [Fallback | Symbol(';' | ',')]);
    if marks.contains(&Fallback) {
        Join::Fallback
    } else if marks.contains(&Symbol(';')) {
        Join::Replace
    } else {
        Join::Add
    }
}

fn rule(cursor: &mut Cursor<'_>, previous: Option<&Rule>) -> Result<Rule, Problem> {
    if matches!(cursor.rest, [Open, rest @ ..] if starts_days(rest)) {
        cursor.skip(1);
    }
    if matches!(cursor.rest, [Except, ..]) && previous.is_none_or(|rule| rule.state != State::Open)
    {
        return Err(unreadable("`except` must follow opening times"));
    }
    if starts_days(cursor.rest) {
        let days = days::read(cursor)?;
        if matches!(cursor.rest, [Symbol(',' | '-' | '='), rest @ ..] if starts_times(rest) || matches!(rest, [Closed, ..]))
        {
            cursor.skip(1);
        }
        if let Some(rule) = closed_with_what_follows(cursor) {
            return Ok(Rule { days, ..rule });
        }
        if matches!(cursor.rest, [Except, ..]) {
            return Err(Problem::new(
                "`except` must follow the times",
                "write it as `daily 9am-5pm except Sunday`",
            ));
        }
        if matches!(
            cursor.rest,
            [] | [Symbol(';'), ..] | [Open] | [Open, Symbol(';'), ..]
        ) {
            // OpenStreetMap would say open all day and night, which is seldom what an owner means.
            cursor.take(&Open);
            let message =
                format!("`{days}` has no times, so agents are told only that you may be open then");
            cursor.warnings.push(Problem::new(
                message,
                "add the times, `24 hours` or `closed`",
            ));
            return Ok(Rule {
                days,
                state: State::Unknown,
                ..Rule::default()
            });
        }
        return Ok(Rule {
            days,
            ..body(cursor)?
        });
    }
    let mut rule = body(cursor)?;
    cursor.take_symbol(':');
    if starts_days(cursor.rest) {
        // `9am-5pm Mon-Fri`, `closed Sunday`.
        cursor.exact = false;
        let listed = cursor.rest;
        rule.days = days::read(cursor)?;
        let may_have_two_owners = listed[..listed.len() - cursor.rest.len()].contains(&Symbol(','));
        if starts_body(cursor.rest) && (may_have_two_owners || !days_come_next(cursor)) {
            return Err(Problem::new(
                "it is not clear which times belong to which days",
                "put the days first, and `;` between rules",
            ));
        }
    }
    Ok(rule)
}

/// In `Mo, Dec 25 off`, the weekday and the date are two rules that share their `off`.
fn closed_with_what_follows(cursor: &Cursor<'_>) -> Option<Rule> {
    let mut ahead = cursor.fork();
    let shares_it = ahead.take_symbol(',')
        && days::read(&mut ahead).is_ok()
        && matches!(ahead.rest, [Closed] | [Closed, Symbol(';'), ..]);
    shares_it.then(|| Rule {
        state: State::Closed,
        ..Rule::default()
    })
}

fn starts_body(tokens: &[Token]) -> bool {
    starts_times(tokens) || matches!(tokens, [Open | Closed | Unknown, ..])
}

/// Whether the times or `closed` at the cursor have days of their own after them.
fn days_come_next(cursor: &Cursor<'_>) -> bool {
    let mut ahead = cursor.fork();
    body(&mut ahead).is_ok() && starts_days(ahead.rest)
}

/// Times, a state and a comment, of which there must be one.
fn body(cursor: &mut Cursor<'_>) -> Result<Rule, Problem> {
    if matches!(cursor.rest, [Open, rest @ ..] if starts_times(rest)) {
        cursor.skip(1);
    }
    let times = if starts_times(cursor.rest) {
        times::read(cursor)?
    } else {
        Vec::new()
    };
    // In `Mon-Fri 9am-5pm closed Sunday`, the state starts the next rule.
    let starts_next_rule = !times.is_empty()
        && matches!(cursor.rest, [_, Symbol(':'), rest @ ..] | [_, rest @ ..] if starts_days(rest));
    let state = match cursor.rest {
        [Except, ..] if !times.is_empty() => None,
        _ if starts_next_rule => None,
        [Closed | Except, ..] => Some(State::Closed),
        [Open, ..] => Some(State::Open),
        [Unknown, ..] => Some(State::Unknown),
        _ => None,
    };
    let is_exception = matches!(cursor.rest, [Except, ..]);
    cursor.skip(usize::from(state.is_some()));
    if state.is_some() && (starts_times(cursor.rest) || (is_exception && !starts_days(cursor.rest)))
    {
        return Err(Problem::new(
            "it is not clear which times are open and which closed",
            "give the open times, as in `9am-noon, 1pm-5pm`",
        ));
    }
    let comment = if let [Comment(text), ..] = cursor.rest {
        Some(text.clone())
    } else {
        None
    };
    cursor.skip(usize::from(comment.is_some()));
    let comment = comment.filter(|text| !text.is_empty());
    let state = state.unwrap_or(if comment.is_some() {
        State::Unknown
    } else {
        State::Open
    });
    if times.is_empty() && state == State::Open {
        return match comment {
            Some(_) => Ok(Rule {
                times: vec![TimeSpan::between(0, DAY)],
                comment,
                ..Rule::default()
            }),
            None => Err(nothing_said(cursor.rest)),
        };
    }
    Ok(Rule {
        times,
        state,
        comment,
        ..Rule::default()
    })
}

fn nothing_said(rest: &[Token]) -> Problem {
    match rest {
        [Symbol(symbol), ..] if !";,|".contains(*symbol) => {
            unreadable(format!("`{symbol}` is not expected here in hours"))
        }
        _ => Problem::new(
            "some days in these hours have no times",
            "add the times, `24 hours` or `closed`; other remarks go in `hours_note`",
        ),
    }
}
