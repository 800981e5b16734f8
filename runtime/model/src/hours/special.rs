//! A business's regular hours together with its special days.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Schedule;

/// All that a business says about when it is open.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hours {
    /// The usual schedule.
    pub regular: Option<Schedule>,
    /// The days that differ, in order of date.
    pub special: Vec<SpecialHours>,
}

/// Other hours for one date or a range of dates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpecialHours {
    /// The first day.
    pub from: Date,
    /// The last day.
    pub to: Date,
    /// What holds on those days.
    pub hours: Schedule,
    /// Bare times in a range change the days that are normally open, and open no others.
    pub only_on_open_days: bool,
    /// Why.
    pub note: Option<String>,
}

impl Hours {
    /// The usual one, and each special day's.
    pub fn schedules(&self) -> impl Iterator<Item = &Schedule> {
        self.regular
            .iter()
            .chain(self.special.iter().map(|special| &special.hours))
    }

    /// The entry that decides a date. Of several, that is the shortest, so one day can differ
    /// within a season.
    pub fn special_on(&self, date: Date) -> Option<&SpecialHours> {
        let covering = self
            .special
            .iter()
            .filter(|special| (special.from..=special.to).contains(&date));
        covering.min_by_key(|special| special.to.duration_since(special.from))
    }
}
