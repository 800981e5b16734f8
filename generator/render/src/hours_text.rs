//! Hours in words, for people and for models that do not know OpenStreetMap's syntax.

use jiff::civil::Date;
use serde::Serialize;
use shopsign_model::hours::*;
use shopsign_model::manifest::Words;

/// Some days and their hours.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) days: String,
    pub(super) times: String,
    pub(super) note: Option<String>,
    /// Of special days.
    #[serde(skip)]
    pub(super) last_day: Option<Date>,
}

impl Row {
    /// On one line.
    pub(super) fn line(&self) -> String {
        let note = self.note.as_ref().map(|note| format!(" ({note})"));
        format!("{}: {}{}", self.days, self.times, note.unwrap_or_default())
    }
}

/// The plan of each weekday under rules that name only weekdays.
pub(super) fn week(rules: &[Rule]) -> [DayPlan; 7] {
    std::array::from_fn(|day| {
        DayPlan::of(
            rules
                .iter()
                .filter(|rule| rule.days.weekdays.0 == 0 || rule.days.weekdays.has(day as u8)),
        )
    })
}

/// Whether a table of the week can show all that a rule says.
fn fits_a_table(rule: &Rule) -> bool {
    rule.days.is_weekly()
        && rule.is_definite()
        && rule.comment.is_none()
        && rule.join != Join::Fallback
}

/// The plain week as a table, then each further rule in order.
pub(super) fn regular(schedule: &Schedule, words: &Words) -> Vec<Row> {
    let (plain, further) = schedule.0.split_at(
        schedule
            .0
            .iter()
            .take_while(|rule| fits_a_table(rule))
            .count(),
    );
    let week = week(plain).map(|plan| plan.open_times());
    let may_be_opened = |day: u8| {
        let names_it = |rule: &Rule| {
            rule.days.weekdays.has(day)
                || (rule.days.weekdays.0 == 0
                    && rule.days.holidays.is_empty()
                    && rule.days.nth.is_empty())
        };
        further
            .iter()
            .any(|rule| rule.state != State::Closed && names_it(rule))
    };
    let is_left_to_further_rules =
        |day: u8| plain.is_empty() || (week[usize::from(day)].is_empty() && may_be_opened(day));
    let shown: Vec<u8> = (0..7)
        .filter(|&day| !is_left_to_further_rules(day))
        .collect();
    let alike = shown.chunk_by(|&a, &b| a + 1 == b && week[usize::from(a)] == week[usize::from(b)]);
    let table = alike.map(|days| {
        let spans = week[usize::from(days[0])]
            .iter()
            .map(|&(start, end)| span(TimeSpan::between(start, end), words));
        let times = Some(words.list(spans))
            .filter(|times| !times.is_empty())
            .unwrap_or_else(|| words.get("closed").into());
        Row {
            days: weekdays(Weekdays::range(days[0], days[days.len() - 1]), words),
            times,
            note: None,
            last_day: None,
        }
    });
    table
        .chain(further.iter().map(|rule| Row {
            days: rule_days(rule, words),
            times: rule_times(rule, words),
            note: rule.comment.clone(),
            last_day: None,
        }))
        .collect()
}

/// Whether some row is an exception to those above it.
pub(super) fn has_exceptions(schedule: &Schedule) -> bool {
    schedule.0.len() > 1 && !schedule.0.iter().all(fits_a_table)
}

pub(super) fn special(special: &SpecialHours, words: &Words) -> Row {
    let mut days = full_date(special.from, words);
    if special.to != special.from {
        days = words.fill("range", &[&days, &full_date(special.to, words)]);
    }
    let rows = regular(&special.hours, words);
    let times = match &rows[..] {
        [only] if special.only_on_open_days => words.fill("on_open_days", &[&only.times]),
        [only] if only.days == words.get("every_day") => only.times.clone(),
        _ => rows
            .iter()
            .map(|row| format!("{}: {}", row.days, row.times))
            .collect::<Vec<_>>()
            .join("; "),
    };
    let notes = special
        .note
        .clone()
        .into_iter()
        .chain(rows.into_iter().filter_map(|row| row.note));
    Row {
        days,
        times,
        note: Some(words.list(notes)).filter(|note| !note.is_empty()),
        last_day: Some(special.to),
    }
}

fn full_date(date: Date, words: &Words) -> String {
    words.fill(
        "with_year",
        &[
            &day_of_month(date.month(), date.day(), words),
            &date.year().to_string(),
        ],
    )
}

fn day_of_month(month: i8, day: i8, words: &Words) -> String {
    words.fill(
        "day_of_month",
        &[&day.to_string(), month_name(month, words)],
    )
}

fn month_name(month: i8, words: &Words) -> &str {
    words.nth("months", month as usize - 1)
}

fn weekdays(set: Weekdays, words: &Words) -> String {
    let name = |day: u8| words.nth("weekdays", day.into());
    let run = |(from, to): (u8, u8)| match to - from {
        0 => name(from).into(),
        1 => words.list([name(from).into(), name(to).into()]),
        6 => words.get("every_day").into(),
        _ => words.fill("range", &[name(from), name(to)]),
    };
    words.list(set.runs().into_iter().map(run))
}

fn rule_days(rule: &Rule, words: &Words) -> String {
    let days = &rule.days;
    let steps = |steps: &Steps| {
        let (from, to) = (steps.from.to_string(), steps.to.to_string());
        match steps {
            Steps { to: 9999, .. } => words.fill("from_then_on", &[&from]),
            _ if from == to => from,
            Steps { step: 1, .. } => words.fill("range", &[&from, &to]),
            Steps { step, .. } => words.fill(
                "in_steps",
                &[&words.fill("range", &[&from, &to]), &step.to_string()],
            ),
        }
    };
    let dates = |&DateRange(from, to): &DateRange| match (date_point(from, words), to.year) {
        (start, _) if from == to => start,
        (start, Some(2999)) => words.fill("from_then_on", &[&start]),
        (start, _) => words.fill("range", &[&start, &date_point(to, words)]),
    };
    let holiday = |holiday: &Holiday| match holiday {
        Holiday::Public(days) => shifted(words.get("public_holidays").into(), *days, words),
        Holiday::School => words.get("school_holidays").into(),
    };
    let nth = days.nth.iter().map(|nth| {
        shifted(
            nth_weekday(nth.weekday, nth.place, words.get("the_month"), words),
            nth.offset,
            words,
        )
    });
    let (on_weekdays, holidays) = (
        words.list([weekdays(days.weekdays, words)].into_iter().chain(nth)),
        words.list(days.holidays.iter().map(holiday)),
    );
    let in_week = if days.holiday_on_weekday {
        words.fill("during", &[&on_weekdays, &holidays])
    } else {
        words.list([on_weekdays, holidays])
    };
    let weeks = if days.weeks.is_empty() {
        String::new()
    } else {
        words.fill("weeks", &[&words.list(days.weeks.iter().map(steps))])
    };
    let period = words.list([
        words.list(days.years.iter().map(steps)),
        words.list(days.dates.iter().map(dates)),
        weeks,
    ]);
    match (in_week.is_empty(), period.is_empty()) {
        (true, true) => words
            .get(if rule.join == Join::Fallback {
                "otherwise"
            } else {
                "every_day"
            })
            .into(),
        (false, false) => format!("{in_week} ({period})"),
        _ => in_week + &period,
    }
}

fn date_point(point: DatePoint, words: &Words) -> String {
    let day = match point.day {
        DayOfYear::Month(month) => month_name(month, words).into(),
        DayOfYear::Fixed(month, day) => day_of_month(month, day, words),
        DayOfYear::Nth(month, weekday, place) => {
            nth_weekday(weekday, place, month_name(month, words), words)
        }
        DayOfYear::Easter => words.get("easter").into(),
    };
    shifted(
        point.year.map_or(day.clone(), |year| {
            words.fill("with_year", &[&day, &year.to_string()])
        }),
        point.offset,
        words,
    )
}

fn nth_weekday(weekday: u8, place: i8, month: &str, words: &Words) -> String {
    let places = if place > 0 {
        "places"
    } else {
        "places_from_end"
    };
    words.fill(
        "nth_weekday",
        &[
            words.nth(places, usize::from(place.unsigned_abs()) - 1),
            words.nth("weekdays", weekday.into()),
            month,
        ],
    )
}

fn shifted(day: String, days: i16, words: &Words) -> String {
    let count = words.fill(
        if days.abs() == 1 { "day" } else { "days" },
        &[&days.abs().to_string()],
    );
    if days == 0 {
        day
    } else {
        words.fill(if days < 0 { "before" } else { "after" }, &[&count, &day])
    }
}

fn rule_times(rule: &Rule, words: &Words) -> String {
    let spans = words.list(rule.times.iter().map(|&times| span(times, words)));
    match rule.state {
        State::Open if rule.join == Join::Add => words.fill("also", &[&spans]),
        State::Open => spans,
        State::Closed => format!("{} {spans}", words.get("closed")).trim_end().into(),
        State::Unknown => format!("{} {spans}", words.get("may_be_open"))
            .trim_end()
            .into(),
    }
}

fn span(TimeSpan(start, end): TimeSpan, words: &Words) -> String {
    let time = |time: Time| match time {
        Time::Clock(minutes) => clock(minutes),
        Time::Sun(event, 0) => words.nth("sun_events", event as usize).into(),
        Time::Sun(event, minutes) => {
            let count = words.fill("minutes", &[&minutes.abs().to_string()]);
            words.fill(
                if minutes < 0 { "before" } else { "after" },
                &[&count, words.nth("sun_events", event as usize)],
            )
        }
    };
    let between = |end: Time| {
        let both = words.fill("span", &[&time(start), &time(end)]);
        if matches!(end, Time::Clock(minutes) if minutes > DAY) {
            words.fill("next_day", &[&both])
        } else {
            both
        }
    };
    match end {
        End::At(Time::Clock(DAY)) if start == Time::Clock(0) => words.get("all_day").into(),
        End::At(end) => between(end),
        End::AtLeast(end) => words.fill("or_later", &[&between(end)]),
        End::Open => words.fill("open_end", &[&time(start)]),
        End::Point => words.fill("at", &[&time(start)]),
    }
}
