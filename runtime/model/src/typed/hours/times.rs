//! Reads times of day, and settles which half of the day a bare number means, or refuses to.

use crate::hours::{DAY, End, Time, TimeSpan, clock};

use super::cursor::Cursor;
use super::days::starts_days;
use super::refusal::unreadable;
use super::token::Token::{self, *};
use crate::typed::Problem;

const NOON: u16 = DAY / 2;
const HOUR: u16 = 60;

/// A clock time as it was typed.
#[derive(Clone, Copy)]
struct Typed {
    minutes: u16,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// With am or pm, which `minutes` includes.
    Meridiem,
    /// `noon` or `midnight`.
    Named,
    /// `HH:MM`.
    Padded,
    /// `0930`, `1700`.
    Compact,
    /// `9:30`, `09` or `17`, and whether minutes were typed.
    Short {
        leading_zero: bool,
        has_minutes: bool,
    },
}

impl Typed {
    /// Whether it says by itself which half of the day it is in.
    fn is_certain(self) -> bool {
        match self.form {
            Form::Meridiem
            | Form::Named
            | Form::Short {
                leading_zero: true, ..
            } => true,
            Form::Padded | Form::Compact => !(10 * HOUR..13 * HOUR).contains(&self.minutes),
            Form::Short { .. } => self.minutes >= 13 * HOUR,
        }
    }
}

enum Moment {
    Typed(Typed),
    Sun(Time),
}

pub(super) fn starts_times(tokens: &[Token]) -> bool {
    !starts_days(tokens)
        && matches!(
            tokens,
            [
                Number(..) | Clock(..) | Noon | Midnight | AllDay | Sun(_),
                ..
            ] | [Symbol('('), Sun(_), ..]
        )
}

pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Vec<TimeSpan>, Problem> {
    let (mut spans, mut run_together): (Vec<TimeSpan>, bool) = (Vec::new(), false);
    loop {
        let previous_end = spans
            .last()
            .and_then(|span| span.fixed())
            .map(|(_, end)| end);
        spans.push(span(cursor, previous_end)?);
        if !cursor.list_goes_on(",&/+\\", starts_times) {
            if !starts_times(cursor.rest) {
                break;
            }
            (run_together, cursor.exact) = (true, false);
        }
    }
    check_ends(&spans, run_together).map(|()| spans)
}

/// `8:00 20:00` and `9-12, 14` have lost a dash.
pub(super) fn check_ends(spans: &[TimeSpan], run_together: bool) -> Result<(), Problem> {
    let points = spans.iter().filter(|span| span.1 == End::Point).count();
    if points > 0 && (points < spans.len() || run_together) {
        return Err(unreadable("a time in these hours has no `-` and end"));
    }
    Ok(())
}

fn span(cursor: &mut Cursor<'_>, previous_end: Option<u16>) -> Result<TimeSpan, Problem> {
    let all_day = match cursor.rest {
        [AllDay, ..] => 1,
        [Number(24, _), HoursUnit, rest @ ..] if !matches!(rest, [Symbol('-'), ..]) => 2,
        [Number(24, _), Symbol('/'), Number(7 | 24, _), ..] => 3,
        _ => 0,
    };
    if all_day > 0 {
        cursor.skip(all_day);
        return Ok(TimeSpan::between(0, DAY));
    }
    let start = moment(cursor)?;
    if !cursor.take_symbol('-') {
        return without_end(cursor, start);
    }
    let (start, end) = match (start, moment(cursor)?) {
        (Moment::Typed(start), Moment::Typed(end)) => {
            let (start, end) = settle(cursor, start, end, previous_end)?;
            (Time::Clock(start), Time::Clock(end))
        }
        (Moment::Typed(start), Moment::Sun(end)) if start.minutes < DAY => {
            (Time::Clock(start.minutes), end)
        }
        (Moment::Sun(start), Moment::Typed(end))
            if end.is_certain() || end.form == Form::Padded =>
        {
            (
                start,
                Time::Clock(if end.minutes.is_multiple_of(DAY) {
                    DAY
                } else {
                    end.minutes % DAY
                }),
            )
        }
        (Moment::Sun(start), Moment::Sun(end)) => (start, end),
        _ => {
            return Err(unreadable(
                "a time beside sunrise or sunset needs am or pm, or the 24-hour clock",
            ));
        }
    };
    let open_ended = matches!(cursor.rest, [Symbol('+'), rest @ ..] if !starts_times(rest));
    cursor.skip(usize::from(open_ended));
    Ok(TimeSpan(
        start,
        if open_ended {
            End::AtLeast(end)
        } else {
            End::At(end)
        },
    ))
}

fn without_end(cursor: &mut Cursor<'_>, start: Moment) -> Result<TimeSpan, Problem> {
    let time = match start {
        Moment::Sun(time) => time,
        Moment::Typed(typed)
            if typed.minutes >= DAY
                || typed.minutes % 5 != 0
                || matches!(
                    typed.form,
                    Form::Short {
                        has_minutes: false,
                        ..
                    } | Form::Compact
                ) =>
        {
            return Err(unreadable("a number by itself is not a span of time"));
        }
        Moment::Typed(typed)
            if cursor.has_starts && !typed.is_certain() && typed.form != Form::Padded =>
        {
            let [early, late] = [0, NOON].map(|half| clock(typed.minutes % NOON + half));
            return Err(Problem::new(
                "this start could be in the morning or after noon",
                format!("write `{early}` or `{late}`"),
            ));
        }
        Moment::Typed(typed) => Time::Clock(typed.minutes),
    };
    if cursor.take_symbol('+') {
        return Ok(TimeSpan(time, End::Open));
    }
    let message = format!(
        "`{time}` has no end, so it is shown as \"at {time}\" and agents cannot tell when you are open"
    );
    cursor.warnings.push(Problem::new(
        message,
        format!("give a span such as `{time}-17:00`, or `{time}+` for an open end"),
    ));
    Ok(TimeSpan(time, End::Point))
}

fn moment(cursor: &mut Cursor<'_>) -> Result<Moment, Problem> {
    let named = |minutes| {
        Moment::Typed(Typed {
            minutes,
            form: Form::Named,
        })
    };
    let (moment, length) = match *cursor.rest {
        [Sun(event), ..] => (Moment::Sun(Time::Sun(event, 0)), 1),
        [
            Symbol('('),
            Sun(event),
            Symbol(sign @ ('+' | '-')),
            Clock(hours @ ..12, _, minutes @ ..60),
            Symbol(')'),
            ..,
        ] => {
            let offset = (hours * HOUR + minutes) as i16;
            (
                Moment::Sun(Time::Sun(event, if sign == '-' { -offset } else { offset })),
                5,
            )
        }
        [Noon, ..] => (named(NOON), 1),
        [Midnight, ..] => (named(0), 1),
        [Number(12, _) | Clock(12, _, 0), Noon, ..] => (named(NOON), 2),
        [Number(12, _) | Clock(12, _, 0), Midnight, ..] => (named(0), 2),
        [Clock(hour, digits, minutes), ..] => return typed(cursor, hour, digits, Some(minutes)),
        [Number(compact, digits @ (3 | 4)), ..] => {
            return typed(cursor, compact / 100, digits - 2, Some(compact % 100));
        }
        [Number(hour, digits), ..] => return typed(cursor, hour, digits, None),
        _ => {
            let fix = "give the closing time, or write `17:00+` for an open end and explain it in `hours_note`";
            return Err(Problem::new("a span in these hours has no end", fix));
        }
    };
    cursor.skip(length);
    Ok(moment)
}

fn typed(
    cursor: &mut Cursor<'_>,
    hour: u16,
    digits: usize,
    minutes: Option<u16>,
) -> Result<Moment, Problem> {
    let is_padded = matches!(cursor.rest, [Clock(_, 2, _), ..]);
    let is_compact = matches!(cursor.rest, [Number(_, 4), ..]);
    cursor.skip(1);
    let not_a_time = || {
        unreadable(format!(
            "`{hour}:{:02}` is not a time of day",
            minutes.unwrap_or(0)
        ))
    };
    // OpenStreetMap counts the small hours on from 24:00.
    let latest = if minutes.is_some() { 48 } else { 24 };
    if hour > latest || (digits > 2 && hour < 10) || minutes >= Some(60) {
        return Err(not_a_time());
    }
    let (hour, form) = match *cursor.rest {
        [Meridiem(half), ..] if (1..=12).contains(&hour) => (hour % 12 + half, Form::Meridiem),
        [Meridiem(half), ..] if hour / 12 * 12 == half => (hour, Form::Meridiem),
        [Meridiem(_), ..] => return Err(not_a_time()),
        _ if is_padded => (hour, Form::Padded),
        _ if is_compact => (hour, Form::Compact),
        _ => (
            hour,
            Form::Short {
                leading_zero: hour == 0 || (digits == 2 && hour < 10),
                has_minutes: minutes.is_some(),
            },
        ),
    };
    cursor.exact &= form == Form::Padded;
    cursor.skip(usize::from(matches!(
        cursor.rest,
        [Meridiem(_) | HoursUnit, ..]
    )));
    Ok(Moment::Typed(Typed {
        minutes: hour * HOUR + minutes.unwrap_or(0),
        form,
    }))
}

/// The one meaning of a start and an end, in minutes since the day began.
fn settle(
    cursor: &mut Cursor<'_>,
    start: Typed,
    end: Typed,
    previous_end: Option<u16>,
) -> Result<(u16, u16), Problem> {
    let (from, to) = (start.minutes, end.minutes);
    if from >= DAY || to > 2 * DAY {
        return Err(unreadable("a span cannot start at 24:00 or later"));
    }
    let says_half = |typed: Typed| matches!(typed.form, Form::Meridiem | Form::Named);
    let two_readings = || {
        let typed = format!("{}-{}", clock(from), clock(to));
        let afternoon = |minutes| {
            if minutes < NOON {
                minutes + NOON
            } else {
                minutes
            }
        };
        let likely = format!(
            "{}-{}",
            clock(if from < 5 * HOUR {
                afternoon(from)
            } else {
                from
            }),
            clock(afternoon(to))
        );
        let fix = format!(
            "put am or pm on both times, or use the zero-padded 24-hour clock: `{typed}` or `{likely}`"
        );
        Problem::new(
            "a span in these hours has two readings, since it is not clear which times are am and which pm",
            fix,
        )
    };
    // An end that would fit the same day if it were pm.
    let may_mean_pm =
        to <= from && (HOUR..13 * HOUR).contains(&to) && (to % NOON + NOON > from || to >= NOON);
    let from = if start.form == Form::Padded && end.form == Form::Padded {
        if (may_mean_pm && to >= 5 * HOUR) || to == from {
            let hours = (to + DAY - from - 1) % DAY / HOUR + 1;
            let message = format!(
                "`{}-{}` is read as about {hours} hours, ending the next day",
                clock(from),
                clock(to)
            );
            cursor.warnings.push(Problem::new(
                message,
                "if it ends on the same day, use the 24-hour clock: 10pm is 22:00",
            ));
        }
        from
    } else if says_half(start) && says_half(end) {
        // `12am-5pm` and `2pm-12pm` have usually confused noon with midnight.
        if (start.form == Form::Meridiem && from < HOUR && to > NOON && to < 23 * HOUR + 59)
            || (to < from && to >= NOON)
        {
            return Err(Problem::new(
                "12am is midnight and 12pm is noon, and this span seems to swap am and pm",
                "write `noon` or `midnight`",
            ));
        }
        from
    } else if says_half(end) && !start.is_certain() {
        half_from_end(from, to, previous_end).ok_or_else(two_readings)?
    } else {
        let end_is_clear = end.is_certain() && !(may_mean_pm && to >= 5 * HOUR && !says_half(end));
        let night_is_clear =
            from >= 13 * HOUR && !(may_mean_pm && to >= 5 * HOUR) && !says_half(start);
        let morning_is_clear =
            to > from && (start.is_certain() || from >= 5 * HOUR) && cursor.uses_24_hours;
        // `8:00-12:00` is the 24-hour clock without its zero, unless the text has am or pm
        // elsewhere.
        let has_minutes = |typed: Typed| {
            matches!(
                typed.form,
                Form::Padded
                    | Form::Short {
                        has_minutes: true,
                        ..
                    }
            )
        };
        let ends_at_noon = (7 * HOUR..10 * HOUR).contains(&from)
            && (NOON..13 * HOUR).contains(&to)
            && has_minutes(start)
            && has_minutes(end);
        if ends_at_noon && !morning_is_clear && !cursor.uses_am_pm {
            let message = format!("`{}-{}` is read as a morning", clock(from), clock(to));
            cursor.warnings.push(Problem::new(
                message,
                "to be sure, write `noon`, or `midnight` if that is meant",
            ));
            return Ok((from, to));
        }
        let goes_back = !start.is_certain()
            && !end.is_certain()
            && previous_end.is_some_and(|previous| from < previous);
        // `2-18` may have lost a digit, or be 2pm.
        let is_too_early = !start.is_certain() && from < 4 * HOUR;
        if !(end_is_clear || night_is_clear || morning_is_clear)
            || goes_back
            || is_too_early
            || to == from
        {
            return Err(two_readings());
        }
        from
    };
    Ok((from, if to <= from { to + DAY } else { to }))
}

/// The start of `9-5pm` or `1-5pm`. That of `7-10pm` or `10-2am` is not known.
fn half_from_end(from: u16, to: u16, previous_end: Option<u16>) -> Option<u16> {
    let (am, pm) = (from % NOON, from % NOON + NOON);
    let after_first_shift = previous_end.is_some_and(|previous| am < previous && previous <= pm);
    if after_first_shift || (pm < to && am < 6 * HOUR) {
        Some(pm)
    } else {
        (am < to && to <= pm && am >= HOUR).then_some(am)
    }
}
