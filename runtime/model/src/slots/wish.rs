//! What a customer wants to book, apart from its time.

use super::Booker;
use crate::manifest::{Bookable, BookingRules, Business, Label};
use crate::phrases::Phrase;
use crate::refusal::{Fault, Refusal};

/// What agents send where they should leave `staff` out.
const ANYONE: [&str; 5] = ["any", "anyone", "anybody", "no preference", "none"];

/// The largest parties that a person is offered. Larger ones can be named in a call, or phone.
const PARTY_AT_TABLE: u16 = 20;
const PARTY_IN_CLASS: u16 = 6;

/// A service, perhaps with somebody and for a party.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// A place in the rules.
    pub service: usize,
    /// Likewise. With none, anyone will do.
    pub staff: Option<usize>,
    /// How many are coming.
    pub party: Option<u16>,
}

impl Wish {
    /// From a customer's arguments.
    pub fn read(
        business: &Business,
        service: &str,
        staff: Option<&str>,
        party: Option<f64>,
    ) -> Result<Self, Refusal> {
        Self::read_for(Booker::Customer, business, service, staff, party)
    }

    /// Those that a customer is offered for a service, with the one that they have asked for.
    pub fn party_sizes(business: &Business, service: &Bookable, asked: Option<u16>) -> Vec<u16> {
        let Some(rules) = business.booking.as_ref().filter(|_| service.has_seats()) else {
            return Vec::new();
        };
        let most = match service.is_class() {
            true => PARTY_IN_CLASS,
            false => PARTY_AT_TABLE,
        };
        let fits = |&size: &u16| {
            party_of(
                Booker::Customer,
                business,
                rules,
                service,
                Some(size.into()),
            )
            .is_ok()
        };
        let sizes = (1..=most).chain(asked.filter(|&size| size > most));
        sizes.filter(fits).collect()
    }

    /// From anybody's.
    pub fn read_for(
        booker: Booker,
        business: &Business,
        service: &str,
        staff: Option<&str>,
        party: Option<f64>,
    ) -> Result<Self, Refusal> {
        let services = business.booking.iter().flat_map(|rules| &rules.services);
        let names = services.map(Bookable::name);
        let found = (business.booking.as_ref()).and_then(|rules| rules.service_called(service));
        let Some((rules, at)) = business.booking.as_ref().zip(found) else {
            return Err(Refusal::invalid_field("service", Fault::among(names)));
        };
        let service = &rules.services[at];
        Ok(Self {
            service: at,
            staff: staff.map_or(Ok(None), |name| staff_called(rules, service, name))?,
            party: party_of(booker, business, rules, service, party)?,
        })
    }
}

fn staff_called(
    rules: &BookingRules,
    service: &Bookable,
    name: &str,
) -> Result<Option<usize>, Refusal> {
    let able = service.staff.iter().map(|&at| &rules.staff[at].label);
    match Label::called(name, able.clone()) {
        Some(among_able) => Ok(Some(service.staff[among_able])),
        None if ANYONE.contains(&&*name.to_lowercase()) => Ok(None),
        None => Err(Refusal::invalid_field(
            "staff",
            Fault::among(able.map(|it| &*it.name)),
        )),
    }
}

fn party_of(
    booker: Booker,
    business: &Business,
    rules: &BookingRules,
    service: &Bookable,
    given: Option<f64>,
) -> Result<Option<u16>, Refusal> {
    let faulty = |fault| Refusal::invalid_field("party_size", fault);
    let party = match given {
        Some(number) if number < 1.0 || number.fract() != 0.0 => {
            return Err(faulty(Fault::NotAWholeNumber));
        }
        Some(number) => number as u16,
        None if !service.tables.is_empty() => return Err(faulty(Fault::Required)),
        None => return Ok(service.is_class().then_some(1)),
    };
    let has_a_table = service
        .tables
        .iter()
        .any(|&at| booker.can_seat(party, &rules.tables[at]));
    let has_a_class = service.classes.iter().any(|class| party <= class.seats);
    if has_a_table || has_a_class || !service.has_seats() {
        return Ok(Some(party));
    }
    if booker == Booker::Owner {
        let advice =
            "No table or class has so many seats. Add a booking for each part of the party.";
        return Err(faulty(Fault::Other(advice.into())));
    }
    let refusal = Refusal {
        sentences: vec![Phrase::PhoneForParty],
        ..faulty(Fault::Party)
    };
    Err(refusal.or_contact(business))
}
