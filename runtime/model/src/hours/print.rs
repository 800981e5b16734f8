//! Prints a schedule in OpenStreetMap syntax, which reads back as the same schedule.

use std::fmt::{self, Display, Formatter};

use super::{
    DAY, DatePoint, DateRange, DayOfYear, Days, End, Holiday, Join, Rule, Schedule, State, Steps,
    Time, TimeSpan,
};

/// OpenStreetMap's names, from Monday.
pub const WEEKDAYS: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];
/// OpenStreetMap's names, from January.
pub const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// `HH:MM` as a wall clock shows it, except that the day's end is `24:00`.
pub fn clock(minutes: u16) -> String {
    hours_and_minutes(if minutes == DAY { DAY } else { minutes % DAY })
}

fn hours_and_minutes(minutes: u16) -> String {
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

impl Display for Schedule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, rule) in self.0.iter().enumerate() {
            let separator = match rule.join {
                _ if at == 0 => "",
                Join::Replace => "; ",
                Join::Add => ", ",
                Join::Fallback => " || ",
            };
            write!(f, "{separator}{rule}")?;
        }
        Ok(())
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if *self
            == (Self {
                join: self.join,
                times: vec![TimeSpan::between(0, DAY)],
                ..Self::default()
            })
            && self.join != Join::Add
        {
            return f.write_str("24/7");
        }
        // A comment by itself means "unknown".
        let state = match (self.state, &self.comment) {
            (State::Closed, _) => "off",
            (State::Open, Some(_)) => "open",
            (State::Unknown, None) => "unknown",
            _ => "",
        };
        let comment = self
            .comment
            .as_ref()
            .map(|comment| format!("\"{comment}\""))
            .unwrap_or_default();
        f.write_str(&joined(
            [
                self.days.to_string(),
                list(&self.times),
                state.into(),
                comment,
            ],
            " ",
        ))
    }
}

impl Display for Days {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let weeks = if self.weeks.is_empty() {
            String::new()
        } else {
            format!("week {}", list(&self.weeks))
        };
        let run = |(from, to)| match to - from {
            0 => weekday(from).into(),
            1 => format!("{},{}", weekday(from), weekday(to)),
            _ => format!("{}-{}", weekday(from), weekday(to)),
        };
        let nth = self.nth.iter().map(|nth| {
            format!(
                "{}[{}]{}",
                weekday(nth.weekday),
                nth.place,
                offset(nth.offset)
            )
        });
        let weekdays = joined(self.weekdays.runs().into_iter().map(run).chain(nth), ",");
        let in_week = match self.holiday_on_weekday {
            true => joined([list(&self.holidays), weekdays], " "),
            // `Nov Th[4],PH` is read as one date, and the holidays of all the year.
            false if self.weekdays.0 == 0 && !self.dates.is_empty() => {
                joined([list(&self.holidays), weekdays], ",")
            }
            false => joined([weekdays, list(&self.holidays)], ","),
        };
        f.write_str(&joined(
            [list(&self.years), list(&self.dates), weeks, in_week],
            " ",
        ))
    }
}

impl Display for Steps {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self { from, to, .. } if from == to => write!(f, "{from:02}"),
            Self { from, to: 9999, .. } => write!(f, "{from}+"),
            Self { from, to, step: 1 } => write!(f, "{from:02}-{to:02}"),
            Self { from, to, step } => write!(f, "{from:02}-{to:02}/{step}"),
        }
    }
}

impl Display for Holiday {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Public(days) => write!(f, "PH{}", offset(*days)),
            Self::School => f.write_str("SH"),
        }
    }
}

impl Display for DateRange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 == self.1 {
            self.0.fmt(f)
        } else {
            write!(f, "{}-{}", self.0, self.1)
        }
    }
}

impl Display for DatePoint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = |month: i8| {
            MONTHS
                .get((month as usize).wrapping_sub(1))
                .copied()
                .unwrap_or_default()
        };
        let day = match self.day {
            DayOfYear::Month(month) => name(month).into(),
            DayOfYear::Fixed(month, day) => format!("{} {day:02}", name(month)),
            DayOfYear::Nth(month, day, place) => {
                format!("{} {}[{place}]", name(month), weekday(day))
            }
            DayOfYear::Easter => "easter".into(),
        };
        write!(
            f,
            "{}{day}{}",
            self.year.map(|year| format!("{year} ")).unwrap_or_default(),
            offset(self.offset)
        )
    }
}

impl Display for TimeSpan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(start, end) = *self;
        let ending = |end: Time| match (start, end) {
            (Time::Clock(start), Time::Clock(end)) if end >= start + DAY => hours_and_minutes(end),
            _ => end.to_string(),
        };
        match end {
            End::At(end) => write!(f, "{start}-{}", ending(end)),
            End::AtLeast(end) => write!(f, "{start}-{}+", ending(end)),
            End::Open => write!(f, "{start}+"),
            End::Point => start.fmt(f),
        }
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Clock(minutes) => f.write_str(&clock(minutes)),
            Self::Sun(event, 0) => f.write_str(&format!("{event:?}").to_lowercase()),
            Self::Sun(event, minutes) => {
                let sign = if minutes < 0 { '-' } else { '+' };
                write!(
                    f,
                    "({}{sign}{})",
                    Self::Sun(event, 0),
                    hours_and_minutes(minutes.unsigned_abs())
                )
            }
        }
    }
}

fn weekday(number: u8) -> &'static str {
    WEEKDAYS[usize::from(number % 7)]
}

fn offset(days: i16) -> String {
    match days {
        0 => String::new(),
        1 | -1 => format!(" {days:+} day"),
        _ => format!(" {days:+} days"),
    }
}

fn list(items: &[impl ToString]) -> String {
    joined(items.iter().map(ToString::to_string), ",")
}

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(separator)
}
