//! Where a waiting message should go, now that the content may have changed.
//!
//! A copy is cancelled only while another copy is delivered or on its way, so no edit leaves a
//! message with none.

use std::collections::BTreeMap;

use shopsign_model::manifest::{Destination, Member, Roster};

use super::Notice;
use super::addressee::{Addressee, Whose};
use crate::site::{Business, Known, Site, Standing};
use crate::store::{Audience, BusinessKey, Fate, Progress, Queued};

/// Where an audience's messages go under one site.
pub(crate) struct Route<'a> {
    audience: Audience,
    destinations: &'a [Destination],
    /// Whether those are the site's, for want of its own.
    is_borrowed: bool,
    /// Those of the member of staff whom the message is about, where they differ.
    of_staff: Vec<Destination>,
    member: Option<&'a Member>,
    /// For a business that was set aside, the destinations of the one that has its id.
    successor: Option<&'a [Destination]>,
    /// See [`Roster`].
    variables: &'a BTreeMap<String, usize>,
}

/// What is done about one message.
#[derive(Default)]
pub(crate) struct Plan<'a> {
    /// For each copy that may yet be sent.
    pub(crate) fates: Vec<(&'a Queued, Fate)>,
    /// Further copies.
    pub(crate) additions: Vec<Addressee>,
}

/// What is known of a message beside its copies.
pub(crate) struct Message<'a> {
    /// Whether somebody has it, so that a destination added since does not get it too.
    pub(crate) is_taken: bool,
    /// Whether it tells of the owner's own doing, which only programs and calendars need.
    pub(crate) spares_slack: bool,
    /// A hash of what a destination stands for now.
    pub(crate) settings: &'a (dyn Fn(&Destination) -> String + Sync),
}

impl<'a> Route<'a> {
    pub(crate) fn to_operator(site: &'a Site) -> Self {
        let (destinations, variables) = (&site.settings.notify, &site.roster().variables);
        Self {
            audience: Audience::Operator,
            destinations,
            is_borrowed: false,
            of_staff: Vec::new(),
            member: None,
            successor: None,
            variables,
        }
    }

    pub(crate) fn to_business(business: &'a Business) -> Self {
        Self::to_member(business.roster(), business.member())
    }

    /// For nobody, it leads nowhere.
    fn to_member(roster: &'a Roster, member: Option<&'a Member>) -> Self {
        Self {
            audience: Audience::Business,
            destinations: member.map_or(&[], |member| roster.destinations(member)),
            is_borrowed: member.is_some_and(|member| member.notify.is_empty()),
            of_staff: Vec::new(),
            member,
            successor: None,
            variables: &roster.variables,
        }
    }

    /// To a stored business, which may not be in the site.
    pub(crate) fn to_stored(site: &'a Site, key: &BusinessKey) -> Self {
        let to = |member| Self::to_member(site.roster(), member);
        let holder = |id: &str| to(site.by_id(id).map(Known::member));
        match site.standing(key) {
            Standing::Live(id) => holder(&id),
            Standing::SetAside(id) => Self {
                successor: Some(holder(&id).destinations),
                ..to(None)
            },
            Standing::Gone | Standing::Removed => to(None),
        }
    }

    /// For that message, which one of the staff may get too.
    pub(crate) fn carrying(mut self, notice: &Notice) -> Self {
        let staff = self.member.zip(notice.staff.as_ref());
        let theirs = staff.and_then(|(member, id)| member.staff_notify.get(id));
        let is_new = |one: &&Destination| !self.destinations.iter().any(|it| it.is_same_place(one));
        self.of_staff = theirs
            .into_iter()
            .flatten()
            .filter(is_new)
            .cloned()
            .collect();
        if notice.is_only_for_staff {
            self.destinations = &[];
        }
        self
    }

    /// One for each destination.
    pub(crate) fn addressees(&self) -> Vec<Addressee> {
        let all = [self.destinations, &self.of_staff].concat();
        let addressee = |(position, destination): (usize, &Destination)| {
            let whose = match self.namers_of(destination) {
                _ if position >= self.destinations.len() => Whose::Staff,
                _ if self.is_borrowed || self.audience == Audience::Operator => Whose::Site,
                0 | 1 => Whose::Own,
                _ => Whose::Shared,
            };
            Addressee {
                audience: self.audience,
                destinations: all.clone(),
                position,
                whose,
            }
        };
        all.iter().enumerate().map(addressee).collect()
    }

    /// Decides about all the copies of one message.
    pub(crate) fn plan<'q>(&self, copies: &'q [Queued], message: &Message<'_>) -> Plan<'q> {
        let mut unserved = self.addressees();
        unserved.retain(|addressee| !message.spares_slack || kind(addressee) != "slack");
        let mut plan = Plan::default();
        let mut stale = Vec::new();
        for copy in copies
            .iter()
            .filter(|copy| copy.progress == Progress::Delivered)
        {
            let served = Addressee::read(&copy.addressee);
            unserved.retain(|one| {
                served
                    .as_ref()
                    .is_none_or(|served| !is_same_place(one, served))
            });
        }
        for copy in copies.iter().filter(|copy| copy.progress.is_open()) {
            let Some(addressee) = Addressee::read(&copy.addressee) else {
                let is_unaddressed = matches!(copy.progress, Progress::New | Progress::Unaddressed);
                let is_done =
                    is_unaddressed && !(self.destinations.is_empty() && self.of_staff.is_empty());
                plan.fates
                    .push((copy, if is_done { Fate::Dropped } else { Fate::Kept }));
                continue;
            };
            if let Some(at) = unserved
                .iter()
                .position(|one| is_same_place(one, &addressee))
            {
                plan.fates.push((copy, go_on(copy, &unserved.remove(at))));
            } else if self.destinations.is_empty() {
                plan.fates
                    .push((copy, self.stay(copy, &addressee, message)));
            } else if self.outranks_the_sites(copy, &addressee, message) {
                plan.fates.push((copy, go_on(copy, &addressee)));
                unserved.clear();
            } else {
                stale.push((copy, addressee));
            }
        }
        // A message about no lead is planned one copy at a time, and the destinations that it had
        // have their own.
        for (_, lone) in stale.iter().filter(|(copy, _)| copy.lead_id.is_none()) {
            unserved.retain(|one| {
                !lone
                    .destinations
                    .iter()
                    .any(|had| one.destination().is_some_and(|it| it.is_same_place(had)))
            });
        }
        plan.fates.extend(replace(stale, &mut unserved));
        if !message.is_taken {
            plan.additions = unserved;
        }
        plan
    }

    /// The site's destinations do not replace a business's last one, while that can still be tried.
    fn outranks_the_sites(
        &self,
        copy: &Queued,
        addressee: &Addressee,
        message: &Message<'_>,
    ) -> bool {
        let is_on_its_way = copy.progress == Progress::Pending
            && !matches!(self.stay(copy, addressee, message), Fate::Parked(_));
        self.is_borrowed && matches!(addressee.whose, Whose::Own | Whose::Shared) && is_on_its_way
    }

    /// With nothing in its place, a copy goes where it was going, unless that may be somebody
    /// else's by now.
    fn stay(&self, copy: &Queued, addressee: &Addressee, message: &Message<'_>) -> Fate {
        let Some(destination) = addressee.destination() else {
            return Fate::Kept;
        };
        let may_be_anothers = match self.successor {
            Some(theirs) => {
                destination.variable().is_some()
                    || theirs.iter().any(|one| one.is_same_place(destination))
            }
            None if destination.variable().is_none() => false,
            None => {
                let was_in_doubt = copy.lane.is_empty();
                let is_unchanged = copy
                    .tried_with
                    .as_ref()
                    .is_none_or(|then| *then == (message.settings)(destination));
                let is_still_common =
                    matches!(addressee.whose, Whose::Shared | Whose::Site) && is_unchanged;
                was_in_doubt || (self.namers_of(destination) > 0 && !is_still_common)
            }
        };
        if may_be_anothers {
            return Fate::Parked(
                "it is held back, since this destination may now be another business's".into(),
            );
        }
        go_on(copy, addressee)
    }

    fn namers_of(&self, destination: &Destination) -> usize {
        destination
            .variable()
            .and_then(|name| self.variables.get(name))
            .copied()
            .unwrap_or(0)
    }
}

fn go_on(copy: &Queued, addressee: &Addressee) -> Fate {
    if copy.lane.is_empty() {
        Fate::Redirected(addressee.address())
    } else {
        Fate::Continued(addressee.address())
    }
}

/// Pairs each destination that went with one that came, by kind first, so that a fixed typo takes
/// over its leads.
fn replace<'q>(
    stale: Vec<(&'q Queued, Addressee)>,
    unserved: &mut Vec<Addressee>,
) -> Vec<(&'q Queued, Fate)> {
    let mut fates = Vec::new();
    let mut unpaired = Vec::new();
    for (copy, old) in stale {
        match unserved.iter().position(|new| kind(new) == kind(&old)) {
            Some(at) => fates.push((copy, Fate::Redirected(unserved.remove(at).address()))),
            None => unpaired.push(copy),
        }
    }
    for copy in unpaired {
        fates.push((
            copy,
            unserved
                .pop()
                .map_or(Fate::Cancelled, |new| Fate::Redirected(new.address())),
        ));
    }
    fates
}

fn kind(addressee: &Addressee) -> &'static str {
    addressee.destination().map_or("", Destination::kind)
}

fn is_same_place(one: &Addressee, other: &Addressee) -> bool {
    one.destination()
        .zip(other.destination())
        .is_some_and(|(one, other)| one.is_same_place(other))
}
