//! A message, complete in itself, so that it can be sent even after its business has left the site.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;

use super::addressee::{Addressee, Audience};
use crate::manifest::{self, Destination};
use crate::store::NewDelivery;

/// What a destination is told. Stored notices must stay readable, so a new field needs a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notice {
    /// Picks the mail's layout.
    pub language: String,
    /// The subject line.
    pub title: String,
    /// Labels and values, for people.
    pub rows: Vec<(String, String)>,
    /// The customer's email address.
    pub reply_to: Option<String>,
    /// A button's label and address.
    pub link: Option<(String, String)>,
    /// An iCalendar file to attach.
    pub calendar: Option<String>,
    /// The webhook's body, for programs.
    pub payload: Map<String, Value>,
}

impl Notice {
    /// The start of a payload: what happened, and when.
    pub(crate) fn event(kind: &str, at: Timestamp) -> Map<String, Value> {
        Map::from_iter([("type".into(), kind.into()), ("timestamp".into(), format!("{at:.3}").into())])
    }

    /// A delivery for each destination.
    pub(crate) fn deliveries(
        &self,
        audience: Audience,
        destinations: &[Destination],
        business: &str,
        lead_id: Option<&str>,
        now: Timestamp,
    ) -> Vec<NewDelivery> {
        let notice = serde_json::to_string(self).unwrap_or_default();
        let delivery = |(position, destination): (usize, &Destination)| {
            let place = serde_json::to_string(destination).unwrap_or_default();
            NewDelivery {
                id: format!("msg_{}", Uuid::now_v7().simple()),
                lead_id: lead_id.map(String::from),
                business: business.into(),
                lane: format!("{}:{}", destination.kind(), manifest::hash(place.as_bytes())),
                addressee: serde_json::to_string(&Addressee {
                    audience,
                    destinations: destinations.to_vec(),
                    position,
                })
                .unwrap_or_default(),
                notice: notice.clone(),
                destination: audience.describe(destination),
                watched: audience == Audience::Business,
                created_at: now,
            }
        };
        destinations.iter().enumerate().map(delivery).collect()
    }
}
