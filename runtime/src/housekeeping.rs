//! Work that no request sets off.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::activity;
use crate::http::App;
use crate::steward::Steward;

/// Starts each job in a loop of its own, so that none waits for another.
pub fn start(steward: &Arc<Steward>) {
    tokio::spawn(Arc::clone(steward).run());
    every(1, steward.app(), "refresh the calendars", refresh_calendars);
    every(2, steward.app(), "store the counts of calls", save_counts);
    every(600, steward.app(), "delete old activity", forget_old);
}

/// Does each job once.
pub async fn run_once(steward: &Steward) -> Result<()> {
    let app = steward.app();
    let services = &app.services;
    services
        .calendars
        .refresh(
            &app.site.load_full(),
            &services.courier.shift().environment,
            services.clock.now(),
        )
        .await;
    steward.round().await?;
    save_counts(Arc::clone(app)).await?;
    forget_old(Arc::clone(app)).await
}

/// A job that keeps failing is logged when it starts to.
fn every<Work>(seconds: u64, app: &Arc<App>, what: &'static str, job: fn(Arc<App>) -> Work)
where
    Work: Future<Output = Result<()>> + Send + 'static,
{
    let app = Arc::clone(app);
    tokio::spawn(async move {
        let mut was_failing = false;
        loop {
            let outcome = job(Arc::clone(&app)).await;
            if let (Err(error), false) = (&outcome, was_failing) {
                tracing::error!(error = format!("{error:#}"), "cannot {what}");
            }
            was_failing = outcome.is_err();
            tokio::time::sleep(Duration::from_secs(seconds)).await;
        }
    });
}

async fn refresh_calendars(app: Arc<App>) -> Result<()> {
    let services = &app.services;
    services.calendars.start_due(
        &app.site.load(),
        &services.courier.shift().environment,
        services.clock.now(),
    );
    Ok(())
}

pub(crate) async fn save_counts(app: Arc<App>) -> Result<()> {
    app.services
        .tally
        .save(&app.store, app.services.clock.now())
        .await
}

async fn forget_old(app: Arc<App>) -> Result<()> {
    let (store, now) = (&app.store, app.services.clock.now());
    if store.exists() {
        activity::forget_old(store, now).await?;
        store.forget_callers(now).await?;
        store.forget_blocks(now).await?;
        store.forget_logins(now).await?;
    }
    Ok(())
}
