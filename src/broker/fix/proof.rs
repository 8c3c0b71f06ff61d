//! Tries each candidate in memory, and keeps the safe one that changes least.

use std::sync::Arc;

use super::{Candidate, Goal, NoFix, edit};
use crate::analysis::{Change, Condition, Diff, Direction, diff};
use crate::broker::Policy;
use crate::model::{Decision, Detail, Name, Pattern};
use crate::source::FileId;

/// A change that has been shown to give the wanted verdict.
pub(crate) struct Fix {
    pub summary: String,
    /// The policy with the change made.
    pub after: Policy,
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
    let none = || NoFix("no single change to these files does it".to_owned());
    best.ok_or_else(|| refusal.unwrap_or_else(none))
}

fn prove(goal: &Goal<'_>, Candidate { summary, edits }: Candidate) -> Result<Fix, NoFix> {
    let refuse = |why: &str| NoFix(format!("to {summary} {why}"));
    let before = goal.policy;
    let mut files = before.files.clone();
    for (id, file) in (0..).map(FileId).zip(&mut files) {
        if !edits.iter().any(|edit| edit.span.file == id) {
            continue;
        }
        if file.what_if {
            return Err(refuse("would change what `--with` says, and no file"));
        }
        let edited = edit::apply(id, &file.source, &edits);
        file.source = Arc::new(edited.ok_or_else(|| refuse("would change one line in two ways"))?);
    }
    let after = before.with_files(files);
    let after = after.ok_or_else(|| refuse("would leave files that do not load"))?;
    let outcome = after.decide(goal.request, Detail::Verdict);
    if !outcome.is_ok_and(|outcome| outcome.decision == goal.wanted) {
        return Err(refuse("would not be enough"));
    }
    let diff = diff(before.evaluator(), after.evaluator());
    let is_harmful = |change| is_backwards(goal, change) && !is_hypothetical(goal, change);
    if diff.changes.iter().any(is_harmful) {
        return Err(refuse(match goal.wanted {
            Decision::Allow => "would take other access away",
            _ => "would open other access",
        }));
    }
    Ok(Fix {
        caveats: before.broker.caveats(&diff),
        summary,
        after,
        diff,
    })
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
