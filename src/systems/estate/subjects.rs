//! Everyone who could set out from one queue manager, and what each gets to.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::answer::departures;
use super::goal::Target;
use super::graph::{Edge, Step};
use super::mover::Traveller;
use super::search::Search;
use super::site::Site;
use super::topology::Topology;
use crate::broker::estate::{Standing, Subject};
use crate::model::{Name, Request};
use crate::systems::oam::EntityKind;

/// For each target, the best route and how it stands.
pub(super) type Reached = BTreeMap<Target, (Standing, Vec<Step>)>;

pub(super) struct Found {
    pub subject: Subject,
    /// The request of which only the question is missing.
    pub asker: Request,
    pub reached: Reached,
}

/// Who is named anywhere in the estate, since an id's authority counts wherever its message goes.
pub(super) struct Named {
    users: BTreeSet<Name>,
    /// Those whose members nobody gave, and so may be any.
    open_groups: BTreeSet<Name>,
}

impl Named {
    pub fn new(topology: &Topology<'_>) -> Self {
        let (mut users, mut open_groups) = (BTreeSet::new(), BTreeSet::new());
        for site in topology.sites() {
            let accounts = &site.mq.oam.accounts;
            for (.., record) in site.mq.oam.records.iter() {
                let entity = &record.entity;
                match entity.kind {
                    _ if accounts.is_privileged(entity) || accounts.is_public(entity) => {}
                    EntityKind::Principal => drop(users.insert(entity.name.clone())),
                    _ if site.policy.settings.no_groups
                        || accounts.members_of(&entity.name).next().is_some() => {}
                    _ => drop(open_groups.insert(entity.name.clone())),
                }
            }
        }
        Self { users, open_groups }
    }
}

pub(super) struct Canvass<'c> {
    pub topology: &'c Topology<'c>,
    pub search: &'c Search,
    pub site: &'c Site<'c>,
    pub named: &'c Named,
    /// Groups that need not be tried together with others.
    pub permitted: &'c [Name],
}

fn member_of(user: &str, groups: &[Name]) -> Request {
    Request {
        user: user.into(),
        groups: Some(groups.to_vec()),
        ..Request::default()
    }
}

pub(super) fn is_as_good(reached: &Reached, target: &Target, standing: Standing) -> bool {
    reached
        .get(target)
        .is_some_and(|(known, _)| *known <= standing)
}

/// Each target that one departure gets to.
pub(super) fn reached(
    topology: &Topology<'_>,
    search: &Search,
    (traveller, first): (Traveller, Edge),
) -> Reached {
    let mut all = Reached::new();
    let mut exploration = search.explore(topology, &traveller, first);
    while let Some(arrival) = exploration.next() {
        if let Some(target) = search.goal().target(&arrival.node) {
            all.entry(target)
                .or_insert_with(|| (arrival.cost.standing(), exploration.path(&arrival)));
        }
    }
    all
}

/// The same for an asker on `site`, which may come in over a channel.
pub(super) fn reached_by(
    topology: &Topology<'_>,
    search: &Search,
    site: &Site<'_>,
    asker: &Request,
) -> Reached {
    let mut all = Reached::new();
    for departure in departures(site, asker).unwrap_or_default() {
        for (target, route) in reached(topology, search, departure) {
            if !is_as_good(&all, &target, route.0) {
                all.insert(target, route);
            }
        }
    }
    all
}

impl Canvass<'_> {
    fn found(&self, subject: Subject, asker: Request) -> Found {
        let reached = reached_by(self.topology, self.search, self.site, &asker);
        Found {
            subject,
            asker,
            reached,
        }
    }

    pub fn all(&self) -> Vec<Found> {
        let mut all = self.locals(true);
        let callers = [self.clients(&all), self.strangers()];
        all.extend(callers.into_iter().flatten());
        all.retain(|found| !found.reached.is_empty());
        all
    }

    pub fn unprivileged(&self) -> Vec<Found> {
        self.locals(false)
    }

    fn locals(&self, with_privileged: bool) -> Vec<Found> {
        let (oam, members) = (&self.site.mq.oam, &self.site.policy.settings.members);
        let recorded = oam.records.iter().map(|(.., record)| &record.entity);
        let unplaced = oam.records.on_unknown_profiles().map(|(entity, ..)| entity);
        let mut entities =
            BTreeSet::from_iter(recorded.chain(unplaced).chain(&oam.accounts.privileged));
        entities.retain(|entity| with_privileged || !oam.accounts.is_privileged(entity));
        let (public, own): (Vec<_>, Vec<_>) = entities
            .into_iter()
            .partition(|it| oam.accounts.is_public(it));
        let (users, groups): (Vec<_>, Vec<_>) = own
            .into_iter()
            .partition(|it| it.kind == EntityKind::Principal);
        let everyone = self.found(Subject::Everyone, member_of("", &[]));
        let beyond_everyone = |mut found: Found| {
            found
                .reached
                .retain(|target, (standing, _)| !is_as_good(&everyone.reached, target, *standing));
            found
        };
        let group = |name: &Name| {
            let only = vec![name.clone()];
            (
                name.clone(),
                self.found(Subject::Groups(only.clone()), member_of("", &only)),
            )
        };
        let by_group = BTreeMap::from_iter(groups.iter().map(|entity| group(&entity.name)));
        let mut people = BTreeSet::from_iter(users.iter().map(|entity| &entity.name));
        people.extend(
            by_group
                .keys()
                .flat_map(|name| oam.accounts.members_of(name)),
        );
        if !public.is_empty() {
            people.extend(
                members
                    .iter()
                    .map(|(user, _)| user)
                    .chain(&self.named.users),
            );
        }
        let mut all = Vec::new();
        for user in people {
            let account = self.site.mq.asker(&Request::new(user, "", "", ""));
            if !with_privileged && oam.accounts.privileged_entity(&account).is_some() {
                continue;
            }
            let is_listed = account.groups_known;
            let asker = Request {
                groups: (!is_listed).then(Vec::new),
                ..member_of(user, &[])
            };
            let found = beyond_everyone(self.found(Subject::Everyone, asker));
            all.extend(self.through_groups(found, &by_group));
        }
        let combinations = self.combinations(&everyone.reached, &by_group, &all);
        all.extend(
            by_group
                .into_values()
                .map(beyond_everyone)
                .chain(combinations),
        );
        all.push(everyone);
        all
    }

    /// Sorts a user's targets by the groups that would get there alone.
    fn through_groups(&self, found: Found, by_group: &BTreeMap<Name, Found>) -> Vec<Found> {
        let account = self.site.mq.asker(&found.asker);
        let own = account
            .entities
            .iter()
            .filter(|entity| entity.kind == EntityKind::Group);
        let own = Vec::from_iter(own.filter_map(|entity| by_group.get_key_value(&entity.name)));
        let mut parts: BTreeMap<Vec<Name>, Reached> = BTreeMap::new();
        for (target, route) in found.reached {
            let enough = own
                .iter()
                .filter(|(_, group)| is_as_good(&group.reached, &target, route.0));
            let through = enough.map(|(name, _)| (*name).clone()).collect();
            parts.entry(through).or_default().insert(target, route);
        }
        let part = |(through, reached)| Found {
            subject: Subject::User(found.asker.user.clone(), through),
            asker: found.asker.clone(),
            reached,
        };
        parts.into_iter().map(part).collect()
    }

    /// What only several groups give together, or a user with some, where nobody said who is in them.
    fn combinations(
        &self,
        everyone: &Reached,
        by_group: &BTreeMap<Name, Found>,
        people: &[Found],
    ) -> Vec<Found> {
        let pool = self
            .named
            .open_groups
            .iter()
            .filter(|name| !self.permitted.contains(name));
        let pool = Vec::from_iter(pool.cloned());
        let reach = |user: &str, groups: &[Name]| {
            reached_by(
                self.topology,
                self.search,
                self.site,
                &member_of(user, groups),
            )
        };
        let is_unlisted = |user: &&Name| {
            !self
                .site
                .mq
                .asker(&Request::new(user, "", "", ""))
                .groups_known
        };
        let users = self
            .named
            .users
            .iter()
            .filter(is_unlisted)
            .map(Name::as_str);
        let mut all: Vec<Found> = Vec::new();
        for user in [""].into_iter().chain(users).filter(|_| !pool.is_empty()) {
            let mut tried: HashMap<Vec<Name>, Reached> = HashMap::default();
            for (target, (best, _)) in reach(user, &pool) {
                let has_it = |found: &Found| is_as_good(&found.reached, &target, best);
                let is_told = |found: &Found| {
                    (found.asker.user.is_empty() || found.asker.user == user) && has_it(found)
                };
                if is_as_good(everyone, &target, best) || people.iter().chain(&all).any(is_told) {
                    continue;
                }
                let lesser = pool
                    .iter()
                    .filter(|name| !by_group.get(*name).is_some_and(has_it));
                let lesser = Vec::from_iter(lesser.cloned());
                let together = tried
                    .entry(lesser.clone())
                    .or_insert_with(|| reach(user, &lesser));
                let Some(&(standing, _)) = together.get(&target) else {
                    continue;
                };
                let groups = fewest(lesser, |groups| {
                    is_as_good(&reach(user, groups), &target, standing)
                });
                let subject = match (user, groups.as_slice()) {
                    ("", [] | [_]) | (_, []) => continue,
                    ("", _) => Subject::Groups(groups.clone()),
                    _ => Subject::User(user.into(), groups.clone()),
                };
                let mut found = self.found(subject, member_of(user, &groups));
                found.reached.retain(|target, (standing, _)| {
                    let mut alone = groups.iter().filter_map(|name| by_group.get(name));
                    !alone.any(|it| is_as_good(&it.reached, target, *standing))
                        && !is_as_good(everyone, target, *standing)
                });
                all.push(found);
            }
        }
        all
    }
}

/// A part of `groups` that is still `enough`, and of which none can be spared.
fn fewest(mut groups: Vec<Name>, is_enough: impl Fn(&[Name]) -> bool) -> Vec<Name> {
    let mut size = groups.len().div_ceil(2);
    while size > 0 {
        let mut start = 0;
        while start < groups.len() {
            let mut rest = groups.clone();
            rest.drain(start..groups.len().min(start + size));
            match is_enough(&rest) {
                true => groups = rest,
                false => start += size,
            }
        }
        size = if size == 1 { 0 } else { size.div_ceil(2) };
    }
    groups
}
