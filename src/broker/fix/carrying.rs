//! Makes a change in memory, and loads the policy again.

use std::sync::Arc;

use super::{Candidate, Edit, Untouchable, edit};
use crate::broker::{Origin, Policy, PolicyFile, Reading};
use crate::source::{FileId, SourceFile};
use crate::syntax::language::Dialect;

/// Where a change is made.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Medium {
    Files,
    /// On the live system. They are proven as if they followed all files.
    Commands,
}

/// The policy with the change made. The error reads on after the summary.
pub(crate) fn carry_out(
    policy: &Policy,
    change: &Candidate,
    medium: Medium,
) -> Result<Policy, &'static str> {
    // Where there are no commands, the edit of a quoted file still shows what to do.
    let may_touch = |edit: &Edit| {
        let file = policy.file(edit.span.file);
        change.commands.is_empty() || file.is_some_and(|file| Untouchable::of(file).is_none())
    };
    let files = match (medium, &change.edits) {
        (Medium::Files, Some(edits)) if edits.iter().all(may_touch) => with_edits(policy, edits)?,
        (Medium::Files, _) => return Err("would need a file that can take it"),
        _ if change.commands.is_empty() => return Err("takes an edit, which no command can make"),
        _ => with_commands(policy, &change.commands),
    };
    let after = policy.with_files(files);
    let after = after.ok_or("would leave files that do not load")?;
    if after.unread.all().count() > policy.unread.all().count() {
        return Err("would add text that is not read");
    }
    Ok(after)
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
