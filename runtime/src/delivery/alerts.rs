//! Tells the operator about leads that have not arrived. An alert holds ids, and nothing that a customer wrote.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::{Audience, Dispatcher, Notice};
use crate::store::Overdue;

const PATIENCE: SignedDuration = SignedDuration::from_mins(15);

impl Dispatcher {
    /// A lead is in one alert at most. Leads of one business that become late together share it.
    pub(super) async fn raise_alerts(&self) -> Result<()> {
        let (now, site) = (self.clock.now(), self.site.load_full());
        let mut by_business: BTreeMap<String, Vec<Overdue>> = BTreeMap::new();
        for late in self.store.overdue(now.checked_sub(PATIENCE)?).await? {
            by_business.entry(late.business.clone()).or_default().push(late);
        }
        for (business, late) in by_business {
            let lead_ids = Vec::from_iter(late.iter().map(|late| &*late.lead_id).collect::<BTreeSet<_>>());
            tracing::error!(business, leads = lead_ids.len(), "leads are undelivered after 15 minutes");
            let alerts = alert(&business, &lead_ids, &late, now).deliveries(
                Audience::Operator,
                &site.settings.notify,
                &business,
                None,
                now,
            );
            self.store.raise_alert(&lead_ids, &alerts).await?;
        }
        Ok(())
    }
}

fn alert(business: &str, lead_ids: &[&str], late: &[Overdue], now: Timestamp) -> Notice {
    let describe =
        |late: &Overdue| format!("{}: {}", late.destination, late.error.as_deref().unwrap_or("not tried yet"));
    let problems = Vec::from_iter(late.iter().map(describe).collect::<BTreeSet<_>>());
    let mut payload = Notice::event("alert.undelivered", now);
    payload.extend([
        ("business".into(), business.into()),
        ("lead_ids".into(), lead_ids.into()),
        ("problems".into(), problems.clone().into()),
    ]);
    let advice = format!(
        "Fix the destination. The leads are safe and are still being tried: shopsign-runtime leads list --business {business} --delivery pending"
    );
    Notice {
        title: format!("Alert: leads for {business} are undelivered after 15 minutes"),
        rows: vec![
            ("Problem".into(), problems.join("\n")),
            ("Leads".into(), lead_ids.join("\n")),
            ("What to do".into(), advice),
        ],
        payload,
        ..Notice::default()
    }
}
