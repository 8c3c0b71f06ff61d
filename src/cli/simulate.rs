use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Exit, Output, PolicyArgs, check, policy_args, replay};
use crate::broker::Policy;
use crate::load::requests::{self, Case, Requests};
use crate::load::{Options, files, words};
use crate::model::{Decision, Detail, Outcome, Request, RequestError};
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
    refuse_shared_input(path, &options)?;
    let policy = policy_args::load(&options, output)?;
    let name = files::display_name(path);
    if args.log.is_some() {
        let log = replay::read(path, &options, &policy, &Request::default())?;
        let answers = replay::cases(&policy, &name, &log, args.expect, output)?;
        return print_answers(&policy, answers, args.format, output);
    }
    let placed = |error| anyhow!("{name}:{error}");
    let input = open(path, args.format != Format::Text)?;
    let requests =
        Requests::new(input, options.encoding, policy.system().properties()).map_err(placed)?;
    for line in requests.titles() {
        output.note(&format!(
            "{name}:{line} stands above the header, and is taken for a title"
        ));
    }
    answer(
        &policy,
        &name,
        requests.map(|case| case.map_err(placed)),
        args,
        output,
    )
}

pub(super) fn refuse_shared_input(requests: &Path, options: &Options) -> anyhow::Result<()> {
    let mut inputs = options.files.iter().chain(&options.members);
    if is_standard_input(requests) && inputs.any(|path| is_standard_input(path)) {
        bail!("standard input cannot hold both the policy and the requests");
    }
    Ok(())
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new(files::STANDARD_INPUT)
}

/// A reader that shows its progress, if standard error is a terminal that nothing else writes on.
pub(super) fn open(path: &Path, streams_answers: bool) -> anyhow::Result<Box<dyn Read>> {
    let (input, size): (Box<dyn Read>, _) = if is_standard_input(path) {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path).map_err(|error| files::unreadable(path, &error))?;
        let size = file.metadata().ok().filter(|about| about.is_file());
        (Box::new(file), size.map(|about| about.len()))
    };
    let is_shared = streams_answers && io::stdout().is_terminal();
    let (bar, template) = match size {
        _ if is_shared || !io::stderr().is_terminal() => return Ok(input),
        Some(size) if size < 1 << 20 => return Ok(input),
        Some(size) => (
            ProgressBar::new(size),
            "{bar:40} {bytes} of {total_bytes}, {eta} left",
        ),
        None if io::stdin().is_terminal() && is_standard_input(path) => return Ok(input),
        None => (ProgressBar::new_spinner(), "{spinner} {bytes} read"),
    };
    let bar = bar.with_style(ProgressStyle::with_template(template)?);
    Ok(Box::new(
        bar.with_finish(ProgressFinish::AndClear).wrap_read(input),
    ))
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
        let stream = stream.as_mut().filter(|_| !output.is_closed());
        let detail = stream.as_ref().map_or(Detail::Verdict, |_| Detail::Reason);
        let outcome = decide(policy, &case.request, detail)
            .map_err(|error| anyhow!("{name}:{}: {error}", case.line))?;
        totals.add(case.expect, outcome.decision);
        if let Some(stream) = stream {
            output.write_all(stream.answer(&policy.sources, &case, &outcome)?)?;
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
    match stream {
        Some(stream) => output.write_all(stream.end(&totals)?.as_bytes())?,
        None => {
            let mut rows = Vec::new();
            for case in shortlist.cases() {
                rows.push((case, decide(policy, &case.request, Detail::Reason)?));
            }
            output.print(&simulate::text(
                &policy.sources,
                &totals,
                &rows,
                output.verbose,
            ));
        }
    }
    Ok(exit(&totals))
}

/// Prints answers that are all at hand, as those to a log are.
fn print_answers(
    policy: &Policy,
    mut answers: Vec<(Case, Outcome)>,
    format: Format,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let mut totals = Totals::default();
    answers
        .iter()
        .for_each(|(case, outcome)| totals.add(case.expect, outcome.decision));
    if let Some(mut stream) = format.stream() {
        for (case, outcome) in &answers {
            output.write_all(stream.answer(&policy.sources, case, outcome)?)?;
        }
        output.write_all(stream.end(&totals)?.as_bytes())?;
    } else {
        answers.sort_by_key(|(case, outcome)| Standing::of(case.expect, outcome.decision));
        let rows: Vec<_> = answers
            .iter()
            .take(simulate::MOST_ROWS)
            .map(|(case, outcome)| (case, outcome.clone()))
            .collect();
        output.print(&simulate::text(
            &policy.sources,
            &totals,
            &rows,
            output.verbose,
        ));
    }
    Ok(exit(&totals))
}

fn exit(totals: &Totals) -> Exit {
    match (totals.failed, totals.unsettled) {
        (0, 0) => Exit::Yes,
        (0, _) => Exit::Unknown,
        _ => Exit::No,
    }
}

/// As in `check`, `put,get` asks for both.
fn decide(policy: &Policy, request: &Request, detail: Detail) -> Result<Outcome, RequestError> {
    if !request.action.contains(',') {
        return policy.decide(request, detail);
    }
    let each = words::each_action(request).map(|each| policy.decide(&each, detail));
    let outcomes = each.collect::<Result<Vec<_>, _>>()?.into_iter();
    let weakest = outcomes.min_by_key(|outcome| check::rank(outcome.decision));
    weakest.ok_or_else(|| RequestError("this request has no action".into()))
}
