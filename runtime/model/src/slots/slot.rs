//! A free time, as a caller is told it.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use super::{Offer, Opening, later};
use crate::manifest::local_time;

/// A time that can be booked.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Slot {
    /// Its start.
    #[serde(skip)]
    pub at: Timestamp,
    /// With the offset.
    pub start: String,
    end: String,
    /// Who is free then.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub staff: Vec<String>,
    /// In a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seats_left: Option<u16>,
    /// Its length.
    #[serde(skip)]
    pub minutes: u32,
}

impl Offer<'_> {
    /// Each day that has a free time, from that moment on.
    pub fn free_days(&self, from: Timestamp) -> impl Iterator<Item = Date> {
        let business = self.diary.business;
        let first = move |from| Some(business.date_at(self.free(from, Timestamp::MAX).next()?.at));
        std::iter::successors(first(from), move |day| {
            let midnight = day.tomorrow().ok()?.at(0, 0, 0, 0);
            first(business.zone().to_timestamp(midnight).ok()?)
        })
    }

    /// In words.
    pub fn slots(&self, openings: impl IntoIterator<Item = Opening>) -> Vec<Slot> {
        let (zone, staff) = (self.diary.business.zone(), &self.diary.rules.staff);
        let slot = |opening: Opening| Slot {
            at: opening.at,
            start: local_time(opening.at, &zone),
            end: local_time(later(opening.at, self.service.duration), &zone),
            staff: Vec::from_iter(opening.staff.iter().map(|&at| staff[at].label.name.clone())),
            seats_left: opening.seats_left,
            minutes: self.service.duration,
        };
        openings.into_iter().map(slot).collect()
    }
}
