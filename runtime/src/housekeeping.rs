//! Work that no request sets off.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::bookings::expire_overdue;
use crate::http::App;

const INTERVAL: Duration = Duration::from_secs(1);

/// Starts each job in a loop of its own, so that a slow calendar delays no expiry.
pub fn start(app: &Arc<App>) {
    let (for_calendars, for_store) = (Arc::clone(app), Arc::clone(app));
    tokio::spawn(async move {
        loop {
            refresh_calendars(&for_calendars).await;
            tokio::time::sleep(INTERVAL).await;
        }
    });
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(INTERVAL).await;
            // The dispatcher logs it when the store is down.
            let _ = tidy_store(&for_store).await;
        }
    });
}

/// Does each job once.
pub async fn run_once(app: &App) -> Result<()> {
    refresh_calendars(app).await;
    tidy_store(app).await
}

async fn refresh_calendars(app: &App) {
    let services = &app.services;
    services.calendars.refresh(&app.site.load_full(), &services.courier.environment(), services.clock.now()).await;
}

async fn tidy_store(app: &App) -> Result<()> {
    expire_overdue(&app.services.store, app.services.clock.now()).await
}
