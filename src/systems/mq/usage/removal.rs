//! The commands that take unused authorities away.

use std::collections::{BTreeMap, BTreeSet};

use super::holdings::Holdings;
use crate::broker::fix::{Candidate, Manner, NoFix};
use crate::model::Name;
use crate::systems::mq::fix::writing::{self, Command};
use crate::systems::oam::{Change, EntityKind, Line, SecurityPolicy};
use crate::systems::objects::Authorities;

/// Past these, members are counted.
const MOST_NAMED: usize = 5;

/// Each record stays, even if it is left empty: without it a wider profile could apply.
pub(super) fn candidate(holdings: &Holdings<'_>, grants: &[usize]) -> Result<Candidate, NoFix> {
    let Holdings { mq, policy, .. } = *holdings;
    let held = Vec::from_iter(grants.iter().filter_map(|at| holdings.all.get(*at)));
    let (mut clauses, mut commands) = (Vec::new(), Vec::new());
    for of_record in held.chunk_by(|a, b| std::ptr::eq(a.record, b.record)) {
        let [first, ..] = of_record else { continue };
        let (entity, add) = (&first.record.entity, Authorities::NONE);
        let remove: Authorities = of_record.iter().map(|held| held.authority).collect();
        clauses.push(format!("take {remove} on {} from {entity}", first.object()));
        commands.push(Command::Authority(Line {
            object_type: first.shelf.object_type,
            profile: first.profile.name.to_string(),
            entity: mq.oam.accounts.in_full(entity),
            change: Change::Set { add, remove },
        }));
    }
    writing::candidate(policy, mq, clauses, &commands, Manner::InLanguage)
}

/// Who loses something on little evidence. `at_work` says of each user who was seen whether a trace shows them.
pub(super) fn caveats(
    holdings: &Holdings<'_>,
    grants: &[usize],
    at_work: &BTreeMap<Name, bool>,
) -> Vec<String> {
    let accounts = &holdings.mq.oam.accounts;
    let held = grants.iter().filter_map(|at| holdings.all.get(*at));
    let mut caveats = Vec::new();
    for entity in BTreeSet::from_iter(held.map(|held| &held.record.entity)) {
        if accounts.is_public(entity) {
            caveats.push(format!(
                "{entity} stands for every user, also those who were not seen"
            ));
            continue;
        }
        let users = match entity.kind {
            EntityKind::Principal => vec![&entity.name],
            _ => accounts.members_of(&entity.name).collect(),
        };
        if users.iter().all(|user| at_work.get(*user) != Some(&true)) {
            caveats.push(format!(
                "{entity} was seen only in status displays, which miss brief opens such as the inquiry that JMS makes to connect; trace it first"
            ));
        }
        let absent = users.iter().filter(|user| !at_work.contains_key(**user));
        let mut absent = Vec::from_iter(absent.map(ToString::to_string));
        if absent.len() > MOST_NAMED {
            let more = absent.split_off(MOST_NAMED).len();
            absent.push(format!("and {more} more"));
        }
        if !absent.is_empty() {
            let absent = absent.join(", ");
            caveats.push(format!(
                "{entity} also has members who were not seen at work: {absent}"
            ));
        }
        if (entity.kind, accounts.security_policy)
            == (EntityKind::Principal, SecurityPolicy::Unstated)
        {
            caveats.push(format!(
                "MQ on Unix takes this from the whole primary group of {}, unless qm.ini has SecurityPolicy=user",
                entity.name
            ));
        }
    }
    caveats
}
