//! Changes for a request over a channel: a new record, or authority for the id that it runs as.

use super::writing::{self, Command};
use crate::broker::fix::{Candidate, Goal, NoFix};
use crate::model::{Decision, Detail, Name, Request, Run};
use crate::systems::channels::fix::{NewRecord, Remedy, remedy};
use crate::systems::channels::{as_admitted, is_connection};
use crate::systems::mq::Mq;

pub(super) fn candidates(mq: &Mq, channel: &str, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let asked = match remedy(mq, channel, goal)? {
        Remedy::Record(NewRecord { summary, mqsc }) => {
            let commands = [Command::Mqsc(mqsc)];
            return Ok(vec![writing::candidate(
                goal.policy,
                mq,
                vec![summary],
                &commands,
                goal.manner,
            )?]);
        }
        Remedy::Authority(asked) => asked,
    };
    let connect = asked.asking("connect", "qmgr", "");
    let mut checks = Vec::new();
    for request in goal.requests() {
        let Some(asked) = as_admitted(mq, request).filter(|_| !is_connection(request)) else {
            checks.extend((goal.wanted == Decision::Deny).then(|| connect.clone()));
            continue;
        };
        let mut needed = after_connecting(mq, channel, request, asked);
        match goal.wanted {
            Decision::Deny => checks.extend(needed.pop()),
            _ => checks.append(&mut needed),
        }
    }
    if goal.wanted == Decision::Deny {
        return super::candidates(mq, goal, &checks);
    }
    let is_denied =
        |request: &Request| decision(goal, request).is_some_and(|it| it != Decision::Allow);
    if is_denied(&connect) {
        refuse_other_case(goal, &connect)?;
    }
    if checks
        .iter()
        .any(|check| check.action == "altusr" && is_denied(check))
        && goal.requests().all(|request| request.action != "altusr")
    {
        return Err(NoFix(format!(
            "under PUTAUT(CTX) the channel's id {} needs altusr on the queue manager, with which whoever sends to it can put as any user, mqm included; prefer PUTAUT(DEF), where it needs only put and setall",
            connect.user
        )));
    }
    checks.insert(0, connect);
    checks.dedup_by(|a, b| a.action == "connect" && b.action == "connect");
    checks.retain(is_denied);
    let mut candidates: Option<Vec<Candidate>> = None;
    for of_one_id in checks.chunk_by(|a, b| a.user == b.user) {
        let more = super::candidates(mq, goal, of_one_id)?;
        candidates = Some(match candidates {
            Some(first) => Vec::from_iter(first.into_iter().zip(more).map(|(a, b)| a.and(b))),
            None => more,
        });
    }
    candidates.ok_or_else(super::nothing_missing)
}

/// What must be allowed besides `connect`. A receiving channel needs more than the `put` that is asked.
fn after_connecting(mq: &Mq, channel: &str, request: &Request, asked: Request) -> Vec<Request> {
    let has_partner = request.prop("qmname").is_some_and(|name| !name.is_empty());
    let may_receive = has_partner || mq.objects.channels.may_exist(channel);
    match mq.delivery(&asked, request, &mut Run::quiet()) {
        Some(checks) if may_receive => checks.into_iter().map(|(_, check)| check).collect(),
        _ => vec![asked],
    }
}

/// An id that may not connect, where the same in another letter case may, is a slip in the files.
fn refuse_other_case(goal: &Goal<'_>, connect: &Request) -> Result<(), NoFix> {
    let id = &connect.user;
    let may_connect = |other: &Name| {
        let request = Request::new(other, "connect", "qmgr", "");
        other != id && decision(goal, &request) == Some(Decision::Allow)
    };
    match [id.to_lowercase(), id.to_uppercase()]
        .into_iter()
        .find(may_connect)
    {
        Some(other) => Err(NoFix(format!(
            "the channel runs as `{id}`, and the authority is that of `{other}`, in another letter case. MQSC puts a name without quotes in upper case, so make the two agree"
        ))),
        None => Ok(()),
    }
}

fn decision(goal: &Goal<'_>, request: &Request) -> Option<Decision> {
    Some(goal.policy.decide(request, Detail::Verdict).ok()?.decision)
}
