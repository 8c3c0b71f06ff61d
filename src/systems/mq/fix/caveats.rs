//! What a proven change does on a live queue manager, beyond what the files show.

use std::collections::BTreeSet;

use crate::analysis::{Diff, Direction};
use crate::systems::channels;
use crate::systems::mq::Mq;
use crate::systems::oam::SecurityPolicy;

pub(super) fn caveats(mq: &Mq, diff: &Diff) -> Vec<String> {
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
            caveats.insert(format!("by default, MQ on Unix gives this to the whole primary group of {user}; `--set mq.security-policy=user` says that it does not"));
        }
    }
    caveats.into_iter().collect()
}
