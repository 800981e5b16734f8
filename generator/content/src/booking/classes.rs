//! `booking.classes`.

use std::collections::HashSet;

use shopsign_model::hours::{DAY, Hours, Rule, Schedule, Time, TimeSpan, clock};
use shopsign_model::manifest::{Class, Label, Staff};

use super::keys::ClassEntry;
use super::services::Services;
use crate::diagnostics::{Located, Problem, Report};
use crate::values::Line;

const MOST: usize = 500;

/// Gives each service its classes and their teachers.
pub(super) fn add(
    entries: &[ClassEntry],
    staff: &[Staff],
    services: &mut Services,
    report: &mut Report,
) {
    if let Some(one_more) = entries.get(MOST) {
        let message = format!("there are more than {MOST} classes");
        let help = "give one class all the starts that have the same seats and teacher";
        report.error(&one_more.service.at, Problem::new(message, help));
    }
    let (mut starts, mut taught) = (HashSet::new(), Vec::new());
    for entry in entries.iter().take(MOST) {
        let Some(place) = services.find(&entry.service, report) else {
            continue;
        };
        if *entry.seats == 0 {
            let problem =
                Problem::new("a class with no seats allows no booking", "write 1 or more");
            report.error(&entry.seats.at, problem);
        }
        let teacher = entry
            .staff
            .as_ref()
            .and_then(|name| teacher(name, staff, report));
        let (class, service) = (class(entry, teacher, staff), &mut services.all[place]);
        let usual = usual_starts(&class);
        if let Some(twice) = usual.iter().find(|start| !starts.insert((place, **start))) {
            let time = clock((twice % u32::from(DAY)) as u16);
            let message = format!("another class of this service starts at {time} on the same day");
            let help = "join the two, or give each its own service";
            report.error(&entry.starts.at, Problem::new(message, help));
        }
        if let Some(at) = teacher {
            taught.extend(
                usual
                    .iter()
                    .map(|&start| (at, start, start + service.duration, entry)),
            );
        }
        service
            .staff
            .extend(teacher.filter(|at| !service.staff.contains(at)));
        service.classes.push(class);
    }
    taught.sort_by_key(|&(teacher, start, ..)| (teacher, start));
    for (&(teacher, _, end, _), &(next, start, _, entry)) in
        taught.iter().zip(taught.iter().skip(1))
    {
        if teacher == next && start < end {
            let message = format!(
                "`{}` is still teaching when this starts",
                staff[teacher].label.name
            );
            let help =
                "move one of the two classes; until then, the first to be booked takes place";
            report.warn(&entry.starts.at, Problem::new(message, help));
        }
    }
}

fn teacher(name: &Located<Line>, staff: &[Staff], report: &mut Report) -> Option<usize> {
    let found = Label::called(name, staff.iter().map(|staff| &staff.label));
    let known = staff.iter().map(|staff| &*staff.label.name);
    let unknown = || {
        Problem::unknown(
            "member of staff",
            name,
            known,
            "list them in `booking.staff`",
        )
    };
    report.ok(&name.at, found.ok_or_else(unknown))
}

fn class(entry: &ClassEntry, teacher: Option<usize>, staff: &[Staff]) -> Class {
    let mut starts = entry.starts.0.clone();
    for span in starts.0.iter_mut().flat_map(|rule| &mut rule.times) {
        if let Time::Clock(start) = span.0 {
            *span = TimeSpan::between(start, start + 1);
        }
    }
    Class {
        starts: Hours {
            regular: Some(starts),
            special: Vec::new(),
        },
        possible: Hours {
            regular: Some(Schedule(vec![Rule::default()])),
            special: teacher.map_or_else(Vec::new, |at| staff[at].hours.special.clone()),
        },
        seats: *entry.seats,
        staff: teacher,
    }
}

/// In minutes since Monday began.
fn usual_starts(class: &Class) -> Vec<u32> {
    let mut starts = Vec::new();
    for (schedule, weekday) in class
        .starts
        .schedules()
        .flat_map(|it| (0..7).map(move |day| (it, day)))
    {
        let times = schedule.usual_plan(weekday).open_times().into_iter();
        starts
            .extend(times.map(|(start, _)| u32::from(weekday) * u32::from(DAY) + u32::from(start)));
    }
    starts
}
