//! `explain --redact`. Nothing here prints what was made from the real files, not even an error.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{anyhow, bail, ensure};

use super::{Args, Format, Teller, replay};
use crate::broker::Policy;
use crate::broker::estate::is_derived;
use crate::broker::log::LoggedRequest;
use crate::cli::scope::{self, Scope};
use crate::cli::{Exit, Output, input, progress};
use crate::load::logs::Log;
use crate::load::{self, files};
use crate::model::{Decision, Detail, Request};
use crate::redact::{Question, Redaction, Whose};
use crate::report::layout;
use crate::source::Kind;

const WITHHELD: &str = "run the command without `--redact` to see";

pub(super) fn run(
    args: &Args,
    whose: Whose,
    wanted: Decision,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    ensure!(
        args.format != Format::Patch,
        "a patch holds real lines, so `--format patch` cannot go with `--redact`"
    );
    let action = args.question.first().map_or("", String::as_str);
    ensure!(
        !is_derived(&Request::new("", action, "", "")),
        "`--redact` cannot go with `reach` or `administer`; redact the plain request of a step"
    );
    let unusable = |what| anyhow!("{what} cannot be used; {WITHHELD} why");
    args.policy.refuse_shared(args.log.as_deref())?;
    let scope = read(args).or(Err(unusable("the policy")))?;
    let (policy, options) = scope.only_one("`--redact`")?;
    if options.first_fatal(policy).is_some() {
        return Err(unusable("the policy"));
    }
    count_warnings(policy, output);
    let asker = scope.asker(args.who.given());
    scope::require_plain(&asker.or(Err(unusable("the request")))?)?;
    let (asked, log, name) = match &args.log {
        Some(path) => {
            let log = input::read_log(path, options, policy, &args.who.given());
            let mut log = log.or(Err(unusable("the log")))?;
            replay::keep_refusals("--log", &mut log, args.format, output)?;
            for unread in &mut log.unread {
                (unread.what.user, unread.what.detail) = (None, None);
            }
            if args.format == Format::Policy {
                input::note_unread(&log, output);
            }
            let mut records = std::mem::take(&mut log.entries);
            if whose == Whose::Others && !args.who.given().user.is_empty() {
                keep_own(&mut records, output);
            }
            let name = files::display_name(path);
            (Question::of_log(records, policy), Some(log), name)
        }
        None => {
            let requests = args.who.requests(policy, &args.question);
            let question = Question {
                requests: requests.or(Err(unusable("the request")))?,
                records: Vec::new(),
            };
            (question, None, String::new())
        }
    };
    if whose == Whose::Others {
        refuse_several_askers(&asked.records)?;
    }
    let mut redaction = progress::during("redacting", policy, || {
        Redaction::new(policy, options, &asked, &name, whose)
    })?;
    if args.format == Format::Policy {
        return export(&redaction, output);
    }
    let entries = std::mem::take(&mut redaction.question.records);
    let teller = Teller::Redacted(&redaction);
    let exit = match log {
        Some(log) => {
            let files = vec![redaction.label.clone()];
            let log = Log {
                entries,
                files,
                ..log
            };
            replay::run(teller, &redaction.label, &log, args.format, wanted, output)
        }
        None => super::answer(
            teller,
            &redaction.question.requests,
            args.format,
            wanted,
            output,
        ),
    }?;
    if let Some(markup) = args.format.markup() {
        let notice = markup.paragraph(match whose {
            Whose::Others => {
                "Redacted: names and addresses are made up, but for those of the question and any that are also keywords."
            }
            Whose::All => "Redacted: names and addresses are made up, but for any that are also keywords.",
        });
        output.report(markup, &format!("\n{}", notice.trim_start()));
    }
    Ok(exit)
}

/// Tells nothing of what is amiss.
fn read(args: &Args) -> anyhow::Result<Scope> {
    if let Some((entries, qmgr)) = args.policy.entries()? {
        return Ok(Scope::of_estate(scope::read(entries)?, qmgr.as_deref())?);
    }
    let options = args.policy.options()?;
    Ok(Scope::of_one(load::read(&options)?, options))
}

/// Warnings quote the files, so they are only counted.
fn count_warnings(policy: &Policy, output: &Output) {
    let all = &policy.diagnostics.list;
    let warns = |kind: Kind| kind.is_warning() || matches!(kind, Kind::Wrong | Kind::Shorthand);
    let count = all.iter().filter(|found| warns(found.kind)).count();
    if count > 0 {
        let warnings = layout::count(count, "warning");
        output.note(&format!("the policy has {warnings}; {WITHHELD} more"));
    }
}

/// Beside records that name the user, one that names nobody may be another caller's.
fn keep_own(records: &mut Vec<LoggedRequest>, output: &Output) {
    let nameless = records.iter().filter(|record| !record.names_user).count();
    if nameless > 0 && nameless < records.len() {
        records.retain(|record| record.names_user);
        let count = layout::count(nameless, "refusal");
        output.note(&format!("left out: {count} whose record names no user"));
    }
}

/// Each would read the names of the others.
fn refuse_several_askers(records: &[LoggedRequest]) -> anyhow::Result<()> {
    let asker = |record: &LoggedRequest| {
        let request = &record.request;
        let host = request.host.filter(|_| request.user.is_empty());
        (request.user.to_lowercase(), host)
    };
    match BTreeSet::from_iter(records.iter().map(asker)).len() {
        0 | 1 => Ok(()),
        count => bail!(
            "the log holds refusals of {count} callers, and a reply is for one; \
             choose a user with `-u`, or give `--redact=all`"
        ),
    }
}

fn export(redaction: &Redaction<'_>, output: &mut Output) -> anyhow::Result<Exit> {
    let requests = &redaction.question.requests;
    ensure!(
        !requests.is_empty(),
        "no record of the log says enough to be asked again; put a request in place of `--log`"
    );
    let mut decisions = Vec::new();
    for request in requests {
        decisions.push(redaction.policy.decide(request, Detail::Verdict)?.decision);
    }
    output.write_all(redaction.export()?.as_bytes())?;
    Ok(Exit::of_all(decisions))
}
