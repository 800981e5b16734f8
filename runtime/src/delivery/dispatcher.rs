//! Works through the queue, with a task for each destination so that a dead one delays no other.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use arc_swap::ArcSwap;
use jiff::SignedDuration;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::Courier;
use crate::clock::Clock;
use crate::metrics::Metrics;
use crate::site::Site;
use crate::store::Store;

/// How soon a delivery that a crash interrupted is tried again.
const LEASE: SignedDuration = SignedDuration::from_secs(30);
/// How soon retries, and the work of other runtimes, are noticed.
const POLL: Duration = Duration::from_millis(500);
/// Under load, many new leads share one look at the queue.
const REST: Duration = Duration::from_millis(20);
const ALERT_POLL: Duration = Duration::from_secs(5);

/// For each kind of destination: how many are served at once, and how many messages each gets at once.
/// All mail goes through one server, and Slack takes about one message a second.
fn capacity(kind: &str) -> (usize, usize) {
    match kind {
        "email" => (8, 2),
        "slack" => (256, 1),
        _ => (512, 8),
    }
}

fn kind_of(lane: &str) -> &str {
    lane.split(':').next().unwrap_or_default()
}

/// Delivers what is stored.
#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) site: Arc<ArcSwap<Site>>,
    pub(crate) store: Store,
    pub(crate) courier: Arc<Courier>,
    pub(crate) clock: Clock,
    pub(crate) metrics: Metrics,
}

#[derive(Default)]
struct Lanes {
    tasks: JoinSet<()>,
    busy: HashMap<tokio::task::Id, String>,
    /// When each lane last had its turn, so that all get one when there are more lanes than places.
    turns: HashMap<String, Instant>,
}

impl Dispatcher {
    /// Runs until `shutdown` completes, then lets the attempts under way finish.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let (mut lanes, mut shutdown) = (Lanes::default(), std::pin::pin!(shutdown));
        let (mut next_alerts, mut was_failing) = (Instant::now(), false);
        while self.store.exists() {
            let mut outcome = self.start_due(&mut lanes).await;
            if outcome.is_ok() && Instant::now() >= next_alerts {
                (outcome, next_alerts) = (self.raise_alerts().await, Instant::now() + ALERT_POLL);
            }
            if let (Err(error), false) = (&outcome, was_failing) {
                tracing::error!(error = format!("{error:#}"), "cannot read the delivery queue");
            }
            was_failing = outcome.is_err();
            tokio::select! {
                () = &mut shutdown => break,
                () = self.courier.bell.notified() => sleep(REST).await,
                () = sleep(POLL) => {}
                Some(ended) = lanes.tasks.join_next_with_id() => lanes.end(ended),
            }
        }
        lanes.tasks.join_all().await;
    }

    /// Does all that is due now, and returns when it is done.
    pub async fn run_once(&self) -> Result<()> {
        self.raise_alerts().await?;
        loop {
            let mut lanes = Lanes::default();
            self.start_due(&mut lanes).await?;
            if lanes.tasks.join_all().await.is_empty() {
                return Ok(());
            }
        }
    }

    async fn start_due(&self, lanes: &mut Lanes) -> Result<()> {
        while let Some(ended) = lanes.tasks.try_join_next_with_id() {
            lanes.end(ended);
        }
        let due = self.store.due_lanes(self.clock.now()).await?;
        let mut turns: Vec<(Option<Instant>, String)> =
            due.into_iter().map(|lane| (lanes.turns.get(&lane).copied(), lane)).collect();
        turns.sort();
        let mut running: HashMap<String, usize> = HashMap::new();
        lanes.busy.values().for_each(|lane| *running.entry(kind_of(lane).into()).or_default() += 1);
        lanes.turns.retain(|_, turn| turn.elapsed() < Duration::from_secs(3600));
        for (_, lane) in turns {
            let running = running.entry(kind_of(&lane).into()).or_default();
            if *running < capacity(kind_of(&lane)).0 && !lanes.busy.values().any(|busy| *busy == lane) {
                *running += 1;
                lanes.turns.insert(lane.clone(), Instant::now());
                lanes.busy.insert(lanes.tasks.spawn(self.clone().take_turn(lane.clone())).id(), lane);
            }
        }
        Ok(())
    }

    /// Sends one batch of a lane's deliveries.
    async fn take_turn(self, lane: String) {
        let turn = async {
            let now = self.clock.now();
            let claimed = self.store.claim(&lane, capacity(kind_of(&lane)).1, now, now.checked_add(LEASE)?).await?;
            let attempt = |claimed| {
                let dispatcher = self.clone();
                // Each is noted as it ends, so that a crash does not repeat it for the sake of a slow neighbour.
                async move { dispatcher.store.settle(dispatcher.attempt(claimed).await, dispatcher.clock.now()).await }
            };
            claimed
                .into_iter()
                .map(attempt)
                .collect::<JoinSet<_>>()
                .join_all()
                .await
                .into_iter()
                .collect::<Result<()>>()
        };
        if let Err(error) = turn.await {
            tracing::error!(error = format!("{error:#}"), "cannot update the delivery queue");
            sleep(POLL).await;
        }
    }
}

impl Lanes {
    fn end(&mut self, ended: Result<(tokio::task::Id, ()), tokio::task::JoinError>) {
        self.busy.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
    }
}
