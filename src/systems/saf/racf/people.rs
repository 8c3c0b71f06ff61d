//! Users and groups, which share one set of names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use crate::model::{Group, Name, Request, Settings};
use crate::source::Span;
use crate::syntax::zos::racf::Users;

#[derive(Debug, Default)]
struct User {
    /// The default group first. `None` if no file gives any.
    groups: Option<Vec<Name>>,
    /// The groups that it was removed from. That says nothing of the others.
    left: Vec<Name>,
    restricted: Option<Span>,
}

#[derive(Debug, Default)]
pub(crate) struct People {
    users: BTreeMap<Name, User>,
    /// The ids that are known to be groups, each with whether it still exists.
    groups: BTreeMap<Name, bool>,
    /// Without list-of-groups checking, only the user's current group counts.
    pub(super) counts_one_group: bool,
    no_groups: bool,
    members: OnceLock<BTreeMap<Name, Arc<Group>>>,
}

impl People {
    pub(super) fn new(settings: &Settings) -> Self {
        let mut people = Self {
            counts_one_group: settings.get("racf.grplist") == Some("off"),
            no_groups: settings.no_groups,
            ..Self::default()
        };
        for (user, groups) in settings
            .members
            .folded(|name| name.to_ascii_uppercase().into())
            .iter()
        {
            people.add_groups(groups.iter().cloned());
            people.users.entry(user.clone()).or_default().groups =
                Some(groups.iter().cloned().collect());
        }
        people
    }

    pub(super) fn add_groups(&mut self, groups: impl IntoIterator<Item = Name>) {
        self.groups
            .extend(groups.into_iter().map(|group| (group, true)));
    }

    pub(super) fn delete_groups(&mut self, groups: Vec<Name>) {
        self.groups
            .extend(groups.into_iter().map(|group| (group, false)));
    }

    pub(super) fn change(&mut self, command: &Users, span: Span) {
        self.add_groups(command.joins.iter().chain(&command.leaves).cloned());
        for id in &command.ids {
            let user = self.users.entry(id.clone()).or_default();
            if command.is_deleted {
                *user = User {
                    groups: Some(Vec::new()),
                    ..User::default()
                };
            }
            user.restricted = command
                .restricted
                .map_or(user.restricted, |is| is.then_some(span));
            if let Some(group) = &command.leaves {
                user.groups
                    .iter_mut()
                    .for_each(|all| all.retain(|own| own != group));
                user.left.push(group.clone());
            }
            if let Some(group) = &command.joins {
                let groups = user.groups.get_or_insert_default();
                groups.insert(
                    if command.is_default { 0 } else { groups.len() },
                    group.clone(),
                );
            }
        }
    }

    pub fn may_be_user(&self, id: &str) -> bool {
        self.users.contains_key(id) || !self.groups.contains_key(id)
    }

    pub fn may_be_group(&self, id: &str) -> bool {
        self.groups.contains_key(id) || !self.users.contains_key(id)
    }

    /// The groups whose entries count for this asker.
    pub fn groups_of<'a>(&'a self, asker: &'a Request) -> SmallVec<[&'a Name; 8]> {
        let given = asker.groups.iter().flatten();
        let all = given
            .chain(self.listed_groups(&asker.user))
            .filter(|group| self.may_be_group(group));
        all.take(if self.counts_one_group { 1 } else { usize::MAX })
            .collect()
    }

    fn listed_groups(&self, user: &str) -> impl Iterator<Item = &Name> + use<'_> {
        let groups = self
            .users
            .get(user)
            .into_iter()
            .flat_map(|user| user.groups.iter().flatten());
        groups.filter(|group| self.groups.get(*group) != Some(&false))
    }

    pub(super) fn doubts_groups(&self, asker: &Request) -> bool {
        let is_listed = self
            .users
            .get(&asker.user)
            .is_some_and(|user| user.groups.is_some());
        !self.no_groups && asker.groups.is_none() && !is_listed
    }

    pub(super) fn has_left(&self, user: &str, group: &Name) -> bool {
        self.users
            .get(user)
            .is_some_and(|user| user.left.contains(group))
    }

    pub fn restriction(&self, user: &str) -> Option<Span> {
        self.users.get(user)?.restricted
    }

    pub(super) fn restricted(&self) -> impl Iterator<Item = (&Name, Span)> {
        self.users
            .iter()
            .filter_map(|(id, user)| Some((id, user.restricted?)))
    }

    pub fn group(&self, name: &Name) -> Arc<Group> {
        let all = self.members.get_or_init(|| {
            let mut members: BTreeMap<&Name, BTreeSet<Name>> = BTreeMap::new();
            for user in self.users.keys() {
                let counted = self.listed_groups(user).take(if self.counts_one_group {
                    1
                } else {
                    usize::MAX
                });
                counted
                    .for_each(|group| _ = members.entry(group).or_default().insert(user.clone()));
            }
            let group = |(name, members): (&Name, _)| {
                (
                    name.clone(),
                    Arc::new(Group {
                        name: name.clone(),
                        members,
                    }),
                )
            };
            members.into_iter().map(group).collect()
        });
        all.get(name).cloned().unwrap_or_else(|| {
            Arc::new(Group {
                name: name.clone(),
                ..Group::default()
            })
        })
    }
}
