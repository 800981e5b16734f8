//! The one mail that a customer gets before a confirmed booking.

use anyhow::Result;
use jiff::Timestamp;

use super::edit::Edit;
use super::{Details, News};
use crate::site::Site;
use crate::store::{BookingFilter, Store};

/// A reminder is queued in the same transaction that marks it as sent. One that would come after
/// the start, or from a business that has left the site, is dropped.
pub(crate) async fn send_reminders(store: &Store, site: &Site, now: Timestamp) -> Result<()> {
    let due = BookingFilter {
        remind_by: Some(now),
        ..BookingFilter::default()
    };
    for booking in store.bookings(&due, 0, 500).await? {
        let is_sent = booking.start > now && site.by_key(&booking.key).is_some();
        let mut edit = Edit::of(&booking, Details::of(&booking));
        (edit.booking.remind_at, edit.details.was_reminded) = (None, true);
        edit.news = is_sent.then_some(News::Reminder);
        edit.save(&store.of_key(&booking.key), now).await?;
    }
    Ok(())
}
