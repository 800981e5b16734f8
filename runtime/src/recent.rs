//! The receipts of the last while, in memory, for a runtime that has no store.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use crate::store::FirstLead;

const MOST_KEPT: usize = 20_000;

type Entry = Arc<AsyncMutex<Option<FirstLead>>>;

/// The latest requests by key, with the oldest forgotten first.
#[derive(Default)]
pub struct Recent(Mutex<(HashMap<String, Entry>, VecDeque<String>)>);

impl Recent {
    /// Waits until no request with that key is under way, and gives what the last one left.
    pub(crate) async fn lock(&self, key: String) -> OwnedMutexGuard<Option<FirstLead>> {
        self.entry(key).lock_owned().await
    }

    fn entry(&self, key: String) -> Entry {
        let (entries, order) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !entries.contains_key(&key) {
            order.push_back(key.clone());
        }
        if order.len() > MOST_KEPT
            && let Some(oldest) = order.pop_front()
        {
            entries.remove(&oldest);
        }
        Arc::clone(entries.entry(key).or_default())
    }
}
