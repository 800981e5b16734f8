//! Keeps a runtime in step with its store: whose data is whose, what it must send, and what
//! has become of the bookings.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;
use tokio::sync::Mutex;
use uuid::Uuid;

use crate::bookings::{self, expire_overdue, send_reminders};
use crate::delivery::{Target, raise_alerts};
use crate::environment::Environment;
use crate::handover::Heir;
use crate::http::App;
use crate::identity::{Authority, enrol};
use crate::site::{Site, Standing};
use crate::store::{Presence, SILENCE, Store, Survey};

/// An idle runtime makes one transaction in this time. It is also how soon a command's work is
/// noticed.
const ROUND: Duration = Duration::from_secs(5);
const AFTER_FAILURE: Duration = Duration::from_secs(1);
/// Under load, many changes share one round.
const REST: Duration = Duration::from_millis(50);
/// A lead or a booking may be stored under the old site just after the new one was loaded, so this is not left
/// to loading alone.
const LOOK_AGAIN: Duration = Duration::from_secs(60);

/// Does the rounds of one runtime.
pub struct Steward {
    app: Arc<App>,
    notes: Mutex<Notes>,
}

/// What one round leaves for the next.
struct Notes {
    me: Presence,
    reported_at: Option<Timestamp>,
    /// The running builds, as the last round found them.
    builds: Vec<String>,
    /// Whether the store's records were last set by this site.
    has_had_its_say: bool,
    looked_for_destinations: Option<Instant>,
    /// When the bookings were last all in line with the site.
    reviewed: Option<Instant>,
    has_new_variables: bool,
}

impl Steward {
    /// Takes up the site that the app was made with. `place` is the same after a restart, and
    /// differs between runtimes.
    pub async fn start(
        app: Arc<App>,
        place: String,
        environment: Environment,
    ) -> Result<Arc<Self>> {
        let site = app.site.load_full();
        let (id, build) = (Uuid::new_v4().simple().to_string(), site.build.to_string());
        let me = Presence {
            id,
            place,
            build,
            loaded_at: Timestamp::now(),
            changed_at: Timestamp::now(),
        };
        let (store, now) = (&app.store, app.services.clock.now());
        if store.exists() {
            store.forget_predecessors(&me, now).await?;
            take_the_lead(store, &me, &site, now).await?;
        }
        warn_of_unusable_destinations(&site, &environment);
        app.services.courier.begin_shift(&site.build, environment);
        let notes = Notes {
            me,
            reported_at: Some(now),
            builds: Vec::new(),
            has_had_its_say: true,
            looked_for_destinations: None,
            reviewed: None,
            has_new_variables: true,
        };
        Ok(Arc::new(Self {
            app,
            notes: Mutex::new(notes),
        }))
    }

    /// The runtime that it looks after.
    pub fn app(&self) -> &Arc<App> {
        &self.app
    }

    /// Serves a new site and new variables from now on. If the store is down, a later round matches
    /// the two.
    pub async fn install(&self, site: Site, environment: Environment) {
        let (services, old) = (&self.app.services, self.app.site.load_full());
        let mut notes = self.notes.lock().await;
        if !site.has_businesses_of(&old) {
            (notes.me.changed_at, notes.reviewed) = (Timestamp::now(), None);
        }
        if site.build == old.build {
            site.share_accounts_of(&old);
        } else if self.app.store.exists() {
            (notes.me.build, notes.me.loaded_at) = (site.build.to_string(), Timestamp::now());
            let outcome =
                take_the_lead(&self.app.store, &notes.me, &site, services.clock.now()).await;
            notes.has_had_its_say = outcome
                .inspect_err(|error| {
                    tracing::error!(error = format!("{error:#}"), "the store failed")
                })
                .is_ok();
        }
        warn_of_unusable_destinations(&site, &environment);
        notes.has_new_variables |= services.courier.shift().environment != environment;
        services.courier.begin_shift(&site.build, environment);
        self.app.site.store(Arc::new(site));
        self.app.store.ask_for_attention();
    }

    /// Does a round every few seconds, and sooner when there is cause.
    pub async fn run(self: Arc<Self>) {
        let store = &self.app.store;
        let mut was_failing = false;
        while store.exists() {
            let outcome = self.round().await;
            if let (Err(error), false) = (&outcome, was_failing) {
                tracing::error!(
                    error = format!("{error:#}"),
                    "cannot keep in step with the store"
                );
            }
            was_failing = outcome.is_err();
            tokio::select! {
                () = tokio::time::sleep(if was_failing { AFTER_FAILURE } else { ROUND }) => {}
                () = store.needs_attention() => tokio::time::sleep(REST).await,
            }
        }
    }

    /// Tells the other runtimes that this one is at work, as each round does too.
    pub async fn report(&self) -> Result<()> {
        let (services, mut notes) = (&self.app.services, self.notes.lock().await);
        let now = services.clock.now();
        self.app.store.survey(&notes.me, now).await?;
        notes.reported_at = Some(now);
        Ok(())
    }

    /// Leaves this runtime's waiting messages to the others.
    pub async fn stop(&self) -> Result<()> {
        let store = &self.app.store;
        if store.exists() {
            store.sign_off(&self.notes.lock().await.me).await
        } else {
            Ok(())
        }
    }

    /// Does all that is due, other than sending.
    pub async fn round(&self) -> Result<()> {
        let (services, mut notes) = (&self.app.services, self.notes.lock().await);
        let (store, now, site) = (
            &self.app.store,
            services.clock.now(),
            self.app.site.load_full(),
        );
        let mut survey = store.survey(&notes.me, now).await?;
        // After an outage of the store, the others have not been able to report either.
        let was_cut_off = notes
            .reported_at
            .replace(now)
            .is_none_or(|last| now.duration_since(last) >= SILENCE);
        let leads = !was_cut_off && survey.builds.first() == Some(&notes.me.build);
        let has_others_changed = notes.builds != survey.builds;
        let is_matched = site.accounts().revision == survey.revision && site.is_matched();
        notes.has_had_its_say &= leads;
        if !is_matched || (leads && !notes.has_had_its_say) {
            self.match_again(
                &site,
                if leads {
                    Authority::Site
                } else {
                    Authority::Store
                },
            )
            .await?;
            notes.has_had_its_say = leads;
            survey.has_work = true;
        }
        if survey.has_expired {
            expire_overdue(store, now).await?;
            survey.has_work = true;
        }
        if has_others_changed || !is_matched {
            notes.reviewed = None;
        }
        // One runtime alone, or two sites would undo each other's findings.
        if leads && survey.latest == notes.me.id {
            survey.has_work |= self.look_after_bookings(&site, &survey, &mut notes).await?;
        } else {
            notes.reviewed = None;
        }

        let other_builds = Vec::from_iter(
            survey
                .builds
                .iter()
                .filter(|build| **build != notes.me.build)
                .cloned(),
        );
        let shift = services.courier.shift();
        let heir = Heir {
            store,
            site: &site,
            shift: &shift,
            other_builds: &other_builds,
            now,
        };
        let is_time = notes
            .looked_for_destinations
            .is_none_or(|last| last.elapsed() >= LOOK_AGAIN);
        if leads && survey.has_unaddressed && (is_time || has_others_changed || !is_matched) {
            heir.address_waiting_leads().await?;
            notes.looked_for_destinations = Some(Instant::now());
            survey.has_work = true;
        }
        let may_work_now = notes.has_new_variables || has_others_changed;
        if survey.has_work || may_work_now {
            heir.address_new().await?;
            if leads {
                heir.take_orphans().await?;
            }
            if may_work_now {
                heir.restart_corrected().await?;
            }
            if notes.has_new_variables {
                store.hurry(&site.build, now).await?;
            }
            raise_alerts(store, &site, now).await?;
            services.courier.bell.notify_one();
        }
        if !was_cut_off {
            (notes.builds, notes.has_new_variables) = (survey.builds, false);
        }
        Ok(())
    }

    /// Holds them against the site and sends their reminders. Says whether there was any to do.
    async fn look_after_bookings(
        &self,
        site: &Site,
        survey: &Survey,
        notes: &mut Notes,
    ) -> Result<bool> {
        let (store, services) = (&self.app.store, &self.app.services);
        let is_due = survey.has_bookings
            && notes
                .reviewed
                .is_none_or(|last| last.elapsed() >= LOOK_AGAIN);
        if is_due {
            let mut budget = bookings::REVIEWS_AT_ONCE;
            for known in bookings::unreviewed(store, site, services.clock.now()).await? {
                // One whose pack is damaged waits, and holds up no other.
                let Ok(business) = known.open().await else {
                    continue;
                };
                services.desk(&business).review(&mut budget).await?;
                if budget == 0 {
                    store.ask_for_attention();
                    return Ok(true);
                }
            }
            notes.reviewed = Some(Instant::now());
        }
        if survey.has_reminders {
            send_reminders(store, site, services.clock.now()).await?;
        }
        Ok(is_due || survey.has_reminders)
    }

    /// Follows what the operator or another build has changed in the store's records.
    async fn match_again(&self, site: &Site, authority: Authority) -> Result<()> {
        let (store, before) = (&self.app.store, site.accounts());
        let accounts = enrol(store, site, authority, self.app.services.clock.now()).await?;
        let mut strays = Vec::new();
        for (id, old) in &before.by_id {
            let new = accounts.by_id.get(id).filter(|new| new.key != old.key);
            strays.extend(new.map(|new| (old.key.clone(), new.key.clone())));
        }
        site.set_accounts(accounts);
        for (old, new) in strays {
            match site.standing(&old) {
                // This runtime went on writing under the old key for some seconds.
                Standing::Removed => store.move_data(&old, &new).await?,
                _ => store.disown_messages(&site.build, &old).await?,
            }
        }
        Ok(())
    }
}

/// It reports first, so that the runtime that led until now does not set the records back.
async fn take_the_lead(store: &Store, me: &Presence, site: &Site, now: Timestamp) -> Result<()> {
    store.survey(me, now).await?;
    site.set_accounts(enrol(store, site, Authority::Site, now).await?);
    Ok(())
}

fn warn_of_unusable_destinations(site: &Site, environment: &Environment) {
    let roster = site.roster();
    let own = (roster.members.iter()).map(|it| (&*it.id, Vec::from_iter(it.named_destinations())));
    for (business, destinations) in own.chain([("site.yaml", Vec::from_iter(&roster.notify))]) {
        for destination in destinations {
            if let Err(problem) = Target::of(destination, environment) {
                tracing::warn!(business, %destination, problem, "a destination cannot be used until this is fixed");
            }
        }
    }
}
