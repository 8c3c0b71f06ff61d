//! How an LDAP directory names accounts, and which two names the files cannot tell apart.
//!
//! A plain name is the value of `SHORTUSR`, or else of `USRFIELD`; for a group, of `GRPFIELD`. A
//! distinguished name shows it only if it starts with that attribute.

use foldhash::HashSet;

use super::entity::{Entity, EntityKind};
use crate::model::ldap::{Branch, Found, Index, Link, Schema, Search, normal_form};
use crate::model::{Claim, Members, Name};
use crate::source::substring;
use crate::systems::objects::Attribute;
use crate::systems::objects::queue_manager::{AuthInfo, GroupSource, Nesting};

const LONGEST_SHORT_NAME: usize = 12;

#[derive(Debug)]
pub(super) struct Directory {
    /// Each in lower case, and empty if nothing sets it. `None` if the files leave it open.
    short_user: Option<Name>,
    user_field: Option<Name>,
    group_field: Option<Name>,
    /// Plain names that the files give as the start of a distinguished name.
    distinguished: HashSet<Entity>,
    /// Those of them that are the value of `USRFIELD`, and so no short name.
    by_user_field: HashSet<Entity>,
    /// Those of `--members`, whose LDIF settles the names of the accounts that it holds.
    members: Members,
}

/// A name, at its first `=` and its first comma.
struct Parts<'n> {
    attribute: &'n str,
    value: &'n str,
    rest: &'n str,
}

fn parts(name: &str) -> Option<Parts<'_>> {
    let (attribute, after) = name.split_once('=')?;
    let mut commas = after.match_indices(',').map(|(at, _)| at);
    let (value, rest) = match commas.find(|at| !substring(after, ..*at).ends_with('\\')) {
        Some(at) => (substring(after, ..at), substring(after, at + 1..)),
        None => (after, ""),
    };
    Some(Parts {
        attribute,
        value,
        rest,
    })
}

/// The accounts of one kind that the LDIF of `members` holds.
pub(super) fn index(members: &Members, kind: EntityKind) -> &Index {
    let [users, groups] = members.findings().indexes();
    match kind {
        EntityKind::Group => groups,
        EntityKind::Principal | EntityKind::Everyone => users,
    }
}

/// How the definitions that may be in force search the directory, if they all do so alike.
pub(super) fn schema(in_force: &[&AuthInfo]) -> Schema {
    let mut searches = in_force.iter().copied().map(search);
    let first = searches.next().flatten();
    let agreed = first.filter(|first| searches.all(|other| other.as_ref() == Some(first)));
    agreed.map_or(Schema::Open, |search| Schema::Given(search.into()))
}

fn search(authinfo: &AuthInfo) -> Option<Search> {
    let or = |attribute: &Attribute<Name>, default: &str| {
        let given = normal_form(attribute.known()?);
        Some(if given.is_empty() {
            default.into()
        } else {
            given
        })
    };
    let (link, usual) = match authinfo.group_source.known()? {
        GroupSource::Os => return None,
        GroupSource::LdapGroups => (Link::Members, "member"),
        GroupSource::LdapShortNames => (Link::ShortNames, "memberuid"),
        GroupSource::LdapUsers => (Link::GroupsOfUser, "memberof"),
    };
    Some(Search {
        users: Branch {
            base: or(&authinfo.user_base, "")?,
            class: or(&authinfo.user_class, "inetorgperson")?,
            named_by: or(&authinfo.short_user, "")?,
            also_by: or(&authinfo.user_field, "")?,
        },
        groups: Branch {
            base: or(&authinfo.group_base, "")?,
            class: or(&authinfo.group_class, "groupofnames")?,
            named_by: or(&authinfo.group_field, "")?,
            also_by: Name::default(),
        },
        link,
        attribute: or(&authinfo.membership_field, usual)?,
        nests: *authinfo.nesting.known()? == Nesting::Yes,
    })
}

impl Directory {
    /// `in_force` are the definitions that may apply, and `named` the entities that the files name.
    pub fn new<'e>(
        in_force: &[&AuthInfo],
        named: impl Iterator<Item = &'e Entity>,
        members: Members,
    ) -> Self {
        let agreed = |attribute: fn(&AuthInfo) -> &Attribute<Name>| {
            let value = |authinfo| Some(attribute(authinfo).known()?.to_lowercase());
            let mut values = in_force.iter().copied().map(value);
            let first = values.next().flatten();
            first.filter(|first| values.all(|other| other.as_ref() == Some(first)))
        };
        let mut directory = Self {
            short_user: agreed(|authinfo| &authinfo.short_user),
            user_field: agreed(|authinfo| &authinfo.user_field),
            group_field: agreed(|authinfo| &authinfo.group_field),
            distinguished: HashSet::default(),
            by_user_field: HashSet::default(),
            members,
        };
        for Entity { kind, name } in named {
            let name = normal_form(name);
            if matches!(index(&directory.members, *kind).find(&name), Found::One(_)) {
                continue;
            }
            let Some(parts) = parts(&name).filter(|it| directory.is_plain(*kind, it.attribute))
            else {
                continue;
            };
            let plain = Entity::new(*kind, parts.value);
            if *kind == EntityKind::Principal && !fits(&directory.short_user, parts.attribute) {
                directory.by_user_field.insert(plain.clone());
            }
            (directory.distinguished).extend((!parts.rest.is_empty()).then_some(plain));
        }
        directory
    }

    /// Whether the value of this attribute alone names the account.
    fn is_plain(&self, kind: EntityKind, attribute: &str) -> bool {
        match kind {
            EntityKind::Group => fits(&self.group_field, attribute),
            _ => fits(&self.short_user, attribute) || self.user_field.as_deref() == Some(attribute),
        }
    }

    /// The plain name and the rest, or all of a name that does not show the plain one.
    pub fn split(&self, kind: EntityKind, name: &str) -> (Name, Option<Name>) {
        let name = normal_form(name);
        match parts(&name).filter(|parts| self.is_plain(kind, parts.attribute)) {
            Some(Parts { value, rest, .. }) => {
                (value.into(), (!rest.is_empty()).then(|| rest.into()))
            }
            None => (name, None),
        }
    }

    /// Whether two canonical names that differ may be those of one account.
    pub fn may_be_one(&self, first: &Entity, second: &Entity) -> bool {
        let is_distinguished = |entity: &Entity| {
            self.distinguished.contains(entity)
                || index(&self.members, entity.kind).dn(&entity.name).is_some()
                || parts(&entity.name).is_some_and(|parts| !parts.rest.is_empty())
        };
        if first.kind != second.kind
            || first == second
            || (is_distinguished(first) && is_distinguished(second))
        {
            return false;
        }
        let (first, second) = (self.key(first), self.key(second));
        first.0 != second.0 || first.1 == second.1
    }

    /// The attribute that the name gives, which is empty for a short name, and its value.
    fn key<'a>(&'a self, entity: &'a Entity) -> (&'a str, &'a str) {
        let is_long = entity.kind == EntityKind::Principal
            && (entity.name.len() > LONGEST_SHORT_NAME || self.by_user_field.contains(entity));
        match parts(&entity.name) {
            Some(parts) if self.is_plain(entity.kind, parts.attribute) => ("", parts.value),
            Some(parts) => (parts.attribute, parts.value),
            None if is_long && self.user_field != self.short_user => (
                self.user_field.as_deref().unwrap_or("USRFIELD"),
                &entity.name,
            ),
            None => ("", &entity.name),
        }
    }
}

/// Where nothing names an attribute, a plain name can only mean the start of the distinguished one.
fn fits(field: &Option<Name>, attribute: &str) -> bool {
    (field.as_ref()).is_some_and(|field| field.is_empty() || field == attribute)
}

/// That the asker's name, and another that a record has, are those of one account.
#[derive(Debug, Hash)]
pub(super) struct SameAccount(pub Entity, pub Name);

impl Claim for SameAccount {
    fn whether(&self) -> String {
        format!("{} is `{}` in the directory", self.0, self.1)
    }

    fn remedy(&self) -> String {
        "only the directory can tell, so ask by the name that the records have".to_owned()
    }
}
