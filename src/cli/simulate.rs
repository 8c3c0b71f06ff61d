mod asking;

use std::cell::OnceCell;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{anyhow, bail};

use super::scope::Scope;
use super::{Exit, Output, PolicyArgs, input};
use crate::broker::Policy;
use crate::broker::log::Trial;
use crate::load::files;
use crate::load::logs::Log;
use crate::load::requests::{self, Case, Target};
use crate::model::{Decision, Detail, Request, Unread};
use crate::report::replay;
use crate::report::simulate::stream::{Form, Stream};
use crate::report::simulate::{self, Answer, Shortlist, Standing, Totals};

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
    /// Replay this log, trace or status display, expecting what it says; - for standard input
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
    fn stream(self, is_estate: bool) -> Option<Stream> {
        let form = match self {
            Self::Text => return None,
            Self::Jsonl => Form::JsonLines,
            Self::Json => Form::Json,
            Self::Csv => Form::Csv,
        };
        Some(Stream::new(form, is_estate))
    }
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let Some(path) = args.log.as_ref().or(args.requests.as_ref()) else {
        return Ok(Exit::Unusable);
    };
    let scope = args.policy.scope(Some(path), output)?;
    let name = files::display_name(path);
    if args.log.is_some() {
        let (policy, options) = scope.only_one("a log")?;
        let log = input::read_log(path, options, policy, &Request::default())?;
        input::take_stock_beside_unread(&name, &log, output)?;
        log.assumptions
            .iter()
            .for_each(|it| output.note(&format!("assumed: {it}")));
        return replay(policy, &log, args, output);
    }
    let input = input::open(path, args.format != Format::Text)?;
    let target = Target {
        properties: &scope.properties(),
        is_estate: scope.is_estate,
    };
    let cases = input::read_requests(&name, input, scope.options.first(), target, output)?;
    answer(&scope, &name, cases, args, output)
}

/// Decides `cases`, which come from the file `name`, in constant memory.
fn answer(
    scope: &Scope,
    name: &str,
    cases: impl Iterator<Item = anyhow::Result<Case>>,
    args: &Args,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let mut totals = Totals::default();
    let mut shortlist = Shortlist::default();
    let mut stream = args.format.stream(scope.is_estate);
    let (mut answers, network) = (Vec::new(), OnceCell::new());
    for case in cases {
        let mut case = case?;
        case.expect = case.expect.or(args.expect);
        // With nobody reading, the rest is still decided, for the sake of the exit code.
        let mut stream = stream.as_mut().filter(|_| !output.is_closed());
        let detail = stream.as_ref().map_or(Detail::Verdict, |_| Detail::Reason);
        let (line, is_last_at_hand) = (case.line, case.is_last_at_hand);
        asking::each((scope, &network), case, detail, &mut answers)
            .map_err(|error| anyhow!("{name}:{line}: {error}"))?;
        for (case, answer) in answers.drain(..) {
            totals.add(case.expect, answer.outcome.decision);
            match &mut stream {
                Some(stream) => output.write_all(stream.answer(&case, &answer)?)?,
                None => shortlist.offer(case, answer.outcome.decision),
            }
        }
        if stream.is_some() && is_last_at_hand {
            output.flush()?;
        } else if output.is_closed() && totals.failed > 0 {
            break;
        }
    }
    if totals.requests == 0 {
        bail!("`{name}` holds no request");
    }
    let mut rows = Vec::new();
    if stream.is_none() {
        for case in shortlist.cases() {
            let answer = asking::one((scope, &network), &case.request, Detail::Reason);
            rows.push((case, answer.unwrap_or_else(asking::unasked)));
        }
    }
    finish(&scope.estate.unread(), &totals, stream, &rows, output)
}

/// Answers each record of a log, expecting what the log says unless `--expect` says otherwise.
fn replay(policy: &Policy, log: &Log, args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let mut totals = Totals::default();
    let mut stream = args.format.stream(false);
    let mut rows = Vec::new();
    let read = log.entries.iter().map(|entry| {
        let trial = Trial::of(entry, policy);
        let (request, mut outcome) = trial.verdict(entry, policy);
        let remarks = replay::lacking(entry)
            .filter(|_| !matches!(trial, Trial::Settled(_)))
            .into_iter()
            .chain(policy.replay().remarks(entry));
        remarks.for_each(|remark| outcome.story.reason += &format!("; {remark}"));
        let assumed = policy.replay().assumption(entry.evidence);
        outcome.story.assumptions.extend(assumed.map(str::to_owned));
        let request = request.unwrap_or(&entry.request).clone();
        (
            entry.line,
            entry.count,
            request,
            args.expect.or(entry.decision),
            outcome,
        )
    });
    // Nothing is expected of these, so that no `--expect` lets them pass.
    let unread = log.unread.iter().map(|unread| {
        let user = Request::new(unread.what.user.as_deref().unwrap_or_default(), "", "", "");
        (
            unread.line,
            unread.count,
            user,
            None,
            replay::unread_outcome(unread),
        )
    });
    for (line, count, request, expect, outcome) in read.chain(unread) {
        let case = Case {
            line,
            request,
            expect,
            count: Some(count),
            is_last_at_hand: false,
        };
        totals.add(case.expect, outcome.decision);
        let answer = Answer {
            outcome,
            policy: Some(policy),
        };
        match &mut stream {
            Some(stream) => output.write_all(stream.answer(&case, &answer)?)?,
            None => rows.push((case, answer)),
        }
    }
    rows.sort_by_key(|(case, answer)| Standing::of(case.expect, answer.outcome.decision));
    rows.truncate(simulate::MOST_ROWS);
    let mut unread = Vec::from_iter(policy.unread.listed().into_iter().cloned());
    unread.extend(log.unread.iter().map(|it| log.listed(it)));
    finish(&unread, &totals, stream, &rows, output)
}

/// Ends the stream or, if there is none, prints `rows` as a table.
fn finish(
    unread: &[Unread],
    totals: &Totals,
    stream: Option<Stream>,
    rows: &[(Case, Answer<'_>)],
    output: &mut Output,
) -> anyhow::Result<Exit> {
    match stream {
        Some(stream) => output.write_all(stream.end(unread, totals)?.as_bytes())?,
        None => output.print(&simulate::text(totals, rows, output.verbose)),
    }
    Ok(match (totals.failed, totals.unsettled) {
        (0, 0) => Exit::Yes,
        (0, _) => Exit::Unknown,
        _ => Exit::No,
    })
}
