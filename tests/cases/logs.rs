//! `explain --log` must find a case's first request in its log record, and not contradict its verdict.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use fancy_regex::{Regex, escape};
use serde_json::Value;

use crate::suite::{self, Case};
use crate::support::{Folder, list};
use crate::{authz, json, write_policy};

pub fn check(case: &Case, folder: &Folder) -> Result<()> {
    let (log, request) = (case.log.as_deref().unwrap(), &case.requests[0]);
    let mut arguments = write_policy(case, folder);
    // No log gives a user's groups.
    let groups = suite::groups(request).into_iter().flatten();
    arguments.extend(groups.map(|group| format!("--group={group}")));
    let ran = authz(
        folder,
        &["explain", "--format=json", "--log", "-"],
        &arguments,
        log,
    );
    ensure!(
        matches!(ran.code, 0 | 1 | 3),
        "`explain` exits {}: {}",
        ran.code,
        ran.stderr
    );
    let nearest = list(&json(&ran)?)
        .map(|entry| differences(entry, request, log))
        .min_by_key(Vec::len)
        .context("the log gives no entry")?;
    ensure!(nearest.is_empty(), nearest.join("; "));
    Ok(())
}

/// An entry may leave a field out or empty only if the record does not hold its value.
fn differences(entry: &Value, request: &Value, log: &str) -> Vec<String> {
    let read = fields(&entry["request"]);
    let mut differences = Vec::new();
    for (key, expected) in fields(request) {
        let value = read.get(&key).map_or("", String::as_str);
        if value != expected && (!value.is_empty() || holds_word(log, &expected)) {
            differences.push(format!("{key} is {value:?}, not {expected:?}"));
        }
    }
    let (decision, expected) = (&entry["decision"], &request["expect"]);
    if decision != expected && decision != "unknown" {
        differences.push(format!("the verdict is {decision}, not {expected}"));
    }
    differences
}

/// The fields of a request that a log record can hold.
fn fields(request: &Value) -> BTreeMap<String, String> {
    let mut fields = BTreeMap::new();
    for key in ["user", "uid", "host", "action", "type", "name"] {
        if let Some(value) = request[key].as_str() {
            let value = match key {
                "action" | "type" => usual_spelling(value),
                _ => value.to_owned(),
            };
            fields.insert(key.to_owned(), value);
        }
    }
    for (key, value) in suite::properties(request) {
        fields.insert(format!("props.{key}"), value.to_owned());
    }
    fields
}

fn usual_spelling(word: &str) -> String {
    match word.to_lowercase().as_str() {
        "publish" => "pub",
        "subscribe" => "sub",
        "q" => "queue",
        "top" => "topic",
        other => other,
    }
    .to_owned()
}

/// `PAY` is no word of `PAY.IN`, but it is one before a full stop.
fn holds_word(log: &str, word: &str) -> bool {
    let pattern = format!(r"(?<![\w.]){}(?!\.?\w)", escape(word));
    !word.is_empty() && Regex::new(&pattern).unwrap().is_match(log).unwrap()
}
