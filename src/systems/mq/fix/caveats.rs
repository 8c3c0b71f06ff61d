//! What a proven change does on a live queue manager, beyond what the files show.

use std::collections::BTreeSet;

use crate::analysis::{Diff, Direction};
use crate::broker::fix::{Goal, Manner};
use crate::model::{Decision, Field, Name};
use crate::systems::channels::fix::{Opening, assigned_ids};
use crate::systems::channels::{self, as_admitted, channel_of};
use crate::systems::mq::Mq;
use crate::systems::oam::{SecurityPolicy, power_of};
use crate::systems::objects::resolve::Operation;
use crate::systems::objects::{Authorities, ObjectType};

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
        let gained = Operation::of(witness).filter(|_| is_gain);
        caveats.extend(gained.and_then(|it| onward(mq, it)));
        if let Some(gained) = gained
            && let Some(power) = power_of(gained.object_type, gained.name, gained.authority)
        {
            let (authority, object_type) = (gained.authority, gained.object_type);
            caveats.insert(format!(
                "a holder of {authority} on this {object_type} is close to an administrator, since that {}",
                power.danger
            ));
        }
    }
    if goal.manner != Manner::Narrowest {
        caveats.extend(shared_with_callers(mq, &|id| {
            let mut on_objects = diff
                .changes
                .iter()
                .filter(|it| !channels::is_connection(&it.extent.witness));
            on_objects.any(|change| {
                let mut subject = change.extent.scope.subject().peekable();
                subject.peek().is_some()
                    && subject.all(|it| it.pattern.matches_text(Field::User, id))
            })
        }));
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

/// A sentence for each way in which others come to run as an id that `is_touched`.
pub(super) fn shared_with_callers(mq: &Mq, is_touched: &dyn Fn(&Name) -> bool) -> Vec<String> {
    let touched = assigned_ids(mq)
        .into_iter()
        .filter(|(id, _)| is_touched(id));
    let sentence = |(_, how)| format!("{how}, so the change holds for all who call that way");
    touched.map(sentence).collect()
}

/// The name of the queue at the other end is not checked here.
fn onward(mq: &Mq, gained: Operation<'_>) -> Option<String> {
    let (name, queue) = (gained.name, mq.objects.queues.known(gained.name));
    let leads_on = match gained.object_type {
        ObjectType::Queue => gained.at_qmgr.is_none() && queue.is_some_and(|it| it.may_transmit()),
        object_type => object_type == ObjectType::Rqmname,
    };
    (leads_on && gained.authority == Authorities::PUT).then(|| format!(
        "put on {name} reaches every queue at the other end, its command queue included; a remote queue definition, and a grant on that, would open one"
    ))
}
