//! Tries each candidate in memory, and keeps the safe one that changes least.

use std::collections::BTreeSet;

use super::{Candidate, Goal, NoFix, edit};
use crate::analysis::{Change, Condition, Diff, Direction, diff};
use crate::broker::{Policy, PolicyFile};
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
        match prove(goal, candidate) {
            Ok(fix)
                if best
                    .as_ref()
                    .is_none_or(|best| changes_less(goal, &fix, best)) =>
            {
                best = Some(fix)
            }
            Ok(_) => {}
            Err(reason) => refusal = refusal.or(Some(reason)),
        }
    }
    best.ok_or_else(|| {
        refusal.unwrap_or_else(|| NoFix("no single change to these files does it".to_owned()))
    })
}

fn prove(goal: &Goal<'_>, Candidate { summary, edits }: Candidate) -> Result<Fix, NoFix> {
    let refuse = |why: &str| NoFix(format!("to {summary} {why}"));
    let before = goal.policy;
    let files: BTreeSet<FileId> = edits.iter().map(|edit| edit.span.file).collect();
    let edited = |(id, file): (FileId, &PolicyFile)| match files.contains(&id) {
        false => Ok(file.clone()),
        true if file.what_if => Err(refuse("would change what `--with` says, and no file")),
        true => match edit::apply(id, &file.source, &edits) {
            Some(source) => Ok(PolicyFile {
                source: source.into(),
                ..file.clone()
            }),
            None => Err(refuse("would change one line in two ways")),
        },
    };
    let all = (0..)
        .map(FileId)
        .zip(&before.files)
        .map(edited)
        .collect::<Result<_, _>>()?;
    let after = before.with_files(all);
    let after = after.ok_or_else(|| refuse("would leave files that do not load"))?;
    if !after
        .decide(goal.request, Detail::Verdict)
        .is_ok_and(|outcome| outcome.decision == goal.wanted)
    {
        return Err(refuse("would not be enough"));
    }
    let diff = diff(before.evaluator(), after.evaluator());
    if diff
        .changes
        .iter()
        .any(|change| change.direction == backwards(goal) && !is_hypothetical(goal, change))
    {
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

fn backwards(goal: &Goal<'_>) -> Direction {
    if goal.wanted == Decision::Allow {
        Direction::Lost
    } else {
        Direction::Gained
    }
}

/// Whether all that `fix` changes is changed by `other` too, which changes more besides.
fn changes_less(goal: &Goal<'_>, fix: &Fix, other: &Fix) -> bool {
    let between = diff(other.after.evaluator(), fix.after.evaluator());
    !between.changes.is_empty()
        && between
            .changes
            .iter()
            .all(|change| change.direction == backwards(goal))
}
