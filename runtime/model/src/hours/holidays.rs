//! The public holidays of one place, worked out at build time.

use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

const FIRST_DAY: Date = date(2020, 1, 1);

/// Days are counted from 1 January 2020, and both lists are in order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Holidays {
    /// Nothing is known after it.
    pub last_year: i16,
    /// Kept in all of the place.
    pub certain: Vec<u16>,
    /// Kept only in a part of it, or not yet fixed.
    pub doubtful: Vec<u16>,
}

impl Holidays {
    /// Nothing for a day in doubt, and for a year that the lists do not cover.
    pub fn is_holiday(&self, date: Date) -> Option<bool> {
        let day = u16::try_from(date.duration_since(FIRST_DAY).as_hours() / 24).ok()?;
        let is_known = date.year() <= self.last_year && self.doubtful.binary_search(&day).is_err();
        is_known.then(|| self.certain.binary_search(&day).is_ok())
    }
}
