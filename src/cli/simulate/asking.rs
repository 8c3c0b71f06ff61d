//! Which queue managers a request of a file is put to.

use std::cell::OnceCell;

use crate::broker::Policy;
use crate::broker::estate::{self, Estate, is_derived};
use crate::cli::output::rank;
use crate::cli::scope::{self, Scope};
use crate::load::requests::Case;
use crate::load::words;
use crate::model::{Detail, Outcome, Request, RequestError};
use crate::report::simulate::Answer;
use crate::systems::estate::Network;

/// The network is made when the first route is asked for.
pub(super) type Asked<'a, 's> = (&'s Scope, &'a OnceCell<Network<'s>>);

/// Adds the answer of the queue manager that the case or `-m` names, or else that of each.
pub(super) fn each<'s>(
    asked @ (scope, _): Asked<'_, 's>,
    mut case: Case,
    detail: Detail,
    answers: &mut Vec<(Case, Answer<'s>)>,
) -> Result<(), RequestError> {
    if case.request.qmgr.is_some() || scope.chosen.is_some() {
        case.request.qmgr = case.request.qmgr.or_else(|| scope.qmgr().cloned());
        let answer = one(asked, &case.request, detail)?;
        answers.push((case, answer));
        return Ok(());
    }
    let estate = &*scope.estate;
    if is_derived(&case.request) {
        let network = asked.1.get_or_init(|| Network::new(estate));
        for found in network.answers(&case.request, detail)? {
            let mut case = case.clone();
            case.request.qmgr.clone_from(&found.request.qmgr);
            answers.push((case, of_route(estate, found)));
        }
        return Ok(());
    }
    let names = estate.members.iter().map(|member| &member.name);
    let mut refusals = Vec::new();
    for name in names.chain(estate.unusable.iter().map(|fault| &fault.name)) {
        let mut case = case.clone();
        case.request.qmgr = Some(name.clone());
        let answer = one(asked, &case.request, detail);
        refusals.extend(answer.as_ref().err().cloned());
        answers.push((case, answer.unwrap_or_else(unasked)));
    }
    // What no system can be asked is a fault of the line.
    match refusals.len() >= estate.members.len() {
        true => refusals.into_iter().next().map_or(Ok(()), Err),
        false => Ok(()),
    }
}

/// The answer of the queue manager that the request names, or of the lone policy.
pub(super) fn one<'s>(
    (scope, network): Asked<'_, 's>,
    request: &Request,
    detail: Detail,
) -> Result<Answer<'s>, RequestError> {
    let estate = &*scope.estate;
    if is_derived(request) {
        let network = network.get_or_init(|| Network::new(estate));
        return Ok(of_route(estate, network.answer(request, detail)?));
    }
    let is_asked = |name| request.qmgr.as_ref() == Some(name);
    if let Some(fault) = estate.unusable.iter().find(|it| is_asked(&it.name)) {
        return Ok(without_policy(fault.to_string()));
    }
    let at = request.qmgr.as_ref().map(|name| estate.find(name));
    let at = at.transpose()?.or(scope.chosen);
    let Some(member) = at.and_then(|at| estate.members.get(at)) else {
        return Err(RequestError("this request names no queue manager".into()));
    };
    scope::require_plain(request)?;
    Ok(Answer {
        outcome: decide(&member.policy, request, detail)?,
        policy: Some(&member.policy),
    })
}

fn of_route(estate: &Estate, found: estate::Answer) -> Answer<'_> {
    let member = found
        .rule()
        .and_then(|rule| estate.members.get(rule.member));
    Answer {
        policy: member.map(|member| &member.policy),
        outcome: found.into_outcome(),
    }
}

pub(super) fn unasked<'s>(error: RequestError) -> Answer<'s> {
    without_policy(format!("this queue manager cannot be asked this: {error}"))
}

fn without_policy<'s>(reason: String) -> Answer<'s> {
    Answer {
        outcome: Outcome::unasked(reason),
        policy: None,
    }
}

/// As in `check`, `put,get` asks for both.
fn decide(policy: &Policy, request: &Request, detail: Detail) -> Result<Outcome, RequestError> {
    if !request.action.contains(',') {
        return policy.decide(request, detail);
    }
    let each = words::each_action(request).map(|each| policy.decide(&each, detail));
    let outcomes = each.collect::<Result<Vec<_>, _>>()?.into_iter();
    let weakest = outcomes.min_by_key(|outcome| rank(outcome.decision));
    weakest.ok_or_else(|| RequestError("this request has no action".into()))
}
