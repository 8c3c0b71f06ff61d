use anyhow::ensure;

use super::output::GrantsFormat;
use super::scope::Scope;
use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs, progress, routes};
use crate::analysis::{self, Access};
use crate::broker::Policy;
use crate::broker::estate::is_derived;
use crate::load::words;
use crate::model::{Request, RequestError};
use crate::report::audit::what_can::WhatCan;

/// List all that a user or a group may do, after precedence
#[derive(clap::Args)]
#[command(
    override_usage = "authz what-can [OPTIONS] -f <PATH> -u <ID> [REQUEST]...",
    after_help = "Examples:\n  authz what-can -f qm1.mqsc -u alice -g apps\n  \
        authz what-can -f broker.acl -u bob@QPID --format csv\n  \
        authz what-can --estate dumps --from QMA -u alice\n\n\
        Exit codes: 0 answered; 2 unusable input; 3 incomplete."
)]
pub(super) struct Args {
    /// List routes instead: reach queue PATTERN, reach topic STRING or administer qmgr. --from alone lists all three
    #[arg(value_name = "REQUEST")]
    question: Vec<String>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    who: WhoArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: GrantsFormat,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let scope = args.policy.scope(None, output)?;
    let mut asked = scope.asker(args.who.asker()?)?;
    if !args.question.is_empty() {
        asked = scope.request(asked, &args.question)?;
        ensure!(
            is_derived(&asked),
            "`what-can` takes only `reach` or `administer`; `check` answers for any other action"
        );
    }
    if is_derived(&asked) || asked.from.is_some() {
        return routes::what_can(&scope.estate, &asked, args.format, output);
    }
    routes::warn_of_escalation(&scope.estate, &asked, output);
    asked.date.get_or_insert_with(words::today);
    let asker = Request {
        qmgr: None,
        from: None,
        ..asked
    };
    match scope.one() {
        Some((policy, _)) => on_one(args, policy, &asker, output),
        None => on_all(args, &scope, &asker, output),
    }
}

fn search(policy: &Policy, asker: &Request) -> Result<Access, RequestError> {
    let mut access = analysis::what_can(policy.evaluator(), asker)?;
    access.gaps.mind_unread(&policy.unread);
    Ok(access)
}

fn on_one(
    args: &Args,
    policy: &Policy,
    asker: &Request,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let access = &progress::during("searching", policy, || search(policy, asker))?;
    let sources = &policy.sources;
    let report = WhatCan {
        sources,
        asker,
        access,
    };
    if let Some(admission) = report.admission() {
        output.note(&admission);
    }
    output.grants(args.format, &report.grants(), policy, |verbose| {
        report.text(verbose)
    })?;
    Ok(Exit::of_search(false, &access.gaps))
}

fn on_all(
    args: &Args,
    scope: &Scope,
    asker: &Request,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let across = scope.ask_all("searching", |member| {
        let mut access = search(&member.policy, asker)?;
        for grant in &mut access.grants {
            grant.extent.witness.qmgr = Some(member.name.clone());
        }
        Ok(access)
    })?;
    let reports = across.map(|member, access| WhatCan {
        sources: &member.policy.sources,
        asker,
        access,
    });
    let admissions = reports.each(|it| Vec::from_iter(it.admission()), output.verbose);
    output.notes(admissions);
    let grants = reports.map(|_, report| report.grants());
    output.grants_across(args.format, &grants, |verbose| reports.text(verbose))?;
    Ok(Exit::of_estate(false, grants.is_complete()))
}
