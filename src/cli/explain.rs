use std::io::Write;
use std::path::PathBuf;

use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs, check, policy_args, replay, simulate};
use crate::analysis::near_misses;
use crate::broker::Policy;
use crate::broker::fix::{Goal, NoFix, fix};
use crate::load::files;
use crate::model::{Decision, Detail, Request, RequestError};
use crate::report::explain::Explanation;
use crate::report::{self, layout, verdict};

/// Answer a request and show why, with what else would fail and the smallest fix
#[derive(clap::Args)]
#[command(
    override_usage = "authz explain [OPTIONS] -f <PATH> -u <ID> <ACTION> <TYPE> [NAME] [KEY=VALUE]...\n       \
        authz explain [OPTIONS] -f <PATH> --log <FILE>",
    after_help = "Examples:\n  authz explain -f epub.acf2 -u APP1 subscribe topic EPUB/news\n  \
        authz explain -f qm1.mqsc --members /etc/group --log AMQERR01.LOG --format markdown"
)]
pub(super) struct Args {
    /// ACTION TYPE [NAME] [KEY=VALUE]..., in the system's own words; put,get asks for both
    #[arg(
        value_name = "REQUEST",
        required_unless_present = "log",
        conflicts_with = "log"
    )]
    question: Vec<String>,
    /// Explain each refusal in this broker log; - for standard input
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The verdict that a fix should bring about
    #[arg(long, default_value = "allow", value_name = "VERDICT")]
    expect: Wanted,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    who: WhoArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub(super) enum Wanted {
    Allow,
    Deny,
}

impl From<Wanted> for Decision {
    fn from(wanted: Wanted) -> Self {
        match wanted {
            Wanted::Allow => Self::Allow,
            Wanted::Deny => Self::Deny,
        }
    }
}

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Markdown,
    Patch,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    if let Some(path) = &args.log {
        let options = args.policy.options()?;
        simulate::refuse_shared_input(path, &options)?;
        let policy = policy_args::load(&options, output)?;
        let log = replay::read(path, &options, &policy, &args.who.given())?;
        return replay::explain(
            &policy,
            &files::display_name(path),
            log,
            args.format,
            args.expect,
            output,
        );
    }
    let policy = args.policy.load(output)?;
    let requests = args.who.requests(&policy, &args.question)?;
    if args.format == Format::Patch {
        return patch(&policy, &requests, args.expect, output);
    }
    let explanations = requests
        .iter()
        .map(|request| explain(&policy, request, args.expect));
    let mut explanations = super::progress::during("explaining", &policy, || {
        explanations.collect::<Result<Vec<_>, _>>()
    })?;
    explanations.sort_by_key(|each| check::rank(each.outcome.decision));
    let Some(first) = explanations.first() else {
        return Ok(Exit::Unusable);
    };
    let each = |render: fn(&Explanation, &Policy, bool) -> String| {
        let parts = explanations
            .iter()
            .map(|each| render(each, &policy, output.verbose));
        parts.collect::<Vec<_>>().join("\n")
    };
    match args.format {
        Format::Text | Format::Patch => output.print(&each(Explanation::text)),
        Format::Markdown => output.write_all(each(Explanation::markdown).as_bytes())?,
        Format::Json => output.json(&first.json(&policy)),
    }
    Ok(first.outcome.decision.into())
}

/// One patch for all of `requests`, each fix made on top of the last. What it changes goes to standard error.
pub(super) fn patch(
    policy: &Policy,
    requests: &[Request],
    wanted: Wanted,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let mut mended: Option<Policy> = None;
    let mut decisions = Vec::new();
    for request in requests {
        decisions.push(policy.decide(request, Detail::Verdict)?.decision);
        let current = mended.as_ref().unwrap_or(policy);
        let request = &*current.system().normalize(request)?;
        let outcome = &current.decide(request, Detail::Trace)?;
        let claim = verdict::claim(current.system(), request, outcome);
        match fix(&Goal {
            policy: current,
            request,
            outcome,
            wanted: wanted.into(),
        }) {
            None => output.note(&format!(
                "no change is offered, since {claim}: {}",
                outcome.story.reason
            )),
            Some(Err(NoFix(reason))) => {
                output.note(&format!("{claim}, and there is no safe fix: {reason}"))
            }
            Some(Ok(fix)) => {
                let (title, lines) = report::fix::effects(&fix, output.verbose);
                output.tell(
                    &(layout::heading(&format!("Fix: {}", fix.summary))
                        + &layout::list(title, &lines)),
                );
                mended = Some(fix.after);
            }
        }
    }
    match report::fix::patch(policy, mended.as_ref().unwrap_or(policy)) {
        Ok(patch) => output.write_all(patch.as_bytes())?,
        Err(NoFix(reason)) => output.note(&format!("{reason}; `--format text` shows the change")),
    }
    Ok(decisions
        .into_iter()
        .min_by_key(|own| check::rank(*own))
        .map_or(Exit::Unusable, Exit::from))
}

/// All that there is to say about one request.
pub(super) fn explain(
    policy: &Policy,
    request: &Request,
    wanted: Wanted,
) -> Result<Explanation, RequestError> {
    let request = policy.system().normalize(request)?.into_owned();
    let outcome = policy.decide(&request, Detail::Trace)?;
    let related = policy
        .system()
        .related(&request)
        .into_iter()
        .filter_map(|related| {
            let outcome = policy.decide(&related.request, Detail::Reason).ok()?;
            (outcome.decision != Decision::Allow).then_some((related, outcome))
        });
    let is_denied = outcome.decision == Decision::Deny;
    Ok(Explanation {
        near_misses: if is_denied {
            near_misses(policy.evaluator(), &request)
        } else {
            Vec::new()
        },
        fix: fix(&Goal {
            policy,
            request: &request,
            outcome: &outcome,
            wanted: wanted.into(),
        }),
        related: related.collect(),
        request,
        outcome,
    })
}
