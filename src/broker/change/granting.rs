//! All that a program needs: what it asks, and what its client asks for it.

use foldhash::HashSet;

use super::turning::Task;
use super::{Client, Fate, Item, Proposal, Subject};
use crate::broker::Policy;
use crate::broker::fix::{Medium, NoFix};
use crate::model::{Decision, Detail, Need, Related, Request};

/// What is to be allowed. All requests are normalized.
#[derive(Default)]
pub(crate) struct Wishes {
    pub allowed: Vec<Request>,
    /// The change may not allow these.
    pub denied: Vec<Request>,
    /// They come from a log, which shows each check that the program met. Nothing else follows from them.
    pub are_logged: bool,
    /// What was asked for, and is no request that a grant could allow.
    pub obstacles: Vec<Item>,
    pub remarks: Vec<String>,
}

/// Without a `medium`, the files are changed if they can be.
pub(crate) fn grant(
    policy: &Policy,
    mut wishes: Wishes,
    client: Client,
    medium: Option<Medium>,
) -> Result<Proposal, NoFix> {
    let is_denied = |request: &Request| decision(policy, request) == Some(Decision::Deny);
    let (forbidden, open): (Vec<_>, Vec<_>) = wishes.denied.drain(..).partition(is_denied);
    let task = Task {
        policy,
        wanted: Decision::Allow,
        forbidden: &forbidden,
        medium,
    };
    let attempt = |is_viable: &dyn Fn(&Request) -> bool| {
        let (subjects, optional) = with_implied(policy, &wishes, client, is_viable)?;
        Ok((task.propose(subjects), optional))
    };
    let (mut proposal, mut optional) = attempt(&|_| true)?;
    // Nobody is let in for the sake of something that they cannot have.
    let is_refused = |item: &&Item| matches!(item.fate, Fate::Refused(_));
    let refused = proposal.items.iter().filter(is_refused);
    let refused = HashSet::from_iter(refused.filter_map(|it| it.subject.request().cloned()));
    if proposal.fix.is_some() && !refused.is_empty() {
        (proposal, optional) = attempt(&|request| !refused.contains(request))?;
    }
    let after = proposal.after(policy);
    optional.retain(|related| decision(after, &related.request) == Some(Decision::Deny));
    proposal.not_granted = optional;
    proposal.remarks.extend(open.iter().map(|request| {
        let (who, what) = (request.who(), policy.system().describe(request));
        format!("{who} is expected not to {what}, but the files do not deny that; `authz revoke` takes access away")
    }));
    proposal.remarks.extend(wishes.remarks);
    proposal.items.extend(wishes.obstacles);
    Ok(proposal)
}

fn decision(policy: &Policy, request: &Request) -> Option<Decision> {
    Some(
        policy
            .decide_as_read(request, Detail::Verdict)
            .ok()?
            .decision,
    )
}

/// Each request once: those to grant, and those that are only worth a word.
fn with_implied(
    policy: &Policy,
    wishes: &Wishes,
    client: Client,
    is_viable: &dyn Fn(&Request) -> bool,
) -> Result<(Vec<Subject>, Vec<Related>), NoFix> {
    let mut seen = HashSet::default();
    let asked = wishes
        .allowed
        .iter()
        .filter(|it| seen.insert((*it).clone()));
    let asked = Vec::from_iter(asked);
    let mut subjects = Vec::from_iter(asked.iter().copied().cloned().map(Subject::Asked));
    let mut optional = Vec::new();
    for request in asked.into_iter().filter(|request| is_viable(request)) {
        for mut related in policy.broker.implied(request, client)? {
            let Ok(normalized) = policy.system().normalize(&related.request) else {
                continue;
            };
            related.request = normalized.into_owned();
            let is_needed = match related.need {
                Need::Always => !wishes.are_logged,
                Need::OfJms => client == Client::Jms,
                Need::Perhaps => false,
            };
            if is_needed && seen.insert(related.request.clone()) {
                subjects.push(Subject::Implied(related.request, related.why));
            } else if !is_needed {
                optional.push(related);
            }
        }
    }
    optional.retain(|related| seen.insert(related.request.clone()));
    Ok((subjects, optional))
}
