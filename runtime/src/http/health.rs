//! `/healthz`: whether a lead could be stored now.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::{Response, reply};
use crate::services::Services;

/// The check writes to the store, and anybody may ask for it, so its result is reused for this long.
const FRESH_FOR: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Health(Mutex<Option<(Instant, bool)>>);

impl Health {
    pub(super) async fn is_good(&self, services: &Services) -> bool {
        let mut last = self.0.lock().await;
        if let Some((_, good)) = last.filter(|(checked, _)| checked.elapsed() < FRESH_FOR) {
            return good;
        }
        let good = Box::pin(services.store.check(services.clock.now())).await.is_ok();
        *last = Some((Instant::now(), good));
        good
    }

    pub(super) async fn reply(&self, services: &Services) -> Response {
        match self.is_good(services).await {
            true => reply::json(200, r#"{"ok":true}"#),
            false => reply::error(503, "store_unavailable", "The store cannot be written, so leads are being refused."),
        }
    }
}
