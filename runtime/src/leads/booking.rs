//! What a lead needs in order to be a booking: a slot that is offered, and that the store can still
//! take.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use shopsign_model::booking::BookingStatus;
use shopsign_model::manifest::{self, Words};
use shopsign_model::phrases::{Phrase, Say};
use shopsign_model::receipt::BookingReceipt;
use shopsign_model::refusal::{ErrorKind, Fault, Refusal};
use shopsign_model::slots::{BusyTimes, Diary, SlotFault};
use shopsign_model::{Object, limits};
use uuid::Uuid;

use super::receipt::members;
use crate::bookings::{self, Details};
use crate::delivery::Notice;
use crate::rate_limit::ClientAddress;
use crate::services::{Services, store_failed};
use crate::site::Business;
use crate::store::{Booking, BookingFilter, Lead, NewBooking, NewDelivery};

/// A service's diary as it is now, or why availability is unknown.
pub(crate) async fn open_diary<'a>(
    services: &Services,
    business: &'a Business,
    service: &str,
) -> Result<Diary<'a>, Refusal> {
    let now = services.clock.now();
    let names = || business.booking.iter().flat_map(|rules| &rules.services);
    let wanted = service.to_lowercase();
    let found = names()
        .find(|one| one.name == service)
        .or_else(|| names().find(|one| one.name.to_lowercase() == wanted));
    let Some((rules, service)) = business.booking.as_ref().zip(found) else {
        return Err(Refusal::invalid_field(
            "service",
            Fault::NotAChoice(names().map(|one| one.name.clone()).collect()),
        ));
    };
    let Some(agenda) = services.calendars.agenda(business, now) else {
        return Err(
            Refusal::new(ErrorKind::InternalError, Phrase::CalendarUnreadable).or_contact(business),
        );
    };
    let (store, failed) = (services.store_of(business), |cause| {
        store_failed(business, &cause)
    });
    let taken = store.taken_times(now).await.map_err(failed)?;
    let mut calendar = Arc::clone(&agenda.calendar);
    if !agenda.own.is_empty() {
        // Our own events block nothing while they stand where their bookings do.
        let booked = store.booked_times(now).await.map_err(failed)?;
        let moved = agenda.own.iter().filter(|event| !booked.contains(event));
        let busy = moved.map(|(_, span)| span).chain(calendar.busy.spans());
        Arc::make_mut(&mut calendar).busy = BusyTimes::new(busy.copied().collect());
    }
    Ok(Diary {
        business,
        rules,
        service,
        now,
        calendar,
        taken,
    })
}

/// Gives `start` one spelling, so that the same moment is the same request.
pub(super) fn normalise_start(business: &Business, fields: &mut Object) {
    if let Some(start) = fields
        .get("start")
        .and_then(Value::as_str)
        .and_then(|text| business.moment(text))
    {
        fields.insert("start".into(), business.local(start).into());
    }
}

/// Brings the first receipt up to date for a repeat, since the owner may have answered in between.
pub(super) async fn refresh(
    services: &Services,
    business: &Business,
    receipt: &mut Object,
) -> Result<(), Refusal> {
    let lead_id = receipt
        .get("lead_id")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let filter = BookingFilter {
        lead_id: Some(lead_id.into()),
        ..BookingFilter::default()
    };
    let found = bookings::find_and_change(
        &services.store_of(business),
        &filter,
        None,
        services.clock.now(),
    )
    .await;
    if let Some(booking) = found.map_err(|cause| store_failed(business, &cause))? {
        describe(&booking, &Details::of(&booking), receipt);
    }
    Ok(())
}

fn describe(booking: &Booking, details: &Details, receipt: &mut Object) {
    receipt.shift_remove("expires_at");
    receipt.extend(members(&BookingReceipt {
        state: details.state(booking),
        booking_token: &booking.token,
    }));
}

/// A booking that only the store can still refuse.
pub(super) struct Request {
    pub(super) new: NewBooking,
    details: Details,
}

impl Request {
    pub(super) async fn check(
        services: &Services,
        business: &Business,
        lead: &Lead,
        notice: &Notice,
        client: ClientAddress,
    ) -> Result<Self, Refusal> {
        let text = |name: &str| lead.fields.get(name).and_then(Value::as_str);
        let diary = open_diary(services, business, text("service").unwrap_or_default()).await?;
        let start = text("start")
            .and_then(|start| business.moment(start))
            .unwrap_or(Timestamp::UNIX_EPOCH);
        diary
            .check(start)
            .map_err(|fault| refusal(&diary, start, &fault))?;

        let (store, failed) = (services.store_of(business), |cause| {
            store_failed(business, &cause)
        });
        let key = store.key().map_err(failed)?;
        let owner_token = token("own");
        let is_needed =
            |key: &String| key.starts_with("booking_") || key == "weekdays" || key == "contact";
        let details = Details {
            business_name: business.name.clone(),
            ways_in: business
                .contact
                .is_given()
                .then(|| business.contact.say(&business.wording.words)),
            language: business.language.clone(),
            timezone: business.timezone.clone().unwrap_or_default(),
            words: Words(
                business
                    .wording
                    .words
                    .0
                    .iter()
                    .filter(|(key, _)| is_needed(key))
                    .map(|(key, phrase)| (key.clone(), phrase.clone()))
                    .collect(),
            ),
            owner_url: format!("{}/api/bookings/{owner_token}", business.urls.api),
            customer_name: text("name").unwrap_or_default().into(),
            customer_email: text("email").map(String::from),
            rows: notice.rows.clone(),
        };
        let booking = Booking {
            lead_id: lead.lead_id.clone(),
            key: key.clone(),
            business: business.id.clone(),
            service: diary.service.name.clone(),
            status: if diary.rules.instant {
                BookingStatus::Confirmed
            } else {
                BookingStatus::Pending
            },
            start,
            end: diary.end_of(start),
            busy_until: diary.busy_until(start),
            expires_at: (!diary.rules.instant).then(|| hold_ends(&diary, start)),
            token: token("bk"),
            owner_token,
            details: serde_json::to_string(&details).unwrap_or_default(),
            revision: 0,
        };
        let contact = text("email").map_or_else(
            || {
                text("phone")
                    .unwrap_or_default()
                    .replace(|c: char| !c.is_numeric(), "")
            },
            str::to_lowercase,
        );
        let contact = manifest::hash(format!("{}/{contact}", key.as_str()).as_bytes());
        let caller = services
            .limiter
            .booker(client)
            .map(|caller| store.disguise(&caller))
            .transpose()
            .map_err(failed)?;
        let most = |limit: i64| {
            if services.limiter.is_on() {
                limit
            } else {
                i64::MAX
            }
        };
        let new = NewBooking {
            booking,
            capacity: diary.rules.capacity,
            service_capacity: diary.service.capacity,
            caller: (caller, most(limits::BOOKINGS_PER_ADDRESS)),
            contact: (contact, most(limits::BOOKINGS_PER_CUSTOMER)),
            now: diary.now,
        };
        Ok(Self { new, details })
    }

    /// Adds the booking to the lead's notice and receipt, and gives any message for the customer.
    pub(super) fn add_to(&self, notice: &mut Notice, receipt: &mut Object) -> Vec<NewDelivery> {
        let NewBooking { booking, now, .. } = &self.new;
        self.details.add_to(notice, booking, *now);
        describe(booking, &self.details, receipt);
        self.details.to_customer(booking, *now)
    }

    /// Why the store did not take it.
    pub(super) async fn refusal(&self, services: &Services, business: &Business) -> Refusal {
        if services
            .store_of(business)
            .holds_too_many(&self.new)
            .await
            .unwrap_or(false)
        {
            return Refusal {
                sentences: vec![Phrase::TooManyBookings],
                ..Refusal::rate_limited(3600)
            }
            .or_contact(business);
        }
        let booking = &self.new.booking;
        open_diary(services, business, &booking.service)
            .await
            .map_or_else(
                |unknown| unknown,
                |diary| refusal(&diary, booking.start, &SlotFault::Taken),
            )
    }
}

/// Counted in open time, so that a hold outlasts a weekend. It never outlasts the slot's start.
fn hold_ends(diary: &Diary<'_>, start: Timestamp) -> Timestamp {
    let business = diary.business;
    let part = business
        .hours
        .regular
        .is_none()
        .then(|| diary.rules.as_part());
    let timeline = business.timeline(part);
    timeline
        .after_open_for(
            diary.now,
            SignedDuration::from_mins(diary.rules.hold.into()),
        )
        .map_or(start, |end| end.min(start))
}

/// 122 random bits.
fn token(prefix: &str) -> String {
    format!("{prefix}_{}", Uuid::new_v4().simple())
}

fn refusal(diary: &Diary<'_>, wanted: Timestamp, fault: &SlotFault) -> Refusal {
    let (error, cause) = match fault {
        SlotFault::Taken => (ErrorKind::Conflict, Phrase::SlotTaken),
        SlotFault::NotOffered => (ErrorKind::ValidationError, Phrase::SlotNotOffered),
        SlotFault::NotYet => (
            ErrorKind::ValidationError,
            Phrase::NotYetBookable {
                until: diary.business.local(diary.horizon()),
            },
        ),
        SlotFault::Unknown => (
            ErrorKind::InternalError,
            Phrase::DaysUnknown {
                days: vec![diary.business.date_at(wanted).to_string()],
            },
        ),
    };
    let (slots, zone) = (diary.nearest(wanted), diary.business.zone());
    let advice = if slots.is_empty() {
        Phrase::NoFreeSlot
    } else {
        Phrase::SeeSlots
    };
    let nearest = slots
        .iter()
        .map(|slot| {
            zone.to_datetime(slot.at)
                .strftime("%Y-%m-%d %H:%M")
                .to_string()
        })
        .collect();
    let fault = Fault::Slot {
        is_taken: error == ErrorKind::Conflict,
        nearest,
    };
    Refusal {
        error,
        sentences: vec![Phrase::NothingBooked, cause, advice],
        slots: Some(slots),
        ..Refusal::invalid_field("start", fault)
    }
}
