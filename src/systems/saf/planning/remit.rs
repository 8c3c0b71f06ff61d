//! Whose rules a plan may touch. One database serves many queue managers, and WANTED speaks for some.

use std::collections::BTreeSet;

use crate::broker::Policy;
use crate::model::{Name, Wildcards};
use crate::systems::saf::Zos;
use crate::systems::saf::names::matches;

pub(in crate::systems::saf) struct Remit {
    /// The first qualifiers that are planned for.
    own: BTreeSet<Name>,
    /// The other queue managers and groups that LIVE has rules for.
    others: BTreeSet<Name>,
    wildcards: &'static Wildcards,
    /// False if any rule may be in a part of WANTED that is not given or not read.
    pub is_whole: bool,
}

impl Remit {
    /// `named` are the first qualifiers of the rules in MQ's classes, in LIVE and in WANTED.
    pub fn new(sides: [&Zos; 2], policy: &Policy, named: [BTreeSet<Name>; 2]) -> Self {
        let ([live, wanted], [in_live, mut own]) = (sides, named);
        if policy.settings.qmgr.is_some() {
            own.retain(|name| wanted.site.is_named(name));
        }
        own.extend(wanted.site.known_qmgr().cloned());
        // Rules that name no queue manager are for the one that LIVE names.
        if own.iter().all(|name| is_mask(name)) {
            own.extend(live.site.known_qmgr().cloned());
        }
        let is_other = |name: &Name| !is_mask(name) && !own.contains(name);
        Self {
            others: in_live.into_iter().filter(is_other).collect(),
            own,
            wildcards: wanted.manager.vocabulary().wildcards,
            is_whole: !policy.settings.fragment && !policy.unread.undermines(),
        }
    }

    /// Whether rules with this first qualifier are planned for.
    pub fn holds(&self, qualifier: &str) -> bool {
        self.own.contains(qualifier) || self.covers_any(qualifier, &self.own)
    }

    /// Whether it is a mask that also covers a queue manager which is not planned for.
    pub fn is_shared(&self, qualifier: &str) -> bool {
        self.covers_any(qualifier, &self.others)
    }

    pub fn has_others(&self) -> bool {
        !self.others.is_empty()
    }

    /// The queue managers and groups that are planned for by name.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.own.iter().filter(|name| !is_mask(name))
    }

    /// What a reader should know before rules with this first qualifier go.
    pub fn caution(&self, qualifier: &str) -> &'static str {
        match is_mask(qualifier) {
            true => "; its name may fit other queue managers too",
            false => "",
        }
    }

    fn covers_any(&self, mask: &str, names: &BTreeSet<Name>) -> bool {
        let covers = |mask| names.iter().any(|name| matches(&mask, name));
        is_mask(mask) && (self.wildcards.parse)(mask).is_ok_and(covers)
    }
}

fn is_mask(qualifier: &str) -> bool {
    qualifier.contains(['*', '%'])
}
