mod replay;

use std::io::Write;
use std::path::PathBuf;

use super::output::rank;
use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs, input, policy_args};
use crate::broker::Policy;
use crate::broker::fix::{Goal, NoFix, fix};
use crate::load::files;
use crate::model::{Decision, Detail, Request};
use crate::report::explain::Explanation;
use crate::report::layout::{Markup, joined};
use crate::report::{self, verdict};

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
enum Wanted {
    Allow,
    Deny,
}

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Patch,
}

impl Format {
    /// `None` if it is not for people.
    fn markup(self) -> Option<Markup> {
        match self {
            Self::Text => Some(Markup::Text),
            Self::Markdown => Some(Markup::Markdown),
            Self::Json | Self::Patch => None,
        }
    }
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let wanted = match args.expect {
        Wanted::Allow => Decision::Allow,
        Wanted::Deny => Decision::Deny,
    };
    if let Some(path) = &args.log {
        let options = args.policy.options()?;
        input::refuse_shared(path, &options)?;
        let policy = policy_args::load(&options, output)?;
        let log = input::read_log(path, &options, &policy, &args.who.given())?;
        let name = files::display_name(path);
        return replay::run(&policy, &name, log, args.format, wanted, output);
    }
    let policy = args.policy.load(output)?;
    let requests = args.who.requests(&policy, &args.question)?;
    if args.format == Format::Patch {
        return patch(&policy, &requests, wanted, output);
    }
    let explanations = requests
        .iter()
        .map(|asked| Explanation::new(&policy, asked, wanted));
    let mut explanations = super::progress::during("explaining", &policy, || {
        explanations.collect::<Result<Vec<_>, _>>()
    })?;
    explanations.sort_by_key(|explanation| rank(explanation.outcome.decision));
    let Some(first) = explanations.first() else {
        return Ok(Exit::Unusable);
    };
    if let Some(markup) = args.format.markup() {
        let render = |part: &Explanation| part.render(&policy, markup, output.verbose);
        let report = joined(explanations.iter().map(render), "\n");
        output.report(markup, &report);
    } else {
        output.json(&first.json(&policy));
    }
    Ok(first.outcome.decision.into())
}

/// One patch for all of `requests`, each fix made on top of the last. What it changes goes to standard error.
fn patch(
    policy: &Policy,
    requests: &[Request],
    wanted: Decision,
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
            wanted,
        }) {
            None => output.note(&format!(
                "no change is offered, since {claim}: {}",
                outcome.story.reason
            )),
            Some(Err(NoFix(reason))) => {
                output.note(&format!("{claim}, and there is no safe fix: {reason}"))
            }
            Some(Ok(fix)) => {
                let on_purpose = verdict::on_purpose(&current.sources, outcome);
                output.tell(&Markup::Text.section(on_purpose.as_slice()));
                output.tell(&report::fix::beside_patch(current, &fix, output.verbose));
                mended = Some(fix.after);
            }
        }
    }
    match report::fix::patch(policy, mended.as_ref().unwrap_or(policy)) {
        Ok(patch) => output.write_all(patch.as_bytes())?,
        Err(NoFix(reason)) => output.note(&format!("{reason}; `--format text` shows the change")),
    }
    Ok(Exit::of_all(decisions))
}
