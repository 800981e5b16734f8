//! Which runtimes are at work on the store, and with which builds.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::Store;
use super::diary::ACTIVE;
use super::sql::sql;

/// A runtime that has not reported for this long has stopped.
pub const SILENCE: SignedDuration = SignedDuration::from_secs(20);

/// A runtime, as it reports itself.
#[derive(Clone)]
pub struct Presence {
    /// New with each process.
    pub id: String,
    /// The same after a restart.
    pub place: String,
    /// Of the site that it serves.
    pub build: String,
    /// When it began to serve that build.
    pub loaded_at: Timestamp,
    /// When its site last changed in any way.
    pub changed_at: Timestamp,
}

/// All that a runtime needs to know in order to stay idle.
#[derive(Default)]
pub struct Survey {
    /// The build of each running runtime, the one that was loaded last first.
    pub builds: Vec<String>,
    /// See [`Register`](super::Register).
    pub revision: i64,
    /// Whether any message is still to be sent, to be reported as failed, or to be taken over from
    /// another build.
    pub has_work: bool,
    /// Whether any lead waits for a destination.
    pub has_unaddressed: bool,
    /// Whether any hold has run out.
    pub has_expired: bool,
    /// Whether any booking or block is still to come.
    pub has_bookings: bool,
    /// Whether any reminder is due.
    pub has_reminders: bool,
    /// The id of the runtime whose site changed last, among those of the first build.
    pub latest: String,
}

impl Store {
    /// Reports that a runtime is at work, and looks around, in one transaction.
    pub async fn survey(&self, me: &Presence, now: Timestamp) -> Result<Survey> {
        let report = sql!(
            "INSERT INTO runtimes VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (id) DO UPDATE SET build = $3, loaded_at = $4, seen_at = $5, changed_at = $6",
            &me.id,
            &me.place,
            &me.build,
            me.loaded_at,
            now,
            me.changed_at,
        );
        let any =
            |rows: &str| format!("(SELECT count(*) FROM (SELECT 1 FROM {rows} LIMIT 1) AS first)");
        let work = [
            "state IN ('new', 'pending')",
            "state = 'failed' AND watched = 1",
            "state IN ('failed', 'unaddressed') AND notice IS NOT NULL AND build < $3",
            "state IN ('failed', 'unaddressed') AND notice IS NOT NULL AND build > $3",
        ];
        let look = format!(
            "SELECT build, (SELECT coalesce(max(revision), 0) FROM revisions), {}, {}, {}, {}, {}, id, changed_at
             FROM runtimes WHERE seen_at > $1 ORDER BY loaded_at DESC, id",
            work.map(|which| any(&format!("deliveries WHERE {which}")))
                .join(" + "),
            any("leads WHERE awaiting = 'destination'"),
            any("bookings WHERE status = 'pending' AND expires_at <= $2"),
            any(&format!("bookings WHERE busy_until > $2 AND {ACTIVE}")) + " + " + &any("blocks WHERE ends_at > $2"),
            any("bookings WHERE status = 'confirmed' AND remind_at <= $2"),
        );
        let (mut survey, mut latest) = (Survey::default(), None);
        for mut row in self
            .write(vec![
                report,
                sql!(look, now.checked_sub(SILENCE)?, now, &me.build),
            ])
            .await?
        {
            survey.builds.push(row.text()?);
            survey.revision = row.int()?;
            survey.has_work = row.int()? > 0;
            survey.has_unaddressed = row.int()? > 0;
            survey.has_expired = row.int()? > 0;
            survey.has_bookings = row.int()? > 0;
            survey.has_reminders = row.int()? > 0;
            let (id, changed_at) = (row.text()?, Some(row.time()?));
            if survey.builds.first() == survey.builds.last() && changed_at > latest {
                (survey.latest, latest) = (id, changed_at);
            }
        }
        Ok(survey)
    }

    /// Forgets the runtime that was in this one's place, so that its work need not wait, and any
    /// that fell silent.
    pub async fn forget_predecessors(&self, me: &Presence, now: Timestamp) -> Result<()> {
        let delete = "DELETE FROM runtimes WHERE id <> $1 AND (place = $2 OR seen_at <= $3)";
        self.write(vec![sql!(
            delete,
            &me.id,
            &me.place,
            now.checked_sub(SILENCE)?
        )])
        .await
        .map(drop)
    }

    /// Reports that a runtime has stopped.
    pub async fn sign_off(&self, me: &Presence) -> Result<()> {
        self.write(vec![sql!("DELETE FROM runtimes WHERE id = $1", &me.id)])
            .await
            .map(drop)
    }
}
