//! What `grant` and `revoke` share: their requests, and the forms of their answer.

use std::io::Write;

use anyhow::bail;

use super::scope::{self, Scope};
use super::{Exit, Output};
use crate::broker::Policy;
use crate::broker::change::{Proposal, Standing, command_language};
use crate::broker::estate::is_derived;
use crate::broker::fix::{Edit, Medium, NoFix};
use crate::load::words;
use crate::model::{Decision, Request, RequestError};
use crate::report::change::Report;
use crate::report::fix;

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    /// A patch for the files, with the report on standard error
    Patch,
    /// Commands for the live system, with the report in comments
    Commands,
}

impl Format {
    /// `None` if either will do.
    pub fn medium(self, policy: &Policy) -> anyhow::Result<Option<Medium>> {
        match (self, command_language(policy)) {
            (Self::Text | Self::Json, _) => Ok(None),
            (Self::Patch, Some(_)) if Edit::targets(policy).next().is_none() => bail!(
                "no patch can change these files, which only record or wrap the rules; use `--format commands`"
            ),
            (Self::Patch, _) => Ok(Some(Medium::Files)),
            (Self::Commands, Some(_)) => Ok(Some(Medium::Commands)),
            (Self::Commands, None) => {
                bail!("this broker has no commands that change its rules; use `--format patch`")
            }
        }
    }
}

/// A normalized request for each action of `(ACTION TYPE [NAME] [KEY=VALUE]...)...`.
pub(super) fn typed(
    policy: &Policy,
    who: &Request,
    question: &[String],
) -> anyhow::Result<Vec<Request>> {
    let mut requests = Vec::new();
    for one in words::each_question(question, policy.system()) {
        let request = words::with_question(who.clone(), one, policy.system().properties())?;
        if policy.system().needs_asker(&request) {
            words::require_asker(&request)?;
        }
        requests.extend(normalized(policy, &request)?);
    }
    Ok(requests)
}

/// One for each of its actions.
pub(super) fn normalized(policy: &Policy, request: &Request) -> Result<Vec<Request>, RequestError> {
    if is_derived(request) {
        return Err(RequestError(format!(
            "`{}` is no single authority; `authz explain` shows its steps, and the cheapest way to cut them",
            request.action
        )));
    }
    scope::require_plain(request)?;
    let normalize = |each: Request| {
        let each = Request {
            qmgr: None,
            from: None,
            ..each
        };
        Ok(policy.system().normalize(&each)?.into_owned())
    };
    words::each_action(request).map(normalize).collect()
}

/// Fails if the request is for another queue manager than the one that is changed.
pub(super) fn require_member(scope: &Scope, request: &Request) -> Result<(), RequestError> {
    let named = request.qmgr.as_ref().map(|name| scope.estate.find(name));
    match named.transpose()? {
        Some(at) if at != scope.chosen.unwrap_or_default() => Err(RequestError(
            "this request is for another queue manager, and a change is for one".to_owned(),
        )),
        _ => Ok(()),
    }
}

pub(super) fn answer(
    policy: &Policy,
    proposal: &Proposal,
    wanted: Decision,
    format: Format,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let report = Report {
        policy,
        proposal,
        wanted,
        verbose: output.verbose,
    };
    match (format, command_language(policy)) {
        (Format::Json, _) => output.answer(report.json(), &[policy]),
        (Format::Commands, Some(dialect)) => output.write_all(report.script(dialect).as_bytes())?,
        (Format::Patch, _) => match fix::patch(policy, proposal.after(policy)) {
            Ok(patch) => {
                output.tell(&report.beside_patch());
                output.write_all(patch.as_bytes())?;
            }
            Err(NoFix(why)) => bail!("{why}; `--format text` shows the change"),
        },
        _ => output.print(&report.text()),
    }
    Ok(match proposal.standing() {
        Standing::Proven | Standing::NotNeeded => Exit::Yes,
        Standing::Refused => Exit::No,
        Standing::NotProven => Exit::Unknown,
    })
}
