//! The one name that each account is compared by, and the one that a command gives it.

use std::collections::BTreeSet;

use super::{Accounts, Entity, EntityKind};
use crate::model::Name;
use crate::model::ldap::{Found, normal_form};
use crate::systems::oam::directory::index;

/// `MQ_USER_ID_LENGTH`: what a trace or a display keeps of an id.
const LONGEST_SHOWN: usize = 12;

impl Accounts {
    /// Those of `named` and of the members whom a trace may show as the canonical `id`: cut short,
    /// without a domain, or in another case.
    pub fn namesakes<'a>(&'a self, id: &str, named: impl Iterator<Item = &'a Name>) -> Vec<Name> {
        let users = Vec::from_iter(named.chain(self.members.iter().map(|(user, _)| user)));
        let is_known = users.iter().any(|user| *user == id);
        let is_shared = self.is_ambiguous(&Entity::new(EntityKind::Principal, id));
        let may_be_cut = id.chars().count() == LONGEST_SHOWN;
        let fits = |user: &&Name| match user.split_at_checked(id.len()) {
            _ if *user == id => false,
            // The LDIF has several with this short name, and so knows each by its distinguished one.
            _ if is_shared && user.contains('=') => true,
            Some((start, rest)) if start == id || (!is_known && start.eq_ignore_ascii_case(id)) => {
                rest.is_empty() || may_be_cut || (self.windows && rest.starts_with('@'))
            }
            _ => false,
        };
        let namesakes = BTreeSet::from_iter(users.into_iter().filter(fits));
        namesakes.into_iter().cloned().collect()
    }

    fn find(&self, kind: EntityKind, name: &str) -> Found<'_> {
        index(&self.given, kind).find(name)
    }

    pub(super) fn learn(&mut self, entity: &Entity) {
        if let Some(name) = self.registered(entity.kind, &entity.name) {
            let spelling = self.spellings.entry(Entity::new(entity.kind, name));
            spelling.or_insert_with(|| entity.name.clone());
        } else if self.folds()
            && let (short, Some(qualifier)) = self.split(entity.kind, &entity.name)
        {
            let known = self.qualifiers.entry(Entity::new(entity.kind, short));
            let known = known.or_insert(Some(qualifier.clone()));
            known.take_if(|known| *known != qualifier);
        }
    }

    /// `alice@HOST`, `HOST\alice` and `cn=alice,o=firm` to `alice` and the rest, in lower case.
    fn split(&self, kind: EntityKind, name: &str) -> (Name, Option<Name>) {
        if let Some(directory) = self.directory.as_ref().filter(|_| name.contains('=')) {
            return directory.split(kind, name);
        }
        let name = name.to_lowercase();
        let prefixed = name.split_once('\\').map(|(domain, short)| (short, domain));
        match prefixed.or(name.rsplit_once('@')) {
            Some((short, domain)) if self.windows && !name.contains("@@") => {
                (short.into(), Some(domain.into()))
            }
            _ => (name.as_str().into(), None),
        }
    }

    /// The account of the LDIF that has this name. Where the operating system gives the groups, a
    /// plain name is its own.
    fn registered(&self, kind: EntityKind, name: &str) -> Option<Name> {
        let is_for_directory = self.uses_ldap() || name.contains('=');
        let Found::One(found) = is_for_directory.then(|| self.find(kind, name))? else {
            return None;
        };
        Some(if self.folds() {
            found.to_lowercase()
        } else {
            found.clone()
        })
    }

    /// The one spelling that records and requests are compared in: the short one, unless the
    /// files give that to another account.
    pub fn canonical(&self, kind: EntityKind, name: &str) -> Name {
        if let Some(name) = self.registered(kind, name) {
            return name;
        }
        if !self.folds() {
            return name.into();
        }
        let (short, qualifier) = self.split(kind, name);
        let plain = Entity::new(kind, short.clone());
        // The LDIF gives the plain name to an account with another distinguished one.
        if self.uses_ldap() && qualifier.is_some() && self.find(kind, &short) != Found::Nobody {
            return normal_form(name);
        }
        let known = self.qualifiers.get(&plain);
        let (Some(given), Some(known)) = (qualifier, known) else {
            return short;
        };
        match name.contains('=') {
            _ if known.as_ref() == Some(&given) => short,
            true => normal_form(name),
            false => format!("{short}@{given}").into(),
        }
    }

    /// Whether the files give this short name to several accounts.
    pub fn is_ambiguous(&self, entity: &Entity) -> bool {
        match self.find(entity.kind, &entity.name) {
            Found::Nobody => self.qualifiers.get(entity) == Some(&None),
            found => found == Found::Several,
        }
    }

    /// Whether a record names this entity in its long form.
    pub(in crate::systems::oam) fn is_shortened(&self, entity: &Entity) -> bool {
        self.qualifiers.contains_key(entity)
            && self.find(entity.kind, &entity.name) == Found::Nobody
    }

    /// As [`Self::in_full`], for an entity that no record names: it keeps a domain that one of `given` has.
    pub fn as_given<'n>(&self, entity: &Entity, given: impl Iterator<Item = &'n Name>) -> Entity {
        let domain = |name: &Name| match self.split(entity.kind, name) {
            (short, domain) if short == entity.name => domain,
            _ => None,
        };
        let mut on_windows = given.take_while(|_| self.windows && !self.uses_ldap());
        match on_windows.find_map(domain) {
            Some(domain) => Entity::new(entity.kind, format!("{}@{domain}", entity.name)),
            None => self.in_full(entity),
        }
    }

    /// The entity as a command must name it: on Windows, with the domain that the files give it.
    /// An account of the LDIF is spelt as the files spell it, or else by its distinguished name.
    pub fn in_full(&self, entity: &Entity) -> Entity {
        let dn = || {
            index(&self.given, entity.kind)
                .dn(&entity.name)
                .filter(|_| self.uses_ldap())
        };
        if let Some(name) = self.spellings.get(entity).or_else(dn) {
            return Entity::new(entity.kind, name.clone());
        }
        match self.qualifiers.get(entity) {
            Some(Some(domain)) if !self.uses_ldap() => {
                Entity::new(entity.kind, format!("{}@{domain}", entity.name))
            }
            _ => entity.clone(),
        }
    }
}
