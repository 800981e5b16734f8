//! Days and times, written for people in their language.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::manifest::Words;
use crate::phrases::{Phrase, Say};

/// The words that all of this needs, beside the phrases whose keys start with `booking_`.
pub const KEYS: [&str; 5] = [
    "weekdays",
    "months",
    "day_of_month",
    "with_year",
    "left_to_right",
];

/// Such as "1 March".
pub fn day_of_month(date: Date, words: &Words) -> String {
    let month = words.nth("months", usize::from(date.month().unsigned_abs()) - 1);
    words.fill("day_of_month", &[&date.day().to_string(), month])
}

/// Such as "Monday 1 March 2027".
pub fn day(date: Date, words: &Words) -> String {
    let year = date.year().to_string();
    Phrase::OnDay {
        weekday: date.weekday(),
        date: words.fill("with_year", &[&day_of_month(date, words), &year]),
    }
    .say(words)
}

/// Such as "CST", or "UTC+04" for one of the many zones that have no letters.
pub fn zone_at(time: Timestamp, zone: &TimeZone) -> String {
    let info = zone.to_offset_info(time);
    let is_offset = info.abbreviation().starts_with(['+', '-']);
    format!(
        "{}{}",
        if is_offset { "UTC" } else { "" },
        info.abbreviation()
    )
}

/// Such as "Monday 1 March 2027, 10:00 CST".
pub fn moment(time: Timestamp, zone: &TimeZone, words: &Words) -> String {
    let local = time.to_zoned_datetime(zone.clone());
    let clock = format!("{} {}", local.strftime("%H:%M"), zone_at(time, zone));
    if words.find("months").is_none() {
        // The words that 0.1.0 stored with a booking.
        return format!("{} {} {clock}", local.weekday().say(words), local.date());
    }
    Phrase::AtTime {
        day: day(local.date(), words),
        clock: Phrase::LeftToRight { text: clock }.say(words),
    }
    .say(words)
}
