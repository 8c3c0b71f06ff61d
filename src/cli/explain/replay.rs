//! `explain --log`.

use std::io::Write;

use super::{Format, Teller};
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::broker::log::{Diagnosis, LoggedRequest, Trial};
use crate::cli::{Exit, Output, input};
use crate::load::logs::Log;
use crate::model::Decision;
use crate::report::escape;
use crate::report::layout::{self, Markup};
use crate::report::replay::{self, Replayed};

/// Entries past which a report for people waits for `-v`.
const MOST_EXPLAINED: usize = 20;

/// Says what else the log holds, and fails if no refusal is left.
pub(super) fn keep_refusals(
    name: &str,
    log: &mut Log,
    format: Format,
    output: &mut Output,
) -> anyhow::Result<()> {
    let is_granted = |entry: &mut LoggedRequest| entry.decision == Some(Decision::Allow);
    for granted in log.entries.extract_if(.., is_granted) {
        let about = "a request that was allowed";
        *log.passed_over.entry(about).or_default() += granted.count;
    }
    if log.entries.is_empty() && log.unread.is_empty() && format == Format::Json {
        output.write_all(b"[]\n")?;
    }
    input::take_stock_beside_unread(name, log, output)
}

pub(super) fn run(
    teller: Teller<'_>,
    name: &str,
    log: &Log,
    format: Format,
    wanted: Decision,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let policy = teller.policy();
    let replay = |entry| {
        let trial = Trial::of(entry, policy);
        // Where only one request can have been refused, the record is about that one.
        let outcome = match trial.subject() {
            Some(request) => Trial::Certain(request.clone().into()).outcome(policy),
            None => trial.outcome(policy),
        };
        Replayed {
            entry,
            overcome_by: trial.overcome_by(policy),
            diagnosis: entry.diagnose(policy),
            trial,
            outcome,
            explanation: None,
        }
    };
    let shows_all = output.verbose || matches!(format, Format::Json | Format::Patch);
    let mut shown = Vec::from_iter(&log.entries);
    let hidden = layout::cut(&mut shown, MOST_EXPLAINED, shows_all);
    let mut replayed = Vec::from_iter(shown.into_iter().map(replay));
    // Of those that are not shown, only the verdict is kept.
    let rest = log.entries.iter().skip(replayed.len());
    let decisions = replayed.iter().map(|record| record.outcome.decision);
    let decisions = Vec::from_iter(decisions.chain(rest.map(|it| replay(it).outcome.decision)));
    let unread = log.unread.iter().map(|_| Decision::Unknown);
    let exit = Exit::of_all(decisions.iter().copied().chain(unread).collect());
    if format == Format::Patch {
        input::note_unread(log, output);
        patch(policy, &replayed, wanted, output)?;
        return Ok(exit);
    }
    for record in &mut replayed {
        if let Some(request) = record.trial.subject() {
            let mut explanation = teller.explain(request, wanted)?;
            explanation.fix = match (&record.diagnosis, explanation.fix) {
                _ if record.overcome_by.is_some() => None,
                (Some(Diagnosis::Cause(_)), Some(_)) if wanted == Decision::Allow => {
                    Some(Err(NoFix("a grant would not cure the cause".to_owned())))
                }
                (Some(Diagnosis::Risk(risk)), Some(Ok(_))) if wanted == Decision::Allow => {
                    Some(Err(NoFix(risk.clone())))
                }
                (_, fix) => fix,
            };
            record.explanation = Some(explanation);
        }
    }
    if let Some(markup) = format.markup() {
        let summary = replay::summary(name, log, &decisions);
        let mut report = match markup {
            Markup::Text => layout::paragraph("", &summary),
            Markup::Markdown => escape::markdown(&summary) + "\n",
        };
        for record in &replayed {
            report += &record.render(policy, markup, output.verbose);
        }
        if let Some(hidden) = hidden {
            report += &format!("\n{hidden} more are not shown; `-v` explains them all.\n");
        }
        report += &replay::closing(log, markup, output.verbose);
        output.report(markup, &report);
    } else {
        for record in &mut replayed {
            let assumed = policy.replay().assumption(record.entry.evidence);
            let outcome = record
                .explanation
                .as_mut()
                .map_or(&mut record.outcome, |it| &mut it.outcome);
            outcome.story.assumptions.extend(assumed.map(str::to_owned));
        }
        let unread = log
            .unread
            .iter()
            .map(|unread| replay::unread_json(policy, log, unread));
        let all = replayed
            .iter()
            .map(|record| record.json(policy))
            .chain(unread);
        let all = all.map(|answer| answer.map(|answer| teller.json(answer)));
        output.json(&all.collect::<Result<Vec<_>, _>>()?);
    }
    Ok(exit)
}

fn patch(
    policy: &Policy,
    replayed: &[Replayed<'_>],
    wanted: Decision,
    output: &mut Output,
) -> anyhow::Result<()> {
    let mut requests = Vec::new();
    for record in replayed {
        let why = match (record.trial.subject(), record.overcome_by) {
            _ if let Some(Diagnosis::Cause(why) | Diagnosis::Risk(why)) = &record.diagnosis
                && wanted == Decision::Allow =>
            {
                why.clone()
            }
            (Some(request), None) => {
                match &record.trial {
                    Trial::AllOf(tried)
                        if record.outcome.decision == Decision::Deny
                            && wanted == Decision::Allow =>
                    {
                        let lacking = tried.iter().filter(|(_, it)| *it != Decision::Allow);
                        requests.extend(lacking.map(|(request, _)| request.clone()));
                    }
                    _ => requests.push(request.clone()),
                }
                continue;
            }
            (Some(_), Some(what)) => format!("{what} allow it"),
            (None, _) => replay::lacking(record.entry)
                .filter(|_| !matches!(record.trial, Trial::Settled(_)))
                .unwrap_or(record.outcome.story.reason.clone()),
        };
        let line = record.entry.line;
        output.note(&format!(
            "no change is offered for line {line}, since {why}"
        ));
    }
    super::patch(policy, &requests, wanted, output).map(drop)
}
