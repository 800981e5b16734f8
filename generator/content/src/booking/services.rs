//! The services that can be booked.

use std::collections::HashMap;

use shopsign_model::manifest::{Bookable, BookingRules, Label};

use super::names::Names;
use super::{BookingEntry, DAY};
use crate::diagnostics::{Located, Location, Problem, Report};
use crate::format::ServiceEntry;
use crate::values::{Duration, Line};

/// Each suggestion compares a name with every service.
const MOST_SUGGESTIONS: usize = 20;

/// Those that `booking.services` or a class names, each once.
#[derive(Default)]
pub(super) struct Services {
    pub(super) all: Vec<Bookable>,
    named_at: Vec<Location>,
    /// By name and id. There is no place for one that has been reported as faulty.
    places: HashMap<String, Option<usize>>,
}

impl Services {
    pub(super) fn of(
        entry: &BookingEntry,
        offered: &[ServiceEntry],
        capacity: Option<u16>,
        report: &mut Report,
    ) -> Self {
        let ids = offered.iter().filter_map(|it| Some((it.id.as_ref()?, it)));
        // Reversed, so that of two with one name the first stands.
        let names = offered.iter().rev().map(|it| (&it.name, it));
        let by_name: HashMap<_, _> = ids
            .chain(names)
            .map(|(key, it)| (Label::key(key), it))
            .collect();
        let (mut services, mut names, mut unknown) = (Self::default(), Names::default(), 0);
        for name in (entry.services.iter()).chain(entry.classes.iter().map(|class| &class.service))
        {
            let Some(service) = by_name.get(&Label::key(name)) else {
                unknown += 1;
                let candidates = offered.iter().take_while(|_| unknown <= MOST_SUGGESTIONS);
                let known = candidates.map(|service| &*service.name.value);
                let help = "name one of the business's `services`";
                report.error(&name.at, Problem::unknown("service", name, known, help));
                services.places.insert(Label::key(name), None);
                continue;
            };
            if services.places.contains_key(&Label::key(name)) {
                continue;
            }
            let label = names.add(&service.name, service.id.as_ref(), report);
            let keys = [label.id.clone(), Label::key(&label.name)];
            let found = report.ok(&name.at, bookable(service, label, capacity, entry.interval));
            let place = found.map(|found| {
                services.all.push(found);
                services.named_at.push(name.at.clone());
                services.all.len() - 1
            });
            services.places.extend(keys.map(|key| (key, place)));
        }
        services
    }

    /// The place of the one that some other key names.
    pub(super) fn find(&self, name: &Located<Line>, report: &mut Report) -> Option<usize> {
        let found = self.places.get(&Label::key(name));
        if found.is_none() {
            let message = format!("`{}` is not a service that can be booked", name.value);
            let help = "check its spelling, or list it in `booking.services`";
            report.error(&name.at, Problem::new(message, help));
        }
        *found?
    }

    /// Nothing may be left that could be booked without limit.
    pub(super) fn finish(mut self, rules: &BookingRules, report: &mut Report) -> Vec<Bookable> {
        for (service, at) in self.all.iter_mut().zip(&self.named_at) {
            let has_capacity = rules.capacity.or(service.capacity).is_some();
            if has_capacity || service.has_seats() || !service.staff.is_empty() {
                continue;
            }
            service.capacity = Some(1);
            if !rules.staff.is_empty() {
                let message = format!("none of the staff does `{}`", service.label.name);
                let help =
                    "add it to somebody's `services`, or give it a `capacity` if it needs nobody";
                report.error(at, Problem::new(message, help));
            }
        }
        self.all
    }
}

fn bookable(
    service: &ServiceEntry,
    label: Label,
    capacity: Option<u16>,
    interval: Option<Duration>,
) -> Result<Bookable, Problem> {
    let (own, most) = (
        service.capacity.as_deref().copied(),
        capacity.unwrap_or(u16::MAX),
    );
    let Some(Duration(duration @ 5..=DAY)) = service.duration else {
        return Err(Problem::new(
            format!(
                "`{}` needs a duration of 5 minutes to a day to be booked",
                label.name
            ),
            "add one to the service, such as `duration: 60 min`",
        ));
    };
    if own.is_some_and(|own| own == 0 || own > most) {
        return Err(Problem::new(
            format!("the capacity of `{}` must be from 1 to {most}", label.name),
            "change it, or raise `booking.capacity`",
        ));
    }
    // Starts fall on the half hour, unless that would leave gaps between bookings.
    let usual = [30, 15, 20, 10]
        .into_iter()
        .find(|step| duration % step == 0)
        .unwrap_or(15);
    Ok(Bookable {
        label,
        duration,
        interval: interval.map_or(usual, |length| length.0),
        capacity: own,
        ..Bookable::default()
    })
}
