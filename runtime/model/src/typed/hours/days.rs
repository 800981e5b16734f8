//! Reads the part of a rule that says on which days it applies.

use crate::hours::{DatePoint, DateRange, DayOfYear, Days, Holiday, Nth, Steps, Weekdays};

use super::cursor::Cursor;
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
    let mut days = Days::default();
    loop {
        if days.dates.is_empty() && starts_date(cursor.rest) {
            days.dates = dates(cursor)?;
            cursor.has_season_heading |= matches!(cursor.rest, [Symbol(':'), ..]);
        } else if days.years.is_empty() && starts_years(cursor.rest) {
            days.years = steps(cursor, 1900..=2999)?;
        } else if days.weeks.is_empty() && cursor.take(&Week) {
            days.weeks = steps(cursor, 1..=53)?;
        } else if days.weekdays.0 == 0
            && days.nth.is_empty()
            && days.holidays.is_empty()
            && starts_weekdays(cursor.rest)
        {
            weekdays(cursor, &mut days)?;
        } else {
            return Ok(days);
        }
        cursor.take_symbol(':');
    }
}

fn starts_years(tokens: &[Token]) -> bool {
    // `2000-2200` is more likely a time.
    matches!(tokens, [Number(2000..=2099, 4), rest @ ..] if !matches!(rest, [Symbol('-'), Number(..2000 | 2100.., _) | Clock(..), ..]))
}

fn starts_date(tokens: &[Token]) -> bool {
    matches!(
        tokens,
        [Month(_) | Easter, ..]
            | [Number(1900..=2999, 4), Month(_) | Easter, ..]
            | [Number(1..=31, _) | Ordinal(_), Month(_), ..]
    )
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

fn steps(cursor: &mut Cursor<'_>, allowed: std::ops::RangeInclusive<u16>) -> Read<Vec<Steps>> {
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
            matches!(rest, [Number(next, _), ..] if allowed.contains(next)) && !starts_date(rest)
        }) {
            return Ok(list);
        }
    }
}

fn dates(cursor: &mut Cursor<'_>) -> Read<Vec<DateRange>> {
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

/// Gives both ends a day if either needs one, and takes `Sep 31` at the end of a range for the
/// month's last day.
fn whole(mut from: DatePoint, mut to: DatePoint) -> Read<DateRange> {
    let last_day = |month: i8| {
        jiff::civil::Date::new(2024, month, 1).map_or(31, |first| first.days_in_month())
    };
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
        DayOfYear::Month(month) if !only_months => DayOfYear::Fixed(month, last_day(month)),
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

fn offset(cursor: &mut Cursor<'_>) -> i16 {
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
