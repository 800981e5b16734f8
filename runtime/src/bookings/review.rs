//! Holds the bookings to come against content that has changed. None is cancelled or moved: one
//! that is no longer allowed gets a conflict, and its owner is told.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use shopsign_model::dates;
use shopsign_model::phrases::{Phrase, Say};
use shopsign_model::slots::{Calendars, Diary};

use super::edit::Edit;
use super::{Desk, Details, News};
use crate::site::{Known, Site};
use crate::store::{Booking, BookingFilter, Store};

/// Writes in one round, so that a large review holds up nothing else for long.
pub(crate) const REVIEWS_AT_ONCE: usize = 200;
const ROWS_AT_ONCE: i64 = 64;

/// The businesses that have a booking which was not held against their present content.
pub(crate) async fn unreviewed<'a>(
    store: &Store,
    site: &'a Site,
    now: Timestamp,
) -> Result<Vec<Known<'a>>> {
    let mut due = BTreeMap::new();
    for (key, content) in store.checked_contents(now).await? {
        let known = site.by_key(&key);
        let changed = known.filter(|known| known.entry.bundle.contents.hash.to_string() != content);
        due.extend(changed.map(|known| (known.slug.clone(), known)));
    }
    Ok(due.into_values().collect())
}

/// Says why the content no longer allows a booking.
pub(crate) struct Judge<'a> {
    desk: &'a Desk<'a>,
    /// Nothing if no bookings are taken any more.
    diary: Option<Diary<'a>>,
}

impl Judge<'_> {
    fn phrase(&self, booking: &Booking) -> Option<Phrase> {
        let business = self.desk.business;
        if !booking.status.is_active() || booking.end <= self.desk.now {
            return None;
        }
        let Some(diary) = &self.diary else {
            return Some(Phrase::ConflictNoBooking);
        };
        let zones = [Details::of(booking).zone(), business.zone()];
        if zones[0].to_offset(booking.start) != zones[1].to_offset(booking.start) {
            let [was, is] =
                zones.map(|zone| dates::moment(booking.start, &zone, &business.wording.words));
            return Some(Phrase::ConflictZone { was, is });
        }
        diary.conflict(booking.start, booking.stamp)
    }

    /// In the business's language.
    pub(crate) fn conflict(&self, booking: &Booking) -> Option<String> {
        Some(self.phrase(booking)?.say(&self.desk.business.wording.words))
    }

    fn bring_in_line<'b>(&self, booking: &'b Booking, conflict: Option<Phrase>) -> Edit<'b> {
        let business = self.desk.business;
        let mut edit = Edit::of(booking, Details::today(business, booking));
        if let Some(diary) = &self.diary {
            let (takes, service) = diary.renamed(&booking.takes);
            edit.booking.service = service.unwrap_or(&booking.service).into();
            edit.booking.takes = takes;
        }
        edit.booking.remind_at = edit.details.remind_at(business, booking);
        edit.booking.conflict = conflict.map(|why| why.say(&business.wording.words));
        let is_new = edit.booking.conflict.is_some() && edit.booking.conflict != booking.conflict;
        edit.news = is_new.then_some(News::Conflict);
        edit
    }
}

impl Desk<'_> {
    /// Calendars and blocks are no part of the content, so it goes without them.
    pub(crate) async fn judge(&self) -> Result<Judge<'_>> {
        let Some(rules) = &self.business.booking else {
            return Ok(Judge {
                desk: self,
                diary: None,
            });
        };
        let (mut stored, _) = self.store.diary((self.now, Timestamp::MAX)).await?;
        stored.blocks.clear();
        let diary = Diary::new(
            (self.business, rules),
            self.now,
            stored,
            Calendars::default(),
        );
        Ok(Judge {
            desk: self,
            diary: Some(diary),
        })
    }

    /// Stops when it has used up `budget`, which counts writes.
    pub(crate) async fn review(&self, budget: &mut usize) -> Result<()> {
        let (judge, content) = (self.judge().await?, self.business.content_hash());
        let filter = BookingFilter {
            after: Some(self.now),
            is_active: true,
            unchecked_with: Some(content.clone()),
            ..BookingFilter::default()
        };
        self.review_blocks(&content).await?;
        let mut left_unmarked = 0;
        while *budget > 0 {
            let bookings = self
                .store
                .bookings(&filter, left_unmarked, ROWS_AT_ONCE)
                .await?;
            let mut unchanged = Vec::new();
            for booking in &bookings {
                let conflict = judge.phrase(booking);
                // Another's cancellation can settle this one, so it is looked at every time.
                let is_marked = conflict != Some(Phrase::ConflictFull);
                let mut edit = judge.bring_in_line(booking, conflict);
                left_unmarked += i64::from(!is_marked);
                if edit.booking == *booking && edit.details == Details::of(booking) {
                    unchanged.extend(is_marked.then(|| booking.lead_id.clone()));
                    continue;
                }
                edit.booking.checked_with = if is_marked {
                    content.clone()
                } else {
                    String::new()
                };
                edit.save(&self.store, self.now).await?;
                *budget = budget.saturating_sub(1);
            }
            if !unchanged.is_empty() {
                self.store.mark_checked(&unchanged, &content).await?;
                *budget = budget.saturating_sub(1);
            }
            if (bookings.len() as i64) < ROWS_AT_ONCE {
                break;
            }
        }
        Ok(())
    }
}
