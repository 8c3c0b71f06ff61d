mod changes;
mod decisions;
mod loading;
mod properties;
mod queue_managers;
mod unknowns;

use crate::broker::Policy;
use crate::load::Options;
use crate::load::testing::{policy_with, setting};

/// A script of `setmqaut` commands with these arguments.
pub(super) fn script(commands: &[impl AsRef<str>]) -> String {
    commands
        .iter()
        .map(|arguments| format!("setmqaut {}\n", arguments.as_ref()))
        .collect()
}

#[track_caller]
fn granting(commands: &[&str]) -> Policy {
    granting_with(commands, &[])
}

#[track_caller]
fn granting_with(commands: &[&str], settings: &[(&str, &str)]) -> Policy {
    policy_with(&[("a.sh", &script(commands))], &setting(settings))
}

#[track_caller]
fn defining(mqsc: &str, commands: &[&str]) -> Policy {
    policy_with(
        &[("a.mqsc", mqsc), ("b.sh", &script(commands))],
        &Options::default(),
    )
}

/// Each line is a decision and then a request in the words of `check`.
#[track_caller]
fn expect(policy: &Policy, table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (decision, request) = line.split_once(' ').unwrap();
        assert_eq!(policy.check(request).to_string(), decision, "{request}");
    }
}
