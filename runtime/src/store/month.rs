//! The figures of a client's monthly report.

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use shopsign_model::month::{DayFigures, Month, MonthFigures};

use super::{BusinessStore, Period};

/// In milliseconds. No zone's midnight lies inside one.
const QUARTER_HOUR: i64 = 15 * 60 * 1000;

impl BusinessStore<'_> {
    /// What an owner entered is left out, since it did not come through the site.
    pub async fn month(&self, month: Month, zone: &TimeZone) -> Result<MonthFigures> {
        let start = |day: Date| zone.to_timestamp(day.into());
        let period = Period {
            first_day: month.first(),
            start: start(month.first())?,
            end: Some((month.last(), start(month.last().tomorrow()?)?)),
        };
        let mut figures = MonthFigures {
            unanswered_questions: self.questions(&period).await?,
            ..MonthFigures::default()
        };
        let mut days = vec![DayFigures::default(); month.last().day() as usize];
        let place = |day: Date| day.day() as usize - 1;
        for (day, by_tool) in self.calls_by_day(&period).await? {
            if let Some(day) = days.get_mut(place(day.parse()?)) {
                day.calls = by_tool.values().sum();
            }
        }
        let query = format!(
            "SELECT received_at / {QUARTER_HOUR}, status,
                (SELECT status FROM bookings WHERE bookings.lead_id = leads.lead_id), count(*)
             FROM leads WHERE business = $1 AND source <> 'owner'"
        );
        let mut query = self.on_leads(query, &period)?;
        query.sql.to_mut().push_str(" GROUP BY 1, 2, 3");
        for mut row in self.store.read(query).await? {
            let moment = Timestamp::from_millisecond(row.int()? * QUARTER_HOUR)?;
            let (of_lead, of_booking, count) = (row.text()?, row.optional_text()?, row.int()?);
            let Some(day) = days.get_mut(place(zone.to_datetime(moment).date())) else {
                continue;
            };
            let (that_day, by_status, status) = match of_booking {
                Some(status) => (&mut day.bookings, &mut figures.bookings_by_status, status),
                None => (&mut day.leads, &mut figures.leads_by_status, of_lead),
            };
            *that_day += count;
            *by_status.entry(status).or_default() += count;
        }
        Ok(MonthFigures { days, ..figures })
    }
}
