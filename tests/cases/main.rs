//! Runs each case of the suites in this folder through the built program, as a test of its own.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::print_stdout,
    clippy::string_slice
)]

mod damage;
mod damaged;
mod fixes;
mod logs;
mod redacted;
mod routes;
mod suite;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use libtest_mimic::{Arguments, FormatSetting, Trial};
use serde_json::Value;

use self::suite::Case;
use self::support::{Folder, Ran};

/// How long one command may take.
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// Holds a case to something, given an empty folder to work in.
type Check = fn(&Case, &Folder) -> Result<()>;

fn main() -> ExitCode {
    let mut arguments = Arguments::from_args();
    let is_whole = arguments.filter.is_none() && arguments.skip.is_empty();
    let runs_all = is_whole && !arguments.list && !arguments.ignored;
    if runs_all && !arguments.quiet {
        arguments.format.get_or_insert(FormatSetting::Terse);
    }
    let conclusion = libtest_mimic::run(&arguments, trials());
    if runs_all && !conclusion.has_failed() {
        fixes::assert_most_denials_got_a_patch();
        redacted::assert_nearly_all_were_exported();
        damaged::assert_each_kind_was_done_often();
    }
    conclusion.exit_code()
}

fn suites() -> Vec<PathBuf> {
    let folder = std::env::var_os("CASES")
        .map_or_else(|| support::repository().join("tests/cases"), PathBuf::from);
    let mut suites = support::files_below(&folder, "jsonl");
    assert!(!suites.is_empty(), "no suite is in {}", folder.display());
    suites.sort();
    suites
}

fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for path in suites() {
        let suite = path.file_stem().unwrap().display();
        for case in suite::read(&path).into_iter().map(Arc::new) {
            let mut add = |aspect: &str, check: Check| {
                trials.push(trial(
                    format!("{suite}::{}::{aspect}", case.id),
                    &case,
                    check,
                ));
            };
            if !case.runs.is_empty() {
                add("runs", verdicts::check_runs);
            } else if case.target.is_some() {
                add("routes", routes::check_verdicts);
                add("holders", routes::check_holders);
                add("witnesses", routes::check_witnesses);
            } else if case.invalid {
                add("refusal", verdicts::check_refusal);
            } else {
                add("verdicts", verdicts::check_requests);
            }
            if damaged::is_damageable(&case) {
                add("damage", damaged::check);
            }
            if !case.requests.is_empty() {
                add("redaction", redacted::check);
            }
            if case.log.is_some() {
                add("log", logs::check);
            }
            if case.requests.iter().any(fixes::is_fixable_denial) {
                add("fixes", fixes::check);
            }
        }
    }
    trials
}

fn trial(name: String, case: &Arc<Case>, check: Check) -> Trial {
    let case = Arc::clone(case);
    Trial::test(name, move || {
        let folder = Folder::with(&[]);
        check(&case, &folder).map_err(|fault| {
            let (why, basis, source) = (&case.why, &case.basis, &case.source);
            let files = folder.keep();
            let files = files.display();
            format!("{fault:#}\n  case:  {why}\n  {basis}: {source}\n  files: {files}").into()
        })
    })
}

/// Writes the case's files, and returns the arguments that name its policy.
fn write_policy(case: &Case, folder: &Folder) -> Vec<String> {
    let mut arguments = Vec::new();
    for (name, content) in &case.files {
        folder.write(name, content.bytes());
        arguments.extend(["-f".to_owned(), name.clone()]);
    }
    [arguments, case.options.clone()].concat()
}

fn authz(folder: &Folder, command: &[&str], arguments: &[String], input: &str) -> Ran {
    let mut program = support::program(folder.path());
    support::run(program.args(command).args(arguments), input, TIME_LIMIT)
}

fn json(ran: &Ran) -> Result<Value> {
    serde_json::from_str(&ran.stdout)
        .with_context(|| format!("no JSON, and exit {}: {}", ran.code, ran.stderr))
}
