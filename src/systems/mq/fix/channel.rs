//! Changes for a request over a channel: a new record, or authority for the id that it runs as.

use super::writing::{self, Command};
use crate::broker::fix::{Candidate, Goal, NoFix};
use crate::model::{Decision, Detail, Request};
use crate::systems::channels::fix::{NewRecord, Remedy, remedy};
use crate::systems::channels::is_connection;
use crate::systems::mq::Mq;
use crate::systems::oam::POWERS;
use crate::systems::objects::ObjectType;

pub(super) fn candidates(mq: &Mq, channel: &str, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let write = |NewRecord { summary, mqsc }| {
        let edits = vec![writing::add(goal.policy, mq, &[Command::Mqsc(mqsc)])?];
        Ok(Candidate { summary, edits })
    };
    let asked = match remedy(mq, channel, goal, |id| administers(goal, id))? {
        Remedy::Records(records) => return records.into_iter().map(write).collect(),
        Remedy::Authority(asked) => asked,
    };
    let authorize = |request: &Request| super::candidates(mq, &Goal { request, ..*goal });
    let is_denied = |request| decision(goal, request).is_some_and(|found| found != Decision::Allow);
    let connect = asked.asking("connect", "qmgr", "");
    if goal.wanted == Decision::Deny || !is_denied(&connect) {
        return authorize(&asked);
    }
    if is_connection(goal.request) || asked.action == "connect" || !is_denied(&asked) {
        return authorize(&connect);
    }
    let both = authorize(&connect)?.into_iter().zip(authorize(&asked)?);
    Ok(both.map(|(first, second)| first.and(second)).collect())
}

/// Whether the records give this id an authority that amounts to administration.
fn administers(goal: &Goal<'_>, id: &str) -> bool {
    POWERS.iter().any(|power| {
        let name = match power.object_type {
            ObjectType::Qmgr => "",
            _ => power.object.unwrap_or("ANY"),
        };
        power.authorities.iter().any(|authority| {
            let request = Request::new(id, authority.word(), power.object_type.word(), name);
            decision(goal, &request) == Some(Decision::Allow)
        })
    })
}

fn decision(goal: &Goal<'_>, request: &Request) -> Option<Decision> {
    Some(goal.policy.decide(request, Detail::Verdict).ok()?.decision)
}
