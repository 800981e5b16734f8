//! Who a business is: which stored data belongs to each business of a site, now that the content
//! may have changed.
//!
//! `matching` pairs the site's roster with the store's records, and `steps` tells the operator what
//! that changed.

mod matching;
mod steps;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashMapExt};
use jiff::Timestamp;

use crate::site::{Accounts, Site, Standing};
use crate::store::{Account, Amendment, BusinessKey, BusinessRecord, BusinessState, Store};
use matching::Matching;

/// Each attempt fails only because another program has just succeeded.
const ATTEMPTS: usize = 20;

/// Whose word counts where the site and the store disagree about who has an id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Authority {
    /// The site's, as it was loaded last.
    Site,
    /// The store's, as a later build is running. This site still has the data of its own
    /// businesses.
    Store,
}

/// Finds the data of each business of a site, and records what has changed.
pub(crate) async fn enrol(
    store: &Store,
    site: &Site,
    authority: Authority,
    now: Timestamp,
) -> Result<Accounts> {
    let secret = store.secret().await?;
    for _ in 0..ATTEMPTS {
        let register = store.register().await?;
        let known = register.records.len();
        let mut matching = Matching::of(site.roster(), register.records);
        let accounts = accounts(site, &matching, register.revision, &secret);
        let has_newcomers = matching.records.len() > known;
        let records = matching.take_changed();
        if records.is_empty() || (authority == Authority::Store && !has_newcomers) {
            return Ok(accounts);
        }
        let alerts = steps::alerts(&matching.steps, now);
        if store
            .amend(
                register.revision,
                &Amendment {
                    records,
                    merges: matching.merges,
                    alerts,
                },
            )
            .await?
        {
            matching.steps.iter().for_each(steps::Step::log);
            return Ok(Accounts {
                revision: register.revision + 1,
                ..accounts
            });
        }
    }
    bail!("other programs keep changing the store's list of businesses")
}

/// The key under which a new owner's key is stored. With a site that has the id, it is that site's
/// business.
pub(crate) async fn key_for(
    store: &Store,
    site: Option<&Site>,
    id: &str,
    now: Timestamp,
) -> Result<BusinessKey> {
    for _ in 0..ATTEMPTS {
        let register = store.register().await?;
        let holder = register.find(id).ok().map(|record| record.key.clone());
        if let Some(site) = site {
            let matched =
                Matching::of(site.roster(), register.records.clone()).key_of(site.roster(), id);
            // The runtime has not loaded this site yet, and the id may still be an earlier
            // business's.
            if matched != holder
                && let Some(account) = enrol(store, site, Authority::Site, now)
                    .await?
                    .by_id
                    .get(id)
            {
                return Ok(account.key.clone());
            }
        }
        if let Some(key) = holder {
            return Ok(key);
        }
        let expected = matching::newcomer(
            id,
            &register.records.iter().map(|record| &record.key).collect(),
        );
        let key = expected.key.clone();
        if store
            .amend(
                register.revision,
                &Amendment {
                    records: vec![expected],
                    ..Amendment::default()
                },
            )
            .await?
        {
            return Ok(key);
        }
    }
    bail!("other programs keep changing the store's list of businesses")
}

/// What the operator's `business set-aside` stores: the record that keeps the data, and the one
/// that starts afresh.
pub(crate) fn split(record: &BusinessRecord, all: &[BusinessRecord]) -> [BusinessRecord; 2] {
    let taken: HashSet<&BusinessKey> = all.iter().map(|record| &record.key).collect();
    let mut fresh = BusinessRecord {
        key: matching::newcomer(&record.memory.id, &taken).key,
        ..record.clone()
    };
    fresh.memory.number = None;
    let mut earlier = record.clone();
    earlier.state = BusinessState::SetAside;
    earlier.memory.number = record
        .memory
        .number
        .or(Some(matching::next_number(&record.memory.id, all)));
    // With no facts, it returns only by `business adopt`.
    earlier.memory.facts = Some(Default::default());
    earlier.memory.likenesses.clear();
    [earlier, fresh]
}

fn accounts(site: &Site, matching: &Matching, revision: i64, secret: &str) -> Accounts {
    let members = &site.roster().members;
    let mut standings = HashMap::with_capacity(matching.records.len());
    let mut set_aside: HashMap<&str, Vec<&BusinessRecord>> = HashMap::new();
    for record in &matching.records {
        let id = record.memory.id.clone();
        let standing = match record.state {
            BusinessState::Live => Standing::Live(id),
            BusinessState::Gone => Standing::Gone,
            BusinessState::Removed => Standing::Removed,
            BusinessState::SetAside => {
                set_aside.entry(&record.memory.id).or_default().push(record);
                Standing::SetAside(id)
            }
        };
        standings.insert(record.key.clone(), standing);
    }
    let secret: Arc<str> = secret.into();
    let mut by_id = HashMap::with_capacity(members.len());
    for (member, &at) in members.iter().zip(&matching.places) {
        let key = matching.records[at].key.clone();
        let is_namesake = |earlier: &&&BusinessRecord| {
            earlier
                .memory
                .facts
                .as_ref()
                .is_some_and(|facts| member.facts.has_name_of(facts))
        };
        let namesakes = set_aside
            .get(&*member.id)
            .into_iter()
            .flatten()
            .filter(is_namesake);
        let mut diary: Vec<BusinessKey> = namesakes
            .map(|earlier| earlier.key.clone())
            .chain([key.clone()])
            .collect();
        diary.sort();
        let brand = member.brand.as_ref().and_then(|id| site.by_id(id));
        let brand = brand.map(|it| matching.records[matching.places[it.place()]].key.clone());
        let account = Account {
            key,
            brand,
            diary,
            build: Arc::clone(&site.build),
            secret: Arc::clone(&secret),
        };
        by_id.insert(member.id.clone(), Arc::new(account));
    }
    Accounts {
        revision,
        by_id,
        standings,
    }
}
