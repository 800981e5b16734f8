//! How a business takes bookings. Lengths of time are in minutes.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Setting;
use crate::hours::{Hours, Part, Tie};

/// The action that makes a booking.
pub const BOOKING_ACTION: &str = "request_booking";

/// The rules from which slots follow.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BookingRules {
    /// What can be booked.
    pub services: Vec<Bookable>,
    /// Bookings at one time.
    pub capacity: u16,
    /// When, if not in the opening hours.
    pub hours: Hours,
    /// Kept free after each booking, and around busy times.
    pub buffer: u32,
    /// The least time before a slot.
    pub notice: u32,
    /// The most time before a slot.
    pub horizon: u32,
    /// Whether a booking needs no answer from the owner.
    pub instant: bool,
    /// The open time for which an unanswered booking is held.
    pub hold: u32,
    /// An iCalendar feed of busy times.
    pub busy_calendar: Option<Setting>,
}

impl BookingRules {
    /// The last moment at which a slot may start.
    pub fn horizon_from(&self, now: Timestamp) -> Timestamp {
        now.checked_add(SignedDuration::from_mins(self.horizon.into()))
            .unwrap_or(Timestamp::MAX)
    }

    /// When bookings can be.
    pub fn as_part(&self) -> Part<'_> {
        Part {
            hours: &self.hours,
            tie: Tie::Inside,
        }
    }
}

/// A service that can be booked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bookable {
    /// Its name.
    pub name: String,
    /// How long it takes.
    pub duration: u32,
    /// The time between two starts.
    pub interval: u32,
    /// Bookings of this service at one time.
    pub capacity: u16,
}
