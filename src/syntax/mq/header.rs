//! The comments that `dmpmqcfg` writes around a dump.

use crate::source::{Diagnostic, Mapped, Span, lines};
use crate::syntax::text::starts_with_any;

/// What starts a comment in MQSC, and in a script.
const MARKS: [char; 2] = ['*', '#'];

/// What a dump says of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub qmgr: String,
    pub windows: bool,
    pub span: Span,
    /// The call of `dmpmqcfg`.
    pub command: Option<String>,
    /// It has the line that `dmpmqcfg` starts with, so it should have the one that it ends with.
    generated: bool,
    ended: bool,
    /// The trailer's counts, each with the verb and noun of the commands that it counts.
    counts: Vec<(&'static str, usize, Span)>,
}

/// The header of `text`, in `*` or `#` comments, if it is a dump.
pub(crate) fn read(text: &Mapped) -> Option<Header> {
    let is_statement = |line: &str| !line.starts_with(MARKS) && !line.trim().is_empty();
    let first_statement = text.lines().find(|(_, line)| is_statement(line));
    let body = first_statement.map_or(text.len(), |(start, _)| start);
    let mut header = Header::default();
    for (start, comment, line) in comments_with(text, ":") {
        if header.qmgr.is_empty() && start > body {
            return None;
        }
        let Some((label, value)) = comment.split_once(':') else {
            continue;
        };
        let value = value.trim();
        let span = || text.span_of(line.trim_end());
        let count = |noun| value.parse().map(|stated| (noun, stated, span()));
        match label.trim_end() {
            "ChlAuthRec count" => header.counts.extend(count("SET CHLAUTH")),
            "AuthRec count" => header.counts.extend(count("SET AUTHREC")),
            "Queue manager name" if header.qmgr.is_empty() && !value.contains(' ') => {
                header.qmgr = value.to_owned();
                header.span = span();
            }
            "Queue manager platform" => header.windows = value.to_lowercase().contains("windows"),
            "Command issued" => header.command = Some(value.to_owned()),
            _ => {}
        }
    }
    if header.qmgr.is_empty() {
        return None;
    }
    let has = |words| comments_with(text, words).any(|(_, comment, _)| comment.starts_with(words));
    header.generated = has("Script generated on");
    header.ended = has("Script ended on");
    Some(header)
}

/// Each comment that holds `part`: its offset, what it says, and its whole line.
fn comments_with<'t>(
    text: &'t Mapped,
    part: &'t str,
) -> impl Iterator<Item = (usize, &'t str, &'t str)> {
    let lines = lines::holding(text.as_str(), part);
    lines.filter_map(|(start, line)| Some((start, line.strip_prefix(MARKS)?.trim(), line)))
}

/// The parts of a file that holds several dumps, each from the comments of its header on.
pub(crate) fn several_dumps(text: &Mapped) -> Option<Vec<Mapped>> {
    const NAME: &str = "Queue manager name:";
    comments_with(text, NAME).nth(1)?;
    let (mut starts, mut generated) = (Vec::new(), None);
    for (start, line) in text.lines() {
        let Some(comment) = line.strip_prefix('*').map(str::trim) else {
            continue;
        };
        let name = comment.strip_prefix(NAME);
        if comment.starts_with("Script generated on") {
            generated = Some(start);
        } else if name.is_some_and(|name| !name.trim().contains(' ')) {
            starts.push(generated.take().unwrap_or(start));
        }
    }
    let later = starts.get(1..).filter(|later| !later.is_empty())?;
    Some(text.cut_at(later))
}

impl Header {
    /// Written by `dmpmqcfg`, and not by someone who only named the queue manager in a comment.
    pub fn is_generated(&self) -> bool {
        self.generated
    }

    /// The warning for a dump that has lost its end, or some of its records.
    pub fn cut_off(&self, text: &Mapped) -> Option<Diagnostic> {
        let warning = |span, message: String| {
            Diagnostic::unread(span, message).help(
                "take the dump again; if you cut it yourself, remove its header and trailer too",
            )
        };
        if self.generated && !self.ended {
            let message = "this dump lacks its last lines, so it may be cut off";
            return Some(warning(self.span, message.to_owned()));
        }
        let lacking = self.counts.iter().filter_map(|&(command, stated, span)| {
            let lines = lines::holding(text.as_str(), command).map(|(_, line)| line.trim_start());
            let found = lines.filter(|line| line.starts_with(command)).count();
            let is_mqsc = text.as_str().trim_start().starts_with('*');
            let message = format!("the dump counts {stated} `{command}` commands but has {found}");
            (is_mqsc && found < stated).then(|| (command, warning(span, message)))
        });
        // Lost authority records bear on more than lost channel records do.
        let widest = lacking.max_by_key(|(command, _)| *command == "SET AUTHREC");
        widest.map(|(_, warning)| warning)
    }
}

/// Whether the line is one of the comments that [`read`] heeds, with whether it starts a dump.
pub(crate) fn comment(line: &str) -> Option<bool> {
    const STARTS: [&str; 7] = [
        "Script generated",
        "Script ended on",
        "Queue manager name:",
        "Queue manager platform:",
        "Command issued:",
        "ChlAuthRec count",
        "AuthRec count",
    ];
    let comment = line.strip_prefix(MARKS)?.trim();
    starts_with_any(comment, &STARTS).then(|| comment.starts_with("Script generated on"))
}
