use super::output::rank;
use super::routes::{self, Form};
use super::scope::{self, Scope};
use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs};
use crate::broker::Policy;
use crate::broker::estate::is_derived;
use crate::model::{Decision, Detail, Outcome, Request, RequestError};
use crate::report::across::check::Verdicts;
use crate::report::layout::{Markup, joined};
use crate::report::verdict::{self, VerdictJson};

/// Answer one request with a line and an exit code: 0 allow, 1 deny, 3 unknown
#[derive(clap::Args)]
#[command(
    override_usage = "authz check [OPTIONS] -f <PATH> -u <ID> <ACTION> <TYPE> [NAME] [KEY=VALUE]...",
    after_help = "Examples:\n  authz check -f qm1.mqsc -u alice -g apps put,get queue PAY.IN\n  \
        authz check -f broker.acl -u bob@QPID publish exchange events routingkey=eu.orders\n  \
        authz check --estate dumps -g apps connect qmgr\n  \
        authz check --estate dumps -m QMB --from QMA -u alice reach queue PAY.IN"
)]
pub(super) struct Args {
    /// ACTION TYPE [NAME] [KEY=VALUE]..., in the system's own words; put,get asks for both
    #[arg(value_name = "REQUEST", required = true)]
    question: Vec<String>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    who: WhoArgs,
    /// Print no answer; the exit code tells it
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let scope = args.policy.scope(None, output)?;
    let asked = scope.request(args.who.given(), &args.question)?;
    if is_derived(&asked) {
        let form = match args.format {
            _ if args.quiet => Form::Nothing,
            Format::Text => Form::ForPeople(Markup::Text),
            Format::Json => Form::Json,
        };
        return routes::check(&scope.estate, &asked, form, output);
    }
    scope::require_plain(&asked)?;
    match scope.one() {
        Some((policy, _)) => on_one(args, policy, output),
        None => on_all(args, &scope, &asked, output),
    }
}

/// The answer for each action, the one that speaks for all first.
fn decide(args: &Args, policy: &Policy) -> Result<Vec<(Outcome, Request)>, RequestError> {
    let mut answers = Vec::new();
    for request in args.who.requests(policy, &args.question)? {
        answers.push((policy.decide(&request, Detail::Reason)?, request));
    }
    answers.sort_by_key(|(outcome, _)| rank(outcome.decision));
    Ok(answers)
}

fn on_all(
    args: &Args,
    scope: &Scope,
    request: &Request,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let across = &scope.ask_all("deciding", |member| {
        let weakest = decide(args, &member.policy)?.into_iter().next();
        weakest.ok_or_else(|| RequestError("this request has no action".into()))
    })?;
    let decisions = across.answers.iter().map(|(_, (it, _))| it.decision);
    let decisions = decisions.chain((!across.is_whole()).then_some(Decision::Unknown));
    let decision = decisions
        .min_by_key(|it| rank(*it))
        .unwrap_or(Decision::Unknown);
    let report = Verdicts {
        request,
        decision,
        across,
    };
    match args.format {
        _ if args.quiet => {}
        Format::Json => output.answer_for_all(report.json(), &scope.estate),
        Format::Text => output.print(&report.text(output.verbose)),
    }
    if output.verbose {
        for line in across.each(|(outcome, _)| outcome.story.assumptions.clone(), true) {
            output.note(&format!("assumed on {line}"));
        }
    }
    Ok(decision.into())
}

fn on_one(args: &Args, policy: &Policy, output: &mut Output) -> anyhow::Result<Exit> {
    let answers = decide(args, policy)?;
    let Some(((outcome, request), others)) = answers.split_first() else {
        return Ok(Exit::Unusable);
    };
    match args.format {
        _ if args.quiet => {}
        Format::Json => output.answer(VerdictJson::new(&policy.sources, outcome), &[policy]),
        Format::Text => {
            let mut claim = verdict::claim(policy.system(), request, outcome);
            if outcome.decision == Decision::Allow && !others.is_empty() {
                let actions = others.iter().map(|(_, other)| other.action.as_str());
                claim += &format!(" (and {})", joined(actions, ", "));
            }
            claim += &format!(": {}", outcome.story.reason);
            output.print(&verdict::line(outcome.decision, &claim));
        }
    }
    if output.verbose {
        for assumption in &outcome.story.assumptions {
            output.note(&format!("assumed: {assumption}"));
        }
    }
    Ok(outcome.decision.into())
}
