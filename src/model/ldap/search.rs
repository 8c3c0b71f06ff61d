//! Who is in which group, as a system would find by searching an export.

mod census;
mod index;
mod schema;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::census::Account;
use self::census::{Census, Known};
pub(crate) use self::index::{Found, Index};
pub(crate) use self::schema::{Branch, Link, Schema, Search};
use self::schema::{LISTS, MEMBER_OF};
use super::entry::{Entry, Export, Omission};
use super::names::normal_form;
use crate::model::Name;

const USUAL: &str = "the files set no LDAP authorization, so in the LDIF a user is named by `uid` or \
    `sAMAccountName` and a group by `cn`, and only direct members count";
const UNCLASSED: &str =
    "LDIF entries without an `objectClass` are of the class that the queue manager searches for";

/// What a search comes to. Users and groups have the names that [`Account::name`] gives them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub users: Vec<Account>,
    pub groups: Vec<Account>,
    /// Any user may be in more groups than were found.
    pub is_partial: bool,
    /// These may.
    pub partial_users: BTreeSet<Name>,
    /// Anybody may be in these.
    pub partial_groups: BTreeSet<Name>,
    #[serde(skip)]
    pub omissions: BTreeSet<Omission>,
    #[serde(skip)]
    pub assumption: Option<&'static str>,
    #[serde(skip)]
    indexes: OnceLock<[Index; 2]>,
}

impl Findings {
    pub fn has_accounts(&self) -> bool {
        !(self.users.is_empty() && self.groups.is_empty())
    }

    /// Of the users, and of the groups. They are made once, so nothing is added afterwards.
    pub fn indexes(&self) -> &[Index; 2] {
        (self.indexes).get_or_init(|| [Index::of(&self.users), Index::of(&self.groups)])
    }
}

/// Each user with the groups that were found, and what else there is to know.
pub(in crate::model) fn search(
    export: &Export,
    schema: &Schema,
) -> (BTreeMap<Name, BTreeSet<Name>>, Findings) {
    let mut found = Findings {
        is_partial: !export.omissions.is_empty(),
        omissions: export.omissions.iter().cloned().collect(),
        ..Findings::default()
    };
    let Some(first) = export.entries.values().next() else {
        return (BTreeMap::new(), found);
    };
    let search = match schema {
        Schema::Given(search) => Some(&**search),
        Schema::Usual => None,
        Schema::Open => {
            let why = "the files leave open how the queue manager searches the directory";
            found.is_partial = true;
            found.omissions.insert(first.omission(why.to_owned()));
            return (BTreeMap::new(), found);
        }
    };
    let mut graph = Graph {
        census: Census::of(export, search),
        export,
        search,
        parents: HashMap::default(),
        partial: BTreeSet::new(),
        found,
    };
    let is_linked = match search {
        Some(search) => graph.link(search.link, &search.attribute),
        None => graph.link_in_every_way(),
    };
    graph.mind_absent_groups();
    if !is_linked {
        let attribute = search.map_or("member", |search| &search.attribute);
        let why =
            format!("no entry that is searched has `{attribute}`, so the groups are not known");
        graph.found.is_partial = true;
        graph.found.omissions.insert(first.omission(why));
    }
    let (members, mut found) = graph.finish();
    if members.is_empty() && is_linked {
        let why = match search {
            Some(Search { users, .. }) => format!(
                "no entry is of class `{}` and under `{}`, so no user is known",
                users.class, users.base
            ),
            None => "no entry has a `uid` or an `sAMAccountName`, so no user is known".to_owned(),
        };
        found.is_partial = true;
        found.omissions.insert(first.omission(why));
    }
    (members, found)
}

/// Its nodes are distinguished names in normal form.
struct Graph<'e> {
    export: &'e Export,
    search: Option<&'e Search>,
    census: Census<'e>,
    /// The groups that each user or group is directly in.
    parents: HashMap<Name, Vec<Name>>,
    /// Groups that may have more members, and users who may have more groups.
    partial: BTreeSet<Name>,
    found: Findings,
}

impl<'e> Graph<'e> {
    fn nests(&self) -> bool {
        self.search.is_some_and(|search| search.nests)
    }

    fn join(&mut self, member: Name, group: Name) {
        self.parents.entry(member).or_default().push(group);
    }

    fn omit(&mut self, node: &Name, omission: Omission) {
        self.partial.insert(node.clone());
        self.found.omissions.insert(omission);
    }

    /// Whether the export has memberships at all. It may be of the users alone.
    fn link(&mut self, link: Link, attribute: &str) -> bool {
        match link {
            Link::GroupsOfUser => self.link_upwards(attribute),
            Link::Members | Link::ShortNames => {
                self.link_downwards(attribute, link == Link::ShortNames)
            }
        }
    }

    fn link_in_every_way(&mut self) -> bool {
        let down = LISTS.map(|(attribute, link)| self.link(link, attribute));
        let up = self.link_upwards(MEMBER_OF);
        let numbers = self.census.group_entries().into_iter();
        let numbers = numbers.filter_map(|(dn, it)| Some((it.all("gidnumber").next()?, dn)));
        let numbered = HashMap::from_iter(numbers);
        for (dn, entry) in self.census.user_entries() {
            for group in entry.all("gidnumber").filter_map(|it| numbered.get(it)) {
                self.join(dn.clone(), group.clone());
            }
        }
        up || down.contains(&true) || !numbered.is_empty()
    }

    /// From each group's list of its members.
    fn link_downwards(&mut self, attribute: &str, by_short_name: bool) -> bool {
        for (dn, entry) in self.census.group_entries() {
            if let Some(omission) = entry.omits(attribute) {
                self.omit(&dn, omission.clone());
            }
            for value in entry.all(attribute).filter(|value| !value.is_empty()) {
                let members = match by_short_name {
                    true => self.census.with_short_name(value),
                    false => Vec::from_iter(self.member(without_serial(value), &dn, entry)),
                };
                for member in members {
                    self.join(member, dn.clone());
                }
            }
        }
        let lists = |entry: &Entry| {
            let mut known = LISTS.iter().map(|(name, _)| *name).chain([attribute]);
            known.any(|name| entry.all(name).next().is_some() || entry.omits(name).is_some())
        };
        let mut entries = self.export.entries.iter();
        entries.any(|(dn, entry)| self.search.is_none_or(|it| it.groups.holds(dn)) && lists(entry))
    }

    /// Where groups list their members, a `memberOf` may still show that the export lacks one.
    fn mind_absent_groups(&mut self) {
        let Some(search) = self.search.filter(|it| it.link != Link::GroupsOfUser) else {
            return;
        };
        let nested = self
            .census
            .group_entries()
            .into_iter()
            .filter(|_| search.nests);
        for (_, entry) in self.census.user_entries().into_iter().chain(nested) {
            for spelt in entry.all(MEMBER_OF) {
                let group = normal_form(spelt);
                let is_absent =
                    search.groups.holds(&group) && !self.export.entries.contains_key(&group);
                if is_absent && !self.partial.contains(&group) {
                    self.census.add_group(spelt, &group, None);
                    let why = format!(
                        "its group `{spelt}` is not in the LDIF, so its members are not known"
                    );
                    self.omit(&group, entry.omission(why));
                }
            }
        }
    }

    /// The node of a group's member, which the export need not hold.
    fn member(&mut self, spelt: &str, group: &Name, entry: &Entry) -> Option<Name> {
        let dn = normal_form(spelt);
        if self.export.entries.contains_key(&dn) {
            return Some(dn);
        }
        let is_user = self.census.add_absent_user(spelt, &dn);
        let may_be_group = self.search.is_some_and(|it| it.may_name_group(&dn));
        if self.nests() && may_be_group {
            let why = format!("its member `{spelt}` may be a group, and is not in the LDIF");
            self.omit(group, entry.omission(why));
        }
        is_user.then_some(dn)
    }

    /// From the list of groups on each user, and on each group if they nest.
    fn link_upwards(&mut self, attribute: &str) -> bool {
        let mut entries = self.census.user_entries();
        let has = |(_, entry): &(Name, &Entry)| entry.all(attribute).next().is_some();
        let is_linked = entries.iter().any(has);
        let mut seen = BTreeSet::new();
        while let Some((dn, entry)) = entries.pop() {
            if let Some(omission) = entry.omits(attribute) {
                self.omit_above(&dn, omission.clone());
            }
            for spelt in entry.all(attribute) {
                let group = normal_form(spelt);
                self.join(dn.clone(), group.clone());
                if !seen.insert(group.clone()) {
                    continue;
                }
                let own = self.export.entries.get(&group);
                self.census.add_group(spelt, &group, own);
                match own {
                    _ if !self.nests() => {}
                    Some(own) => entries.push((group, own)),
                    None => {
                        let why =
                            format!("its group `{spelt}` is not in the LDIF, and may be in others");
                        self.omit_above(&group, entry.omission(why));
                    }
                }
            }
        }
        is_linked
    }

    /// The node may be in more groups. The empty name stands for those.
    fn omit_above(&mut self, node: &Name, omission: Omission) {
        self.join(node.clone(), Name::default());
        self.found.omissions.insert(omission);
    }

    /// The groups of a node. They may form a cycle.
    fn above(&self, node: &Name) -> BTreeSet<&Name> {
        let direct = |node: &Name| self.parents.get(node).into_iter().flatten();
        let (mut groups, mut pending) = (BTreeSet::new(), Vec::from_iter(direct(node)));
        while let Some(group) = pending.pop() {
            if groups.insert(group) && self.nests() {
                pending.extend(direct(group));
            }
        }
        groups
    }

    fn finish(self) -> (BTreeMap<Name, BTreeSet<Name>>, Findings) {
        let (users, groups) = self.census.accounts();
        let name = |dn: &Name| groups.get(dn).map(|group| group.name.clone());
        let (mut members, mut found) = (BTreeMap::new(), self.found.clone());
        for (dn, user) in &users {
            let above = self.above(dn);
            if above.contains(&Name::default()) || !self.export.entries.contains_key(dn) {
                found.partial_users.insert(user.name.clone());
            }
            let own: &mut BTreeSet<Name> = members.entry(user.name.clone()).or_default();
            own.extend(above.into_iter().filter_map(name));
        }
        for group in &self.partial {
            let above = self.above(group).into_iter().filter(|_| self.nests());
            (found.partial_groups).extend(above.chain([group]).filter_map(name));
        }
        if self.search.is_none() {
            // Only one of them can be the operating system's group of that name.
            for (plain, Known { entry, .. }) in self.census.namesakes() {
                let why =
                    format!("several groups are named `{plain}`, so its members are not known");
                found.omissions.extend(entry.map(|it| it.omission(why)));
                found.partial_groups.insert(plain.clone());
            }
        }
        found.assumption = match self.search {
            None => Some(USUAL),
            Some(_) => self.census.has_unclassed().then_some(UNCLASSED),
        };
        found.users = users.into_values().collect();
        found.groups = groups.into_values().collect();
        (members, found)
    }
}

/// A `uniqueMember` may end in `#'0101'B`.
fn without_serial(value: &str) -> &str {
    match value.rsplit_once("#'") {
        Some((dn, serial)) if serial.ends_with("'B") => dn,
        _ => value,
    }
}
