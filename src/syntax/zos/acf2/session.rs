//! The command words of `ACF`, and the state that its commands leave for the lines after them.

use compact_str::CompactString;

use crate::source::{Diagnostic, closest};
use crate::syntax::text::first_word;
use crate::syntax::zos::operands::{Operand, spelt_out};

/// Each command or prompt, with the fewest letters that name it.
const COMMANDS: [(&str, usize); 26] = [
    ("SET", 3),
    ("T", 1),
    ("COMPILE", 3),
    ("STORE", 2),
    ("RECKEY", 4),
    ("INSERT", 2),
    ("CHANGE", 2),
    ("DELETE", 3),
    ("LIST", 1),
    ("DECOMP", 3),
    ("SHOW", 2),
    ("TEST", 2),
    ("F", 1),
    ("MODIFY", 6),
    ("ACF", 3),
    ("END", 2),
    ("QUIT", 4),
    ("READY", 5),
    ("RESOURCE", 8),
    ("LID", 3),
    ("CONTROL", 7),
    ("XREF", 4),
    ("RULE", 4),
    ("PROFILE", 4),
    ("ACFNRULE", 8),
    ("?", 1),
];

/// What the last `SET` chose to work on.
pub(super) enum Mode {
    Unset,
    Resources(CompactString),
    DataSets,
    Logonids,
    Options,
    Roles,
    Other,
}

impl Mode {
    pub fn type_code(&self) -> Option<CompactString> {
        match self {
            Self::Resources(code) => Some(code.clone()),
            _ => None,
        }
    }
}

/// The lines that follow a command and are not statements.
pub(super) enum Output {
    /// With the classes seen so far, since the first line for a class is the one in force.
    Clasmap(foldhash::HashSet<CompactString>),
    Test,
    Unread {
        reported: bool,
    },
}

pub(super) fn command_word(word: &str) -> Option<&'static str> {
    spelt_out(word, &COMMANDS)
}

pub(super) fn starts_command(line: &str) -> bool {
    command_word(first_word(line)).is_some()
}

pub(super) fn unknown_command(first: &Operand<'_>) -> Diagnostic {
    let word = first.word();
    let known = COMMANDS.iter().map(|(command, _)| *command);
    let help = match closest(word, known.filter(|command| command.len() > 2)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "a comment has `*` in column 1".to_owned(),
    };
    let message = format!("`{word}` starts neither an ACF command nor a rule entry");
    Diagnostic::wrong(first.span(), message).help(help)
}
