//! Users and groups, which share one set of names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use crate::model::{Name, Pattern, Request, Settings};
use crate::source::Span;
use crate::syntax::zos::racf::Users;
use crate::systems::saf::names::{self, upper};

#[derive(Debug, Default)]
pub(super) struct User {
    /// The default group first. `None` if no file gives any.
    pub groups: Option<Vec<Name>>,
    pub default_group: Option<Name>,
    /// The groups that it was removed from. That says nothing of the others.
    pub left: Vec<Name>,
    /// Another `CONNECT` to one of these gives nothing back, unless it resumes.
    pub revoked_from: BTreeSet<Name>,
    pub restricted: Option<Span>,
    /// A command says whether it is restricted.
    pub states_restriction: bool,
    /// Whether the last of `ADDUSER` and `DELUSER` was the first, if there was either.
    pub is_added: Option<bool>,
    /// The command that revoked or deleted it.
    barred: Option<Span>,
}

#[derive(Debug, Default)]
pub(super) struct People {
    pub users: BTreeMap<Name, User>,
    /// The ids that are known to be groups, each with whether it still exists.
    groups: BTreeMap<Name, bool>,
    /// Those that an `ADDGROUP` names.
    pub added_groups: BTreeSet<Name>,
    /// Without list-of-groups checking, only the user's current group counts.
    pub counts_one_group: bool,
    pub no_groups: bool,
    members: OnceLock<BTreeMap<Name, Pattern>>,
}

impl People {
    pub fn new(settings: &Settings) -> Self {
        let mut people = Self {
            counts_one_group: settings.get("racf.grplist") == Some("off"),
            no_groups: settings.no_groups,
            ..Self::default()
        };
        for (id, groups) in settings.other_members.folded(upper).iter() {
            people.set_groups(groups, true);
            people.users.entry(id.clone()).or_default();
        }
        for (id, groups) in settings.members.folded(upper).iter() {
            people.set_groups(groups, true);
            let user = people.users.entry(id.clone()).or_default();
            user.groups = Some(groups.iter().cloned().collect());
        }
        people
    }

    pub fn set_groups<'a>(&mut self, groups: impl IntoIterator<Item = &'a Name>, exist: bool) {
        for group in groups {
            self.groups.insert(group.clone(), exist);
        }
    }

    pub fn add_groups(&mut self, groups: &[Name]) {
        self.set_groups(groups, true);
        self.added_groups.extend(groups.iter().cloned());
    }

    /// Whether the group exists, if the id is known to be one.
    pub fn has_group(&self, id: &str) -> Option<bool> {
        self.groups.get(id).copied()
    }

    pub fn change(&mut self, command: &Users, span: Span) {
        self.set_groups(command.joins.iter().chain(&command.leaves), true);
        for id in &command.ids {
            let user = self.users.entry(id.clone()).or_default();
            if command.is_deleted {
                *user = User {
                    groups: Some(Vec::new()),
                    barred: Some(span),
                    is_added: Some(false),
                    ..User::default()
                };
            }
            if command.is_added {
                user.is_added = Some(true);
            }
            user.states_restriction |= command.is_added || command.restricted.is_some();
            if let Some(is_revoked) = command.is_revoked {
                user.barred = is_revoked.then_some(span);
            }
            if let Some(is_restricted) = command.restricted {
                user.restricted = is_restricted.then_some(span);
            }
            if let Some(group) = &command.leaves {
                if let Some(groups) = &mut user.groups {
                    groups.retain(|joined| joined != group);
                }
                user.left.push(group.clone());
                match command.revokes_connection {
                    Some(true) => user.revoked_from.insert(group.clone()),
                    _ => user.revoked_from.remove(group),
                };
            }
            if let Some(group) = &command.joins {
                if command.revokes_connection == Some(false) {
                    user.revoked_from.remove(group);
                } else if user.revoked_from.contains(group) {
                    continue;
                }
                let groups = user.groups.get_or_insert_default();
                let position = if command.is_default { 0 } else { groups.len() };
                groups.insert(position, group.clone());
                if command.is_default {
                    user.default_group = Some(group.clone());
                }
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
    pub fn groups_of<'a>(&'a self, asker: &'a Request) -> impl Iterator<Item = &'a Name> {
        let given = asker.groups.iter().flatten();
        let all = given.chain(self.listed_groups(&asker.user));
        self.counted(all.filter(|group| self.may_be_group(group)))
    }

    fn counted<G: Iterator>(&self, groups: G) -> std::iter::Take<G> {
        groups.take(if self.counts_one_group { 1 } else { usize::MAX })
    }

    fn stated_groups(&self, user: &str) -> Option<&Vec<Name>> {
        self.users.get(user)?.groups.as_ref()
    }

    pub fn listed_groups(&self, user: &str) -> impl Iterator<Item = &Name> + use<'_> {
        let groups = self.stated_groups(user).into_iter().flatten();
        groups.filter(|group| self.groups.get(*group) != Some(&false))
    }

    pub fn doubts_groups(&self, asker: &Request) -> bool {
        !self.no_groups && asker.groups.is_none() && self.stated_groups(&asker.user).is_none()
    }

    pub fn has_left(&self, user: &str, group: &Name) -> bool {
        matches!(self.users.get(user), Some(user) if user.left.contains(group))
    }

    pub fn restriction(&self, user: &str) -> Option<Span> {
        self.users.get(user)?.restricted
    }

    pub fn restricted(&self) -> impl Iterator<Item = (&Name, Span)> {
        let users = self.users.iter();
        users.filter_map(|(id, user)| Some((id, user.restricted?)))
    }

    pub fn barred(&self) -> impl Iterator<Item = (&Name, Span)> {
        let users = self.users.iter();
        users.filter_map(|(id, user)| Some((id, user.barred?)))
    }

    pub fn members_of(&self, group: &Name) -> Pattern {
        let all = self.members.get_or_init(|| {
            let mut members: BTreeMap<&Name, BTreeSet<Name>> = BTreeMap::new();
            for user in self.users.keys() {
                for group in self.counted(self.listed_groups(user)) {
                    members.entry(group).or_default().insert(user.clone());
                }
            }
            let pattern = |(group, users): (&Name, _)| (group.clone(), names::group(group, users));
            members.into_iter().map(pattern).collect()
        });
        let listed = all.get(group).cloned();
        listed.unwrap_or_else(|| names::group(group, BTreeSet::new()))
    }
}
