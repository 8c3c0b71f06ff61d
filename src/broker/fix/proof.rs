//! Tries each candidate in memory, and keeps the safe one that changes least.

use std::sync::Arc;

use super::{Candidate, Edit, Goal, NoFix, Untouchable, edit};
use crate::analysis::{Change, Condition, Diff, Direction, diff};
use crate::broker::{Origin, Policy, PolicyFile, Reading};
use crate::model::{Decision, Detail, Name, Pattern};
use crate::source::{FileId, SourceFile};
use crate::syntax::language::Dialect;

const NOT_ENOUGH: &str = "would not be enough";

/// A change that has been shown to give the wanted verdict.
pub(crate) struct Fix {
    pub summary: String,
    /// The policy with the change made.
    pub after: Policy,
    /// What to run on the live system, if no file is changed.
    pub commands: Vec<String>,
    /// What the live system needs before the change takes effect, in order.
    pub activation: Vec<String>,
    /// All that it changes, the request itself included.
    pub diff: Diff,
    /// What else follows from it on the live system.
    pub caveats: Vec<String>,
}

/// `None` if the verdict is the wanted one already, or unknown.
pub(crate) fn fix(goal: &Goal<'_>) -> Option<Result<Fix, NoFix>> {
    let is_needed = ![goal.wanted, Decision::Unknown].contains(&goal.outcome.decision);
    is_needed.then(|| least(goal))
}

fn least(goal: &Goal<'_>) -> Result<Fix, NoFix> {
    let mut best: Option<Fix> = None;
    let mut refusal = None;
    for candidate in goal.policy.broker.candidates(goal)? {
        match (prove(goal, candidate), &best) {
            (Ok(fix), Some(best)) if !changes_less(goal, &fix, best) => {}
            (Ok(fix), _) => best = Some(fix),
            (Err(reason), _) => refusal = refusal.or(Some(reason)),
        }
    }
    let none = || {
        NoFix(
            "no single change to these files does it; try your own with `authz diff --with`"
                .to_owned(),
        )
    };
    best.ok_or_else(|| refusal.unwrap_or_else(none))
}

fn prove(goal: &Goal<'_>, candidate: Candidate) -> Result<Fix, NoFix> {
    let refuse = |why: &str| NoFix(format!("to {} {why}", candidate.summary));
    let before = goal.policy;
    let (after, commands) = carry_out(goal, &candidate).map_err(|why| refuse(&why))?;
    let diff = before.diff(&after);
    let is_harmful = |change| is_backwards(goal, change) && !is_hypothetical(goal, change);
    if diff.changes.iter().any(is_harmful) {
        return Err(refuse(match goal.wanted {
            Decision::Allow => "would take other access away",
            _ => "would open other access",
        }));
    }
    Ok(Fix {
        caveats: before.broker.caveats(goal, &diff),
        summary: candidate.summary,
        activation: candidate.activation,
        commands,
        after,
        diff,
    })
}

/// The policy with the wanted verdict, and the commands that made it if edits did not.
///
/// The error reads on after the summary.
fn carry_out(goal: &Goal<'_>, candidate: &Candidate) -> Result<(Policy, Vec<String>), String> {
    let (policy, commands) = (goal.policy, &candidate.commands);
    let may_touch = |edit: &Edit| {
        let file = policy.file(edit.span.file);
        commands.is_empty() || file.is_some_and(|file| Untouchable::of(file).is_none())
    };
    let edited = match &candidate.edits {
        Some(edits) if edits.iter().all(may_touch) => {
            let after = with_edits(policy, edits).and_then(|files| reloaded(goal, files));
            after.and_then(|after| match shortfall(goal, &after) {
                None => Ok(after),
                // The reason would cite lines that the edits have moved.
                Some(_) => Err(NOT_ENOUGH),
            })
        }
        _ => Err("would need a file that can take it"),
    };
    if edited.is_ok() || commands.is_empty() {
        return Ok((edited?, Vec::new()));
    }
    let after = reloaded(goal, with_commands(policy, commands))?;
    if let Some(reason) = shortfall(goal, &after) {
        let texts = commands.iter().flat_map(|(_, text)| text.lines());
        let texts = Vec::from_iter(texts.map(|line| format!("`{line}`"))).join(" ");
        return Err(format!(
            "{NOT_ENOUGH}. That step is {texts}, and a second is needed, since then {reason}"
        ));
    }
    let texts = commands.iter().map(|(_, text)| text.clone());
    Ok((after, texts.collect()))
}

fn with_edits(policy: &Policy, edits: &[Edit]) -> Result<Vec<PolicyFile>, &'static str> {
    let mut files = policy.files.clone();
    for (id, file) in (0..).map(FileId).zip(&mut files) {
        if !edits.iter().any(|edit| edit.span.file == id) {
            continue;
        }
        if file.what_if {
            return Err("would change what `--with` says, and no file");
        }
        let edited = edit::apply(id, &file.source, edits);
        file.source = Arc::new(edited.ok_or("would change one line in two ways")?);
    }
    Ok(files)
}

/// The commands follow all files, as `--with` does.
pub(crate) fn with_commands(policy: &Policy, commands: &[(Dialect, String)]) -> Vec<PolicyFile> {
    let file = |run: &[(Dialect, String)]| {
        let text: String = run.iter().flat_map(|(_, text)| [text, "\n"]).collect();
        Some(PolicyFile {
            origin: Origin::Named,
            source: Arc::new(SourceFile::new("the fix", text)),
            reading: Reading::As(run.first()?.0),
            what_if: true,
        })
    };
    let added = commands.chunk_by(|a, b| a.0 == b.0).filter_map(file);
    policy.files.iter().cloned().chain(added).collect()
}

fn reloaded(goal: &Goal<'_>, files: Vec<PolicyFile>) -> Result<Policy, &'static str> {
    let after = goal.policy.with_files(files);
    let after = after.ok_or("would leave files that do not load")?;
    if after.unread.all().count() > goal.policy.unread.all().count() {
        return Err("would add text that is not read");
    }
    Ok(after)
}

/// Why the verdict is still not the wanted one, if it is not.
fn shortfall(goal: &Goal<'_>, after: &Policy) -> Option<String> {
    match after.decide(goal.request, Detail::Reason) {
        Ok(outcome) if outcome.decision == goal.wanted => None,
        Ok(outcome) => Some(outcome.story.reason),
        Err(error) => Some(error.0),
    }
}

/// Whether it touches only the asker, and only in a group that the asker is not in. It is still reported.
fn is_hypothetical(goal: &Goal<'_>, change: &Change) -> bool {
    let (witness, asker) = (&change.extent.witness, goal.request);
    let is_foreign = |group: &Name| !asker.groups.iter().flatten().any(|held| held == group);
    let is_asker = |condition: &Condition| condition.pattern == Pattern::Exact(asker.user.clone());
    change.extent.scope.subject().any(is_asker) && witness.groups.iter().flatten().any(is_foreign)
}

fn is_backwards(goal: &Goal<'_>, change: &Change) -> bool {
    match goal.wanted {
        Decision::Allow => change.direction == Direction::Lost,
        _ => change.direction == Direction::Gained,
    }
}

/// Whether all that `fix` changes is changed by `other` too, which changes more besides.
fn changes_less(goal: &Goal<'_>, fix: &Fix, other: &Fix) -> bool {
    let changes = diff(other.after.evaluator(), fix.after.evaluator()).changes;
    !changes.is_empty() && changes.iter().all(|change| is_backwards(goal, change))
}
