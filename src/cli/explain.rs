mod redacted;
mod replay;

use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

use super::output::rank;
use super::routes::{self, Form};
use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs, input, scope};
use crate::broker::Policy;
use crate::broker::estate::is_derived;
use crate::broker::fix::{Goal, NoFix, fix};
use crate::load::files;
use crate::model::{Decision, Detail, Request, RequestError};
use crate::redact::{Redaction, Whose};
use crate::report::explain::Explanation;
use crate::report::layout::{Markup, joined};
use crate::report::{self, verdict};

/// Answer a request and show why, with what else would fail and the smallest fix
#[derive(clap::Args)]
#[command(
    override_usage = "authz explain [OPTIONS] -f <PATH> -u <ID> <ACTION> <TYPE> [NAME] [KEY=VALUE]...\n       \
        authz explain [OPTIONS] -f <PATH> --log <FILE>",
    after_help = "Examples:\n  authz explain -f epub.acf2 -u APP1 subscribe topic EPUB/news\n  \
        authz explain -f qm1.mqsc --members /etc/group --log AMQERR01.LOG --format markdown\n  \
        authz explain -f qm1.mqsc -g apps put queue PAY.IN --redact --format policy"
)]
pub(super) struct Args {
    /// ACTION TYPE [NAME] [KEY=VALUE]..., in the system's own words; put,get asks for both
    #[arg(
        value_name = "REQUEST",
        required_unless_present = "log",
        conflicts_with = "log"
    )]
    question: Vec<String>,
    /// Explain each refusal in this log, or in these events or this trace; - for standard input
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
    #[arg(
        long,
        default_value = "text",
        requires_if("policy", "redact"),
        help_heading = "Output"
    )]
    format: Format,
    /// Replace the names of others, or with =all the asker's too; `--format policy` prints the rules so
    #[arg(
        long,
        value_name = "WHOSE",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "others",
        help_heading = "Output"
    )]
    redact: Option<Redact>,
}

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
enum Redact {
    Others,
    All,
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
    Policy,
}

impl Format {
    /// `None` if it is not for people.
    fn markup(self) -> Option<Markup> {
        match self {
            Self::Text => Some(Markup::Text),
            Self::Markdown => Some(Markup::Markdown),
            Self::Json | Self::Patch | Self::Policy => None,
        }
    }
}

/// Where explanations come from.
#[derive(Clone, Copy)]
enum Teller<'a> {
    Plain(&'a Policy),
    Redacted(&'a Redaction<'a>),
}

impl<'a> Teller<'a> {
    fn policy(self) -> &'a Policy {
        match self {
            Self::Plain(policy) => policy,
            Self::Redacted(redaction) => &redaction.policy,
        }
    }

    fn explain(self, request: &Request, wanted: Decision) -> Result<Explanation, RequestError> {
        match self {
            Self::Plain(policy) => Explanation::new(policy, request, wanted),
            Self::Redacted(redaction) => redaction.explain(request, wanted),
        }
    }

    /// A redacted patch would fit no file, and its context would show the rules of others.
    fn json(self, mut answer: Value) -> Value {
        if let (Self::Redacted(_), Some(patch)) = (self, answer.pointer_mut("/fix/patch")) {
            *patch = Value::Null;
        }
        answer
    }
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let wanted = match args.expect {
        Wanted::Allow => Decision::Allow,
        Wanted::Deny => Decision::Deny,
    };
    if let Some(redact) = args.redact {
        let whose = match (redact, args.format) {
            (Redact::All, _) | (_, Format::Policy) => Whose::All,
            (Redact::Others, _) => Whose::Others,
        };
        return redacted::run(args, whose, wanted, output);
    }
    let scope = args.policy.scope(args.log.as_deref(), output)?;
    if let Some(path) = &args.log {
        scope::require_plain(&scope.asker(args.who.given())?)?;
        let (policy, options) = scope.only_one("a log")?;
        let mut log = input::read_log(path, options, policy, &args.who.given())?;
        let name = files::display_name(path);
        replay::keep_refusals(&name, &mut log, args.format, output)?;
        return replay::run(
            Teller::Plain(policy),
            &name,
            &log,
            args.format,
            wanted,
            output,
        );
    }
    let asked = scope.request(args.who.given(), &args.question)?;
    if is_derived(&asked) {
        let form = match (args.format.markup(), args.format) {
            (Some(markup), _) => Form::ForPeople(markup),
            (None, Format::Patch) => Form::Patch,
            (None, _) => Form::Json,
        };
        return routes::explain(&scope.estate, &asked, form, output);
    }
    scope::require_plain(&asked)?;
    let (policy, _) = scope.only_one("`explain`, unlike `check`,")?;
    let requests = args.who.requests(policy, &args.question)?;
    if args.format == Format::Patch {
        return patch(policy, &requests, wanted, output);
    }
    answer(
        Teller::Plain(policy),
        &requests,
        args.format,
        wanted,
        output,
    )
}

fn answer(
    teller: Teller<'_>,
    requests: &[Request],
    format: Format,
    wanted: Decision,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let policy = teller.policy();
    let explanations = requests.iter().map(|asked| teller.explain(asked, wanted));
    let mut explanations = super::progress::during("explaining", policy, || {
        explanations.collect::<Result<Vec<_>, _>>()
    })?;
    explanations.sort_by_key(|explanation| rank(explanation.outcome.decision));
    let Some(first) = explanations.first() else {
        return Ok(Exit::Unusable);
    };
    match (format.markup(), teller) {
        (Some(markup), _) => {
            let render = |part: &Explanation| part.render(policy, markup, output.verbose);
            let report = joined(explanations.iter().map(render), "\n");
            output.report(markup, &report);
        }
        // A `Value` would put the keys in another order.
        (None, Teller::Plain(_)) => output.json(&first.json(policy)),
        (None, _) => output.json(&teller.json(serde_json::to_value(first.json(policy))?)),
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
        match fix(&Goal::new(current, request, outcome, wanted)) {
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
