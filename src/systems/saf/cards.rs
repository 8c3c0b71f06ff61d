//! How a change is written into a file of either security manager.

use crate::broker::fix::{Edit, NoFix};
use crate::broker::{Policy, Reading};
use crate::source::{FileId, Span};
use crate::syntax::language::Dialect;

/// The last column that every reader of a card sees.
const CARD_WIDTH: usize = 71;

pub(super) fn last_file(policy: &Policy, dialect: Dialect) -> Option<FileId> {
    let files = (0..).map(FileId).zip(&policy.files);
    let files = files.filter(|(_, file)| !file.what_if && file.reading == Reading::As(dialect));
    files.last().map(|(id, _)| id)
}

/// Adds commands to the last file of rules: after its last one, which keeps them within a job's data.
pub(super) fn add_commands(
    policy: &Policy,
    dialect: Dialect,
    last: Option<Span>,
    commands: &[String],
) -> Result<Edit, NoFix> {
    let Some(file) = last_file(policy, dialect) else {
        let commands = commands.join("` and `");
        let why = format!("no file can take a command; what is likely to do it is `{commands}`");
        return Err(NoFix(why));
    };
    let last = last.filter(|last| last.file == file);
    let indent = last.map_or(0, |last| Edit::indent_at(policy, last));
    let lines = Vec::from_iter(commands.iter().map(|command| cards(indent, command))).join("\n");
    Ok(match last {
        Some(last) => Edit::insert_after(policy, last, &lines),
        None => Edit::append(policy, file, &lines),
    })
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
