//! `booking.staff`.

use std::collections::{BTreeMap, HashSet};

use shopsign_model::hours::Hours;
use shopsign_model::manifest::{Destination, Label, Staff};

use super::keys::{BookingEntry, StaffEntry};
use super::names::Names;
use super::services::Services;
use crate::diagnostics::{Problem, Report};
use crate::{notify, other_hours, schedule};

/// Takes their special hours out of the entries.
pub(super) fn check(
    entries: &mut [StaffEntry],
    booking_hours: &Hours,
    opening: &Hours,
    report: &mut Report,
) -> Vec<Staff> {
    let (mut names, mut staff) = (Names::default(), Vec::new());
    for (at, entry) in entries.iter_mut().enumerate() {
        if let Some((own, opening)) = entry.hours.as_ref().zip(opening.regular.as_ref())
            && !other_hours::lies_inside(&own.0, Some(opening))
        {
            let message = format!(
                "`{}` can be booked while the business is closed",
                entry.name.value
            );
            report.warn(
                &own.at,
                Problem::new(message, "check these against `hours`"),
            );
        }
        let own = entry.hours.as_ref().map(|hours| hours.0.clone());
        let regular = own.or_else(|| booking_hours.regular.clone());
        let has_usual_days = regular.is_some() || opening.regular.is_some();
        let special = std::mem::take(&mut entry.special_hours);
        staff.push(Staff {
            label: names.add_resource(at, &entry.name, entry.id.as_ref(), report),
            hours: Hours {
                special: schedule::special_days(special, has_usual_days, report),
                regular,
            },
            busy_calendar: entry.busy_calendar.as_ref().map(|url| url.0.clone()),
        });
    }
    staff
}

/// Gives each service that is no class those who do it, and returns the services that somebody
/// lists by name.
pub(super) fn assign(
    entries: &[StaffEntry],
    services: &mut Services,
    report: &mut Report,
) -> HashSet<usize> {
    let mut listed = HashSet::new();
    for (at, entry) in entries.iter().enumerate() {
        let names = entry.services.iter();
        let mut done: HashSet<usize> = names
            .filter_map(|name| services.find(name, report))
            .collect();
        listed.extend(&done);
        if entry.services.is_empty() {
            done.extend(0..services.all.len());
        }
        for place in done {
            if !services.all[place].is_class() {
                services.all[place].staff.push(at);
            }
        }
    }
    listed
}

/// Of each who has any, by their id.
pub(crate) fn destinations(entry: &BookingEntry) -> BTreeMap<String, Vec<Destination>> {
    let of = |staff: &StaffEntry| {
        let id = Label::key(staff.id.as_ref().unwrap_or(&staff.name));
        (id, notify::distinct(staff.notify.clone()))
    };
    let told = entry.staff.iter().filter(|staff| !staff.notify.is_empty());
    told.map(of).collect()
}
