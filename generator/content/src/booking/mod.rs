//! From the `keys` under `booking` to the rules that make slots: the `services`, and the `staff`,
//! `tables` and `classes` that serve them.

mod action;
mod classes;
mod keys;
mod names;
mod services;
mod staff;
mod tables;

use shopsign_model::hours::Hours;
use shopsign_model::manifest::BookingRules;

use super::format::ServiceEntry;
use super::values::{Confirm, Duration};
use crate::diagnostics::{Located, Problem, Report};
pub(super) use action::action;
pub use keys::BookingEntry;
use services::Services;
pub(super) use staff::destinations;

const HOUR: u32 = 60;
const DAY: u32 = 24 * HOUR;

impl BookingEntry {
    /// Whether anything can be booked here.
    pub(super) fn offers_any(&self) -> bool {
        !self.services.is_empty() || !self.classes.is_empty()
    }

    fn has_resources(&self) -> bool {
        !(self.staff.is_empty() && self.tables.is_empty() && self.classes.is_empty())
    }
}

/// Nothing if the business takes no bookings here.
pub(super) fn check(
    entry: &mut Located<BookingEntry>,
    offered: &[ServiceEntry],
    opening: &Hours,
    report: &mut Report,
) -> Option<BookingRules> {
    let minutes =
        |length: Option<Duration>, default: u32| length.map_or(default, |length| length.0);
    let mut rules = BookingRules {
        capacity: entry.capacity.or((!entry.has_resources()).then_some(1)),
        hours: Hours {
            regular: entry.hours.as_ref().map(|hours| hours.0.clone()),
            special: Vec::new(),
        },
        buffer: minutes(entry.buffer, 0),
        notice: minutes(entry.notice, 2 * HOUR),
        horizon: minutes(entry.horizon, 30 * DAY),
        instant: entry.confirm == Some(Confirm::Instant),
        hold: minutes(entry.hold, 8 * HOUR),
        cancel_until: minutes(entry.cancel_until, 0),
        reminder: entry.reminder.map(|length| length.0),
        busy_calendar: entry.busy_calendar.as_ref().map(|url| url.0.clone()),
        ..BookingRules::default()
    };
    for problem in problems(entry, &rules) {
        report.error(&entry.at, problem);
    }
    if !entry.offers_any() {
        return None;
    }
    let mut services = Services::of(entry, offered, rules.capacity, report);
    rules.staff = staff::check(&mut entry.value.staff, &rules.hours, opening, report);
    classes::add(&entry.classes, &rules.staff, &mut services, report);
    let done_by_name = staff::assign(&entry.staff, &mut services, report);
    rules.tables = tables::add(&entry.tables, &done_by_name, &mut services, report);
    rules.services = services.finish(&rules, report);
    if lacks_hours(&rules, opening) {
        let problem = Problem::new("slots need hours", "add `hours`, or `booking.hours`");
        report.error(&entry.at, problem);
    }
    Some(rules)
}

fn lacks_hours(rules: &BookingRules, opening: &Hours) -> bool {
    let has_none = |staff| rules.as_part(staff).hours.regular.is_none();
    let mut on_a_grid = rules.services.iter().filter(|service| !service.is_class());
    opening.regular.is_none()
        && on_a_grid.any(|service| match &service.staff[..] {
            [] => has_none(None),
            staff => staff.iter().any(|&at| has_none(Some(at))),
        })
}

fn problems(entry: &BookingEntry, rules: &BookingRules) -> impl Iterator<Item = Problem> {
    let has_rules = entry.capacity.is_some()
        || entry.hours.is_some()
        || entry.confirm.is_some()
        || entry.busy_calendar.is_some()
        || entry.has_resources();
    [
        (
            !entry.offers_any() && has_rules,
            "these keys make slots, but no service can be booked",
            "list some in `booking.services`",
        ),
        (
            entry.offers_any() && entry.url.is_some(),
            "bookings made here and on an outside page could clash",
            "keep either `url` or `services`",
        ),
        (
            rules.capacity == Some(0),
            "a `capacity` of 0 allows no booking",
            "write 1 or more",
        ),
        (
            rules.horizon <= rules.notice || rules.horizon > 366 * DAY,
            "`horizon` must be longer than `notice`, and a year at most",
            "write such as `horizon: 30 days`",
        ),
        (
            entry.interval.is_some_and(|length| length.0 < 5) || rules.hold < 5,
            "`interval` and `hold` are 5 minutes at least",
            "raise it",
        ),
        (
            rules.reminder == Some(0),
            "a `reminder` at the start comes too late",
            "write such as `reminder: 24 hours`, or remove it",
        ),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, message, help)| Problem::new(message, help))
}
