//! Gives waiting messages the destinations of this runtime's site.
//!
//! A message belongs to the build that made it for as long as a runtime serves that build, so that
//! in a rolling deploy neither build undoes the other's work. After that it passes to the build
//! that was loaded last.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use crate::bookings::{Details, is_answer};
use crate::delivery::{Addressee, Message, Notice, Route, Shift};
use crate::leads::notice_of_stored;
use crate::site::{Business, Site};
use crate::store::{
    Audience, BookingFilter, BusinessKey, DESTINATION_WAIT, Fate, Handover, NewDelivery, Progress,
    Queued, Store,
};

/// A runtime that takes over.
pub(crate) struct Heir<'a> {
    pub(crate) store: &'a Store,
    pub(crate) site: &'a Site,
    pub(crate) shift: &'a Shift,
    /// Those of the other running runtimes, where they differ.
    pub(crate) other_builds: &'a [String],
    pub(crate) now: Timestamp,
}

impl Heir<'_> {
    /// Addresses the messages that this build has just made.
    pub(crate) async fn address_new(&self) -> Result<()> {
        self.take_messages(&self.site.build, true).await
    }

    /// Takes the messages of every build that no runtime serves.
    pub(crate) async fn take_orphans(&self) -> Result<()> {
        for build in self.store.builds_with_messages().await? {
            if *build != *self.site.build && !self.other_builds.contains(&build) {
                self.take_messages(&build, false).await?;
            }
        }
        Ok(())
    }

    /// Sends the leads that came while their business had no destination, if it has one now.
    pub(crate) async fn address_waiting_leads(&self) -> Result<()> {
        for key in self.store.businesses_without_destination().await? {
            while self.with_destination(&key).await.is_some() {
                let lead_ids = self
                    .store
                    .leads_without_destination(&key, self.other_builds, self.now)
                    .await?;
                if lead_ids.is_empty() {
                    break;
                }
                let mut handover = Handover::to(&self.site.build, self.now);
                self.address_leads(&lead_ids, &mut handover).await?;
                self.store.hand_over(handover).await?;
            }
        }
        Ok(())
    }

    /// Starts afresh what failed with a value that its variables no longer have.
    pub(crate) async fn restart_corrected(&self) -> Result<()> {
        for setback in self.store.setbacks(&self.site.build).await? {
            let addressee = Addressee::read(&setback.addressee);
            let settings = addressee
                .as_ref()
                .and_then(Addressee::destination)
                .map(|it| self.shift.settings(it));
            if settings.is_some_and(|settings| settings != setback.tried_with) {
                self.store
                    .restart(&self.site.build, &setback, self.now)
                    .await?;
            }
        }
        Ok(())
    }

    async fn take_messages(&self, build: &str, only_new: bool) -> Result<()> {
        loop {
            let found = self.store.messages_of_build(build, only_new).await?;
            if found.is_empty() {
                return Ok(());
            }
            let lead_ids = Vec::from_iter(BTreeSet::from_iter(
                found.iter().filter_map(|one| one.lead_id.clone()),
            ));
            let undelivered = self.store.undelivered_among(&lead_ids).await?;
            let mut handover = Handover::to(&self.site.build, self.now);
            // A destination hears of a booking before it hears of its changes.
            self.address_leads(&lead_ids, &mut handover).await?;
            let about_leads = self.store.messages_about(&lead_ids).await?;
            let is_one_message =
                |one: &Queued, next: &Queued| one.lead_id == next.lead_id && one.step == next.step;
            let about_none = found
                .iter()
                .filter(|one| one.lead_id.is_none())
                .map(std::slice::from_ref);
            for rows in about_leads.chunk_by(is_one_message).chain(about_none) {
                let is_wanted = |row: &Queued| row.build == build && row.progress.is_open();
                if rows
                    .iter()
                    .any(|row| is_wanted(row) && (!only_new || row.progress == Progress::New))
                {
                    self.take_message(rows, &undelivered, &mut handover);
                }
            }
            self.store.hand_over(handover).await?;
        }
    }

    fn take_message(&self, rows: &[Queued], undelivered: &[String], handover: &mut Handover<'_>) {
        let (to_customer, copies): (Vec<Queued>, Vec<Queued>) = rows
            .iter()
            .cloned()
            .partition(|row| row.audience == Audience::Customer);
        for mail in to_customer.iter().filter(|mail| mail.progress.is_open()) {
            let address = Addressee::read(&mail.addressee).map(|addressee| addressee.address());
            handover.decide(mail, address.map_or(Fate::Kept, Fate::Continued));
        }
        let Some(original) = copies.iter().find(|copy| copy.progress.is_open()) else {
            return;
        };
        let is_unaddressed = matches!(original.progress, Progress::New | Progress::Unaddressed);
        let is_unheard_alert =
            original.audience == Audience::Operator && self.site.settings.notify.is_empty();
        if is_unaddressed
            && (is_unheard_alert || self.now.duration_since(original.created_at) > DESTINATION_WAIT)
        {
            return handover.decide(original, Fate::Dropped);
        }
        let mut notice: Notice = original
            .notice
            .as_ref()
            .and_then(|json| serde_json::from_str(json).ok())
            .unwrap_or_default();
        let is_taken = match &original.lead_id {
            None => !is_unaddressed,
            Some(lead_id) if original.step == 0 => !undelivered.contains(lead_id),
            Some(_) => copies
                .iter()
                .any(|copy| copy.progress == Progress::Delivered),
        };
        let route = match original.audience {
            Audience::Operator => Route::to_operator(self.site),
            _ => Route::to_stored(self.site, &original.business).carrying(&notice),
        };
        let settings = |destination: &_| self.shift.settings(destination);
        let plan = route.plan(
            &copies,
            &Message {
                is_taken,
                spares_slack: is_answer(&notice),
                settings: &settings,
            },
        );
        if let Some(business) = self.site.by_key(&original.business) {
            notice
                .payload
                .entry("business")
                .and_modify(|id| *id = business.id.as_str().into());
        }
        for copy in notice.copies(&plan.additions, original.lead_id.as_deref(), self.now) {
            handover.copy(
                original,
                &NewDelivery {
                    step: original.step,
                    ..copy
                },
            );
        }
        let is_redirected = plan
            .fates
            .iter()
            .any(|(_, fate)| matches!(fate, Fate::Redirected(_)));
        let has_new_lane = is_redirected || !plan.additions.is_empty();
        plan.fates
            .into_iter()
            .for_each(|(copy, fate)| handover.decide(copy, fate));
        if let Some(lead_id) = original
            .lead_id
            .as_ref()
            .filter(|_| has_new_lane && original.step > 0)
        {
            handover.keep_order(lead_id);
        }
    }

    /// The business, if it has a destination. One whose pack is damaged waits, and holds up no
    /// other.
    async fn with_destination(&self, key: &BusinessKey) -> Option<Arc<Business>> {
        self.site
            .by_key(key)
            .filter(|business| !business.destinations().is_empty())?
            .open()
            .await
            .ok()
    }

    /// Writes the notices of those of these leads that have none, if their business has a
    /// destination.
    async fn address_leads(&self, lead_ids: &[String], handover: &mut Handover<'_>) -> Result<()> {
        for (key, lead) in self.store.leads_awaiting_destination(lead_ids).await? {
            let Some(business) = &self.with_destination(&key).await else {
                continue;
            };
            let lead_id = lead.lead_id.clone();
            let mut notice = notice_of_stored(business, lead);
            for booking in self
                .store
                .bookings(&BookingFilter::of_lead(&lead_id), 0, 1)
                .await?
            {
                Details::of(&booking).add_to(&mut notice, &booking, self.now);
            }
            let addressees = Route::to_business(business).carrying(&notice).addressees();
            handover.address(
                &key,
                &lead_id,
                &notice.copies(&addressees, Some(&lead_id), self.now),
            );
        }
        Ok(())
    }
}
