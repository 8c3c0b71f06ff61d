//! What a case states of an estate: who gets to its target, and who does not.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::suite::{self, Case, Subject};
use crate::support::{Folder, list};
use crate::{authz, json};

/// Writes the case's files, and returns the arguments that name its estate.
fn write_estate(case: &Case, folder: &Folder) -> Vec<String> {
    for (name, content) in &case.files {
        folder.write(&format!("estate/{name}"), content.bytes());
    }
    let flags = ["--estate=estate", "--members=estate/members.txt"];
    [&flags.map(String::from), case.options.as_slice()].concat()
}

/// The request for the case's target, with no asker.
fn question(case: &Case) -> Result<Value> {
    let target = case.target.as_ref().context("the case has no target")?;
    let kind = (target.action.as_deref(), target.object_type.as_deref());
    Ok(match (target.admin, kind, &target.name) {
        (true, (None, None), None) => {
            json!({"qmgr": target.qmgr, "action": "administer", "type": "qmgr"})
        }
        (false, (Some("put"), Some("queue")), Some(name)) => {
            json!({"qmgr": target.qmgr, "action": "reach", "type": "queue", "name": name})
        }
        _ => bail!("the target is neither a put to a queue nor administration"),
    })
}

/// Each subject, with its request and the decision that it must get.
fn expectations(case: &Case) -> Result<Vec<(&Subject, Value, &'static str)>> {
    let question = question(case)?;
    let allowed = case.reach.iter().map(|subject| (subject, "allow"));
    let denied = case.not.iter().map(|subject| (subject, "deny"));
    let all = Vec::from_iter(allowed.chain(denied).map(|(subject, decision)| {
        let mut request = question.clone();
        request["user"] = json!(subject.user);
        request["from"] = json!(subject.from);
        (subject, request, decision)
    }));
    ensure!(!all.is_empty(), "the case asks nothing");
    Ok(all)
}

/// A request in the words of the command line.
fn words(request: &Value) -> Vec<String> {
    let text = |key: &str| request[key].as_str().filter(|text| !text.is_empty());
    let flags = ["user", "qmgr", "from", "host", "channel"].into_iter();
    let flags = flags.filter_map(|key| Some(format!("--{key}={}", text(key)?)));
    let groups = suite::groups(request).into_iter().flatten();
    let plain = ["action", "type", "name"].into_iter().filter_map(text);
    flags
        .chain(groups.map(|group| format!("--group={group}")))
        .chain(plain.map(String::from))
        .chain(suite::properties(request).map(|(key, value)| format!("{key}={value}")))
        .collect()
}

/// The JSON of a command about one request, and its exit code.
fn ask(folder: &Folder, command: &str, estate: &[String], request: &Value) -> Result<(Value, i32)> {
    let arguments = [estate, &words(request)].concat();
    let ran = authz(folder, &[command, "--format=json"], &arguments, "");
    let answer = json(&ran).with_context(|| format!("`{command}` of {request}"))?;
    Ok((answer, ran.code))
}

pub fn check_verdicts(case: &Case, folder: &Folder) -> Result<()> {
    let (estate, expected) = (write_estate(case, folder), expectations(case)?);
    let lines = String::from_iter(expected.iter().map(|it| format!("{}\n", it.1)));
    let ran = authz(
        folder,
        &["simulate", "--format=jsonl", "-"],
        &estate,
        &lines,
    );
    let simulated = ran.stdout.lines().map(serde_json::from_str);
    let simulated: Vec<Value> = simulated.collect::<Result<_, _>>()?;
    ensure!(
        ran.code == 0 && simulated.len() == expected.len(),
        "`simulate` exits {} after {} answers: {}",
        ran.code,
        simulated.len(),
        ran.stderr
    );
    for ((subject, request, decision), simulated) in expected.into_iter().zip(simulated) {
        let (checked, code) = ask(folder, "check", &estate, &request)?;
        for (command, answer) in [("check", checked), ("simulate", simulated)] {
            let runs_as = subject.runs_as.as_deref();
            ensure!(
                answer["decision"] == decision && runs_as.is_none_or(|id| answer["runs_as"] == id),
                "`{command}` says {} as {} for {subject:?}: {}",
                answer["decision"],
                answer["runs_as"],
                answer["reason"]
            );
        }
        let is_right = code == i32::from(decision == "deny");
        ensure!(is_right, "`check` exits {code} for {subject:?}");
    }
    Ok(())
}

pub fn check_holders(case: &Case, folder: &Folder) -> Result<()> {
    let estate = write_estate(case, folder);
    let (report, _) = ask(folder, "who-can", &estate, &question(case)?)?;
    let names = |row: &Value, kind: &str, name: &str, subject: &Subject| {
        row["kind"] == kind && row["subject"] == name && row["from"] == subject.from
    };
    ensure!(report["gaps"] == json!([]), "gaps: {}", report["gaps"]);
    for subject in &case.reach {
        let is_listed =
            list(&report["grants"]).any(|row| names(row, "user", &subject.user, subject));
        ensure!(is_listed, "`who-can` does not list {subject:?}");
    }
    for subject in &case.not {
        for row in list(&report["grants"]).chain(list(&report["undecided"])) {
            let mut groups = subject.groups.iter();
            let is_listed = names(row, "user", &subject.user, subject)
                || groups.any(|group| names(row, "group", group, subject));
            ensure!(!is_listed, "`who-can` lists {subject:?}: {}", row["reason"]);
        }
    }
    Ok(())
}

pub fn check_witnesses(case: &Case, folder: &Folder) -> Result<()> {
    let estate = write_estate(case, folder);
    for (subject, request, decision) in expectations(case)? {
        let (story, _) = ask(folder, "explain", &estate, &request)?;
        let told = &story["decision"];
        ensure!(told == decision, "`explain` says {told} for {subject:?}");
        let steps = list(&story["steps"]).filter(|step| !step["witness"].is_null());
        let steps = Vec::from_iter(steps);
        ensure!(
            decision == "deny" || !steps.is_empty(),
            "the route of {subject:?} has no witness"
        );
        for step in steps {
            let (plain, _) = ask(folder, "check", &estate, &step["witness"])?;
            ensure!(
                plain["decision"] == step["outcome"],
                "`check` says {} for the step {step}",
                plain["decision"]
            );
        }
    }
    Ok(())
}
