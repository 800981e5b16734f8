//! `openingHours` and `openingHoursSpecification`. Here `00:00` to `00:00` is closed, as search
//! engines read it.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use shopsign_content::hours;
use shopsign_content::read::Scalar;
use shopsign_model::hours::Weekdays;

use super::graph::Thing;
use crate::listing::{Hours, Listing, SpecialDays, explained};
use crate::text::{excerpt, lines, shortened};
use crate::week::{Day, Week};

const USUAL: &str = "openingHoursSpecification";
const SPECIAL: &str = "specialOpeningHoursSpecification";
/// In minutes.
const PLUG_IN_DEFAULT: (u16, u16) = (9 * 60, 17 * 60);

/// The days that an entry names.
#[derive(Default)]
struct Named {
    weekdays: u8,
    public_holidays: bool,
}

pub(super) fn read(thing: &Thing<'_>, listing: &mut Listing) {
    let (mut usual, mut has_gap) = (Week::default(), false);
    let mut dated: BTreeMap<(Date, Date), (Week, String)> = BTreeMap::new();
    for (key, entry) in [USUAL, SPECIAL]
        .into_iter()
        .flat_map(|key| thing.things(key).into_iter().map(move |entry| (key, entry)))
    {
        let (from, to) = (entry.text("validFrom"), entry.text("validThrough"));
        let is_dated = !from.is_empty() || !to.is_empty();
        let about = if is_dated || key == SPECIAL {
            "special_hours"
        } else {
            "hours"
        };
        let why_not = match (days(&entry), date(&from).zip(date(&to))) {
            (Some(named), Some(dates)) if !named.public_holidays => {
                let (week, note) = dated.entry(dates).or_default();
                *note = entry.first_text(&["name", "description"]);
                let weekdays = if named.weekdays == 0 {
                    Weekdays::ALL.0
                } else {
                    named.weekdays
                };
                add(
                    &Named { weekdays, ..named },
                    &times(&entry, about, listing),
                    week,
                );
                continue;
            }
            (None, _) => "its days cannot be read",
            _ if is_dated => "it needs a first and a last date",
            (Some(named), _) if named.weekdays != 0 && key == SPECIAL => "it has no dates",
            (Some(named), _) if named.weekdays != 0 || named.public_holidays => {
                add(&named, &times(&entry, about, listing), &mut usual);
                continue;
            }
            _ if !entry.has("opens") && !entry.has("closes") => continue,
            _ => "it names no days",
        };
        has_gap |= key == USUAL && (!is_dated || entry.has("dayOfWeek"));
        listing.note(
            about,
            format!("left out `{}`: {why_not}", described(&entry)),
        );
    }
    if has_gap {
        usual
            .days
            .iter_mut()
            .for_each(|day| _ = day.get_or_insert(Day::Unknown));
    }
    if usual.is_known() && usual.days.contains(&Some(Day::Unknown)) {
        listing.note(
            "hours",
            "a day is `unknown` where the page's entries for it cannot be read, or contradict each other",
        );
    }
    let text = thing
        .texts("openingHours")
        .into_iter()
        .chain(thing.texts(USUAL));
    listing.hours = usual_hours(usual, &text.collect::<Vec<_>>(), listing);
    let is_default = |week: &Week| {
        week.days
            .iter()
            .all(|day| *day == Some(Day::Open(vec![PLUG_IN_DEFAULT])))
    };
    if matches!(&listing.hours, Some(Hours::Week(week)) if is_default(week)) {
        listing.doubted.push("hours");
        listing.note(
            "hours",
            "a common plug-in writes 09:00-17:00 for every day unless it is told otherwise",
        );
    }
    listing.special_hours = dated
        .into_iter()
        .map(|(dates, (week, note))| special_days(dates, week, note, listing.hours.as_ref()))
        .collect();
}

fn add(named: &Named, times: &Day, week: &mut Week) {
    for (_, day) in (0..)
        .zip(&mut week.days)
        .filter(|(number, _)| Weekdays(named.weekdays).has(*number))
    {
        times.clone().add_to(day);
    }
    if named.public_holidays {
        times.clone().add_to(&mut week.public_holidays);
    }
}

fn day_names(entry: &Thing<'_>) -> Vec<String> {
    let nodes = entry
        .things("dayOfWeek")
        .into_iter()
        .map(|day| day.first_text(&["name", "@id"]));
    let last_word = |name: String| match name.contains("://") || name.starts_with("schema:") {
        true => name
            .rsplit(['/', '#', ':'])
            .next()
            .unwrap_or_default()
            .into(),
        false => name,
    };
    entry
        .texts("dayOfWeek")
        .into_iter()
        .chain(nodes)
        .map(last_word)
        .collect()
}

fn days(entry: &Thing<'_>) -> Option<Named> {
    let mut named = Named::default();
    for name in day_names(entry) {
        if name == "PublicHolidays" {
            named.public_holidays = true;
            continue;
        }
        match &hours::read_rules(&format!("{name} 09:00-17:00"))
            .ok()?
            .schedule
            .0[..]
        {
            [rule] if rule.days.is_weekly() && rule.days.weekdays.0 != 0 => {
                named.weekdays |= rule.days.weekdays.0
            }
            _ => return None,
        }
    }
    Some(named)
}

fn date(text: &str) -> Option<Date> {
    Date::parse(text)
        .or_else(|_| Date::parse(text.split('T').next().unwrap_or(text)))
        .ok()
}

fn described(entry: &Thing<'_>) -> String {
    let [from, to, opens, closes] =
        ["validFrom", "validThrough", "opens", "closes"].map(|key| entry.text(key));
    let times = if opens.is_empty() && closes.is_empty() {
        String::new()
    } else {
        format!("{opens}-{closes}")
    };
    excerpt(&format!(
        "{from} {to} {} {times}",
        day_names(entry).join(",")
    ))
}

fn times(entry: &Thing<'_>, about: &'static str, listing: &mut Listing) -> Day {
    let (opens, closes) = (entry.text("opens"), entry.text("closes"));
    let ((opens, offset), (closes, _)) = (clock(&opens), clock(&closes));
    if !offset.is_empty() {
        listing.note(
            about,
            format!(
                "the times are taken as local, without the page's offset `{}`",
                excerpt(offset)
            ),
        );
    }
    let is_midnight = |time: &str| matches!(time, "00:00" | "0:00" | "0" | "0000");
    if (is_midnight(opens) && is_midnight(closes)) || opens.eq_ignore_ascii_case("closed") {
        return Day::Closed;
    }
    if opens.is_empty() && closes.is_empty() {
        // schema.org says that this is closed, but for a weekday it is as often a form that was not
        // filled in.
        let day = if about == "hours" {
            Day::Unknown
        } else {
            Day::Closed
        };
        listing.note(
            about,
            format!(
                "`{}` has no times, and is taken as {}",
                described(entry),
                day.to_text()
            ),
        );
        return day;
    }
    match Day::read(&format!("{opens}-{closes}")) {
        Ok((day, doubts)) => {
            doubts
                .iter()
                .for_each(|doubt| listing.note(about, explained(doubt)));
            day
        }
        Err(problem) => {
            listing.note(
                about,
                format!(
                    "`{}` cannot be read: {}",
                    described(entry),
                    explained(&problem)
                ),
            );
            Day::Unknown
        }
    }
}

/// `09:00:00+01:00` gives `09:00` and `+01:00`.
fn clock(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches('T');
    let (time, offset) = text.split_at(text.find(['+', '-', 'Z']).unwrap_or(text.len()));
    match time.rsplit_once(':') {
        Some((minutes, seconds)) if minutes.contains(':') && seconds.parse::<f64>().is_ok() => {
            (minutes, offset)
        }
        _ => (time, offset),
    }
}

/// The specification, or else the text.
fn usual_hours(specified: Week, texts: &[String], listing: &mut Listing) -> Option<Hours> {
    // Site builders leave an empty place between commas for each closed day.
    let tidy = |text: &String| {
        text.split(',')
            .map(str::trim)
            .filter(|piece| !piece.is_empty())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let texts: Vec<String> = texts
        .iter()
        .map(tidy)
        .filter(|text| !text.is_empty())
        .collect();
    // A list's items add up. The doubled mark has the reader refuse those that might be meant to
    // replace each other.
    let (text, reading) = (
        lines(&texts.join("\n")).join(", "),
        hours::read(&texts.join(",, ")),
    );
    let week = reading
        .as_ref()
        .ok()
        .and_then(|reading| Week::of(&reading.schedule));
    if specified.is_known() {
        if !text.is_empty()
            && week.is_none_or(|week| (0..7).any(|day| week.day(day) != specified.day(day)))
        {
            listing.note(
                "hours",
                format!("the page also gives other hours: `{}`", excerpt(&text)),
            );
        }
        return Some(Hours::Week(Box::new(specified)));
    }
    let why_not = match reading {
        _ if text.is_empty() => return None,
        _ if text.contains("00:00-00:00") => {
            "`00:00-00:00` is closed on some sites and open all day on others".into()
        }
        Ok(reading) => {
            reading
                .warnings
                .iter()
                .for_each(|doubt| listing.note("hours", explained(doubt)));
            let week = week.map(|week| Week {
                public_holidays: specified.public_holidays,
                ..week
            });
            return Some(week.map_or_else(
                || Hours::Text(reading.schedule.to_string()),
                |week| Hours::Week(Box::new(week)),
            ));
        }
        Err(problem) => explained(&problem),
    };
    listing.note(
        "hours",
        format!("left out `{}`: {why_not}", shortened(&text, 600)),
    );
    None
}

/// Content's special hours replace the usual ones, while a page's leave the weekdays that they do
/// not name alone.
fn special_days(
    (from, to): (Date, Date),
    mut week: Week,
    note: String,
    usual: Option<&Hours>,
) -> SpecialDays {
    for (number, day) in week.days.iter_mut().enumerate() {
        day.get_or_insert(match usual {
            Some(Hours::Week(usual)) => usual.day(number),
            Some(Hours::Text(_)) => Day::Unknown,
            None => Day::Closed,
        });
    }
    let on = |date: Date| week.day(Weekdays::number(date).into());
    let is_alike = from
        .series(1.day())
        .take(7)
        .take_while(|date| *date <= to)
        .all(|date| on(date) == on(from));
    let hours = match on(from) {
        day if from == to || (is_alike && day == Day::Closed) => day.to_text(),
        // Bare times would skip the days that are normally closed.
        day if is_alike => format!("daily {}", day.to_text()),
        _ => week
            .lines()
            .iter()
            .map(|(days, times)| format!("{days} {times}"))
            .collect::<Vec<_>>()
            .join("; "),
    };
    SpecialDays {
        from,
        to,
        hours,
        note,
    }
}
