//! Reads dates, and ranges and lists of them.

use crate::hours::{DatePoint, DateRange, DayOfYear, Days, Steps};

use super::cursor::Cursor;
use super::refusal::unreadable;
use super::token::Token::{self, *};
use crate::typed::Problem;

type Read<T> = Result<T, Problem>;

pub(super) fn starts_date(tokens: &[Token]) -> bool {
    matches!(
        tokens,
        [Month(_) | Easter, ..]
            | [Number(1900..=2999, 4), Month(_) | Easter, ..]
            | [Number(1..=31, _) | Ordinal(_), Month(_), ..]
    )
}

pub(super) fn read(cursor: &mut Cursor<'_>) -> Read<Vec<DateRange>> {
    let mut list: Vec<DateRange> = Vec::new();
    loop {
        let from = date_point(cursor, list.last().map(|range| range.1))?;
        let is_range =
            cursor.list_goes_on("-", |rest| starts_date(rest) || day_number(rest).is_some());
        let mut to = if is_range {
            date_point(cursor, Some(from))?
        } else {
            from
        };
        if cursor.take_symbol('+') {
            to = DatePoint {
                year: from.year.map(|_| 2999),
                day: DayOfYear::Fixed(12, 31),
                offset: 0,
            };
        }
        if to
            .year
            .is_some_and(|last| from.year.is_none_or(|first| first > last))
        {
            return Err(unreadable(
                "a range of dates needs its first year, and must not end before it starts",
            ));
        }
        list.push(whole(from, to)?);
        let in_same_month = |rest: &[Token]| {
            matches!(to.day, DayOfYear::Fixed(..))
                && day_number(rest).is_some()
                && !matches!(rest, [_, Symbol('-'), ..])
        };
        if !cursor.list_goes_on(",&", |rest| starts_date(rest) || in_same_month(rest)) {
            return Ok(list);
        }
    }
}

/// Puts a year that stands by itself on each date. `Dec 24-Jan 2 2027` then starts in 2026.
pub(super) fn give_year(days: &mut Days, year_leads: bool) -> Read<()> {
    let [Steps { from: year, to, .. }] = days.years[..] else {
        return Ok(());
    };
    let wraps = |range: &DateRange| range.wraps_in(year);
    let has_own_years = days.dates.iter().any(|range| range.0.year.is_some());
    let is_plain = days.dates.len() < 2 && !days.dates.iter().any(wraps);
    if year != to || has_own_years || is_plain {
        return Ok(());
    }
    for range in &mut days.dates {
        let DateRange(mut from, mut to) = *range;
        let further = i16::from(wraps(range));
        let first = if year_leads { year } else { year - further };
        (from.year, to.year) = (Some(first), Some(first + further));
        *range = whole(from, to)?;
    }
    days.years.clear();
    Ok(())
}

/// Gives both ends a day if either needs one, and takes `Sep 31` at the end of a range for the
/// month's last day.
fn whole(mut from: DatePoint, mut to: DatePoint) -> Read<DateRange> {
    let last_day_in = |year: Option<i16>, month: i8| {
        let first = jiff::civil::Date::new(year.unwrap_or(2024), month, 1);
        first.map_or(31, |first| first.days_in_month())
    };
    let last_day = |month| last_day_in(None, month);
    let only_months = matches!(
        (from.day, to.day),
        (DayOfYear::Month(_), DayOfYear::Month(_))
    ) && (to.year.is_none() || from == to);
    from.day = match from.day {
        DayOfYear::Fixed(month, day) if day > last_day(month) => {
            return Err(unreadable("a date in these hours does not exist"));
        }
        DayOfYear::Month(month) if !only_months => DayOfYear::Fixed(month, 1),
        day => day,
    };
    to.day = match to.day {
        DayOfYear::Fixed(month, day) => DayOfYear::Fixed(month, day.min(last_day(month))),
        DayOfYear::Month(month) if !only_months => {
            DayOfYear::Fixed(month, last_day_in(to.year, month))
        }
        day => day,
    };
    Ok(DateRange(from, to))
}

/// A number that cannot be the start of a time.
fn day_number(tokens: &[Token]) -> Option<i8> {
    match *tokens {
        [Number(..), Meridiem(_) | HoursUnit, ..] | [Number(..), Symbol('-'), Clock(..), ..] => {
            None
        }
        [
            Number(..),
            Symbol('-'),
            Number(..),
            Meridiem(_) | HoursUnit,
            ..,
        ]
        | [Number(24, _), Symbol('/'), ..] => None,
        [Number(day @ 1..=31, 1 | 2) | Ordinal(day @ 1..=31), ..] => Some(day as i8),
        _ => None,
    }
}

fn date_point(cursor: &mut Cursor<'_>, before: Option<DatePoint>) -> Read<DatePoint> {
    let mut year = None;
    if let [Number(number @ 1900..=2999, 4), ..] = *cursor.rest {
        year = Some(number as i16);
        cursor.skip(1);
    }
    let after_whole_month = matches!(
        before,
        Some(DatePoint {
            day: DayOfYear::Month(_),
            ..
        })
    );
    let (day, length) = match (
        cursor.rest,
        day_number(cursor.rest),
        before.map(|before| before.day),
    ) {
        ([Easter, ..], ..) => (DayOfYear::Easter, 1),
        // In `Apr-Oct Su[1]` and `Apr-Oct 9-18`, what follows the month is not its day.
        (
            &[Month(month), Weekday(_), ..]
            | &[Month(month), Number(..), Symbol('-'), Number(..), ..],
            ..,
        ) if after_whole_month => (DayOfYear::Month(month), 1),
        (&[Month(month), ..], ..) if lists_places(cursor) => (DayOfYear::Month(month), 1),
        (
            &[
                Month(month),
                Weekday(day),
                Symbol('['),
                Number(place @ 1..=5, _),
                Symbol(']'),
                ..,
            ],
            ..,
        ) => (DayOfYear::Nth(month, day, place as i8), 5),
        (
            &[
                Month(month),
                Weekday(day),
                Symbol('['),
                Symbol('-'),
                Number(place @ 1..=5, _),
                Symbol(']'),
                ..,
            ],
            ..,
        ) => (DayOfYear::Nth(month, day, -(place as i8)), 6),
        (&[Month(month), ref rest @ ..], ..) => day_number(rest)
            .map_or((DayOfYear::Month(month), 1), |day| {
                (DayOfYear::Fixed(month, day), 2)
            }),
        (&[_, Month(month), ..], Some(day), _) => (DayOfYear::Fixed(month, day), 2),
        (_, Some(day), Some(DayOfYear::Fixed(month, earlier))) if day > earlier => {
            year = before.and_then(|before| before.year);
            (DayOfYear::Fixed(month, day), 1)
        }
        _ => return Err(unreadable("a date in these hours is not complete")),
    };
    cursor.skip(length);
    let offset = if matches!(day, DayOfYear::Month(_)) {
        0
    } else {
        offset(cursor)
    };
    Ok(DatePoint { year, day, offset })
}

/// As in `Nov Sa[1],Sa[3]`, where the month holds for both days.
fn lists_places(cursor: &Cursor<'_>) -> bool {
    let starts_place = |tokens: &[Token]| matches!(tokens, [Weekday(_), Symbol('['), ..]);
    let mut ahead = cursor.fork();
    ahead.skip(1);
    if !starts_place(ahead.rest) {
        return false;
    }
    let inside = ahead.rest.iter().take_while(|it| **it != Symbol(']'));
    ahead.skip(inside.count() + 1);
    offset(&mut ahead);
    ahead.list_goes_on(",&+", starts_place)
}

pub(super) fn offset(cursor: &mut Cursor<'_>) -> i16 {
    let [
        Symbol(sign @ ('+' | '-')),
        Number(days @ ..=366, _),
        DaysUnit,
        ..,
    ] = *cursor.rest
    else {
        return 0;
    };
    cursor.skip(3);
    if sign == '-' {
        -(days as i16)
    } else {
        days as i16
    }
}
