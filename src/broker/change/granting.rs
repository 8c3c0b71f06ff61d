//! All that a program needs: what it asks, and what its client asks for it.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::turning::Task;
use super::{Client, Fate, Item, Proposal, Subject};
use crate::broker::Policy;
use crate::broker::fix::{Medium, NoFix};
use crate::model::{Decision, Name, Need, Related, Request};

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
    /// The users and groups, before their requests were normalized.
    pub typed: BTreeSet<Name>,
}

/// Without a `medium`, the files are changed if they can be.
pub(crate) fn grant(
    policy: &Policy,
    mut wishes: Wishes,
    client: Client,
    medium: Option<Medium>,
) -> Result<Proposal, NoFix> {
    let typed = Vec::from_iter(std::mem::take(&mut wishes.typed));
    let task = Task {
        policy,
        wanted: Decision::Allow,
        forbidden: &wishes.denied,
        typed: &typed,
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
    optional.retain(|related| after.verdict_as_read(&related.request) == Decision::Deny);
    proposal.not_granted = optional;
    let is_allowed = |request: &&Request| policy.verdict_as_read(request) == Decision::Allow;
    for request in wishes.denied.iter().filter(is_allowed) {
        let (who, what) = (request.who(), policy.system().describe(request));
        let why = "the files allow it already, and `authz revoke` takes access away";
        proposal.items.push(Item {
            subject: Subject::Other(format!("{who} not to {what}")),
            fate: Fate::Refused(why.to_owned()),
        });
    }
    proposal.remarks.extend(wishes.remarks);
    proposal.items.extend(wishes.obstacles);
    Ok(proposal)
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
