//! Pairs each business of a roster with the record that stands for it, from the surest evidence to
//! the weakest.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use shopsign_model::manifest::{Facts, Member, Roster};

use super::steps::{Change, Step};
use crate::store::BusinessState::{Gone, Live, Removed, SetAside};
use crate::store::{BusinessKey, BusinessRecord, Memory};

/// Over how many edits of its facts a rollback still finds a business.
const MOST_LIKENESSES: usize = 16;

/// The records as a roster leaves them.
pub(super) struct Matching {
    /// Those that there were, in their order, and then the newcomers.
    pub(super) records: Vec<BusinessRecord>,
    /// For each of those, whether the store has it otherwise.
    is_changed: Vec<bool>,
    /// For each member, the place of its record.
    pub(super) places: Vec<usize>,
    /// The data of the first goes to the second.
    pub(super) merges: Vec<(BusinessKey, BusinessKey)>,
    pub(super) steps: Vec<Step>,
}

impl Matching {
    pub(super) fn of(roster: &Roster, mut records: Vec<BusinessRecord>) -> Self {
        let Pairs {
            record_of,
            is_paired,
            ..
        } = Pairs::of(&roster.members, &records);
        let keys: HashSet<&BusinessKey> = records.iter().map(|record| &record.key).collect();
        let (mut newcomers, mut places) = (Vec::new(), Vec::new());
        for (member, paired) in roster.members.iter().zip(record_of) {
            places.push(paired.unwrap_or(records.len() + newcomers.len()));
            newcomers.extend(paired.is_none().then(|| newcomer(&member.id, &keys)));
        }
        // The longer list is not copied, since a large site's would take much memory.
        if records.is_empty() {
            records = newcomers;
        } else {
            records.append(&mut newcomers);
        }
        let mut matching = Self {
            is_changed: vec![false; records.len()],
            records,
            places,
            merges: Vec::new(),
            steps: Vec::new(),
        };
        for (member, &at) in roster.members.iter().zip(&matching.places) {
            let record = &mut matching.records[at];
            let before = record.clone();
            matching.steps.extend(arrive(record, member));
            matching.is_changed[at] = *record != before;
        }
        let holders: HashMap<&str, usize> = roster
            .members
            .iter()
            .map(|member| &*member.id)
            .zip(matching.places.iter().copied())
            .collect();
        for at in (0..is_paired.len()).filter(|&at| !is_paired[at]) {
            let before = matching.records[at].clone();
            if matches!(before.state, Live | Gone) {
                matching.leave(at, holders.get(&*before.memory.id).copied());
                matching.is_changed[at] = matching.records[at] != before;
            }
        }
        matching
    }

    /// Takes out the records that must be stored.
    pub(super) fn take_changed(&mut self) -> Vec<BusinessRecord> {
        let (mut records, mut is_changed) =
            (std::mem::take(&mut self.records), self.is_changed.iter());
        records.retain(|_| is_changed.next() == Some(&true));
        records
    }

    pub(super) fn key_of(&self, roster: &Roster, id: &str) -> Option<BusinessKey> {
        let member = roster.members.iter().position(|member| member.id == id)?;
        Some(self.records[self.places[member]].key.clone())
    }

    /// A record that no member stands for, and the place of the one that has its id now.
    fn leave(&mut self, at: usize, successor: Option<usize>) {
        let record = &self.records[at];
        let is_expected = record.state == Gone && record.memory.facts.is_none();
        let (state, number, change) = match successor {
            None if record.state == Gone => return,
            None => (Gone, record.memory.number, Change::Left),
            // Keys were made for an id to which a file was about to be renamed.
            Some(successor) if is_expected => {
                self.merges
                    .push((record.key.clone(), self.records[successor].key.clone()));
                self.records[at] = self.records[at].removed();
                return;
            }
            Some(_) => {
                let number = record
                    .memory
                    .number
                    .unwrap_or_else(|| next_number(&record.memory.id, &self.records));
                (SetAside, Some(number), Change::SetAside)
            }
        };
        let record = &mut self.records[at];
        let from = record.id();
        (record.state, record.memory.number) = (state, number);
        // Nothing is known of it, so nothing will prove that a later business is the same.
        record.memory.facts.get_or_insert_default();
        self.steps.push(Step {
            change,
            from,
            to: record.id(),
        });
    }
}

/// The record of an id that no site has had yet.
pub(super) fn newcomer(id: &str, taken: &HashSet<&BusinessKey>) -> BusinessRecord {
    let key = BusinessKey::for_newcomer(id, |key| taken.contains(key));
    BusinessRecord {
        key,
        state: Gone,
        memory: Memory {
            id: id.into(),
            ..Memory::default()
        },
    }
}

pub(super) fn next_number(id: &str, records: &[BusinessRecord]) -> u32 {
    let numbers = records
        .iter()
        .filter(|record| record.memory.id == id)
        .filter_map(|record| record.memory.number);
    numbers.max().unwrap_or(0).saturating_add(1)
}

/// Makes a record the member's.
fn arrive(record: &mut BusinessRecord, member: &Member) -> Option<Step> {
    let from = record.id();
    let change = match record.state {
        SetAside => Some(Change::Returned),
        _ if from != member.id => Some(Change::Renamed),
        _ => None,
    };
    let earlier = std::mem::take(&mut record.memory);
    let (mut likenesses, likeness) = (earlier.likenesses, member.likeness());
    if !likenesses.contains(&likeness) {
        likenesses.insert(0, likeness);
        likenesses.truncate(MOST_LIKENESSES);
    }
    record.state = Live;
    record.memory = Memory {
        id: member.id.clone(),
        slug: member.slug.clone(),
        name: Some(member.name.clone()),
        facts: Some(member.facts.clone()),
        likenesses,
        number: earlier.number.filter(|_| earlier.id == member.id),
    };
    Some(Step {
        change: change?,
        from,
        to: member.id.clone(),
    })
}

struct Pairs<'a> {
    members: &'a [Member],
    records: &'a [BusinessRecord],
    record_of: Vec<Option<usize>>,
    is_paired: Vec<bool>,
}

impl<'a> Pairs<'a> {
    fn of(members: &'a [Member], records: &'a [BusinessRecord]) -> Self {
        let mut pairs = Self {
            members,
            records,
            record_of: vec![None; members.len()],
            is_paired: vec![false; records.len()],
        };
        let (id, stored_id) = (
            |member: &'a Member| vec![&member.id],
            |record: &'a BusinessRecord| vec![&record.memory.id],
        );
        let is_holder = |record: &BusinessRecord| record.state != SetAside;

        // The very same id and facts as in an earlier build.
        pairs.pair(
            |member| vec![member.likeness()],
            |record| record.memory.likenesses.clone(),
            |_, _| true,
        );
        // Whoever had the id, and then whoever had it before.
        pairs.pair(id, stored_id, |member, record| {
            is_holder(record) && facts(record, |old| member.facts.prove(old))
        });
        pairs.pair(id, stored_id, |member, record| {
            facts(record, |old| member.facts.prove(old))
        });
        pairs.pair(id, stored_id, |member, record| {
            let predates_records = record.state == Live && record.memory.facts.is_none();
            predates_records
                || (is_holder(record) && facts(record, |old| member.facts.continue_from(old)))
        });
        // A renamed file.
        pairs.pair(
            |member| member.former_slugs.iter().collect(),
            |record| vec![&record.memory.slug],
            |_, record| is_holder(record),
        );
        pairs.pair(
            |member| Vec::from_iter(member.facts.name.map(|name| name.hash)),
            |record| {
                Vec::from_iter(
                    record
                        .memory
                        .facts
                        .as_ref()
                        .and_then(|facts| facts.name)
                        .map(|name| name.hash),
                )
            },
            is_renamed,
        );
        // A key was made for the id ahead of its site.
        pairs.pair(id, stored_id, |_, record| record.memory.facts.is_none());
        pairs
    }

    /// Pairs those left over that have a mark in common and fit, where neither fits another as
    /// well.
    fn pair<Mark: Hash + Eq>(
        &mut self,
        marks_of_member: impl Fn(&'a Member) -> Vec<Mark>,
        marks_of_record: impl Fn(&'a BusinessRecord) -> Vec<Mark>,
        fits: impl Fn(&Member, &BusinessRecord) -> bool,
    ) {
        let mut by_mark: HashMap<Mark, Vec<usize>> = HashMap::new();
        for (at, record) in self.records.iter().enumerate() {
            if !self.is_paired[at] && record.state != Removed {
                marks_of_record(record)
                    .into_iter()
                    .for_each(|mark| by_mark.entry(mark).or_default().push(at));
            }
        }
        let mut suitors: HashMap<usize, Vec<usize>> = HashMap::new();
        for (place, member) in self
            .members
            .iter()
            .enumerate()
            .filter(|(place, _)| self.record_of[*place].is_none())
        {
            let marks = marks_of_member(member);
            let marked = marks.iter().filter_map(|mark| by_mark.get(mark)).flatten();
            if let [at] = Vec::from_iter(
                marked
                    .filter(|&&at| fits(member, &self.records[at]))
                    .take(2),
            )[..]
            {
                suitors.entry(*at).or_default().push(place);
            }
        }
        for (at, places) in suitors {
            if let [place] = places[..] {
                (self.record_of[place], self.is_paired[at]) = (Some(at), true);
            }
        }
    }
}

fn facts(record: &BusinessRecord, test: impl Fn(&Facts) -> bool) -> bool {
    record.memory.facts.as_ref().is_some_and(test)
}

/// Both have one name. That alone is enough only if it is nobody else's, and the one goes as the
/// other comes.
fn is_renamed(member: &Member, record: &BusinessRecord) -> bool {
    facts(record, |old| {
        let name_tells =
            record.state == Live && !old.has_shared_name() && !member.facts.has_shared_name();
        member.facts.prove(old) || (name_tells && member.facts.continue_from(old))
    })
}
