//! Users, or groups, by each name that finds them.

use foldhash::HashMap;

use super::census::Account;
use crate::model::Name;
use crate::model::ldap::names::normal_form;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// The account that each name finds. `None` if it finds several.
    found: HashMap<Name, Option<Name>>,
    /// The distinguished name of each account, as the export spells it.
    dns: HashMap<Name, Name>,
}

/// What a name finds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Found<'a> {
    Nobody,
    One(&'a Name),
    Several,
}

impl Index {
    pub(super) fn of(accounts: &[Account]) -> Self {
        let all = accounts.iter().filter(|account| !account.dn.is_empty());
        let mut index = Self::default();
        for account in all.clone() {
            for alias in &account.aliases {
                let known = index.found.entry(normal_form(alias));
                let known = known.or_insert(Some(account.name.clone()));
                known.take_if(|known| *known != account.name);
            }
        }
        // An account's own name wins over another's alias.
        for Account { name, dn, .. } in all {
            for own in [name, dn] {
                index.found.insert(normal_form(own), Some(name.clone()));
            }
            index.dns.insert(name.clone(), dn.clone());
        }
        index
    }

    pub fn find(&self, name: &str) -> Found<'_> {
        let found = (!self.found.is_empty()).then(|| self.found.get(&normal_form(name)));
        match found.flatten() {
            None => Found::Nobody,
            Some(Some(name)) => Found::One(name),
            Some(None) => Found::Several,
        }
    }

    /// `name` is an account's own.
    pub fn dn(&self, name: &str) -> Option<&Name> {
        self.dns.get(name)
    }
}
