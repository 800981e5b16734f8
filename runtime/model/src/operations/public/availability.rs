//! `check_availability`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{Call, Public};
use crate::manifest::Business;
use crate::operations::{About, Abridged, Effect, Moment, Operation};
use crate::phrases::Phrase;
use crate::refusal::Refusal;
use crate::slots::{Diary, Slot};

const MOST_SLOTS: usize = 100;
const MOST_DOUBTFUL_DAYS: usize = 7;

pub(super) struct CheckAvailability;

crate::arguments! {
    pub(super) struct Wish {
        /// As in request_booking.
        service: String,
        /// Earliest start. Default: now.
        from: Option<Moment>,
        /// Latest start, or last date.
        to: Option<Moment>,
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
    type Arguments = Wish;
    type Answer<'a> = Abridged<Availability<'a>>;

    fn is_offered(business: &Business) -> bool {
        business.booking.is_some()
    }

    async fn run<'a>(call: &'a Call<'a>, wish: Wish) -> Result<Self::Answer<'a>, Refusal> {
        let business = call.business;
        let from = wish.from.and_then(|from| from.start(business));
        let to = wish.to.and_then(|to| to.end(business));
        if from.zip(to).is_some_and(|(from, to)| to < from) {
            return Err(Refusal::invalid_argument(
                "to",
                "Give a time that is not before `from`.",
            ));
        }
        let (slots, known, message) = match call.records.diary(&wish.service).await {
            Ok(diary) => look(&diary, from.unwrap_or(diary.now), to),
            Err(refusal) if !refusal.issues.is_empty() => return Err(refusal),
            Err(unknown) => (Vec::new(), false, unknown.sentences),
        };
        let answer = Availability {
            slots,
            known,
            bookable_until: business
                .booking
                .as_ref()
                .map(|rules| business.local(rules.horizon_from(call.now))),
            timezone: business.zone_name(),
            message: call.say(&message[..]),
        };
        Ok(Abridged {
            text: answer.by_day(business),
            record: answer,
        })
    }
}

/// The slots, whether it is known that there are no others, and what to say of them.
fn look(
    diary: &Diary<'_>,
    from: Timestamp,
    to: Option<Timestamp>,
) -> (Vec<Slot>, bool, Vec<Phrase>) {
    let not_yet = Phrase::NotYetBookable {
        until: diary.business.local(diary.horizon()),
    };
    if from > diary.horizon() {
        return (Vec::new(), false, vec![not_yet]);
    }
    let (is_beyond, to) = (
        to.is_some_and(|to| to > diary.horizon()),
        to.unwrap_or(diary.horizon()),
    );
    let mut free = diary.free(from, to);
    let slots = Vec::from_iter(free.by_ref().take(MOST_SLOTS));
    let next = free.next();
    let doubtful = diary.doubtful_days(
        from,
        next.as_ref().map_or(to, |next| next.at),
        MOST_DOUBTFUL_DAYS,
    );
    let known = !slots.is_empty() || (doubtful.is_empty() && !is_beyond);
    let is_cut = next.is_some();
    let mut message = Vec::from_iter(match next {
        Some(next) => Some(Phrase::MoreSlots { from: next.start }),
        None if !doubtful.is_empty() => None,
        None if !slots.is_empty() => Some(Phrase::AllSlots),
        None if is_beyond => Some(Phrase::NoneSoFar),
        None => Some(instead(diary, from)),
    });
    let mut days = Vec::from_iter(doubtful.iter().map(ToString::to_string));
    days.extend((days.len() == MOST_DOUBTFUL_DAYS).then(|| "…".into()));
    message.extend((!days.is_empty()).then_some(Phrase::DaysUnknown { days }));
    message.extend((is_beyond && !is_cut).then_some(not_yet));
    (slots, known, message)
}

fn instead(diary: &Diary<'_>, wanted: Timestamp) -> Phrase {
    let nearest = diary.nearest(wanted).into_iter();
    match nearest.min_by_key(|slot| slot.at.duration_since(wanted).abs()) {
        Some(nearest) => Phrase::NearestSlot {
            start: nearest.start,
        },
        None => Phrase::NoSlots {
            until: diary.business.local(diary.horizon()),
        },
    }
}

impl Availability<'_> {
    /// The same facts in an eighth of the room: each day once, with its starts in local time.
    fn by_day(&self, business: &Business) -> String {
        let mut starts: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for slot in &self.slots {
            let (day, time) = slot.start.split_once('T').unwrap_or_default();
            // Where the clocks go back, the second time needs its offset.
            let is_plain = slot
                .start
                .get(.."YYYY-MM-DDThh:mm".len())
                .and_then(|wall| business.moment(wall))
                == Some(slot.at);
            starts.entry(day).or_default().push(
                time.get(.."hh:mm".len())
                    .filter(|_| is_plain)
                    .unwrap_or(time),
            );
        }
        json!({
            "starts_by_day": starts,
            "minutes": self.slots.first().map(Slot::minutes),
            "first_slot": self.slots.first(),
            "known": self.known,
            "bookable_until": self.bookable_until,
            "timezone": self.timezone,
            "message": self.message,
        })
        .to_string()
    }
}
