//! What a proven change does on a live queue manager, beyond what the files show.

use std::collections::BTreeSet;

use crate::analysis::{Diff, Direction};
use crate::broker::fix::Goal;
use crate::model::Decision;
use crate::systems::channels::fix::Opening;
use crate::systems::channels::{self, as_admitted, channel_of};
use crate::systems::mq::Mq;
use crate::systems::oam::SecurityPolicy;

pub(super) fn caveats(mq: &Mq, goal: &Goal<'_>, diff: &Diff) -> Vec<String> {
    let stores_groups = mq.oam.accounts.security_policy == SecurityPolicy::Unstated;
    let mut caveats = BTreeSet::new();
    for change in &diff.changes {
        if change.direction != Direction::Gained {
            continue;
        }
        let is_connection = channels::is_connection(&change.extent.witness);
        let mut subject = change.extent.scope.subject();
        if let Some(id) = &change.after.runs_as {
            caveats.insert(format!(
                "a client that runs as {id} holds all that {id} does, which `authz what-can` lists"
            ));
        } else if stores_groups
            && !is_connection
            && let Some(user) = subject.find(|term| !term.is_group())
        {
            let user = &user.spelling;
            caveats.insert(format!("MQ on Unix gives this to the whole primary group of {user}, unless qm.ini has SecurityPolicy=user (if it has, ask with `--set mq.security-policy=user`)"));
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
