//! The pieces of which hours are made.

use crate::hours::{SunEvent, Weekdays};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// A value and its count of digits.
    Number(u16, usize),
    /// `24th`.
    Ordinal(u16),
    /// An hour, its count of digits, and minutes.
    Clock(u16, usize, u16),
    /// The hours that it adds: 0 for am and 12 for pm.
    Meridiem(u16),
    Weekday(u8),
    Weekdays(Weekdays),
    Month(i8),
    Sun(SunEvent),
    Comment(String),
    Symbol(char),
    /// Not yet known to be a weekday.
    Word(String),
    Noon,
    Midnight,
    AllDay,
    HoursUnit,
    DaysUnit,
    Open,
    Closed,
    Unknown,
    Except,
    PublicHoliday,
    SchoolHoliday,
    Week,
    Easter,
    Fallback,
    Filler,
}

impl Token {
    pub(super) fn names_days(&self) -> bool {
        use Token::{Easter, Month, PublicHoliday, SchoolHoliday, Week, Weekday, Weekdays};
        matches!(
            self,
            Weekday(_) | Weekdays(_) | Month(_) | PublicHoliday | SchoolHoliday | Week | Easter
        )
    }
}
