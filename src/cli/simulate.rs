use std::io::Write;
use std::path::PathBuf;

use anyhow::{anyhow, bail};

use super::output::rank;
use super::{Exit, Output, PolicyArgs, input, policy_args};
use crate::broker::Policy;
use crate::broker::log::Trial;
use crate::load::logs::Log;
use crate::load::requests::{self, Case, Requests};
use crate::load::{files, words};
use crate::model::{Decision, Detail, Outcome, Request, RequestError};
use crate::report::replay;
use crate::report::simulate::stream::{Form, Stream};
use crate::report::simulate::{self, Shortlist, Standing, Totals};

/// Answer a file of requests; with `expect` in it, this is a test runner
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  authz simulate -f qm1.mqsc tests.csv\n  \
    authz simulate -f broker.acl --expect allow --format jsonl traffic.jsonl\n\n\
    Exit codes: 0 every expectation held; 1 one failed; 2 unusable input;\n\
    3 none failed, but one is unknown and was not expected to be.")]
pub(super) struct Args {
    /// JSON Lines, CSV with a header, or the words of `check` on each line; - for standard input
    #[arg(required_unless_present = "log", conflicts_with = "log")]
    requests: Option<PathBuf>,
    /// Replay this broker log, expecting what it says; - for standard input
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// What to expect of requests that do not say: allow, deny or unknown
    #[arg(long, value_name = "DECISION", value_parser = requests::decision)]
    expect: Option<Decision>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The form of the answers
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Jsonl,
    Json,
    Csv,
}

impl Format {
    fn stream(self) -> Option<Stream> {
        match self {
            Self::Text => None,
            Self::Jsonl => Some(Stream::new(Form::JsonLines)),
            Self::Json => Some(Stream::new(Form::Json)),
            Self::Csv => Some(Stream::new(Form::Csv)),
        }
    }
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let options = args.policy.options()?;
    let Some(path) = args.log.as_ref().or(args.requests.as_ref()) else {
        return Ok(Exit::Unusable);
    };
    input::refuse_shared(path, &options.files, &options.members)?;
    let policy = policy_args::load(&options, output)?;
    let name = files::display_name(path);
    if args.log.is_some() {
        let log = input::read_log(path, &options, &policy, &Request::default())?;
        input::take_stock(&name, &log, output)?;
        return replay(&policy, &log, args, output);
    }
    let placed = |error| anyhow!("{name}:{error}");
    let input = input::open(path, args.format != Format::Text)?;
    let requests =
        Requests::new(input, options.encoding, policy.system().properties()).map_err(placed)?;
    for line in requests.titles() {
        output.note(&format!(
            "{name}:{line} stands above the header, and is taken for a title"
        ));
    }
    let cases = requests.map(|case| case.map_err(placed));
    answer(&policy, &name, cases, args, output)
}

/// Decides `cases`, which come from the file `name`, in constant memory.
fn answer(
    policy: &Policy,
    name: &str,
    cases: impl Iterator<Item = anyhow::Result<Case>>,
    args: &Args,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let mut totals = Totals::default();
    let mut shortlist = Shortlist::default();
    let mut stream = args.format.stream();
    for case in cases {
        let mut case = case?;
        case.expect = case.expect.or(args.expect);
        // With nobody reading, the rest is still decided, for the sake of the exit code.
        let stream = if output.is_closed() {
            None
        } else {
            stream.as_mut()
        };
        let detail = stream.as_ref().map_or(Detail::Verdict, |_| Detail::Reason);
        let outcome = decide(policy, &case.request, detail)
            .map_err(|error| anyhow!("{name}:{}: {error}", case.line))?;
        totals.add(case.expect, outcome.decision);
        if let Some(stream) = stream {
            output.write_all(stream.answer(policy, &case, &outcome)?)?;
            if case.is_last_at_hand {
                output.flush()?;
            }
        } else if output.is_closed() && totals.failed > 0 {
            break;
        } else {
            shortlist.offer(case, outcome.decision);
        }
    }
    if totals.requests == 0 {
        bail!("`{name}` holds no request");
    }
    let mut rows = Vec::new();
    if stream.is_none() {
        for case in shortlist.cases() {
            let outcome = decide(policy, &case.request, Detail::Reason)?;
            rows.push((case, outcome));
        }
    }
    finish(policy, &totals, stream, &rows, output)
}

/// Answers each record of a log, expecting what the log says unless `--expect` says otherwise.
fn replay(policy: &Policy, log: &Log, args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let mut totals = Totals::default();
    let mut stream = args.format.stream();
    let mut rows = Vec::new();
    for entry in &log.entries {
        let mut outcome = Trial::of(entry, policy).outcome(policy);
        if let Some(lacking) = replay::lacking(entry) {
            outcome.story.reason += &format!("; {lacking}");
        }
        let case = Case {
            line: entry.line,
            request: entry.request.clone(),
            expect: args.expect.or(entry.decision),
            count: Some(entry.count),
            is_last_at_hand: false,
        };
        totals.add(case.expect, outcome.decision);
        match &mut stream {
            Some(stream) => output.write_all(stream.answer(policy, &case, &outcome)?)?,
            None => rows.push((case, outcome)),
        }
    }
    rows.sort_by_key(|(case, outcome)| Standing::of(case.expect, outcome.decision));
    rows.truncate(simulate::MOST_ROWS);
    finish(policy, &totals, stream, &rows, output)
}

/// Ends the stream or, if there is none, prints `rows` as a table.
fn finish(
    policy: &Policy,
    totals: &Totals,
    stream: Option<Stream>,
    rows: &[(Case, Outcome)],
    output: &mut Output,
) -> anyhow::Result<Exit> {
    match stream {
        Some(stream) => output.write_all(stream.end(policy, totals)?.as_bytes())?,
        None => output.print(&simulate::text(
            &policy.sources,
            totals,
            rows,
            output.verbose,
        )),
    }
    Ok(match (totals.failed, totals.unsettled) {
        (0, 0) => Exit::Yes,
        (0, _) => Exit::Unknown,
        _ => Exit::No,
    })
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
