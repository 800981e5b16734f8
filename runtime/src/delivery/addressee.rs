//! Where a waiting message should go now that the content may have changed.

use serde::{Deserialize, Serialize};

use crate::manifest::Destination;
use crate::site::Site;

/// Whose destinations a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// The business's.
    Business,
    /// The site's.
    Operator,
    /// The address that a customer gave.
    Customer,
}

impl Audience {
    /// A destination in words that can be logged.
    pub(super) fn describe(self, destination: &Destination) -> String {
        if self == Self::Customer { "email to the customer".into() } else { destination.to_string() }
    }
}

/// One of the destinations that an audience had when the message was made.
#[derive(Serialize, Deserialize)]
pub(super) struct Addressee {
    pub(super) audience: Audience,
    pub(super) destinations: Vec<Destination>,
    pub(super) position: usize,
}

impl Addressee {
    pub(super) fn original(&self) -> Option<&Destination> {
        self.destinations.get(self.position)
    }

    /// Nothing if the destination was removed while others get the message.
    pub(super) fn now<'a>(&'a self, site: &'a Site, business: &str) -> Option<&'a Destination> {
        self.among(match self.audience {
            Audience::Business => site.by_id(business).map_or(&[], |business| &business.notify),
            Audience::Operator => &site.settings.notify,
            Audience::Customer => &[],
        })
    }

    fn among<'a>(&'a self, present: &'a [Destination]) -> Option<&'a Destination> {
        let own = self.original()?;
        if present.is_empty() {
            return Some(own);
        }
        if let Some(unchanged) = present.iter().find(|destination| destination.is_same_place(own)) {
            return Some(unchanged);
        }
        // Each destination that went is paired with one that came, by kind first, so a fixed typo takes over its leads.
        let missing_from =
            |others: &[Destination], one: &Destination| !others.iter().any(|other| other.is_same_place(one));
        let mut gone: Vec<&Destination> = self.destinations.iter().filter(|old| missing_from(present, old)).collect();
        let mut come: Vec<&Destination> = present.iter().filter(|new| missing_from(&self.destinations, new)).collect();
        let mut pairs = Vec::new();
        gone.retain(|old| {
            come.iter().position(|new| new.kind() == old.kind()).map(|at| pairs.push((*old, come.remove(at)))).is_none()
        });
        pairs.into_iter().chain(gone.into_iter().zip(come)).find(|(old, _)| *old == own).map(|(_, new)| new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::Setting;

    /// Where each of the old destinations' messages goes. A name with `@` is an email, and any other is Slack.
    fn moves(old: &[&str], present: &[&str]) -> Vec<String> {
        let destination = |name: &&str| {
            if name.contains('@') {
                Destination::Email((*name).into())
            } else {
                Destination::Slack(Setting::Variable((*name).into()))
            }
        };
        let present: Vec<Destination> = present.iter().map(destination).collect();
        let moved = |position| {
            let addressee = Addressee {
                audience: Audience::Business,
                destinations: old.iter().map(destination).collect(),
                position,
            };
            addressee.among(&present).map_or("nowhere".into(), ToString::to_string)
        };
        (0..old.len()).map(moved).collect()
    }

    #[test]
    fn a_message_follows_its_destination() {
        assert_eq!(moves(&["a@", "typo@"], &["fixed@", "a@"]), ["email a@", "email fixed@"]);
        assert_eq!(moves(&["S", "a@"], &["b@", "T"]), ["slack ${T}", "email b@"]);
        assert_eq!(moves(&["a@"], &["S"]), ["slack ${S}"]);
        assert_eq!(moves(&["a@", "left@"], &["a@"]), ["email a@", "nowhere"]);
        assert_eq!(moves(&["a@"], &[]), ["email a@"]);
    }
}
