//! Time zones, dates and durations.

use std::fmt;

use jiff::civil::Date;
use serde::{Serialize, Serializer};

use super::text_type;
use crate::content::read::Scalar;
use crate::diagnostics::Problem;

text_type! {
    /// An IANA time zone.
    Timezone
}

impl Scalar for Timezone {
    fn parse(text: &str) -> Result<Self, Problem> {
        // `EST` is a zone too, but one with no summer time, so it would be wrong for half the year.
        let is_place = |name: &str| (name.contains('/') && !name.starts_with("Etc/GMT")) || name == "UTC";
        let zone = jiff::tz::TimeZone::get(&text.replace(' ', "_")).ok();
        if let Some(name) = zone.as_ref().and_then(|zone| zone.iana_name()).filter(|name| is_place(name)) {
            return Ok(Self(name.into()));
        }
        let known: Vec<String> =
            jiff::tz::db().available().map(|name| name.to_string()).filter(|name| is_place(name)).collect();
        let otherwise = "name the zone by its city, such as `America/Chicago` or `Europe/Berlin`";
        Err(Problem::unknown("time zone", text, known.iter().map(String::as_str), otherwise))
    }

    fn examples() -> Vec<&'static str> {
        vec![
            "America/New_York",
            "America/Chicago",
            "America/Los_Angeles",
            "Europe/London",
            "Europe/Berlin",
            "Asia/Dubai",
        ]
    }
}

impl Scalar for Date {
    fn parse(text: &str) -> Result<Self, Problem> {
        let date =
            text.parse::<Self>().ok().filter(|date| date.to_string() == text && (1970..3000).contains(&date.year()));
        date.ok_or_else(|| {
            Problem::new(format!("`{text}` is not a date"), "write it as `2027-07-05`: year, month, day")
        })
    }
}

/// A length of time, in minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duration(pub u32);

impl Scalar for Duration {
    fn parse(text: &str) -> Result<Self, Problem> {
        let span = text.to_lowercase().replace(" and ", " ").parse::<jiff::Span>().ok();
        let minutes =
            span.and_then(|span| span.total(jiff::SpanTotal::from(jiff::Unit::Minute).days_are_24_hours()).ok());
        match minutes {
            Some(minutes) if minutes.fract() == 0.0 && (0.0..=2.0 * 366.0 * 1440.0).contains(&minutes) => {
                Ok(Self(minutes as u32))
            }
            _ => Err(Problem::new(
                format!("`{text}` is not one length of time"),
                "give a number and a unit: `45 min`, `1.5 hours` or `2 days`",
            )),
        }
    }

    fn examples() -> Vec<&'static str> {
        vec!["30 min", "60 min", "2 hours"]
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            1440 => f.write_str("1 day"),
            minutes if minutes > 0 && minutes % 1440 == 0 => write!(f, "{} days", minutes / 1440),
            minutes if minutes > 60 && minutes % 60 == 0 => write!(f, "{} hours", minutes / 60),
            minutes => write!(f, "{minutes} min"),
        }
    }
}

impl Serialize for Duration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
