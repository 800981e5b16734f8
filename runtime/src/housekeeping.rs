//! Work that no request sets off.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::activity;
use crate::bookings::expire_overdue;
use crate::http::App;

/// Starts each job in a loop of its own, so that a slow calendar delays no expiry.
pub fn start(app: &Arc<App>) {
    every(1, app, refresh_calendars);
    every(1, app, expire_holds);
    every(2, app, save_counts);
    every(600, app, forget_old_activity);
}

/// Does each job once.
pub async fn run_once(app: &Arc<App>) -> Result<()> {
    refresh_calendars(Arc::clone(app)).await?;
    expire_holds(Arc::clone(app)).await?;
    save_counts(Arc::clone(app)).await?;
    forget_old_activity(Arc::clone(app)).await
}

fn every<Work: Future<Output = Result<()>> + Send + 'static>(seconds: u64, app: &Arc<App>, job: fn(Arc<App>) -> Work) {
    let app = Arc::clone(app);
    tokio::spawn(async move {
        loop {
            // Only the store can fail, and the dispatcher logs that.
            let _ = job(Arc::clone(&app)).await;
            tokio::time::sleep(Duration::from_secs(seconds)).await;
        }
    });
}

async fn refresh_calendars(app: Arc<App>) -> Result<()> {
    let services = &app.services;
    services.calendars.refresh(&app.site.load_full(), &services.courier.environment(), services.clock.now()).await;
    Ok(())
}

async fn expire_holds(app: Arc<App>) -> Result<()> {
    expire_overdue(&app.services.store, app.services.clock.now()).await
}

pub(crate) async fn save_counts(app: Arc<App>) -> Result<()> {
    app.services.tally.save(&app.services.store, app.services.clock.now()).await
}

async fn forget_old_activity(app: Arc<App>) -> Result<()> {
    activity::forget_old(&app.services.store, app.services.clock.now()).await
}
