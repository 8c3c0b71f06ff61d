//! What a log holds as a whole, and the records in it that were not read.

use serde_json::{Value, json};

use crate::broker::Policy;
use crate::load::logs::{Log, UnreadRecords};
use crate::model::{Decision, Outcome};
use crate::report::layout::{self, Markup, joined};
use crate::report::verdict::VerdictJson;

/// Past this many, a report for people waits for `-v`.
const MOST_UNREAD: usize = 20;

/// The first line of the report. `decisions` are those of the files, one for each entry.
pub(crate) fn summary(name: &str, log: &Log, decisions: &[Decision]) -> String {
    let unread: usize = log.unread.iter().map(|unread| unread.count).sum();
    let unread = match unread {
        0 => String::new(),
        1 => " 1 record is unread.".to_owned(),
        count => format!(" {count} records are unread."),
    };
    if log.entries.is_empty() {
        return format!("{name}: no refusal that can be explained.{unread}");
    }
    let total: usize = log.entries.iter().map(|entry| entry.count).sum();
    let mut text = format!("{name}: {}", layout::count(total, "refusal"));
    if total > log.entries.len() {
        text += &format!(", {} different", log.entries.len());
    }
    let all = decisions.len();
    let by_rules = log
        .entries
        .iter()
        .zip(decisions)
        .filter(|(entry, _)| !entry.is_failed_login);
    let by_rules = Vec::from_iter(by_rules.map(|(_, decision)| *decision));
    let verbs = [
        (Decision::Allow, "allow"),
        (Decision::Deny, "deny"),
        (Decision::Unknown, "do not settle"),
    ];
    let parts = verbs.into_iter().filter_map(|(decision, verb)| {
        match by_rules.iter().filter(|given| **given == decision).count() {
            0 => None,
            1 if all == 1 => Some(format!("{verb} it")),
            count if count == all => Some(format!("{verb} them all")),
            count => Some(format!("{verb} {count}")),
        }
    });
    if !by_rules.is_empty() {
        text += &format!(". The files {}", joined(parts, ", and "));
    }
    text += &match all - by_rules.len() {
        0 => String::new(),
        1 if all == 1 => ". It failed the password check, so no grant helps".to_owned(),
        count if count == all => ". All failed the password check, so no grant helps".to_owned(),
        count => format!(". {count} failed the password check"),
    };
    format!("{text}.{unread}")
}

/// A line for each kind of record that was not replayed, and for each of several files that has none.
pub(crate) fn passed_over(log: &Log) -> impl Iterator<Item = String> {
    let kinds = log.passed_over.iter().map(|(about, count)| {
        let records = layout::count(*count, "record");
        format!("not replayed: {records} about {about}")
    });
    let blank = log.blank_files.iter().filter(|_| log.files.len() > 1);
    kinds.chain(blank.map(|name| format!("no record about access was found in `{name}`")))
}

pub(crate) fn nothing_found(name: &str, log: &Log) -> String {
    match log.foreign {
        Some(other) => format!(
            "`{name}` holds records of {}, but the policy is one of {}",
            other.writer, log.format.writer
        ),
        None if !log.passed_over.is_empty() => {
            format!("`{name}` holds no record of a refusal that an access rule decides")
        }
        None => format!(
            "`{name}` holds no record of a refusal; authz looks for {}",
            log.format.messages
        ),
    }
}

/// Where unread records are, whose they are and why.
pub(crate) fn unread_line(unread: &UnreadRecords) -> String {
    let place = match unread.count {
        1 => format!("line {}", unread.line),
        count => format!("{count} records from line {}", unread.line),
    };
    let user = unread.what.user.as_ref();
    let user = user.map_or(String::new(), |user| format!(", of {user}"));
    format!("{place}{user}: {}", unread.reason())
}

/// What ends a report for people.
pub(crate) fn closing(log: &Log, markup: Markup, verbose: bool) -> String {
    let mut lines = Vec::from_iter(log.unread.iter().map(unread_line));
    let hidden = layout::cut(&mut lines, MOST_UNREAD, verbose);
    lines.extend(hidden.map(|hidden| format!("{hidden} more, which `-v` shows")));
    let assumed = Vec::from_iter(log.assumptions.iter().map(|it| (*it).to_owned()));
    markup.list("Not read, and so not explained", &lines)
        + &markup.list("Assumed of the log", &assumed)
}

/// The verdict on unread records.
pub(crate) fn unread_outcome(unread: &UnreadRecords) -> Outcome {
    Outcome::unasked(format!("not read: {}", unread.reason()))
}

/// With the keys that a record has which says too little.
pub(crate) fn unread_json(
    policy: &Policy,
    log: &Log,
    unread: &UnreadRecords,
) -> serde_json::Result<Value> {
    let mut value =
        serde_json::to_value(VerdictJson::new(&policy.sources, &unread_outcome(unread)))?;
    let (request, missing) = match &unread.what.user {
        Some(user) => (json!({ "user": user }), json!(["action", "type", "name"])),
        None => (json!({}), json!(["user", "action", "type", "name"])),
    };
    let own = log.listed(unread);
    let about = [
        ("request", request),
        ("missing", missing),
        ("steps", json!([])),
        (
            "unread",
            json!([&policy.unread.listed()[..], &[&own]].concat()),
        ),
        ("count", json!(unread.count)),
        ("line", json!(unread.line)),
        ("message", json!(unread.id)),
        (
            "log_decision",
            json!((!unread.what.may_be_use).then_some(Decision::Deny)),
        ),
        ("remarks", json!([])),
        ("causes", json!([])),
    ];
    if let Some(fields) = value.as_object_mut() {
        fields.extend(about.map(|(key, value)| (key.to_owned(), value)));
    }
    Ok(value)
}
