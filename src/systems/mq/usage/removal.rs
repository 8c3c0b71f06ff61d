//! The commands that take unused authorities away.

use super::holdings::Holdings;
use crate::broker::fix::{Candidate, Manner, NoFix};
use crate::systems::mq::fix::writing::{self, Command};
use crate::systems::oam::{Change, Line};
use crate::systems::objects::Authorities;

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
