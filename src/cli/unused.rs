use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::{anyhow, bail};

use super::change::Format;
use super::{Exit, Output, PolicyArgs, input, progress};
use crate::broker::change::{command_language, media};
use crate::broker::fix::NoFix;
use crate::broker::usage::{may_be_use, survey, tighter};
use crate::load::files::is_standard_input;
use crate::load::logs::Log;
use crate::model::Request;
use crate::report::unused::Report;
use crate::report::{fix, layout, replay};

/// List the grants that a trace or a log never uses, and print the policy without them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  authz unused -f qm1.mqsc --members /etc/group --log trace.txt\n  \
        authz unused -f qm1.dump --members people.ldif --log week1.json week2.json --format commands\n  \
        authz unused -f broker.acl --log qpidd.log --format patch\n\n\
        No file is changed.\n\
        Exit codes: 0 none is unused; 1 some are; 2 unusable input; 3 incomplete."
)]
pub(super) struct Args {
    /// Records of use: MQ's activity trace or status displays, ACFRPTRV's report, or the log of qpidd
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    log: Vec<PathBuf>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let piped = args.log.iter().find(|path| is_standard_input(path));
    let scope = args.policy.scope(piped.map(PathBuf::as_path), output)?;
    let (policy, options) = scope.only_one("`unused`")?;
    let grants = policy.grants();
    let grants = grants.map_err(|NoFix(why)| anyhow!("no answer, because {why}"))?;
    let media = media(policy, args.format.medium(policy)?);
    let log = &*ManuallyDrop::new(input::read_logs(
        &args.log,
        options,
        policy,
        &Request::default(),
    )?);
    replay::passed_over(log).for_each(|line| output.note(&line));
    require_use(log, grants.evidence())?;
    let unread = log.unread.iter().map(|it| (&it.what, (it.file, it.line)));
    let survey = &survey(policy, grants, &log.entries, unread);
    let tighter = progress::during("proving", policy, || tighter(policy, survey, &media));
    let report = Report {
        policy,
        log,
        survey,
        tighter: tighter.as_ref(),
        verbose: output.verbose,
    };
    match (args.format, command_language(policy)) {
        (Format::Json, _) => output.json(&report.json()),
        (Format::Commands, Some(dialect)) => output.write_all(report.script(dialect).as_bytes())?,
        (Format::Patch, _) => {
            let made = tighter.iter().flatten().next();
            let patch = made.map(|made| fix::patch(policy, &made.after)).transpose();
            let patch =
                patch.map_err(|NoFix(why)| anyhow!("{why}; `--format text` shows the change"))?;
            output.tell(&report.beside_patch());
            output.write_all(patch.unwrap_or_default().as_bytes())?;
        }
        _ => output.print(&report.text()),
    }
    // Whoever asks for the change alone must hear that it is not proven.
    let is_proven = matches!(args.format, Format::Text | Format::Json)
        || (tighter.iter()).all(|it| it.as_ref().is_ok_and(|made| made.diff.gaps.is_empty()));
    Ok(match survey.idle() {
        _ if !survey.is_complete() || !is_proven => Exit::Unknown,
        0 => Exit::Yes,
        _ => Exit::No,
    })
}

/// Without one, every grant would look unused.
fn require_use(log: &Log, evidence: &str) -> anyhow::Result<()> {
    if log.entries.iter().any(may_be_use) || log.unread.iter().any(|it| it.what.may_be_use) {
        return Ok(());
    }
    let names = Vec::from_iter(log.files.iter().map(|name| format!("`{name}`")));
    let (names, writer) = (layout::some_of(&names, false), log.format.writer);
    match log.foreign.filter(|_| log.entries.is_empty()) {
        Some(other) => bail!(
            "the records in {names} are of {}, but the policy is one of {writer}",
            other.writer
        ),
        None if log.entries.is_empty() => {
            bail!("no record in {names} shows a use of this policy; give {evidence}")
        }
        None => bail!(
            "the records in {names} are refusals, which show no grant in use; give {evidence}"
        ),
    }
}
