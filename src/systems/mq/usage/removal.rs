//! The commands that take unused authorities away.

use std::collections::BTreeSet;

use super::holdings::{Held, Holdings};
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

/// Who loses something without having been seen.
pub(super) fn caveats(
    holdings: &Holdings<'_>,
    grants: &[usize],
    at_work: &BTreeSet<Name>,
) -> Vec<String> {
    let accounts = &holdings.mq.oam.accounts;
    let held = grants.iter().filter_map(|at| holdings.all.get(*at));
    let entities = BTreeSet::from_iter(held.map(|held: &Held<'_>| &held.record.entity));
    let mut caveats = Vec::new();
    for entity in entities {
        let members = accounts.members_of(&entity.name);
        let absent = members
            .filter(|user| !at_work.contains(*user))
            .map(Name::as_str);
        let absent = Vec::from_iter(absent);
        caveats.extend(match (entity.kind, absent.split_at_checked(MOST_NAMED)) {
            _ if accounts.is_public(entity) => Some(format!(
                "{entity} stands for every user, also those who were not seen"
            )),
            (EntityKind::Principal, _) => (accounts.security_policy == SecurityPolicy::Unstated).then(|| {
                format!("MQ on Unix takes this from the whole primary group of {}, unless qm.ini has SecurityPolicy=user", entity.name)
            }),
            _ if absent.is_empty() => None,
            (_, Some((first, more @ [_, ..]))) => Some(format!(
                "{entity} also has members who were not seen at work: {} and {} more", first.join(", "), more.len()
            )),
            _ => Some(format!("{entity} also has members who were not seen at work: {}", absent.join(", "))),
        });
    }
    caveats
}
