//! Swaps in a new site, and new variables, while requests go on being answered.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};

use crate::delivery::Target;
use crate::environment::Environment;
use crate::http::App;
use crate::manifest::{Destination, INDEX_PATH};
use crate::site::Site;

const POLL: Duration = Duration::from_millis(250);

/// Where a runtime's site and variables come from.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) site: PathBuf,
    pub(crate) env_file: Option<PathBuf>,
}

/// Changes when a file is replaced or written, or a link on the way to it is turned.
type Mark = Option<(PathBuf, u64, SystemTime, Option<SystemTime>)>;

fn mark(path: &Path) -> Mark {
    let file = path.metadata().ok()?;
    Some((path.canonicalize().ok()?, file.len(), file.modified().ok()?, file.created().ok()))
}

impl Sources {
    pub(crate) fn marks(&self) -> [Mark; 2] {
        [mark(&self.site.join(INDEX_PATH)), self.env_file.as_deref().and_then(mark)]
    }

    /// Loads both, and refuses a site whose leads would have nowhere to go.
    pub(crate) fn load(&self, before: Option<&Site>, has_store: bool) -> Result<(Site, Environment)> {
        let (site, environment) = (Site::load_after(&self.site, before)?, Environment::load(self.env_file.as_deref())?);
        for business in site.businesses.iter().filter(|business| !has_store && !business.actions.is_empty()) {
            ensure!(
                business.booking.is_none(),
                "`{}` takes bookings, which need a store; do not use --store none",
                business.slug
            );
            let faults: Vec<String> =
                business.notify.iter().filter_map(|destination| Target::of(destination, &environment).err()).collect();
            let why = if faults.is_empty() { "add `notify`".into() } else { faults.join("; ") };
            ensure!(
                faults.len() < business.notify.len(),
                "with --store none, `{}` has actions and nowhere to send them: {why}",
                business.slug
            );
        }
        Ok((site, environment))
    }

    /// Reloads when the files change and on SIGHUP, which is caught from this call on.
    ///
    /// Await it on the main thread, which answers no request and so may block. The allocator keeps freed memory by
    /// thread, so each site then reuses the memory of the last.
    pub(crate) fn watch(self, app: Arc<App>, mut seen: [Mark; 2]) -> Result<impl Future<Output = ()>> {
        #[cfg(unix)]
        let mut hang_up = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
        #[cfg(windows)]
        let mut hang_up = tokio::signal::windows::ctrl_break()?;
        Ok(async move {
            // A copy may finish without touching the index again, so a refused site is tried again.
            let mut refused: Option<(String, Instant)> = None;
            loop {
                let asked = tokio::time::timeout(POLL, hang_up.recv()).await.is_ok();
                let (marks, started) = (self.marks(), Instant::now());
                if !asked && marks == seen && refused.as_ref().is_none_or(|(_, again)| started < *again) {
                    continue;
                }
                seen = marks;
                let error = self.reload(&app).await.err().map(|error| format!("{error:#}"));
                if let Some(error) =
                    error.as_ref().filter(|error| asked || refused.as_ref().is_none_or(|(last, _)| last != *error))
                {
                    tracing::error!(error, "the new site was refused; the old one keeps serving");
                    app.services.metrics.site_reloaded("refused");
                }
                refused = error.map(|error| (error, Instant::now() + started.elapsed() * 10));
            }
        })
    }

    async fn reload(&self, app: &App) -> Result<()> {
        let services = &app.services;
        let (old_site, old_environment) = (app.site.load_full(), services.courier.environment());
        let (site, environment) = self.load(Some(&old_site), services.store.exists())?;
        let targets = |notify: &[Destination], environment: &Environment| {
            Vec::from_iter(notify.iter().map(|place| Target::of(place, environment)))
        };
        let changed: Vec<String> = (site.businesses.iter())
            .filter(|new| {
                old_site
                    .by_id(&new.id)
                    .is_none_or(|old| targets(&old.notify, &old_environment) != targets(&new.notify, &environment))
            })
            .map(|business| business.id.clone())
            .collect();
        services.courier.set_environment(environment);
        app.site.store(Arc::new(site));
        services.metrics.site_reloaded("loaded");
        tracing::info!(businesses = app.site.load().businesses.len(), "site reloaded");
        take_stock(app, Some(&changed)).await;
        Ok(())
    }
}

/// Reports what needs the operator, and retries at once what waits for these businesses, or for all.
pub(crate) async fn take_stock(app: &App, changed: Option<&[String]>) {
    let (site, services, environment) = (app.site.load_full(), &app.services, app.services.courier.environment());
    let owners = site
        .businesses
        .iter()
        .map(|business| (&*business.id, &business.notify))
        .chain([("site.yaml", &site.settings.notify)]);
    for (business, destination) in
        owners.flat_map(|(owner, notify)| notify.iter().map(move |destination| (owner, destination)))
    {
        if let Err(problem) = Target::of(destination, &environment) {
            tracing::warn!(business, %destination, problem, "a destination cannot be used until this is fixed");
        }
    }
    if !services.store.exists() {
        return;
    }
    let checked = async {
        match changed.filter(|changed| changed.len() <= 20) {
            Some(changed) => {
                for business in changed {
                    services.store.hurry(Some(business), services.clock.now()).await?
                }
            }
            None => services.store.hurry(None, services.clock.now()).await?,
        }
        services.store.businesses().await
    };
    match checked.await {
        Ok(stored) => stored.iter().filter(|id| site.by_id(id).is_none()).for_each(|business| {
            tracing::warn!(business, "the store has leads under an id that the site does not have; if the file was renamed, give it this `id`");
        }),
        Err(error) => tracing::error!(error = format!("{error:#}"), "the store failed"),
    }
}
