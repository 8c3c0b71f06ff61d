//! The groups that a file defines.
//!
//! A subgroup is kept as a reference, and members are gathered only for the groups that a rule or
//! a quota names, once each.

use std::collections::BTreeSet;
use std::slice;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::model::{Group, Name};
use crate::source::{Diagnostic, Diagnostics, Span, closest};
use crate::syntax::qpid::{Word, is_group_name};

/// How many members may be gathered beyond those that the file spells out.
const MOST_INHERITED: usize = 2_000_000;
/// Past this many names, no spelling is suggested: each error would compare them all.
const MOST_COMPARED: usize = 200;

#[derive(Debug, Default)]
struct Definition {
    name: Name,
    span: Span,
    users: Vec<Name>,
    /// Each is defined earlier than this one.
    subgroups: Vec<usize>,
    /// The members as statements saw them. There are several if a stray `\` added some in between.
    seen: Vec<Arc<Group>>,
    has_grown: bool,
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    definitions: Vec<Definition>,
    positions: HashMap<Name, usize>,
    written: usize,
    gathered: usize,
}

impl Groups {
    pub fn define(&mut self, name: Word<'_>, members: &[Word<'_>], found: &mut Diagnostics) {
        if let Some(first) = self.definition(name.text) {
            let fault = Diagnostic::wrong(name.span, format!("group `{name}` is defined twice"))
                .label(first, "first defined here")
                .help("list all members in one statement, and continue long lines with `\\`");
            return found.push(fault);
        }
        let position = self.definitions.len();
        self.positions.insert(name.text.into(), position);
        self.definitions.push(Definition {
            name: name.text.into(),
            span: name.span,
            has_grown: true,
            ..Definition::default()
        });
        let faults = members.iter().filter_map(|member| self.add(member).err());
        found.list.extend(faults);
    }

    /// Adds a member to the group that was defined last.
    pub fn add(&mut self, member: &Word<'_>) -> Result<(), Diagnostic> {
        let subgroup = self.positions.get(member.text).copied();
        if subgroup.is_none() && is_group_name(member.text) {
            let help = match self.nearest(member.text) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("a user needs a realm, as in `{member}@QPID`"),
            };
            let message = format!("no group `{member}` is defined above");
            return Err(Diagnostic::wrong(member.span, message).help(help));
        }
        let Some(group) = self.definitions.last_mut() else {
            let message = "members before any group, which crash the broker";
            return Err(Diagnostic::wrong(member.span, message).help("remove the `\\`"));
        };
        match subgroup {
            Some(_) if group.name == member.text => {}
            Some(subgroup) => group.subgroups.push(subgroup),
            None => group.users.push(member.text.into()),
        }
        group.has_grown = true;
        // Once past the limit, the file stays past it, and that is said once.
        self.written += usize::from(self.is_within_limit());
        Ok(())
    }

    /// The members that the group of this name has now, if there is one.
    pub fn resolve(&mut self, name: Word<'_>, found: &mut Diagnostics) -> Option<Arc<Group>> {
        let position = *self.positions.get(name.text)?;
        if self.definitions.get(position)?.has_grown {
            let was_within = self.is_within_limit();
            let members = BTreeSet::from_iter(self.gather(position));
            if was_within && !self.is_within_limit() {
                let message = "nested groups run past the limit of two million inherited members";
                found.push(Diagnostic::unsupported(name.span, message));
            }
            let definition = self.definitions.get_mut(position)?;
            // Groups of one name count as equal, so each later state needs a name of its own.
            let name = match definition.seen.len() {
                0 => definition.name.clone(),
                count => format!("{name}+{count}").into(),
            };
            definition.seen.push(Arc::new(Group { name, members }));
            definition.has_grown = false;
        }
        self.definitions.get(position)?.seen.last().cloned()
    }

    pub fn is_within_limit(&self) -> bool {
        self.gathered <= self.written + MOST_INHERITED
    }

    fn gather(&mut self, position: usize) -> Vec<Name> {
        let mut users = Vec::new();
        let mut visited = HashSet::default();
        let mut pending = vec![position];
        while self.is_within_limit()
            && let Some(next) = pending.pop()
        {
            if visited.insert(next)
                && let Some(group) = self.definitions.get(next)
            {
                self.gathered += group.users.len() + group.subgroups.len();
                users.extend_from_slice(&group.users);
                pending.extend_from_slice(&group.subgroups);
            }
        }
        users
    }

    /// Where the group of this name is defined.
    pub fn definition(&self, name: &str) -> Option<Span> {
        Some(self.definitions.get(*self.positions.get(name)?)?.span)
    }

    pub fn latest(&self) -> Option<&str> {
        self.definitions.last().map(|group| group.name.as_str())
    }

    pub fn nearest(&self, word: &str) -> Option<&str> {
        let names = self.definitions.iter().map(|group| group.name.as_str());
        closest(word, names.take(MOST_COMPARED))
    }

    /// Every user that a group lists.
    pub fn users(&self) -> impl Iterator<Item = &Name> {
        self.definitions.iter().flat_map(|group| &group.users)
    }

    /// The further names under which rules know a member of these groups: those of the groups
    /// that take one of them in, and of later states.
    pub fn implied_by(&self, names: &[Name]) -> Vec<Name> {
        let positions = names.iter().filter_map(|name| self.positions.get(name));
        let mut inside: HashSet<usize> = positions.copied().collect();
        let mut implied = Vec::new();
        for (position, group) in self.definitions.iter().enumerate() {
            let takes_one_in = group.subgroups.iter().any(|inner| inside.contains(inner));
            if takes_one_in || inside.contains(&position) {
                inside.insert(position);
                let states = group.seen.iter().map(|state| &state.name);
                implied.extend(states.filter(|name| !names.contains(name)).cloned());
            }
        }
        implied
    }

    fn members_of(&self, name: &Name) -> BTreeSet<&Name> {
        let mut inside: HashSet<&usize> = self.positions.get(name).into_iter().collect();
        let mut users = BTreeSet::new();
        for (position, group) in self.definitions.iter().enumerate().rev() {
            if inside.contains(&position) {
                inside.extend(&group.subgroups);
                users.extend(&group.users);
            }
        }
        users
    }

    /// Each group that `user` is in, after the number of its members.
    pub fn holding(&self, user: &str) -> Vec<(usize, &Name)> {
        let lists = |group: &&Definition| group.users.iter().any(|listed| listed == user);
        let direct = self.definitions.iter().filter(lists);
        let direct = Vec::from_iter(direct.map(|group| group.name.clone()));
        let all = self.implied_by(&direct).into_iter().chain(direct);
        let defined = all.filter_map(|name| self.definitions.get(*self.positions.get(&name)?));
        let sized = defined.map(|group| (self.members_of(&group.name).len(), &group.name));
        sized.collect()
    }

    /// The users that are in all of these groups.
    pub fn members_of_all(&self, names: &[Name]) -> BTreeSet<&Name> {
        let Some((first, others)) = names.split_first() else {
            return BTreeSet::new();
        };
        // A group that takes another in adds no condition, and the given ones come first.
        let implied = HashSet::from_iter(self.implied_by(slice::from_ref(first)));
        let mut users = self.members_of(first);
        for name in others.iter().filter(|name| !implied.contains(*name)) {
            users = &users & &self.members_of(name);
        }
        users
    }
}
