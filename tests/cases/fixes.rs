//! Each denial must get a patch, commands, or a reason why neither is safe. A fix must allow its
//! request, and `diff` must find exactly the changes that it reports.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::suite::{self, Case};
use crate::support::{Folder, extents, list};
use crate::{authz, json};

static PATCHES: AtomicUsize = AtomicUsize::new(0);
static REASONS: AtomicUsize = AtomicUsize::new(0);

/// A reason always passes, so this keeps reasons from taking the place of patches.
pub fn assert_most_denials_got_a_patch() {
    let patches = PATCHES.load(Ordering::Relaxed);
    let reasons = REASONS.load(Ordering::Relaxed);
    println!("{patches} denials get a fix, and {reasons} a reason\n");
    assert!(patches > reasons, "most denials must get a patch");
}

pub fn is_fixable_denial(request: &Value) -> bool {
    let object_type = request["type"].as_str();
    request["expect"] == "deny" && matches!(object_type, Some("queue" | "topic" | "exchange"))
}

pub fn check(case: &Case, folder: &Folder) -> Result<()> {
    write_version(case, folder, "old");
    for request in case
        .requests
        .iter()
        .filter(|request| is_fixable_denial(request))
    {
        // This also takes the last patch back.
        let paths = write_version(case, folder, "new");
        let files = paths.iter().map(|path| format!("--file={path}")).collect();
        let question = [files, case.options.clone(), words(request)].concat();
        check_denial(case, folder, &question).with_context(|| question.join(" "))?;
    }
    Ok(())
}

fn check_denial(case: &Case, folder: &Folder, question: &[String]) -> Result<()> {
    let answer = json(&authz(folder, &["explain", "--format=json"], question, ""))?;
    let Some(patch) = text(&answer["fix"]["patch"]) else {
        if answer["fix"].is_object() {
            return check_commands(folder, question, &answer["fix"]);
        }
        text(&answer["no_fix"]).context("neither a fix nor a reason")?;
        REASONS.fetch_add(1, Ordering::Relaxed);
        return Ok(());
    };
    let applied = folder.git_apply(patch);
    ensure!(
        applied.code == 0,
        "the patch does not apply: {}{patch}",
        applied.stderr
    );
    ensure!(
        authz(folder, &["check"], question, "").code == 0,
        "the patch does not allow the request:\n{patch}"
    );
    let diff = authz(
        folder,
        &["diff", "old", "new", "--format=json"],
        &case.options,
        "",
    );
    ensure!(
        extents(&json(&diff)?) == extents(&answer["fix"]),
        "the patch changes something other than it reports:\n{patch}"
    );
    PATCHES.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

/// Commands stand in for a patch. The rule of a mail has neither, and is only shown.
fn check_commands(folder: &Folder, question: &[String], fix: &Value) -> Result<()> {
    let commands = Vec::from_iter(list(&fix["commands"]).filter_map(Value::as_str));
    if commands.is_empty() {
        REASONS.fetch_add(1, Ordering::Relaxed);
        return Ok(());
    }
    // A topic object for z/OS is MQSC, and the rest is for the security manager.
    let mut arguments = question.to_vec();
    let is_mqsc = |command: &str| command.starts_with("DEFINE TOPIC");
    for run in commands.chunk_by(|a, b| is_mqsc(a) == is_mqsc(b)) {
        arguments.push(format!("--with={}", run.join("\n")));
    }
    ensure!(
        authz(folder, &["check"], &arguments, "").code == 0,
        "the commands do not allow the request:\n{commands:#?}"
    );
    PATCHES.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// Writes the case's files below `version`, and returns their paths. Each has a numbered folder,
/// since `diff` applies the files of a folder in the order of their names.
fn write_version(case: &Case, folder: &Folder, version: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for (number, (name, content)) in case.files.iter().enumerate() {
        let path = format!("{version}/{number:02}/{name}");
        folder.write(&path, content.bytes());
        paths.push(path);
    }
    paths
}

/// A request as `check` and `explain` take it.
pub fn words(request: &Value) -> Vec<String> {
    let mut words = Vec::new();
    for flag in ["user", "uid", "host", "date", "channel"] {
        words.extend(
            request[flag]
                .as_str()
                .map(|value| format!("--{flag}={value}")),
        );
    }
    match suite::groups(request).as_deref() {
        None => {}
        Some([]) => words.push("--group=".to_owned()),
        Some(groups) => words.extend(groups.iter().map(|group| format!("--group={group}"))),
    }
    words.extend(["action", "type"].map(|key| request[key].as_str().unwrap().to_owned()));
    words.push(format!(
        "name={}",
        request["name"].as_str().unwrap_or_default()
    ));
    words.extend(suite::properties(request).map(|(key, value)| format!("{key}={value}")));
    words
}
