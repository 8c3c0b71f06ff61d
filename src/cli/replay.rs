//! `explain --log` and `simulate --log`.

use std::io::Write;
use std::path::Path;

use anyhow::{anyhow, bail};

use super::explain::{self, Format, Wanted};
use super::{Exit, Output, check, simulate};
use crate::broker::Policy;
use crate::broker::log::{LoggedRequest, Trial};
use crate::load::logs::{self, Log};
use crate::load::requests::Case;
use crate::load::{Options, files};
use crate::model::{Decision, Outcome, Request};
use crate::report::replay::{self, Replayed};
use crate::report::{escape, layout};

/// Entries past which a report for people waits for `-v`.
const MOST_EXPLAINED: usize = 20;

pub(super) fn read(
    path: &Path,
    options: &Options,
    policy: &Policy,
    asker: &Request,
) -> anyhow::Result<Log> {
    let input = simulate::open(path, false)?;
    logs::read(input, options.encoding, policy, asker)
        .map_err(|(line, message)| anyhow!("{}:{line}: {message}", files::display_name(path)))
}

/// Says what was passed over, and refuses a log that leaves nothing to do.
fn take_stock(name: &str, log: &Log, output: &Output) -> anyhow::Result<()> {
    replay::passed_over(log).for_each(|line| output.note(&line));
    if log.entries.is_empty() {
        bail!(replay::nothing_found(name, log));
    }
    Ok(())
}

pub(super) fn explain(
    policy: &Policy,
    name: &str,
    mut log: Log,
    format: Format,
    wanted: Wanted,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    for granted in log
        .entries
        .extract_if(.., |entry| entry.decision == Some(Decision::Allow))
    {
        *log.passed_over
            .entry("a request that was allowed")
            .or_default() += granted.count;
    }
    if log.entries.is_empty() && format == Format::Json {
        output.write_all(b"[]\n")?;
    }
    take_stock(name, &log, output)?;
    let replay = |entry| {
        let trial = Trial::of(entry, policy);
        // Where only one request can have been refused, the record is about that one.
        let outcome = trial
            .subject()
            .cloned()
            .map(Trial::Certain)
            .as_ref()
            .unwrap_or(&trial)
            .outcome(policy);
        Replayed {
            entry,
            overcome_by: trial.overcome_by(policy),
            trial,
            outcome,
            explanation: None,
        }
    };
    let mut replayed: Vec<_> = log.entries.iter().map(replay).collect();
    let decisions: Vec<_> = replayed.iter().map(|each| each.outcome.decision).collect();
    let summary = replay::summary(name, &log, &decisions);
    let shown = if output.verbose || matches!(format, Format::Json | Format::Patch) {
        usize::MAX
    } else {
        MOST_EXPLAINED
    };
    replayed.truncate(shown);
    if format == Format::Patch {
        patch(policy, &replayed, wanted, output)?;
    } else {
        for each in &mut replayed {
            let explained = each
                .trial
                .subject()
                .map(|request| explain::explain(policy, request, wanted));
            each.explanation = explained.transpose()?;
            if let Some(explanation) = each
                .explanation
                .as_mut()
                .filter(|_| each.overcome_by.is_some())
            {
                explanation.fix = None;
            }
        }
    }
    let (verbose, each) = (output.verbose, replayed.iter());
    let more = decisions.len() - replayed.len();
    let more = if more > 0 {
        format!("\n{more} more are not shown; `-v` explains them all.\n")
    } else {
        String::new()
    };
    match format {
        Format::Text => {
            let parts: String = each.map(|each| each.text(policy, verbose)).collect();
            output.print(&(layout::paragraph("", &summary) + &parts + &more));
        }
        Format::Markdown => {
            let parts: String = each.map(|each| each.markdown(policy, verbose)).collect();
            write!(output, "{}\n{parts}{more}", escape::markdown(&summary))?;
        }
        Format::Json => output.json(
            &each
                .map(|each| each.json(policy))
                .collect::<Result<Vec<_>, _>>()?,
        ),
        Format::Patch => {}
    }
    Ok(decisions
        .into_iter()
        .min_by_key(|own| check::rank(*own))
        .map_or(Exit::Unusable, Exit::from))
}

fn patch(
    policy: &Policy,
    replayed: &[Replayed<'_>],
    wanted: Wanted,
    output: &mut Output,
) -> anyhow::Result<()> {
    let mut requests = Vec::new();
    for Replayed {
        entry,
        trial,
        outcome,
        overcome_by,
        ..
    } in replayed
    {
        match trial.subject() {
            Some(_) if let Some(what) = overcome_by => output.note(&format!(
                "no change is offered for line {}, since {what} allow it",
                entry.line
            )),
            Some(request) => requests.push(request.clone()),
            None => {
                let why = replay::lacking(entry).unwrap_or_else(|| outcome.story.reason.clone());
                output.note(&format!(
                    "no change is offered for line {}, since {why}",
                    entry.line
                ));
            }
        }
    }
    explain::patch(policy, &requests, wanted, output).map(drop)
}

/// Each entry as a case that expects what the log says, unless `expect` says otherwise.
pub(super) fn cases(
    policy: &Policy,
    name: &str,
    log: &Log,
    expect: Option<Decision>,
    output: &Output,
) -> anyhow::Result<Vec<(Case, Outcome)>> {
    take_stock(name, log, output)?;
    let answer = |entry: &LoggedRequest| {
        let mut outcome = Trial::of(entry, policy).outcome(policy);
        if let Some(lacking) = replay::lacking(entry) {
            outcome.story.reason += &format!("; {lacking}");
        }
        let case = Case {
            line: entry.line,
            request: entry.request.clone(),
            expect: expect.or(entry.decision),
            count: Some(entry.count),
            is_last_at_hand: false,
        };
        (case, outcome)
    };
    Ok(log.entries.iter().map(answer).collect())
}
