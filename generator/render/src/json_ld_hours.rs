//! Hours as `OpeningHoursSpecification`. What that cannot express is left out, never approximated.

use jiff::ToSpan;
use jiff::civil::Date;
use shopsign_model::hours::{
    DAY, DateRange, DayOfYear, DayPlan, Days, Holiday, Hours, Join, Rule, Schedule, SpecialHours,
    Weekdays, clock,
};

use super::hours_text::week;
use super::node::{Node, list};

const DAY_NAMES: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

type Spans = Vec<(u16, u16)>;

pub(super) fn specifications(hours: &Hours) -> Vec<Node<'static>> {
    let usual = hours.regular.as_ref().and_then(usual_week);
    let mut specifications = Vec::new();
    if let (Some(schedule), Some(usual)) = (&hours.regular, &usual) {
        let never_open = usual.iter().all(Vec::is_empty);
        specifications.extend(by_weekday(usual, |day| {
            never_open || !usual[day].is_empty()
        }));
        specifications.extend(
            public_holidays(schedule)
                .iter()
                .flat_map(entries)
                .map(|entry| entry.with("dayOfWeek", "PublicHolidays")),
        );
    }
    specifications.extend(
        hours
            .special
            .iter()
            .flat_map(|special| special_days(special, hours, usual.as_ref())),
    );
    specifications
}

/// The week that holds all year, apart from holidays and single dates. Seasons and uncertain times
/// have none.
fn usual_week(schedule: &Schedule) -> Option<[Spans; 7]> {
    let mut weekly = Vec::new();
    for rule in &schedule.0 {
        let days = &rule.days;
        let without_holidays = Days {
            holidays: days
                .holidays
                .iter()
                .copied()
                .filter(|holiday| *holiday == Holiday::School)
                .collect(),
            ..days.clone()
        };
        let only_holidays = !days.holidays.is_empty() && without_holidays == Days::default();
        if only_holidays || (!days.dates.is_empty() && days.dates.iter().all(is_a_few_days)) {
            continue;
        }
        if !without_holidays.is_weekly() || !rule.is_definite() || rule.join == Join::Fallback {
            return None;
        }
        weekly.push(Rule {
            days: without_holidays,
            ..rule.clone()
        });
    }
    let week = week(&weekly).map(|plan| plan.open_times());
    (!weekly.is_empty() && week.iter().flatten().all(is_expressible)).then_some(week)
}

fn is_a_few_days(&DateRange(from, to): &DateRange) -> bool {
    match (from.day, to.day) {
        (DayOfYear::Month(_), _) => false,
        (DayOfYear::Fixed(month, first), DayOfYear::Fixed(same, last)) => {
            month == same && (0..=3).contains(&(last - first)) && from.year == to.year
        }
        (one, other) => one == other && (0..=3).contains(&(to.offset - from.offset)),
    }
}

fn is_expressible(&(start, end): &(u16, u16)) -> bool {
    start < DAY && (end - start < DAY || (start, end) == (0, DAY))
}

/// The hours on public holidays, if the last word on them is one rule that holds on any weekday.
fn public_holidays(schedule: &Schedule) -> Option<Spans> {
    let rule = schedule
        .0
        .last()
        .filter(|rule| rule.join == Join::Replace && rule.is_definite())?;
    let plain = Days {
        weekdays: rule.days.weekdays,
        holidays: vec![Holiday::Public(0)],
        ..Days::default()
    };
    let closes_part_of_the_day =
        rule.state != shopsign_model::hours::State::Open && !rule.times.is_empty();
    Some(DayPlan::of([rule]).open_times()).filter(|spans| {
        rule.days == plain && !closes_part_of_the_day && spans.iter().all(is_expressible)
    })
}

fn special_days(
    special: &SpecialHours,
    hours: &Hours,
    usual: Option<&[Spans; 7]>,
) -> Vec<Node<'static>> {
    let is_plain = special.hours.0.iter().all(|rule| rule.days.is_weekly());
    let Some(mut week) = usual_week(&special.hours).filter(|_| is_plain) else {
        return Vec::new();
    };
    if special.only_on_open_days {
        let Some(usual) = usual else {
            return Vec::new();
        };
        week.iter_mut()
            .zip(usual)
            .filter(|(_, usual)| usual.is_empty())
            .for_each(|(spans, _)| spans.clear());
    }
    // A shorter entry inside this one splits it.
    let decides = |date: &Date| {
        hours
            .special_on(*date)
            .is_some_and(|deciding| std::ptr::eq(deciding, special))
    };
    let dates: Vec<Date> = special
        .from
        .series(1.day())
        .take_while(|date| *date <= special.to)
        .filter(decides)
        .collect();
    let runs = dates.chunk_by(|date, next| date.tomorrow().ok() == Some(*next));
    runs.flat_map(|run| {
        let weekdays: Vec<usize> = run
            .iter()
            .take(7)
            .map(|date| Weekdays::number(*date).into())
            .collect();
        let alike = weekdays.iter().all(|&day| week[day] == week[weekdays[0]]);
        let entries = if alike {
            entries(&week[weekdays[0]])
        } else {
            by_weekday(&week, |day| weekdays.contains(&day))
        };
        let (from, to) = (run[0].to_string(), run[run.len() - 1].to_string());
        entries.into_iter().map(move |entry| {
            entry
                .with("validFrom", from.clone())
                .with("validThrough", to.clone())
        })
    })
    .collect()
}

/// Entries for the wanted weekdays, with days of equal hours together.
fn by_weekday(week: &[Spans; 7], wanted: impl Fn(usize) -> bool) -> Vec<Node<'static>> {
    let days: Vec<usize> = (0..7).filter(|&day| wanted(day)).collect();
    let first_of_its_kind =
        |&&day: &&usize| days.iter().find(|&&other| week[other] == week[day]) == Some(&day);
    let group = |&day: &usize| {
        let names: Vec<&str> = days
            .iter()
            .filter(|&&other| week[other] == week[day])
            .map(|&other| DAY_NAMES[other])
            .collect();
        entries(&week[day])
            .into_iter()
            .map(move |entry| entry.with("dayOfWeek", list(names.iter().copied())))
    };
    days.iter()
        .filter(first_of_its_kind)
        .flat_map(group)
        .collect()
}

/// Search engines read 00:00 to 00:00 as closed, and 00:00 to 23:59 as all day.
fn entries(spans: &Spans) -> Vec<Node<'static>> {
    let entry = |&(start, end): &(u16, u16)| {
        Node::new("OpeningHoursSpecification")
            .with("opens", clock(start))
            .with("closes", clock(if end == DAY { DAY - 1 } else { end }))
    };
    if spans.is_empty() {
        vec![entry(&(0, 0))]
    } else {
        spans.iter().map(entry).collect()
    }
}
