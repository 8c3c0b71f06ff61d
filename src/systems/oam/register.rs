//! The accounts that the LDIF of `--members` holds, by each name that finds them.

use foldhash::HashMap;

use super::entity::{Entity, EntityKind};
use crate::model::Name;
use crate::model::ldap::{Findings, normal_form};

#[derive(Debug, Default)]
pub(super) struct Register {
    /// The account that each name finds. `None` if it finds several.
    found: HashMap<Entity, Option<Name>>,
    /// The distinguished name of each account, as the LDIF spells it.
    dns: HashMap<Entity, Name>,
}

impl Register {
    pub fn new(findings: &Findings) -> Self {
        let users = findings.users.iter().map(|it| (EntityKind::Principal, it));
        let all = users.chain(findings.groups.iter().map(|it| (EntityKind::Group, it)));
        let all = all.filter(|(_, account)| !account.dn.is_empty());
        let mut register = Self::default();
        for (kind, account) in all.clone() {
            for alias in &account.aliases {
                let known = register.found.entry(Entity::new(kind, normal_form(alias)));
                let known = known.or_insert(Some(account.name.clone()));
                known.take_if(|known| *known != account.name);
            }
        }
        // An account's own name wins over another's alias.
        for (kind, account) in all {
            for name in [&account.name, &account.dn] {
                let name = Entity::new(kind, normal_form(name));
                register.found.insert(name, Some(account.name.clone()));
            }
            let own = Entity::new(kind, account.name.clone());
            register.dns.insert(own, account.dn.clone());
        }
        register
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// The name of the one account that `name` finds.
    pub fn find(&self, kind: EntityKind, name: &str) -> Option<&Name> {
        let key = (!self.is_empty()).then(|| Entity::new(kind, normal_form(name)))?;
        self.found.get(&key)?.as_ref()
    }

    /// How many accounts the name finds: none, one, or two for several.
    pub fn count(&self, entity: &Entity) -> usize {
        (self.found.get(entity)).map_or(0, |found| if found.is_some() { 1 } else { 2 })
    }

    pub fn dn(&self, entity: &Entity) -> Option<&Name> {
        self.dns.get(entity)
    }
}
