use std::net::IpAddr;

use jiff::civil::Date;

use super::output::GrantsFormat;
use super::scope::{self, Scope};
use super::{Exit, Output, PolicyArgs, progress, routes};
use crate::analysis::{self, Holders, Only};
use crate::broker::Policy;
use crate::broker::estate::is_derived;
use crate::load::words;
use crate::model::{Request, RequestError};
use crate::report::audit::who_can::WhoCan;
use crate::report::gaps;

/// List everyone who may do something, and by which rule
#[derive(clap::Args)]
#[command(
    override_usage = "authz who-can [OPTIONS] -f <PATH> <ACTION> <TYPE> [NAME] [KEY=VALUE]...",
    after_help = "Examples:\n  authz who-can -f qm1.mqsc --members /etc/group get,browse queue 'PAY.**'\n  \
        authz who-can -f qm1.mqsc put queue PAY.IN --only payments --only mqm\n  \
        authz who-can --estate dumps administer qmgr --only mqm\n\n\
        Exit codes: 0 answered; 1 --only is broken; 2 unusable input; 3 incomplete."
)]
pub(super) struct Args {
    /// ACTION TYPE [NAME] [KEY=VALUE]...; put,get asks for either, and NAME may hold the system's wildcards
    #[arg(value_name = "REQUEST", required = true)]
    question: Vec<String>,
    /// Exit 1 if anyone else can; repeat it. A user or a group; write user:NAME or group:NAME to mean only one, and channel:NAME for the callers of a channel
    #[arg(long, value_name = "SUBJECT")]
    only: Vec<String>,
    /// Only from this IP address [default: any]
    #[arg(long, value_name = "ADDRESS", value_parser = words::address)]
    host: Option<IpAddr>,
    /// The day to ask about [default: today]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = words::date)]
    date: Option<Date>,
    /// For reach and administer, the queue manager that the users are connected to [default: any]
    #[arg(long, value_name = "QMGR")]
    from: Option<String>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: GrantsFormat,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let scope = args.policy.scope(None, output)?;
    let circumstances = Request {
        host: args.host,
        date: Some(args.date.unwrap_or_else(words::today)),
        ..Request::default()
    };
    let from = args.from.as_deref().map(Into::into);
    let asked = scope.request(
        Request {
            from,
            ..circumstances.clone()
        },
        &args.question,
    )?;
    if is_derived(&asked) {
        let asked = Request {
            date: None,
            ..asked
        };
        return routes::who_can(&scope.estate, &asked, &args.only, args.format, output);
    }
    scope::require_plain(&asked)?;
    match scope.one() {
        Some((policy, _)) => on_one(args, policy, &circumstances, output),
        None => on_all(args, &scope, &circumstances, output),
    }
}

fn on_one(
    args: &Args,
    policy: &Policy,
    circumstances: &Request,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let answer = progress::during("searching", policy, || search(args, policy, circumstances))?;
    answer.notes.iter().for_each(|note| output.note(note));
    let report = answer.report(args, policy);
    output.grants(args.format, &report.grants(), policy, |verbose| {
        report.text(verbose)
    })?;
    Ok(answer.exit())
}

fn on_all(
    args: &Args,
    scope: &Scope,
    circumstances: &Request,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let across = scope.ask_all("searching", |member| {
        let mut answer = search(args, &member.policy, circumstances)?;
        for holder in &mut answer.found.holders {
            holder.grant.extent.witness.qmgr = Some(member.name.clone());
        }
        Ok(answer)
    })?;
    output.notes(across.each(|answer| answer.notes.clone(), output.verbose));
    let reports = across.map(|member, answer| answer.report(args, &member.policy));
    let grants = reports.map(|_, report| report.grants());
    output.grants_across(args.format, &grants, |verbose| reports.text(verbose))?;
    let is_broken = across.answers.iter().any(|(_, it)| it.exit() == Exit::No);
    Ok(Exit::of_estate(is_broken, grants.is_complete()))
}

/// What one policy says.
struct Answer {
    found: Holders,
    /// For each holder, whether `--only` permits it.
    permitted: Vec<bool>,
    notes: Vec<String>,
}

impl Answer {
    fn report<'a>(&'a self, args: &Args, policy: &'a Policy) -> WhoCan<'a> {
        WhoCan {
            sources: &policy.sources,
            found: &self.found,
            permitted: &self.permitted,
            has_only: !args.only.is_empty(),
        }
    }

    fn exit(&self) -> Exit {
        Exit::of_search(self.permitted.contains(&false), &self.found.gaps)
    }
}

fn search(args: &Args, policy: &Policy, circumstances: &Request) -> Result<Answer, RequestError> {
    let properties = policy.system().properties();
    let request = words::with_question(circumstances.clone(), &args.question, properties)?;
    let requests: Vec<_> = words::each_action(&request).collect();
    let mut found = analysis::who_can(policy.evaluator(), &requests)?;
    found.gaps.mind_unread(&policy.unread);
    let mut notes = Vec::from_iter(found.notes.iter().cloned());
    let mut permitted = Vec::new();
    if !args.only.is_empty() {
        let only = Only::new(policy.evaluator(), &args.only, &found);
        permitted = only.verdicts();
        if only.excuses_all_gaps() {
            for reason in gaps::reasons(&std::mem::take(&mut found.gaps)) {
                notes.push(format!(
                    "open, but only for those who are permitted: {reason}"
                ));
            }
        }
    }
    Ok(Answer {
        found,
        permitted,
        notes,
    })
}
