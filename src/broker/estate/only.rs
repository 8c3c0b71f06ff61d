//! The invariant that nobody but some subjects has a route.

use std::collections::BTreeSet;

use super::Estate;
use super::route::{Holder, Subject};
use crate::model::{Name, Request};

#[derive(Default)]
pub(crate) struct Permitted {
    users: BTreeSet<Name>,
    pub groups: Vec<Name>,
    channels: BTreeSet<Name>,
}

impl Permitted {
    /// A word names a user and a group alike, unless it starts with `user:`, `group:` or `channel:`.
    ///
    /// A channel's callers are never permitted by the id that they run as, since they need not own it.
    pub fn new(estate: &Estate, words: &[String]) -> Self {
        let mut all = Self::default();
        for word in words {
            if let Some(channel) = word.strip_prefix("channel:") {
                all.channels.insert(channel.into());
                continue;
            }
            let (user, group) = (word.strip_prefix("user:"), word.strip_prefix("group:"));
            let name = user.or(group).unwrap_or(word);
            // Windows and LDAP fold the case of names.
            let typed = Request::new(name, "connect", "qmgr", "").groups(&[name]);
            let systems = estate.members.iter().map(|it| it.policy.system());
            let folded =
                systems.filter_map(|system| Some(system.normalize(&typed).ok()?.into_owned()));
            for spelling in folded.chain([typed.clone()]) {
                all.users.extend(group.is_none().then_some(spelling.user));
                all.groups.extend(
                    spelling
                        .groups
                        .filter(|_| user.is_none())
                        .unwrap_or_default(),
                );
            }
        }
        all.groups.sort();
        all.groups.dedup();
        all
    }

    /// For each holder, whether it is permitted. A group whose members are known stands for them.
    pub fn verdicts(&self, estate: &Estate, holders: &[Holder]) -> Vec<bool> {
        let is_named = |holder: &Holder| match &holder.subject {
            _ if self.groups.iter().any(|group| group == "everyone") => true,
            Subject::Everyone => false,
            Subject::Groups(groups) => groups.iter().any(|group| self.groups.contains(group)),
            Subject::User(user, through) => {
                let member = estate
                    .position(&holder.from)
                    .and_then(|at| estate.members.get(at));
                let listed = member.and_then(|it| it.policy.settings.members.groups_of(user));
                let mut groups = listed.into_iter().flatten().chain(through);
                self.users.contains(user) || groups.any(|group| self.groups.contains(group))
            }
            Subject::Client { channel, .. } | Subject::Stranger { channel, .. } => {
                self.channels.contains(channel)
            }
        };
        let named = Vec::from_iter(holders.iter().map(is_named));
        let key = |holder: &'_ Holder, group: &Name| {
            (
                holder.from.clone(),
                holder.request.qmgr.clone(),
                holder.request.name.clone(),
                group.clone(),
            )
        };
        let (mut with_members, mut with_strangers) = (BTreeSet::new(), BTreeSet::new());
        for (holder, is_named) in holders.iter().zip(&named) {
            // Only a user whose groups were given has no groups in its request.
            if let (Subject::User(_, through), None) = (&holder.subject, &holder.request.groups) {
                let seen = if *is_named {
                    &mut with_members
                } else {
                    &mut with_strangers
                };
                seen.extend(through.iter().map(|group| key(holder, group)));
            }
        }
        let stands_for_permitted = |holder: &Holder| match &holder.subject {
            Subject::Groups(groups) => groups
                .iter()
                .map(|group| key(holder, group))
                .any(|it| with_members.contains(&it) && !with_strangers.contains(&it)),
            _ => false,
        };
        Vec::from_iter(
            holders
                .iter()
                .zip(named)
                .map(|(holder, is_named)| is_named || stands_for_permitted(holder)),
        )
    }
}
