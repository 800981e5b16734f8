//! What each stored booking takes by today's content.

use std::collections::HashMap;

use jiff::Timestamp;

use super::rota::Rota;
use super::span::Sorted;
use super::{Stored, Taken, Takes};
use crate::manifest::{BookingRules, Label};

/// What a booking takes of the staff, or of the tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    Nothing,
    This(usize),
    /// Whichever can serve it, since it names none that is there today.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Seat {
    /// It is no class's.
    None,
    /// In a class that starts when it does.
    InSession,
    /// It counts against each class during it that could be its own.
    Loose,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) taken: Taken,
    /// Nothing if it is no longer offered.
    pub(super) service: Option<usize>,
    pub(super) staff: Need,
    pub(super) table: Need,
    pub(super) party: Option<u16>,
    pub(super) seat: Seat,
    /// Whether its teacher is shared with the others of its class.
    pub(super) is_taught: bool,
}

pub(super) fn entries(rota: &Rota<'_>, stored: &Stored) -> Sorted<Entry> {
    let rules = rota.rules;
    // Many bookings are of one kind, and many of a class have one start.
    let mut by_kind: Vec<Option<Entry>> = vec![None; stored.kinds.len()];
    let mut teachers: HashMap<(usize, Timestamp), Option<Option<usize>>> = HashMap::new();
    let mut entry = |&taken: &Taken| {
        let takes = stored.kinds.get(taken.kind)?;
        let like = by_kind[taken.kind].get_or_insert_with(|| Entry::of(rules, takes, taken));
        let mut entry = Entry { taken, ..*like };
        if let Some(at) = entry.service.filter(|_| entry.is_taught) {
            let teacher = teachers.entry((at, taken.start)).or_insert_with(|| {
                let session = rota.sessions(&rules.services[at], taken.start, taken.start);
                session.first().map(|session| session.class.staff)
            });
            if let Some(teacher) = teacher {
                entry.seat = Seat::InSession;
                entry.staff = teacher.map_or(Need::Nothing, Need::This);
            }
        }
        Some(entry)
    };
    let entries = stored.bookings.iter().filter_map(&mut entry).collect();
    Sorted::new(entries, |entry| entry.taken.span())
}

impl Entry {
    fn of(rules: &BookingRules, takes: &Takes, taken: Taken) -> Self {
        let at = rules.service_now(&takes.service);
        let service = at.map(|at| &rules.services[at]);
        let is_taught = service.map_or(takes.in_class, |service| service.is_class());
        let names_nothing = takes.staff.is_none() && takes.table.is_none();
        let need = |had: &Option<Label>, today: &[&Label], is_needed: Option<bool>| {
            let found = had
                .as_ref()
                .and_then(|had| had.among(today.iter().copied()));
            let could_be = !today.is_empty() && (had.is_some() || names_nothing);
            match found {
                Some(at) => Need::This(at),
                None if !is_taught && is_needed.unwrap_or(could_be) => Need::Any,
                None => Need::Nothing,
            }
        };
        let staff = Vec::from_iter(rules.staff.iter().map(|staff| &staff.label));
        let tables = Vec::from_iter(rules.tables.iter().map(|table| &table.label));
        let may_be_a_class = is_taught || (service.is_none() && names_nothing);
        Self {
            taken,
            service: at,
            staff: need(&takes.staff, &staff, service.map(|it| !it.staff.is_empty())),
            table: need(
                &takes.table,
                &tables,
                service.map(|it| !it.tables.is_empty()),
            ),
            party: takes.party,
            seat: if may_be_a_class {
                Seat::Loose
            } else {
                Seat::None
            },
            is_taught,
        }
    }

    /// Whether it counts against the capacity of a service.
    pub(super) fn counts_for(&self, service: usize) -> bool {
        self.service.map_or(!self.is_taught, |own| own == service)
    }

    /// How many seats it takes in a class of that service and start, during which it lies.
    pub(super) fn seats_in(&self, service: usize, start: Timestamp) -> u32 {
        let counts = match self.seat {
            Seat::None => false,
            Seat::InSession => self.service == Some(service) && self.taken.start == start,
            Seat::Loose => self.service.is_none_or(|own| own == service) && self.taken.end > start,
        };
        u32::from(counts) * u32::from(self.party.unwrap_or(1))
    }
}
