//! Whom one copy of a message is for.

use serde::{Deserialize, Serialize};
use shopsign_model::manifest::{self, Destination};

use crate::store::{Address, Audience};

/// How a business came by a destination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Whose {
    /// It is its own.
    #[default]
    Own,
    /// It is a variable that other businesses name too.
    Shared,
    /// It is the site's, since the business has none.
    Site,
    /// It is that of one of its staff.
    Staff,
}

/// One of the destinations that an audience had when the copy was addressed. It is stored, so a new
/// field needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Addressee {
    pub(super) audience: Audience,
    pub(super) destinations: Vec<Destination>,
    pub(super) position: usize,
    #[serde(default)]
    pub(super) whose: Whose,
}

impl Addressee {
    /// The address that a customer gave.
    pub(crate) fn customer(email: String) -> Self {
        let destinations = vec![Destination::Email(email)];
        Self {
            audience: Audience::Customer,
            destinations,
            position: 0,
            whose: Whose::Own,
        }
    }

    pub(crate) fn read(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    pub(crate) fn destination(&self) -> Option<&Destination> {
        self.destinations.get(self.position)
    }

    /// In words that can be logged.
    pub(super) fn describe(&self) -> String {
        match self.audience {
            Audience::Customer => "email to the customer".into(),
            _ => self
                .destination()
                .map(ToString::to_string)
                .unwrap_or_default(),
        }
    }

    /// As the store keeps it. The lane follows from the place alone, so a new secret does not upset
    /// the order in it.
    pub(crate) fn address(&self) -> Address {
        let lane = self.destination().map(|destination| {
            let place = match destination {
                Destination::Email(address) if self.audience == Audience::Customer => {
                    mailbox(address)
                }
                Destination::Email(address) => address.to_lowercase(),
                Destination::Webhook { url, .. } | Destination::Slack(url) => {
                    serde_json::json!(url).to_string()
                }
            };
            format!(
                "{}:{}",
                destination.kind(),
                manifest::hash(place.as_bytes())
            )
        });
        Address {
            lane: lane.unwrap_or_default(),
            addressee: serde_json::to_string(self).unwrap_or_default(),
            destination: self.describe(),
        }
    }
}

/// The same for the spellings that mail providers take for one person: case, dots, and a tag after
/// `+`.
fn mailbox(address: &str) -> String {
    let address = with_ascii_domain(address).to_lowercase();
    let (user, domain) = address.rsplit_once('@').unwrap_or((&address, ""));
    format!(
        "{}@{domain}",
        user.split('+').next().unwrap_or_default().replace('.', "")
    )
}

/// With an international domain in punycode, which every server takes.
pub(super) fn with_ascii_domain(address: &str) -> String {
    let converted = address
        .rsplit_once('@')
        .and_then(|(user, domain)| Some(format!("{user}@{}", url::Host::parse(domain).ok()?)));
    converted.unwrap_or_else(|| address.into())
}
