//! `check_availability`.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Call, Public};
use crate::manifest::Business;
use crate::operations::{About, Abridged, Effect, Moment, Operation};
use crate::phrases::Phrase;
use crate::refusal::{Fault, Issue, Refusal};
use crate::slots::{Offer, Slot, Wish};

const MOST_SLOTS: usize = 100;
const MOST_DOUBTFUL_DAYS: usize = 7;

pub(super) struct CheckAvailability;

crate::arguments! {
    pub(super) struct Asked {
        /// As in request_booking.
        service: String,
        /// Earliest start. Default: now.
        from: Option<Moment>,
        /// Latest start, or last date.
        to: Option<Moment>,
        /// A name. Default: anyone.
        staff: Option<String>,
        /// How many are coming. A table needs it.
        party_size: Option<f64>,
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Availability<'a> {
    slots: Vec<Slot>,
    /// False when availability is unknown, which is not the same as full.
    known: bool,
    /// Later times cannot be booked yet.
    bookable_until: Option<String>,
    timezone: &'a str,
    message: String,
}

impl Operation<Public> for CheckAvailability {
    const ABOUT: About = About {
        name: "check_availability",
        title: "Find a free slot",
        description: "Free starts of a service, for request_booking. `known: false` means unknown, not full.",
        effect: Effect::Reads,
    };
    type Arguments = Asked;
    type Answer<'a> = Abridged<Availability<'a>>;

    fn is_offered(business: &Business) -> bool {
        business.booking.is_some()
    }

    async fn run<'a>(call: &'a Call<'a>, asked: Asked) -> Result<Self::Answer<'a>, Refusal> {
        let business = call.business;
        let from = asked.from.as_ref().and_then(|from| from.start(business));
        let to = asked.to.as_ref().and_then(|to| to.end(business));
        if from.zip(to).is_some_and(|(from, to)| to < from) {
            return Err(Refusal::invalid_argument(
                "to",
                "Give a time that is not before `from`.",
            ));
        }
        let (staff, party) = (asked.staff.as_deref(), asked.party_size);
        let wish = Wish::read(business, &asked.service, staff, party);
        let answer = Availability::find(call, wish, from, to).await?;
        Ok(Abridged {
            text: answer.by_day(business).to_string(),
            record: answer,
        })
    }
}

impl<'a> Availability<'a> {
    pub(super) async fn find(
        call: &Call<'a>,
        wish: Result<Wish, Refusal>,
        from: Option<Timestamp>,
        to: Option<Timestamp>,
    ) -> Result<Self, Refusal> {
        let is_party = |issue: &Issue| matches!(issue.fault, Fault::Party);
        match async { look(call, wish?, from, to).await }.await {
            Ok((slots, known, message)) => Ok(Self {
                slots,
                known,
                ..Self::unknown(call, &message)
            }),
            // The question is sound, but only the business can answer it.
            Err(refusal) if refusal.issues.iter().all(is_party) => {
                Ok(Self::unknown(call, &refusal.sentences))
            }
            Err(refusal) => Err(refusal),
        }
    }

    pub(super) fn unknown(call: &Call<'a>, why: &[Phrase]) -> Self {
        let business = call.business;
        Self {
            slots: Vec::new(),
            known: false,
            bookable_until: (business.booking.as_ref())
                .map(|rules| business.local(rules.horizon_from(call.now))),
            timezone: business.zone_name(),
            message: call.say(why),
        }
    }
}

/// The slots, whether it is known that there are no others, and what to say of them.
async fn look(
    call: &Call<'_>,
    wish: Wish,
    from: Option<Timestamp>,
    to: Option<Timestamp>,
) -> Result<(Vec<Slot>, bool, Vec<Phrase>), Refusal> {
    let (business, from) = (call.business, from.unwrap_or(call.now));
    let diary = call
        .records
        .diary((from, to.unwrap_or(Timestamp::MAX)))
        .await?;
    let (offer, horizon) = (Offer::new(&diary, wish), diary.horizon());
    let not_yet = Phrase::NotYetBookable {
        until: business.local(horizon),
    };
    if from > horizon {
        return Ok((Vec::new(), false, vec![not_yet]));
    }
    let (is_beyond, to) = (to.is_some_and(|to| to > horizon), to.unwrap_or(horizon));
    let mut free = Vec::from_iter(offer.free(from, to).take(MOST_SLOTS + 1));
    let next = free.get(MOST_SLOTS).map(|next| next.at);
    free.truncate(MOST_SLOTS);
    let doubtful = offer.doubtful_days(from, next.unwrap_or(to), MOST_DOUBTFUL_DAYS);
    let known = !free.is_empty() || (doubtful.is_empty() && !is_beyond);
    let mut message = Vec::from_iter(match next {
        Some(next) => Some(Phrase::MoreSlots {
            from: business.local(next),
        }),
        None if !doubtful.is_empty() => None,
        None if !free.is_empty() => Some(Phrase::AllSlots),
        None if is_beyond => Some(Phrase::NoneSoFar),
        None => Some(instead(call, wish, from).await?),
    });
    let mut days = Vec::from_iter(doubtful.iter().map(ToString::to_string));
    days.extend((days.len() == MOST_DOUBTFUL_DAYS).then(|| "…".into()));
    message.extend((!days.is_empty()).then_some(Phrase::DaysUnknown { days }));
    message.extend((is_beyond && next.is_none()).then_some(not_yet));
    Ok((offer.slots(free), known, message))
}

async fn instead(call: &Call<'_>, wish: Wish, wanted: Timestamp) -> Result<Phrase, Refusal> {
    let diary = call.records.diary((Timestamp::MIN, Timestamp::MAX)).await?;
    let nearest = Offer::new(&diary, wish).nearest(wanted).into_iter();
    Ok(
        match nearest.min_by_key(|slot| slot.at.duration_since(wanted).abs()) {
            Some(nearest) => Phrase::NearestSlot {
                start: call.business.local(nearest.at),
            },
            None => Phrase::NoSlots {
                until: call.business.local(diary.horizon()),
            },
        },
    )
}

impl Availability<'_> {
    /// The same facts in an eighth of the room: each day once, with its starts in local time.
    pub(super) fn by_day(&self, business: &Business) -> Value {
        let mut text = json!({
            "starts_by_day": {},
            "minutes": self.slots.first().map(|slot| slot.minutes),
            "first_slot": self.slots.first(),
            "known": self.known,
            "bookable_until": self.bookable_until,
            "timezone": self.timezone,
            "message": self.message,
        });
        for slot in &self.slots {
            let (day, time) = day_and_time(slot, business);
            add(&mut text["starts_by_day"][day], time);
            if !slot.staff.is_empty() {
                add(&mut text["free_staff"][slot.staff.join(", ")][day], time);
            }
            if let Some(seats) = slot.seats_left {
                text["seats_left"][day][time] = seats.into();
            }
        }
        text
    }
}

fn add(list: &mut Value, time: &str) {
    match list {
        Value::Array(times) => times.push(time.into()),
        _ => *list = json!([time]),
    }
}

/// Where the clocks go back, the second time keeps its offset.
fn day_and_time<'a>(slot: &'a Slot, business: &Business) -> (&'a str, &'a str) {
    let (day, time) = slot.start.split_once('T').unwrap_or_default();
    let wall = slot.start.get(.."YYYY-MM-DDThh:mm".len());
    let is_plain = wall.and_then(|wall| business.moment(wall)) == Some(slot.at);
    (
        day,
        time.get(.."hh:mm".len())
            .filter(|_| is_plain)
            .unwrap_or(time),
    )
}
