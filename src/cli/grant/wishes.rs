//! What a request file or a log asks `grant` to allow.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use foldhash::HashSet;

use crate::broker::Policy;
use crate::broker::change::{Fate, Item, Subject, Wishes};
use crate::broker::log::{Diagnosis, LoggedRequest, Trial};
use crate::cli::scope::Scope;
use crate::cli::{Output, change, input};
use crate::load::requests::Target;
use crate::load::{Options, files};
use crate::model::{Decision, Request};
use crate::report::replay;

pub(super) fn of_file(path: &Path, scope: &Scope, output: &Output) -> anyhow::Result<Wishes> {
    let ((policy, options), name) = (scope.only_one("`grant`")?, files::display_name(path));
    let target = Target {
        properties: &scope.properties(),
        is_estate: scope.is_estate,
    };
    let input = input::open(path, false)?;
    let cases = input::read_requests(&name, input, Some(options), target, output)?;
    let (mut wishes, mut seen) = (Wishes::default(), HashSet::default());
    for case in cases {
        let case = case?;
        let line = case.line;
        wishes.typed.extend(case.request.ids().cloned());
        let requests = change::require_member(scope, &case.request)
            .and_then(|()| change::normalized(policy, &case.request))
            .map_err(|error| anyhow!("{name}:{line}: {error}"))?;
        let is_new = |request: &Request| seen.insert((request.clone(), case.expect));
        let requests = requests.into_iter().filter(is_new);
        match case.expect {
            None | Some(Decision::Allow) => wishes.allowed.extend(requests),
            Some(Decision::Deny) => wishes.denied.extend(requests),
            Some(Decision::Unknown) => {
                output.note(&format!("{name}:{line} expects unknown, and is left out"));
            }
        }
    }
    ensure!(
        !wishes.allowed.is_empty(),
        "`{name}` holds no request to allow"
    );
    Ok(wishes)
}

pub(super) fn of_logs(
    paths: &[PathBuf],
    (policy, options): (&Policy, &Options),
    asker: &Request,
    output: &Output,
) -> anyhow::Result<Wishes> {
    let mut log = input::read_logs(paths, options, policy, asker)?;
    for other in log
        .entries
        .extract_if(.., |entry| entry.other_qmgr.is_some())
    {
        *log.passed_over.entry("another queue manager").or_default() += other.count;
    }
    input::take_stock(&log.files.join("`, `"), &log, output)?;
    let mut wishes = Wishes {
        are_logged: true,
        typed: asker.ids().cloned().collect(),
        ..Wishes::default()
    };
    let mut obstacle = |place: String, fate| {
        let subject = Subject::Other(place);
        wishes.obstacles.push(Item { subject, fate });
    };
    for unread in log.unread.iter().map(|unread| log.listed(unread)) {
        obstacle(unread.place.to_string(), Fate::Open(unread.reason));
    }
    for entry in &log.entries {
        let place = format!("{} at {}:{}", entry.id, log.file(entry.file), entry.line);
        let trial = Trial::of(entry, policy);
        match asked_in(entry, &trial, policy) {
            Ok(requests) => wishes.allowed.extend(requests.into_iter().cloned()),
            Err(fate) => obstacle(place.clone(), fate),
        }
        let is_refusal = entry.decision == Some(Decision::Deny);
        if is_refusal && trial.outcome(policy).decision == Decision::Allow {
            wishes.remarks.push(format!(
                "{place} is a refusal that the files allow already; `authz explain --log` gives the likely causes"
            ));
        }
    }
    Ok(wishes)
}

/// The requests to allow for a record, or why there are none.
fn asked_in<'t>(
    entry: &LoggedRequest,
    trial: &'t Trial,
    policy: &Policy,
) -> Result<Vec<&'t Request>, Fate> {
    if let Some(Diagnosis::Cause(why) | Diagnosis::Risk(why)) = entry.diagnose(policy) {
        return Err(Fate::Refused(why));
    }
    let is_use = entry.decision == Some(Decision::Allow);
    let reason = || trial.outcome(policy).story.reason;
    match trial {
        _ if trial.overcome_by(policy).is_some() => Ok(Vec::new()),
        Trial::Certain(_) | Trial::AllOf(_) => Ok(trial.asked()),
        // Nothing shows that the others are needed too.
        Trial::OneOf(tried) if is_use && tried.iter().any(|(_, it)| *it == Decision::Allow) => {
            Ok(Vec::new())
        }
        Trial::OneOf(tried) if tried.iter().all(|(_, it)| *it == Decision::Allow) => Ok(Vec::new()),
        Trial::OneOf(_) => trial.subject().map(|only| vec![only]).ok_or_else(|| {
            Fate::Open(format!(
                "the record does not tell which request it is about, and {}",
                reason()
            ))
        }),
        Trial::Settled(_) => Err(Fate::Refused(reason())),
        Trial::Impossible(why) => Err(Fate::Open(replay::lacking(entry).unwrap_or(why.clone()))),
    }
}
