//! Who has which role, by the `X(ROL)` records and `--members`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;

use super::masks;
use crate::model::{Field, Group, Members, Name, Pattern, Request, Row, Table, Value, fingerprint};
use crate::syntax::zos::acf2::{Record, Verb};

const DEEPEST_NESTING: usize = 25;

pub(super) type Held = SmallVec<[Name; 4]>;

#[derive(Default, Hash)]
struct Role {
    /// Its lists name roles and not logonids.
    is_group: bool,
    included: BTreeSet<Name>,
    excluded: BTreeSet<Name>,
}

/// Masks, the most specific first, each with the role whose list it is on.
#[derive(Debug, Default)]
struct Lists {
    included: Table<Name>,
    excluded: Table<Name>,
}

#[derive(Debug, Default)]
pub(super) struct Roles {
    of_logonids: Lists,
    of_roles: Lists,
    members: Members,
    /// Changes with any membership.
    pub fingerprint: u64,
}

impl Roles {
    pub fn new(records: Vec<Record>, members: &Members) -> Self {
        let mut roles: BTreeMap<Name, Role> = BTreeMap::new();
        for record in records {
            if record.verb != Verb::Change {
                roles.remove(&record.name);
            }
            if record.verb != Verb::Delete {
                roles
                    .entry(record.name.clone())
                    .or_default()
                    .change(&record);
            }
        }
        let members = members.folded(|name| name.to_ascii_uppercase().into());
        Self {
            of_logonids: Lists::new(&roles, false),
            of_roles: Lists::new(&roles, true),
            fingerprint: fingerprint((&roles, members.iter().collect::<Vec<_>>())),
            members,
        }
    }

    /// In the order in which ACF2 tries them.
    pub fn of(&self, asker: &Request) -> Held {
        let given = asker
            .groups
            .iter()
            .flatten()
            .chain(self.members.groups_of(&asker.user).into_iter().flatten());
        let listed = self
            .of_logonids
            .holding(&asker.user)
            .filter(|_| !asker.user.is_empty());
        self.with_groups(given.chain(listed))
    }

    fn with_groups<'a>(&'a self, roles: impl Iterator<Item = &'a Name>) -> Held {
        let mut seen = BTreeSet::new();
        let mut held: Held = roles.filter(|role| seen.insert(*role)).cloned().collect();
        let mut done = 0;
        for _ in 0..DEEPEST_NESTING {
            let newest = held.iter().skip(done);
            let groups = newest.flat_map(|role| self.of_roles.holding(role));
            let groups: Held = groups
                .filter(|group| seen.insert(*group))
                .cloned()
                .collect();
            if groups.is_empty() {
                break;
            }
            done = held.len();
            held.extend(groups);
        }
        held
    }

    /// For each role, tests on the user of which its holders pass at least one.
    pub fn holders<'a>(
        &'a self,
        named: impl Iterator<Item = &'a Name>,
    ) -> BTreeMap<Name, Vec<Pattern>> {
        let mut groups: BTreeMap<Name, Group> = self.members.by_group();
        let mut masks: Vec<(&Name, &Pattern)> = Vec::new();
        let lists = [&self.of_logonids.included, &self.of_roles.included];
        let nested = self
            .of_roles
            .included
            .rows()
            .iter()
            .flat_map(|row| &row.tests)
            .filter_map(|(_, own)| match own {
                Pattern::Exact(role) => Some(role),
                _ => None,
            });
        for role in named.chain(nested).chain(
            lists
                .into_iter()
                .flat_map(Table::rows)
                .map(|row| &row.value),
        ) {
            groups.entry(role.clone()).or_insert_with(|| Group {
                name: role.clone(),
                ..Group::default()
            });
        }
        for row in self.of_logonids.included.rows() {
            match (row.tests.first(), groups.get_mut(&row.value)) {
                (Some((_, Pattern::Exact(user))), Some(group))
                    if !self.of_logonids.excludes(&row.value, user) =>
                {
                    group.members.insert(user.clone());
                }
                (Some((_, mask @ Pattern::Glob(_))), _) => masks.push((&row.value, mask)),
                _ => {}
            }
        }
        let groups = groups
            .into_iter()
            .map(|(role, group)| (role, Pattern::Member(Arc::new(group))));
        let mut holders: BTreeMap<Name, Vec<Pattern>> = BTreeMap::new();
        for (role, users) in groups.chain(
            masks
                .into_iter()
                .map(|(role, mask)| (role.clone(), mask.clone())),
        ) {
            for held in self.with_groups([&role].into_iter()) {
                holders.entry(held).or_default().push(users.clone());
            }
        }
        holders
    }

    /// The logonids that some role leaves out.
    pub fn exclusions(&self) -> impl Iterator<Item = &Pattern> {
        self.of_logonids
            .excluded
            .rows()
            .iter()
            .flat_map(|row| &row.tests)
            .map(|(_, users)| users)
    }
}

impl Role {
    fn change(&mut self, record: &Record) {
        let has = |word| record.field(word).is_some();
        self.is_group = has("GROUP") || (self.is_group && !has("ROLE"));
        for (keyword, list) in [
            ("INCLUDE", &mut self.included),
            ("EXCLUDE", &mut self.excluded),
        ] {
            match record.field(keyword) {
                Some(masks) if has("DEL") => masks.iter().for_each(|mask| _ = list.remove(mask)),
                Some(masks) if has("REP") => *list = masks.iter().cloned().collect(),
                masks => list.extend(masks.into_iter().flatten().cloned()),
            }
        }
    }
}

impl Lists {
    fn new(roles: &BTreeMap<Name, Role>, of_groups: bool) -> Self {
        let table = |list: fn(&Role) -> &BTreeSet<Name>| {
            let roles = roles.iter().filter(|(_, role)| role.is_group == of_groups);
            let mut pairs: Vec<_> = roles
                .flat_map(|(name, role)| list(role).iter().map(move |mask| (mask, name)))
                .collect();
            pairs.sort_by(|a, b| masks::id_ranks(a.0).cmp(masks::id_ranks(b.0)));
            let row = |(mask, role): (&Name, &Name)| {
                Row::new([(Field::User, masks::id(mask))], role.clone(), None)
            };
            Table::new(pairs.into_iter().map(row).collect())
        };
        Self {
            included: table(|role| &role.included),
            excluded: table(|role| &role.excluded),
        }
    }

    fn holding<'l>(&'l self, member: &str) -> impl Iterator<Item = &'l Name> + use<'l> {
        let key = [(Field::User, Value::Text(member))];
        let roles = self.included.matching(&key).map(|row| &row.value);
        let roles: SmallVec<[&Name; 4]> =
            roles.filter(|role| !self.excludes(role, member)).collect();
        roles.into_iter()
    }

    fn excludes(&self, role: &Name, member: &str) -> bool {
        let key = [(Field::User, Value::Text(member))];
        self.excluded.matching(&key).any(|row| row.value == role)
    }
}
