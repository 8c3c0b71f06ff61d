//! Which entries are users and which are groups, and what they are called.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::schema::{Branch, LISTS, Search};
use crate::model::Name;
use crate::model::ldap::entry::{Entry, Export};
use crate::model::ldap::names::{first_part, normal_form};
use crate::source::substring;

const USER_NAMES: [&str; 2] = ["uid", "samaccountname"];
const GROUP_CLASSES: [&str; 4] = ["group", "groupofnames", "groupofuniquenames", "posixgroup"];

/// A user or a group of the directory.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Account {
    /// Its plain name. If it has none to itself, its distinguished name in normal form.
    pub name: Name,
    /// As the export spells it.
    pub dn: Name,
    /// What else finds it, and may find others too.
    pub aliases: Vec<Name>,
}

pub(super) struct Known<'e> {
    dn: Name,
    /// `None` if other entries only mention it.
    pub entry: Option<&'e Entry>,
    plain: Option<Name>,
    aliases: Vec<Name>,
}

/// By distinguished name in normal form.
type Roll<T> = BTreeMap<Name, T>;

pub(super) struct Census<'e> {
    search: Option<&'e Search>,
    users: Roll<Known<'e>>,
    groups: Roll<Known<'e>>,
    /// The users with each plain name, in lower case.
    short_names: HashMap<Name, Vec<Name>>,
}

impl<'e> Census<'e> {
    pub fn of(export: &'e Export, search: Option<&'e Search>) -> Self {
        let mut census = Self {
            search,
            users: Roll::new(),
            groups: Roll::new(),
            short_names: HashMap::default(),
        };
        for (dn, entry) in &export.entries {
            let has = |attribute: &str| {
                entry.all(attribute).next().is_some() || entry.omits(attribute).is_some()
            };
            let lists = LISTS.iter().any(|(attribute, _)| has(attribute));
            let (is_user, is_group) = match search {
                Some(Search { users, groups, .. }) => {
                    let is_named = has(&users.named_by) || !groups.holds(dn);
                    (
                        users.holds(dn) && users.has_class(entry).unwrap_or(is_named && !lists),
                        groups.holds(dn)
                            && (groups.has_class(entry)).unwrap_or(lists || !users.holds(dn)),
                    )
                }
                None => {
                    let is_of_group =
                        |class: &Name| GROUP_CLASSES.contains(&&*class.to_lowercase());
                    let is_group = lists || entry.all("objectclass").any(is_of_group);
                    let is_named = USER_NAMES.into_iter().any(has) || dn.starts_with("uid=");
                    (is_named && !is_group, is_group)
                }
            };
            if is_user {
                census.add_user(&entry.dn, dn, Some(entry));
            }
            if is_group {
                census.add_group(&entry.dn, dn, Some(entry));
            }
        }
        census
    }

    fn add_user(&mut self, spelt: &str, dn: &Name, entry: Option<&'e Entry>) {
        let known = match self.search {
            Some(search) => Known::in_branch(spelt, entry, &search.users),
            None => Known::by(spelt, entry, &USER_NAMES),
        };
        if let Some(plain) = &known.plain {
            let namesakes = self.short_names.entry(plain.to_lowercase());
            namesakes.or_default().push(dn.clone());
        }
        self.users.insert(dn.clone(), known);
    }

    /// Whether a member that has no entry may be a user.
    pub fn add_absent_user(&mut self, spelt: &str, dn: &Name) -> bool {
        let is_user = match self.search {
            Some(search) => search.users.holds(dn) && !search.may_name_group(dn),
            None => dn.starts_with("uid="),
        };
        if is_user && !self.users.contains_key(dn) {
            self.add_user(spelt, dn, None);
        }
        is_user
    }

    pub fn add_group(&mut self, spelt: &str, dn: &Name, entry: Option<&'e Entry>) {
        let known = match self.search {
            Some(search) if search.groups.holds(dn) => {
                Known::in_branch(spelt, entry, &search.groups)
            }
            // No plain name finds a group outside the base.
            Some(_) => Known::by(spelt, entry, &[]),
            None => Known::by(spelt, entry, &["cn"]),
        };
        self.groups.entry(dn.clone()).or_insert(known);
    }

    /// The nodes of the users with this plain name. One who has no entry is a node under that name.
    pub fn with_short_name(&mut self, name: &Name) -> Vec<Name> {
        let lower = name.to_lowercase();
        if !self.short_names.contains_key(&lower) {
            let known = Known {
                dn: Name::default(),
                entry: None,
                plain: Some(if self.search.is_some() { &lower } else { name }.clone()),
                aliases: Vec::new(),
            };
            self.users.insert(lower.clone(), known);
        }
        let nodes = self.short_names.entry(lower.clone());
        nodes.or_insert_with(|| vec![lower]).clone()
    }

    pub fn user_entries(&self) -> Vec<(Name, &'e Entry)> {
        entries(&self.users)
    }

    pub fn group_entries(&self) -> Vec<(Name, &'e Entry)> {
        entries(&self.groups)
    }

    pub fn has_unclassed(&self) -> bool {
        let all = self.users.values().chain(self.groups.values());
        let mut entries = all.filter_map(|known| known.entry);
        entries.any(|entry| entry.all("objectclass").next().is_none())
    }

    /// For each plain name that several groups have, one of them.
    pub fn namesakes(&self) -> BTreeMap<&Name, &Known<'e>> {
        let counts = counts(&self.groups);
        let named = (self.groups.values()).filter_map(|it| Some((it.plain.as_ref()?, it)));
        let is_shared = |(plain, _): &(&Name, _)| counts.get(&plain.to_lowercase()) > Some(&1);
        named.filter(is_shared).collect()
    }

    /// The users, and the groups.
    pub fn accounts(&self) -> (Roll<Account>, Roll<Account>) {
        (accounts(&self.users), accounts(&self.groups))
    }
}

impl<'e> Known<'e> {
    /// Named by the first of `attributes` that it has, as it is spelt.
    fn by(spelt: &str, entry: Option<&'e Entry>, attributes: &[&str]) -> Self {
        let mut names = attributes.iter().flat_map(|it| values(spelt, entry, it));
        Self {
            dn: spelt.into(),
            entry,
            plain: names.next(),
            aliases: Vec::new(),
        }
    }

    /// A directory ignores case, and a name may say its attribute, as `uid=ann` does.
    fn in_branch(spelt: &str, entry: Option<&'e Entry>, branch: &Branch) -> Self {
        let dn = normal_form(spelt);
        let (first, _) = first_part(&dn).split_once('=').unwrap_or_default();
        let named_by = match branch.named_by.as_str() {
            "" => first,
            attribute => attribute,
        };
        let mut aliases = vec![Name::from(first_part(&dn))];
        for attribute in [named_by, &branch.also_by] {
            for value in values(spelt, entry, attribute).map(|it| it.to_lowercase()) {
                aliases.extend([format!("{attribute}={value}").into(), value]);
            }
        }
        aliases.sort_unstable();
        aliases.dedup();
        Self {
            dn: spelt.into(),
            entry,
            plain: (values(spelt, entry, named_by).next()).map(|it| it.to_lowercase()),
            aliases,
        }
    }
}

/// The start of a distinguished name is a value of its entry too, and comes first.
fn values(dn: &str, entry: Option<&Entry>, attribute: &str) -> impl Iterator<Item = Name> {
    let first = first_part(dn);
    let own = first.find('=').filter(|at| {
        substring(first, ..*at)
            .trim()
            .eq_ignore_ascii_case(attribute)
            && !first.contains(['\\', '+'])
    });
    let own = own.map(|at| Name::from(substring(first, at + 1..).trim()));
    let listed = entry.into_iter().flat_map(|entry| entry.all(attribute));
    own.into_iter().chain(listed.cloned())
}

fn entries<'e>(roll: &Roll<Known<'e>>) -> Vec<(Name, &'e Entry)> {
    let with_entry = |(dn, known): (&Name, &Known<'e>)| Some((dn.clone(), known.entry?));
    roll.iter().filter_map(with_entry).collect()
}

/// How many have each plain name.
fn counts(roll: &Roll<Known<'_>>) -> HashMap<Name, usize> {
    let mut counts = HashMap::default();
    for plain in roll.values().filter_map(|known| known.plain.as_ref()) {
        *counts.entry(plain.to_lowercase()).or_default() += 1;
    }
    counts
}

fn accounts(roll: &Roll<Known<'_>>) -> Roll<Account> {
    let counts = counts(roll);
    let account = |(dn, known): (&Name, &Known<'_>)| {
        let is_own = |plain: &&Name| counts.get(&plain.to_lowercase()) == Some(&1);
        let account = Account {
            name: known.plain.as_ref().filter(is_own).unwrap_or(dn).clone(),
            dn: known.dn.clone(),
            aliases: known.aliases.clone(),
        };
        (dn.clone(), account)
    };
    roll.iter().map(account).collect()
}
