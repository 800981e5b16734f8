//! The one file that an agency sends its client each month.

mod chart;

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;
use shopsign_model::limits;
use shopsign_model::manifest::Words;
use shopsign_model::month::{DayFigures, Month, MonthFigures};

use super::{Subject, page};
use chart::Chart;

const MOST_QUESTIONS: usize = 20;
/// In the order in which they are shown.
const LEAD_STATUSES: [&str; 5] = ["won", "contacted", "new", "lost", "spam"];
const BOOKING_STATUSES: [&str; 5] = ["confirmed", "pending", "cancelled", "declined", "expired"];

/// What a report is made of.
pub struct Report {
    /// The one that it is about.
    pub month: Month,
    /// Of that month.
    pub figures: MonthFigures,
    /// Of the month before.
    pub before: MonthFigures,
    /// Where the business is.
    pub today: Date,
}

/// One of the things that are counted.
#[derive(Serialize)]
struct Series<'a> {
    name: &'a str,
    total: i64,
    before: i64,
    /// Such as `+12%`, unless there is nothing to compare with.
    change: Option<String>,
    chart: Chart,
}

#[derive(Serialize)]
struct Outcome<'a> {
    name: &'a str,
    count: i64,
    before: i64,
}

impl Report {
    /// As HTML that loads nothing.
    pub fn render(&self, subject: &Subject<'_>) -> Result<String> {
        let (words, business) = (subject.words, subject.business);
        let has_bookings = business.booking.is_some()
            || [&self.figures, &self.before]
                .iter()
                .any(|it| !it.bookings_by_status.is_empty());
        let mut series = vec![
            self.series(words.get("report_calls"), |day| day.calls),
            self.series(words.get("report_leads"), |day| day.leads),
        ];
        let mut bookings = Vec::new();
        if has_bookings {
            series.push(self.series(words.get("report_bookings"), |day| day.bookings));
            bookings = self.outcomes(BOOKING_STATUSES, |it| &it.bookings_by_status, words);
        }
        let questions = &self.figures.unanswered_questions;
        let age = self.today.duration_since(self.month.first()).as_hours() / 24;
        let mut context = subject.context.clone();
        context.insert("logo", &business.logo.as_ref().map(page::inline));
        context.insert("agency", &subject.site.file.name);
        context.insert("timezone", subject.manifest.zone_name());
        context.insert("month", &month_name(self.month, words));
        context.insert("month_before", &month_name(self.month.previous(), words));
        context.insert("days_so_far", &self.days_so_far());
        context.insert("series", &series);
        context.insert(
            "leads",
            &self.outcomes(LEAD_STATUSES, |it| &it.leads_by_status, words),
        );
        context.insert("bookings", &bookings);
        context.insert(
            "questions",
            &questions[..questions.len().min(MOST_QUESTIONS)],
        );
        context.insert(
            "has_lost_questions",
            &(age >= i64::from(limits::QUESTION_DAYS)),
        );
        subject.site.theme.render("report.html", &context)
    }

    /// Nothing once the month is over.
    fn days_so_far(&self) -> Option<usize> {
        (Month::of(self.today) == self.month).then_some(self.today.day() as usize)
    }

    /// A month that is not over is compared with as many days of the one before.
    fn series<'a>(&self, name: &'a str, count: fn(&DayFigures) -> i64) -> Series<'a> {
        let [now, before] =
            [&self.figures, &self.before].map(|it| Vec::from_iter(it.days.iter().map(count)));
        let sum = |days: &[i64]| {
            days.iter()
                .take(self.days_so_far().unwrap_or(usize::MAX))
                .sum::<i64>()
        };
        let (total, earlier) = (sum(&now), sum(&before));
        let percent = || (100.0 * (total - earlier) as f64 / earlier as f64).round() as i64;
        Series {
            name,
            total,
            before: earlier,
            change: (earlier > 0).then(|| {
                format!("{:+}%", percent())
                    .replace('-', "−")
                    .replace("+0%", "±0%")
            }),
            chart: Chart::new(&now, &before),
        }
    }

    fn outcomes<'a>(
        &self,
        statuses: [&str; 5],
        by_status: fn(&MonthFigures) -> &BTreeMap<String, i64>,
        words: &'a Words,
    ) -> Vec<Outcome<'a>> {
        let outcome = |status: &str| {
            let count = |figures| by_status(figures).get(status).copied().unwrap_or(0);
            Outcome {
                name: words.get(&format!("report_{status}")),
                count: count(&self.figures),
                before: count(&self.before),
            }
        };
        statuses.map(outcome).into()
    }
}

fn month_name(month: Month, words: &Words) -> String {
    let name = words.nth("months", month.first().month() as usize - 1);
    words.fill("with_year", &[name, &month.first().year().to_string()])
}
