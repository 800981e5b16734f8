//! Reads the part of a rule that says on which days it applies.

use crate::hours::{Days, Holiday, Nth, Steps, Weekdays};

use super::cursor::Cursor;
use super::dates::{self, offset, starts_date};
use super::refusal::unreadable;
use super::token::Token::{self, *};
use crate::typed::Problem;

type Read<T> = Result<T, Problem>;

pub(super) fn starts_days(tokens: &[Token]) -> bool {
    starts_years(tokens)
        || starts_date(tokens)
        || starts_weekdays(tokens)
        || matches!(tokens, [Week, ..])
}

/// Reads each kind of selector at most once. A day must match all of them.
pub(super) fn read(cursor: &mut Cursor<'_>) -> Read<Days> {
    let (mut days, mut year_leads) = (Days::default(), false);
    loop {
        if days.dates.is_empty() && starts_date(cursor.rest) {
            days.dates = dates::read(cursor)?;
            year_leads = !days.years.is_empty();
            cursor.has_season_heading |= matches!(cursor.rest, [Symbol(':'), ..]);
        } else if days.years.is_empty() && starts_years(cursor.rest) {
            days.years = steps(cursor, 1900..=2999, days.dates.is_empty())?;
        } else if days.weeks.is_empty() && cursor.take(&Week) {
            days.weeks = steps(cursor, 1..=53, false)?;
        } else if days.weekdays.0 == 0
            && days.nth.is_empty()
            && days.holidays.is_empty()
            && starts_weekdays(cursor.rest)
        {
            weekdays(cursor, &mut days)?;
        } else {
            return dates::give_year(&mut days, year_leads).map(|()| days);
        }
        cursor.take_symbol(':');
    }
}

fn starts_years(tokens: &[Token]) -> bool {
    // `2000-2200` is more likely a time.
    matches!(tokens, [Number(2000..=2099, 4), rest @ ..] if !matches!(rest, [Symbol('-'), Number(..2000 | 2100.., _) | Clock(..), ..]))
}

fn starts_weekdays(tokens: &[Token]) -> bool {
    matches!(
        tokens,
        [
            Weekday(_) | Token::Weekdays(_) | PublicHoliday | SchoolHoliday,
            ..
        ]
    ) || seven_days(tokens).is_some()
}

/// The length of `7 days` or `7/7`.
fn seven_days(tokens: &[Token]) -> Option<usize> {
    match tokens {
        [Number(7, 1), DaysUnit, ..] => Some(2),
        [Number(7, 1), Symbol('/'), Number(7, 1), rest @ ..]
            if !matches!(rest, [Symbol('-') | Meridiem(_), ..]) =>
        {
            Some(3)
        }
        _ => None,
    }
}

/// In `2026,2027 Apr`, the date that may follow does not take the last year for its own.
fn steps(
    cursor: &mut Cursor<'_>,
    allowed: std::ops::RangeInclusive<u16>,
    date_may_follow: bool,
) -> Read<Vec<Steps>> {
    let mut list = Vec::new();
    loop {
        let (from, to, step, length) = match *cursor.rest {
            [
                Number(from, _),
                Symbol('-'),
                Number(to, _),
                Symbol('/'),
                Number(step @ 1..=53, _),
                ..,
            ] if from < to => (from, to, step, 5),
            [Number(from, _), Symbol('-'), Number(to, _), ..] => (from, to, 1, 3),
            [Number(from, 4), Symbol('+'), ..] => (from, 9999, 1, 2),
            [Number(from, _), ..] => (from, from, 1, 1),
            _ => (0, 0, 1, 0),
        };
        if !allowed.contains(&from)
            || !(allowed.contains(&to) || length == 2)
            || (to < from && from > 53)
        {
            return Err(unreadable("a week or a year in these hours does not exist"));
        }
        cursor.skip(length);
        list.push(Steps {
            from: from as i16,
            to: to as i16,
            step: step as i16,
        });
        if !cursor.list_goes_on(",", |rest| {
            matches!(rest, [Number(next, _), ..] if allowed.contains(next))
                && (date_may_follow || !starts_date(rest))
        }) {
            return Ok(list);
        }
    }
}

fn weekdays(cursor: &mut Cursor<'_>, days: &mut Days) -> Read<()> {
    let (start, mut loosely_listed) = (cursor.rest, false);
    loop {
        weekday_item(cursor, days)?;
        if cursor.list_goes_on(",&+", starts_weekdays) {
            continue;
        }
        let names_only_holidays = days.weekdays.0 == 0 && days.nth.is_empty();
        if names_only_holidays && matches!(cursor.rest, [Weekday(_), ..]) {
            days.holiday_on_weekday = true;
        } else if cursor.list_goes_on("/", starts_weekdays)
            || matches!(cursor.rest, [Weekday(_), ..])
        {
            loosely_listed = true;
        } else {
            break;
        }
    }
    let has_range = start[..start.len() - cursor.rest.len()].contains(&Symbol('-'));
    if loosely_listed
        && (has_range || (days.weekdays.0.count_ones() == 2 && days.weekdays.runs().len() == 2))
    {
        return Err(Problem::new(
            "days with no `-` or `,` between them could be a range or a list",
            "write `Mon-Fri` or `Mon, Fri`",
        ));
    }
    if matches!(cursor.rest, [PublicHoliday | SchoolHoliday, ..]) {
        return Err(unreadable(
            "a holiday after other days needs a comma, as in `Su,PH off`",
        ));
    }
    Ok(())
}

fn weekday_item(cursor: &mut Cursor<'_>, days: &mut Days) -> Read<()> {
    let (set, length) = match *cursor.rest {
        [Weekday(from), Symbol('-'), Weekday(to), ..] if from != to => {
            (Weekdays::range(from, to), 3)
        }
        [Weekday(weekday), Symbol('['), ..] => {
            cursor.skip(2);
            let places = places(cursor)?;
            let offset = offset(cursor);
            days.nth.extend(places.into_iter().map(|place| Nth {
                weekday,
                place,
                offset,
            }));
            return Ok(());
        }
        [Weekday(day), ..] => (Weekdays::range(day, day), 1),
        [Token::Weekdays(set), ..] => (set, 1),
        [PublicHoliday | SchoolHoliday, ..] => {
            let holiday = if cursor.take(&PublicHoliday) {
                Holiday::Public(offset(cursor))
            } else {
                Holiday::School
            };
            cursor.skip(usize::from(holiday == Holiday::School));
            days.holidays.push(holiday);
            return Ok(());
        }
        _ => (Weekdays::ALL, seven_days(cursor.rest).unwrap_or(1)),
    };
    cursor.skip(length);
    days.weekdays.0 |= set.0;
    Ok(())
}

/// The inside of `[1,3]`, `[1-2]` or `[-1]`.
fn places(cursor: &mut Cursor<'_>) -> Read<Vec<i8>> {
    let mut places = Vec::new();
    loop {
        let (range, length) = match *cursor.rest {
            [
                Number(from @ 1..=5, _),
                Symbol('-'),
                Number(to @ 1..=5, _),
                ..,
            ] if from < to => (from as i8..=to as i8, 3),
            [Symbol('-'), Number(place @ 1..=5, _), ..] => (-(place as i8)..=-(place as i8), 2),
            [Number(place @ 1..=5, _), ..] => (place as i8..=place as i8, 1),
            _ => {
                return Err(unreadable(
                    "the brackets after a weekday take its place in the month, as in `Sa[1]` or `Sa[-1]`",
                ));
            }
        };
        places.extend(range);
        cursor.skip(length);
        if cursor.take_symbol(']') {
            return Ok(places);
        }
        cursor.take_symbol(',');
    }
}
