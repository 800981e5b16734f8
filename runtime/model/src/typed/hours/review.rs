//! Looks at rules that meet on a day, where people and OpenStreetMap read `;` and `,` differently.

use crate::hours::{DAY, DayPlan, Days, Join, Rule, State, Weekdays};
use jiff::ToSpan;
use jiff::civil::date;

use super::cursor::Cursor;
use crate::typed::Problem;

const MOST_RULES: usize = 64;

pub(super) fn review(rules: &mut [Rule], cursor: &mut Cursor<'_>) -> Result<(), Problem> {
    if rules.len() > MOST_RULES {
        return Err(Problem::new(
            format!("these hours have more than {MOST_RULES} rules"),
            "move single dates to `special_hours`",
        ));
    }
    for rule in rules
        .iter()
        .filter(|rule| rule.state == State::Open && rule.is_definite())
    {
        let listed: u32 = rule
            .times
            .iter()
            .filter_map(|span| span.fixed())
            .map(|(start, end)| u32::from(end - start))
            .sum();
        if listed > minutes(rule).into() {
            cursor.doubt(Problem::new(
                format!("the times in `{rule}` overlap"),
                "give each span once",
            ))?;
        }
    }
    let calendars = possible_days(rules);
    for at in 1..rules.len() {
        let meets = |earlier: &usize| {
            calendars[*earlier]
                .iter()
                .zip(&calendars[at])
                .any(|(one, other)| *one && *other)
        };
        let earlier: Vec<Rule> = (0..at)
            .filter(meets)
            .map(|earlier| rules[earlier].clone())
            .collect();
        // Other programs drop the end of a night at a `;`, so a `,` after one is kept.
        let follows_a_night = rules[..at].iter().flat_map(spans).any(|(_, end)| end > DAY);
        review_season(&rules[at - 1], &rules[at], cursor)?;
        let rule = &mut rules[at];
        let closes_all_day = rule.state == State::Closed && rule.times.is_empty();
        if rule.join == Join::Add && (earlier.is_empty() || closes_all_day) && !follows_a_night {
            rule.join = Join::Replace;
        }
        match rule.join {
            Join::Replace => review_replacement(rule, &earlier, cursor)?,
            Join::Add if rule.state != State::Closed => review_addition(rule, &earlier, cursor)?,
            Join::Add | Join::Fallback => {}
        }
    }
    Ok(())
}

/// For each rule, the days of a sample period on which it may apply, if any day may be a holiday.
fn possible_days(rules: &[Rule]) -> Vec<Vec<bool>> {
    let is_dated = |days: &Days| {
        !(days.years.is_empty()
            && days.dates.is_empty()
            && days.weeks.is_empty()
            && days.nth.is_empty())
    };
    let length = if rules.len() > 1 && rules.iter().any(|rule| is_dated(&rule.days)) {
        366
    } else {
        7
    };
    let possible = |rule: &Rule| {
        // Years are ignored, and a date may fall on any weekday.
        let mut days = Days {
            years: Vec::new(),
            ..rule.days.clone()
        };
        days.dates
            .iter_mut()
            .for_each(|range| (range.0.year, range.1.year) = (None, None));
        let is_single_date = !days.dates.is_empty()
            && days.dates.iter().all(|range| range.0 == range.1)
            && days.weekdays.0 == 0;
        let widen = if is_single_date
            && rules
                .iter()
                .all(|other| std::ptr::eq(other, rule) || !is_dated(&other.days))
        {
            7
        } else {
            1
        };
        let sample: Vec<bool> = date(2024, 1, 1)
            .series(1.day())
            .take(length)
            .map(|day| days.contains(day, &|_, _| true))
            .collect();
        (0..length)
            .map(|at| (0..widen).any(|back| sample[(at + length - back) % length]))
            .collect()
    };
    rules.iter().map(possible).collect()
}

/// In `Apr-Sep: Mon 9-17, Sat 9-13`, people mean the season for both, and OpenStreetMap for the
/// first alone.
fn review_season(before: &Rule, rule: &Rule, cursor: &mut Cursor<'_>) -> Result<(), Problem> {
    let is_in_season =
        before.days.weekdays.0 != 0 && before.days.dates.iter().any(|range| range.0 != range.1);
    let has_none =
        rule.days.is_weekly() && rule.days.weekdays.0 != 0 && rule.state != State::Closed;
    if is_in_season && has_none && (rule.join == Join::Add || cursor.has_season_heading) {
        cursor.doubt(Problem::new(
            format!("`{rule}` names no season, so it holds all year"),
            "repeat the season before each rule that it is for",
        ))?;
    }
    Ok(())
}

fn review_replacement(
    rule: &Rule,
    earlier: &[Rule],
    cursor: &mut Cursor<'_>,
) -> Result<(), Problem> {
    if rule.state == State::Closed && !rule.times.is_empty() {
        return Ok(());
    }
    let is_other_shift = |other: &Rule| {
        same_dates(&other.days, &rule.days)
            && [other, rule]
                .iter()
                .all(|rule| rule.state == State::Open && rule.is_definite())
            && shared_minutes(other, rule) == 0
    };
    match earlier.iter().find(|other| is_other_shift(other) || (hides(&rule.days, &other.days) && *other != rule)) {
        Some(other) => cursor.doubt(Problem::new(
            format!("`{rule}` replaces `{other}` on the days that they share"),
            "to keep both, join them with `,`; to replace it, name each day once, or put the exception last",
        )),
        None => Ok(()),
    }
}

fn review_addition(
    rule: &mut Rule,
    earlier: &[Rule],
    cursor: &mut Cursor<'_>,
) -> Result<(), Problem> {
    let own = minutes(rule);
    let is_exception = |other: &Rule| !same_dates(&other.days, &rule.days);
    let reads_the_same = |other: &Rule| match shared_minutes(other, rule) {
        _ if other.state == State::Closed => {
            other.times.is_empty() && !hides(&rule.days, &other.days)
        }
        0 => !is_exception(other),
        shared => shared == minutes(other),
    };
    let Some(other) = earlier.iter().find(|other| !reads_the_same(other)) else {
        return Ok(());
    };
    // `daily 9am-5pm, Sun 10am-2pm` would add nothing, so it can only be an exception.
    let narrows = |other: &Rule| {
        own > 0 && shared_minutes(other, rule) == own && !hides(&rule.days, &other.days)
    };
    if !cursor.exact && earlier.iter().all(narrows) {
        rule.join = Join::Replace;
        return Ok(());
    }
    cursor.doubt(Problem::new(
        format!(
            "`{rule}` adds to `{other}` on the days that they share, but may be meant to replace it"
        ),
        "put `;` before a rule that replaces another, or name each day once",
    ))
}

fn same_dates(one: &Days, other: &Days) -> bool {
    *one == Days {
        weekdays: one.weekdays,
        ..other.clone()
    }
}

/// Whether `later` applies on every day that `earlier` does.
fn hides(later: &Days, earlier: &Days) -> bool {
    let week = |days: &Days| {
        if days.weekdays.0 == 0 && days.nth.is_empty() && days.holidays.is_empty() {
            Weekdays::ALL.0
        } else {
            days.weekdays.0
        }
    };
    (later.is_weekly() && week(later) == Weekdays::ALL.0)
        || (same_dates(later, earlier) && week(earlier) & !week(later) == 0)
}

fn spans(rule: &Rule) -> Vec<(u16, u16)> {
    let plan = DayPlan::of([rule]);
    plan.stretches
        .iter()
        .filter(|stretch| stretch.state != State::Closed)
        .map(|stretch| (stretch.start, stretch.end))
        .collect()
}

fn minutes(rule: &Rule) -> u16 {
    spans(rule).iter().map(|(start, end)| end - start).sum()
}

fn shared_minutes(one: &Rule, other: &Rule) -> u16 {
    let others = spans(other);
    let overlap = |(start, end): (u16, u16)| {
        others
            .iter()
            .map(move |&(from, to)| end.min(to).saturating_sub(start.max(from)))
    };
    spans(one).into_iter().flat_map(overlap).sum()
}
