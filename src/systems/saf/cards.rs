//! How a change is written into a file of either security manager.

use crate::broker::fix::{Candidate, Edit};
use crate::broker::{Policy, Reading};
use crate::source::{FileId, Span};
use crate::syntax::language::Dialect;

/// The last column that every reader of a card sees.
const CARD_WIDTH: usize = 71;

/// The last file in this language that a patch may touch.
pub(super) fn last_file(policy: &Policy, dialect: Dialect) -> Option<FileId> {
    let found = Edit::targets(policy).find(|(_, file)| file.reading == Reading::As(dialect));
    found.map(|(id, _)| id)
}

/// Commands for the live system, or for the last file of rules: after its last one, which keeps
/// them within a job's data.
pub(super) fn by_commands(
    policy: &Policy,
    dialect: Dialect,
    last: Option<Span>,
    summary: String,
    commands: &[String],
) -> Candidate {
    let edit = |file| {
        let last = last.filter(|last| last.file == file);
        let indent = last.map_or(0, |last| Edit::indent_at(policy, last));
        let lines = Vec::from_iter(commands.iter().map(|command| cards(indent, command)));
        vec![match last {
            Some(last) => Edit::insert_after(policy, last, &lines.join("\n")),
            None => Edit::append(policy, file, &lines.join("\n")),
        }]
    };
    Candidate {
        clauses: vec![summary],
        edits: last_file(policy, dialect).map(edit),
        commands: Vec::from_iter(commands.iter().map(|command| (dialect, cards(0, command)))),
        activation: Vec::new(),
    }
}

/// A statement on as many lines as it needs. Both managers continue a line with a dash.
pub(super) fn cards(indent: usize, statement: &str) -> String {
    let mut lines = vec![" ".repeat(indent)];
    // A blank in a UID is a part of it.
    let (mut seen, mut in_uid) = (String::new(), false);
    let operands = statement.split_inclusive(|c| {
        seen.push(c);
        in_uid = seen.ends_with("UID(") || (in_uid && c != ')');
        c == ' ' && !in_uid
    });
    for operand in operands {
        match lines.last_mut() {
            Some(line) if line.len() + operand.len() < CARD_WIDTH || line.trim().is_empty() => {
                *line += operand
            }
            _ => lines.push(format!("{:indent$}  {operand}", "")),
        }
    }
    lines.join("-\n")
}
