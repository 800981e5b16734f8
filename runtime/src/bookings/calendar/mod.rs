//! Each business's busy times, fetched in the background so that no call waits for a calendar.

mod events;
mod fetch;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::{SignedDuration, Timestamp};
use tokio::task::JoinSet;

use crate::environment::Environment;
use crate::manifest::{BookingRules, Setting};
use crate::site::{Business, Site};

const REFRESH: SignedDuration = SignedDuration::from_mins(5);
const RETRY: SignedDuration = SignedDuration::from_secs(15);
/// Older busy times are not trusted, and no slot is offered.
const STALE: SignedDuration = SignedDuration::from_mins(30);
const AT_ONCE: usize = 8;

/// Starts and ends.
pub(crate) type BusyTimes = Vec<(Timestamp, Timestamp)>;

/// The latest copy of every feed.
#[derive(Default)]
pub struct Calendars(Mutex<HashMap<String, Feed>>);

struct Feed {
    /// What it was read for. After a change in the content, the copy no longer counts.
    purpose: Purpose,
    due_at: Timestamp,
    copy: Option<(Timestamp, Arc<BusyTimes>)>,
}

#[derive(Clone, PartialEq)]
struct Purpose {
    source: Setting,
    timezone: Option<String>,
    /// Minutes ahead.
    reach: u32,
}

impl Purpose {
    fn of(business: &Business, rules: &BookingRules) -> Option<Self> {
        let longest = rules.services.iter().map(|service| service.duration).max().unwrap_or(0);
        Some(Self {
            source: rules.busy_calendar.clone()?,
            timezone: business.timezone.clone(),
            reach: rules.horizon + longest + rules.buffer + 24 * 60,
        })
    }
}

impl Calendars {
    fn feeds(&self) -> MutexGuard<'_, HashMap<String, Feed>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing if the business has a calendar and no fresh copy of it.
    pub(crate) fn busy_times(
        &self,
        business: &Business,
        rules: &BookingRules,
        now: Timestamp,
    ) -> Option<Arc<BusyTimes>> {
        let Some(purpose) = Purpose::of(business, rules) else { return Some(Arc::default()) };
        let (fetched_at, busy) = self.feeds().get(&business.id).filter(|feed| feed.purpose == purpose)?.copy.clone()?;
        (now.duration_since(fetched_at) < STALE).then_some(busy)
    }

    /// Fetches each feed that is due.
    pub async fn refresh(&self, site: &Site, environment: &Environment, now: Timestamp) {
        self.feeds().retain(|id, _| site.by_id(id).is_some());
        let mut fetching = JoinSet::new();
        for business in &site.businesses {
            let Some(purpose) = business.booking.as_ref().and_then(|rules| Purpose::of(business, rules)) else {
                continue;
            };
            if self.feeds().get(&business.id).is_some_and(|feed| feed.purpose == purpose && now < feed.due_at) {
                continue;
            }
            if fetching.len() >= AT_ONCE
                && let Some(Ok(done)) = fetching.join_next().await
            {
                self.keep(done, now);
            }
            let (id, zone, address) =
                (business.id.clone(), business.zone(), environment.resolve(&purpose.source).map(String::from));
            fetching.spawn(async move {
                let ahead = SignedDuration::from_mins(purpose.reach.into());
                let read = async {
                    let text = fetch::text(&address?).await?;
                    // A feed that makes the parser panic or crawl then costs only this refresh.
                    tokio::task::spawn_blocking(move || events::busy_times(&text, &zone, now, ahead))
                        .await
                        .map_err(|_| "the calendar cannot be read")?
                };
                let busy = read.await;
                (id, purpose, busy)
            });
        }
        while let Some(done) = fetching.join_next().await {
            done.into_iter().for_each(|done| self.keep(done, now));
        }
    }

    fn keep(&self, (business, purpose, busy): (String, Purpose, Result<BusyTimes, String>), now: Timestamp) {
        let wait = if busy.is_ok() { REFRESH } else { RETRY };
        let fresh =
            busy.inspect_err(|error| tracing::warn!(business, error, "the busy calendar was not refreshed")).ok();
        let mut feeds = self.feeds();
        let earlier = feeds.remove(&business).filter(|feed| feed.purpose == purpose).and_then(|feed| feed.copy);
        let copy = fresh.map(|busy| (now, Arc::new(busy))).or(earlier);
        feeds.insert(business, Feed { purpose, due_at: now.checked_add(wait).unwrap_or(now), copy });
    }
}
