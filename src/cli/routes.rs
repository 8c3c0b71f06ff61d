//! `reach` and `administer`, for each command that takes an action.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::bail;

use super::output::{GrantsFormat, rank};
use super::{Exit, Output, progress};
use crate::broker::estate::{
    ADMINISTER, Answer, Estate, Holder, Holders, Permitted, REACH, normalized,
};
use crate::broker::fix::NoFix;
use crate::load::words;
use crate::model::{Decision, Detail, Request, RequestError};
use crate::report;
use crate::report::layout::{self, Markup};
use crate::report::routes::answer::{self, AnswerJson, Explanation, Several};
use crate::report::routes::holders::Listing;
use crate::systems::estate::Network;

/// How an answer is printed.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Nothing,
    ForPeople(Markup),
    Json,
    Patch,
}

fn answers(
    network: &Network<'_>,
    estate: &Estate,
    request: &Request,
) -> Result<Vec<Answer>, RequestError> {
    if request.channel.is_none() {
        words::require_asker(request)?;
    }
    progress::in_estate("following routes", estate, || {
        network.answers(request, Detail::Reason)
    })
}

pub(super) fn check(
    estate: &Estate,
    request: &Request,
    form: Form,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let answers = &answers(&Network::new(estate), estate, request)?;
    let decision = answers
        .iter()
        .map(|it| it.decision)
        .max_by_key(|it| rank(*it));
    let decision = decision.unwrap_or(Decision::Unknown);
    let several = Several {
        estate,
        answers,
        decision,
    };
    // The form of the JSON turns on the flags, and not on how many have such a queue.
    let is_for_one =
        normalized(request).qmgr.is_some() || estate.members.len() + estate.unusable.len() == 1;
    match (form, answers.as_slice()) {
        (Form::Nothing, _) => {}
        (Form::Json, [only]) if is_for_one => {
            output.answer_for_all(AnswerJson::new(estate, only), estate)
        }
        (Form::Json, _) => output.answer_for_all(several.json(), estate),
        (_, [only]) => output.print(&answer::line(only)),
        _ => output.print(&several.text(output.verbose)),
    }
    if let (true, [only]) = (output.verbose, answers.as_slice()) {
        only.assumptions
            .iter()
            .for_each(|it| output.note(&format!("assumed: {it}")));
    }
    Ok(decision.into())
}

pub(super) fn explain(
    estate: &Estate,
    request: &Request,
    form: Form,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let network = Network::new(estate);
    let answers = answers(&network, estate, request)?;
    let [answer] = answers.as_slice() else {
        bail!(
            "`explain`, unlike `check`, is for one queue manager of an estate; name it with `-m`"
        );
    };
    let cut = (answer.decision != Decision::Deny)
        .then(|| progress::in_estate("trying each cut", estate, || network.cheapest_cut(answer)));
    let explanation = Explanation {
        estate,
        answer,
        cut: cut.flatten(),
    };
    match (form, explanation.cut()) {
        (Form::Nothing, _) => {}
        (Form::ForPeople(markup), _) => {
            output.report(markup, &explanation.render(markup, output.verbose))
        }
        (Form::Json, _) => output.answer_for_all(explanation.json(), estate),
        (Form::Patch, None) => output.note(&format!(
            "no change is offered, since {}: {}",
            answer.claim, answer.reason
        )),
        (Form::Patch, Some((cut, policy))) => {
            output.tell(&Markup::Text.section(explanation.advice().as_slice()));
            output.tell(&report::fix::beside_patch(policy, &cut.fix, output.verbose));
            match report::fix::patch(policy, &cut.fix.after) {
                Ok(patch) => output.write_all(patch.as_bytes())?,
                Err(NoFix(reason)) => {
                    output.note(&format!("{reason}; `--format text` shows the change"))
                }
            }
        }
    }
    Ok(answer.decision.into())
}

pub(super) fn who_can(
    estate: &Estate,
    request: &Request,
    only: &[String],
    format: GrantsFormat,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    if request.host.is_some() {
        bail!(
            "`--host` cannot go with `{}`, which lists each client with the address that it needs",
            request.action
        );
    }
    let permitted = Permitted::new(estate, only);
    let found = &progress::in_estate("following routes", estate, || {
        Network::new(estate).who_can(request, &permitted.groups)
    })?;
    let listing = Listing {
        estate,
        asked: &[normalized(request)],
        found,
        permitted: if only.is_empty() {
            Vec::new()
        } else {
            permitted.verdicts(estate, &found.holders)
        },
        has_only: !only.is_empty(),
    };
    list(&listing, format, output)
}

/// With no action, `request` asks for all that has a route.
pub(super) fn what_can(
    estate: &Estate,
    request: &Request,
    format: GrantsFormat,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let request = Request {
        from: request.from.clone().or(request.qmgr.clone()),
        ..request.clone()
    };
    let everything = [
        (ADMINISTER, "qmgr", ""),
        (REACH, "queue", "**"),
        (REACH, "topic", "#"),
    ];
    let asked = match request.action.is_empty() {
        true => Vec::from_iter(
            everything.map(|(action, object_type, name)| request.asking(action, object_type, name)),
        ),
        false => vec![normalized(&request)],
    };
    let (network, mut found) = (Network::new(estate), Holders::default());
    let is_for_people = matches!(format, GrantsFormat::Text);
    for request in &asked {
        let part = progress::in_estate("following routes", estate, || network.what_can(request))?;
        // An administrator gets to all of its queue manager's queues and topics.
        let administered = found
            .holders
            .iter()
            .filter(|it| it.request.action == ADMINISTER);
        let administered =
            BTreeSet::from_iter(administered.map(|it| (it.request.qmgr.clone(), it.decision)));
        let is_news = |it: &Holder| {
            let is_implied = |decision| administered.contains(&(it.request.qmgr.clone(), decision));
            !is_implied(Decision::Allow)
                && !is_implied(it.decision)
                && (!it.is_on_the_way || asked.len() == 1)
        };
        found.holders.extend(
            part.holders
                .into_iter()
                .filter(|it| !is_for_people || is_news(it)),
        );
        found.gaps.extend(Vec::from_iter(
            part.gaps
                .into_iter()
                .filter(|gap| !found.gaps.contains(gap)),
        ));
        found.assumptions = part.assumptions;
    }
    let listing = Listing {
        estate,
        asked: &asked,
        found: &found,
        permitted: Vec::new(),
        has_only: false,
    };
    list(&listing, format, output)
}

/// A plain list of rights hides that they add up to administration.
pub(super) fn warn_of_escalation(estate: &Estate, asker: &Request, output: &Output) {
    let request = Request {
        from: asker.qmgr.clone(),
        qmgr: None,
        ..asker.asking(ADMINISTER, "qmgr", "")
    };
    let found = Network::new(estate).what_can(&request).unwrap_or_default();
    let is_privileged = found.holders.iter().any(|it| it.is_privileged);
    let sure = found
        .holders
        .iter()
        .filter(|it| it.decision == Decision::Allow && !is_privileged);
    let mut names = Vec::from_iter(sure.map(|it| {
        it.request
            .qmgr
            .as_deref()
            .unwrap_or("the queue manager")
            .to_owned()
    }));
    names.dedup();
    if !names.is_empty() {
        let (who, names) = (asker.who(), layout::some_of(&names, output.verbose));
        output.note(&format!(
            "{who} can become administrator of {names}; add `administer qmgr` to see how"
        ));
    }
}

fn list(listing: &Listing<'_>, format: GrantsFormat, output: &mut Output) -> anyhow::Result<Exit> {
    match format {
        GrantsFormat::Text => output.print(&listing.text(output.verbose)),
        GrantsFormat::Json => output.answer_for_all(listing.json(), listing.estate),
        GrantsFormat::Csv => {
            let gaps = listing.found.gaps.iter();
            output.notes(
                gaps.map(|gap| format!("the list may be incomplete: {gap}"))
                    .collect(),
            );
            listing.csv(&mut *output)?;
        }
    }
    Ok(Exit::of_estate(listing.is_broken(), listing.is_complete()))
}
