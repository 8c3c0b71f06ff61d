//! What a case itself states: its verdicts, that it is refused, or what its commands do.

use anyhow::{Result, bail, ensure};
use fancy_regex::Regex;
use serde_json::Value;

use crate::suite::Case;
use crate::support::{Folder, list};
use crate::{authz, json, write_policy};

/// Each expectation of a request, and the key of the answer that must equal it.
const EXPECTATIONS: [(&str, &str); 3] = [
    ("expect", "decision"),
    ("expect_log", "logged"),
    ("expect_user", "runs_as"),
];

fn accepts(request: &Value, decision: &Value) -> Option<bool> {
    Some(
        request
            .get("accept")?
            .as_array()
            .unwrap()
            .contains(decision),
    )
}

pub fn check_requests(case: &Case, folder: &Folder) -> Result<()> {
    ensure!(!case.requests.is_empty(), "the case asks nothing");
    let mut lines = String::new();
    for mut request in case.requests.clone() {
        request.as_object_mut().unwrap().remove("accept");
        lines += &format!("{request}\n");
    }
    folder.write("requests.jsonl", lines);
    let simulate = ["simulate", "--format=jsonl", "requests.jsonl"];
    let ran = authz(folder, &simulate, &write_policy(case, folder), "");
    let ending = format!("`simulate` exits {}: {}", ran.code, ran.stderr);
    let answers: Vec<Value> = ran
        .stdout
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    ensure!(
        answers.len() == case.requests.len(),
        "{} answers to {} requests; {ending}",
        answers.len(),
        case.requests.len()
    );
    for (request, answer) in case.requests.iter().zip(&answers) {
        for (expectation, key) in EXPECTATIONS {
            if let Some(expected) = request.get(expectation) {
                ensure!(
                    answer[key] == *expected,
                    "{key} is {} for {request}",
                    answer[key]
                );
            }
        }
        let decision = &answer["decision"];
        if accepts(request, decision) == Some(false) {
            bail!("decision is {decision} for {request}");
        }
    }
    let accepts_unknown = |request| accepts(request, &"unknown".into()) == Some(true);
    let may_be_unknown = case.requests.iter().any(accepts_unknown);
    ensure!(ran.code == 0 || (ran.code == 3 && may_be_unknown), ending);
    Ok(())
}

pub fn check_refusal(case: &Case, folder: &Folder) -> Result<()> {
    let ran = authz(
        folder,
        &["lint", "--format=json"],
        &write_policy(case, folder),
        "",
    );
    ensure!(ran.code == 1, "`lint` exits {}: {}", ran.code, ran.stderr);
    let first_refused = list(&json(&ran)?["findings"])
        .filter(|finding| finding["refused"] == true)
        .map(|finding| finding["line"].as_u64().unwrap())
        .min();
    match (first_refused, case.line) {
        (None, _) => bail!("`lint` reports nothing as refused"),
        (Some(line), Some(expected)) if line != expected => {
            bail!("the first refused line is {line}, not {expected}")
        }
        _ => Ok(()),
    }
}

pub fn check_runs(case: &Case, folder: &Folder) -> Result<()> {
    write_policy(case, folder);
    for run in &case.runs {
        let ran = authz(folder, &[], &run.args, &run.stdin);
        let output = ran.stdout + &ran.stderr;
        let folded = Vec::from_iter(output.split_whitespace()).join(" ");
        let says = |pattern: &str| Regex::new(pattern)?.is_match(&folded);
        let command = run.args.join(" ");
        ensure!(
            run.exit.contains(&ran.code),
            "`{command}` exits {}, not {:?}:\n{output}",
            ran.code,
            run.exit
        );
        for pattern in &run.has {
            ensure!(
                says(pattern)?,
                "`{command}` does not say /{pattern}/:\n{output}"
            );
        }
        for pattern in &run.lacks {
            ensure!(!says(pattern)?, "`{command}` says /{pattern}/:\n{output}");
        }
    }
    Ok(())
}
