//! What a proven change does on a live queue manager, beyond what the files show.

use std::collections::BTreeSet;

use crate::analysis::{Diff, Direction};
use crate::broker::fix::Goal;
use crate::model::Decision;
use crate::systems::channels::fix::Opening;
use crate::systems::channels::{self, as_admitted, channel_of};
use crate::systems::mq::Mq;
use crate::systems::oam::{SecurityPolicy, power_of};
use crate::systems::objects::resolve::Operation;

pub(super) fn caveats(mq: &Mq, goal: &Goal<'_>, diff: &Diff) -> Vec<String> {
    let stores_groups = mq.oam.accounts.security_policy == SecurityPolicy::Unstated;
    let mut caveats = BTreeSet::new();
    for change in &diff.changes {
        let (witness, is_gain) = (
            &change.extent.witness,
            change.direction == Direction::Gained,
        );
        let mut subject = change.extent.scope.subject();
        if let Some(id) = change.after.runs_as.as_ref().filter(|_| is_gain) {
            caveats.insert(format!(
                "a client that runs as {id} holds all that {id} does, which `authz what-can` lists"
            ));
        } else if stores_groups
            && !channels::is_connection(witness)
            && let Some(user) = subject.find(|term| !term.is_group())
        {
            let does = if is_gain {
                "gives this to"
            } else {
                "takes this from"
            };
            caveats.insert(primary_group(&user.spelling, does));
        }
        if let Some(gained) = Operation::of(witness).filter(|_| is_gain)
            && let Some(power) = power_of(gained.object_type, gained.name, gained.authority)
        {
            let (authority, object_type) = (gained.authority, gained.object_type);
            caveats.insert(format!(
                "a holder of {authority} on this {object_type} is close to an administrator, since that {}",
                power.danger
            ));
        }
    }
    let grantee = match channel_of(goal.request) {
        Some(_) => as_admitted(mq, goal.request).map(|asked| asked.user),
        None => Some(goal.request.user.clone()),
    };
    if let (Decision::Allow, Some(id)) = (goal.wanted, grantee) {
        caveats.extend(Opening::anywhere(mq, &id).map(|opening| opening.warning()));
    }
    caveats.into_iter().collect()
}

pub(super) fn primary_group(user: &str, does: &str) -> String {
    format!(
        "MQ on Unix {does} the whole primary group of {user}, unless qm.ini has SecurityPolicy=user (if it has, ask with `--set mq.security-policy=user`)"
    )
}
