//! The `booking` keys that make slots.

use std::collections::{HashMap, HashSet};

use shopsign_model::hours::Hours;
use shopsign_model::manifest::{
    Action, BOOKING_ACTION, Bookable, BookingRules, Choice, Field, FieldType,
};

use super::format::{BookingEntry, ServiceEntry};
use super::values::{Confirm, Duration, Line};
use crate::diagnostics::{Located, Problem, Report};

const HOUR: u32 = 60;
const DAY: u32 = 24 * HOUR;
/// Each suggestion compares a name with every service.
const MOST_SUGGESTIONS: usize = 20;

/// Nothing if the business takes no bookings here.
pub(super) fn check(
    entry: &Located<BookingEntry>,
    services: &[ServiceEntry],
    hours: &Hours,
    report: &mut Report,
) -> Option<BookingRules> {
    let minutes =
        |length: Option<Duration>, default: u32| length.map_or(default, |length| length.0);
    let (capacity, notice, horizon) = (
        entry.capacity.unwrap_or(1),
        minutes(entry.notice, 2 * HOUR),
        minutes(entry.horizon, 30 * DAY),
    );
    let has_rules = entry.capacity.is_some()
        || entry.hours.is_some()
        || entry.confirm.is_some()
        || entry.busy_calendar.is_some();
    let faults = [
        (
            entry.services.is_empty() && has_rules,
            "these keys make slots, but no service can be booked",
            "list some in `booking.services`",
        ),
        (
            !entry.services.is_empty() && entry.url.is_some(),
            "bookings made here and on an outside page could clash",
            "keep either `url` or `services`",
        ),
        (
            !entry.services.is_empty() && entry.hours.is_none() && hours.regular.is_none(),
            "slots need hours",
            "add `hours`, or `booking.hours`",
        ),
        (
            capacity == 0,
            "a `capacity` of 0 allows no booking",
            "write 1 or more",
        ),
        (
            horizon <= notice || horizon > 366 * DAY,
            "`horizon` must be longer than `notice`, and a year at most",
            "write such as `horizon: 30 days`",
        ),
        (
            minutes(entry.interval, 5) < 5 || minutes(entry.hold, 5) < 5,
            "`interval` and `hold` are 5 minutes at least",
            "raise it",
        ),
    ];
    faults
        .into_iter()
        .filter(|(applies, ..)| *applies)
        .for_each(|(_, message, help)| report.error(&entry.at, Problem::new(message, help)));
    let bookable = bookable(entry, services, capacity, report);
    (!entry.services.is_empty()).then(|| BookingRules {
        services: bookable,
        capacity,
        hours: Hours {
            regular: entry.hours.as_ref().map(|hours| hours.0.clone()),
            special: Vec::new(),
        },
        buffer: minutes(entry.buffer, 0),
        notice,
        horizon,
        instant: entry.confirm == Some(Confirm::Instant),
        hold: minutes(entry.hold, 8 * HOUR),
        busy_calendar: entry
            .busy_calendar
            .as_ref()
            .map(|address| address.0.clone()),
    })
}

/// Each service that `booking.services` names, once.
fn bookable(
    entry: &BookingEntry,
    services: &[ServiceEntry],
    capacity: u16,
    report: &mut Report,
) -> Vec<Bookable> {
    // Reversed, so that of two with one name the first stands.
    let by_name: HashMap<String, &ServiceEntry> = services
        .iter()
        .rev()
        .map(|service| (service.name.to_lowercase(), service))
        .collect();
    let (mut bookable, mut seen, mut unknown) = (Vec::new(), HashSet::new(), 0);
    for name in &entry.services {
        let Some(service) = by_name.get(&name.to_lowercase()) else {
            unknown += 1;
            let candidates = if unknown <= MOST_SUGGESTIONS {
                services
            } else {
                &[]
            };
            let known = candidates.iter().map(|service| &*service.name.value);
            report.error(
                &name.at,
                Problem::unknown(
                    "service",
                    name,
                    known,
                    "name one of the business's `services`",
                ),
            );
            continue;
        };
        let found = report.ok(&name.at, slots_of(service, name, capacity, entry.interval));
        bookable.extend(found.filter(|found| seen.insert(found.name.clone())));
    }
    bookable
}

fn slots_of(
    service: &ServiceEntry,
    name: &Line,
    capacity: u16,
    interval: Option<Duration>,
) -> Result<Bookable, Problem> {
    let own_capacity = service.capacity.as_deref().copied();
    let Some(Duration(duration @ 5..=DAY)) = service.duration else {
        return Err(Problem::new(
            format!("`{name}` needs a duration of 5 minutes to a day to be booked"),
            "add one to the service, such as `duration: 60 min`",
        ));
    };
    if own_capacity.is_some_and(|own| own == 0 || own > capacity) {
        return Err(Problem::new(
            format!("the capacity of `{name}` must be from 1 to {capacity}"),
            "change it, or raise `booking.capacity`",
        ));
    }
    // Starts fall on the half hour, unless that would leave gaps between bookings.
    let usual = [30, 15, 20, 10]
        .into_iter()
        .find(|step| duration % step == 0)
        .unwrap_or(15);
    Ok(Bookable {
        name: service.name.to_string(),
        duration,
        interval: interval.map_or(usual, |length| length.0),
        capacity: own_capacity.unwrap_or(capacity),
    })
}

/// Like the other built-in actions, it leaves its title and labels to the theme.
pub(super) fn action(rules: &BookingRules, business: &str) -> Action {
    let choices = rules
        .services
        .iter()
        .map(|service| Choice {
            value: service.name.clone(),
            label: service.name.clone(),
        })
        .collect();
    let outcome = if rules.instant {
        "It is confirmed at once."
    } else {
        "The slot is only held until the business confirms, so tell the person that it is pending."
    };
    Action {
        name: BOOKING_ACTION.into(),
        title: String::new(),
        description: format!(
            "Books a slot from check_availability with {business}. {outcome} Keep the booking_token."
        ),
        operation_id: "requestBooking".into(),
        fields: vec![
            Field {
                choices,
                ..Field::new("service", FieldType::Choice, "What to book").required()
            },
            Field::new("start", FieldType::Moment, "The start of a free slot").required(),
            Field::new("name", FieldType::Text, "The person's name").required(),
            Field::new(
                "email",
                FieldType::Email,
                "The person's email address, for the outcome",
            ),
            Field::new("phone", FieldType::Phone, "Where the person can be called"),
            Field::new(
                "notes",
                FieldType::LongText,
                "Anything that the business should know",
            ),
        ],
        needs_contact: true,
    }
}
