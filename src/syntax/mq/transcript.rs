//! Pasted `runmqsc` sessions: the commands that worked, and what `DISPLAY` showed.

mod display;

use std::ops::Range;

use foldhash::HashSet;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit0, one_of, space0};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::{Command, Value, mqsc};
use crate::source::{Diagnostic, Diagnostics, Mapped, Span, paste_damage, substring};
use crate::syntax::text::{before_any, contains_any, first_word, is_any};
use crate::syntax::{Located, recognise};

/// Refusals that carry no `E`: syntax errors, and any before MQ 9.1.
const REFUSALS: [&str; 9] = [
    "8135", "8147", "8150", "8405", "8426", "8427", "8871", "8883", "8884",
];
/// Replies that go on to quote commands or their syntax.
const SYNTAX_HELP: [&str; 3] = ["8405", "8426", "8427"];
const BANNER: &str = "Starting MQSC for queue manager ";

pub(crate) fn is_transcript(text: &Mapped) -> bool {
    contains_any(text.as_str(), &["AMQ", " : ", BANNER])
        && lines(text).any(|line| match line.role {
            Role::Reply(_) | Role::Echo { numbered: true, .. } => true,
            _ => line.text.starts_with(BANNER),
        })
}

/// The text cut at each banner after the first, with the queue manager that each banner names.
pub(crate) fn sessions(text: &Mapped) -> Vec<(Option<Value>, Mapped)> {
    let mut sessions = Vec::new();
    let (mut qmgr, mut from) = (None, 0);
    for line in lines(text) {
        let Some(name) = line.text.strip_prefix(BANNER) else {
            continue;
        };
        if qmgr.is_some() {
            sessions.push((qmgr, text.slice(from..line.whole.start)));
            from = line.whole.start;
        }
        let name = name.strip_suffix('.').unwrap_or(name);
        qmgr = Some(Value::verbatim(name, text.span_of(line.text)));
    }
    sessions.push((qmgr, text.slice(from..text.len())));
    sessions
}

/// Hands on each command that MQ did not refuse, and one for each block of `DISPLAY` output.
pub(crate) fn read(
    text: &Mapped,
    diagnostics: &mut Diagnostics,
    mut each: impl FnMut(Command, &mut Diagnostics),
) {
    let parts = parts(text);
    let echoes = parts.iter().filter_map(|part| match part {
        Part::Command(command) if command.echoed => Some(command.words()),
        _ => None,
    });
    let echoes: HashSet<String> = echoes.collect();
    let mut first_partial = None;
    for part in &parts {
        match part {
            Part::Command(typed) if !typed.echoed && echoes.contains(&typed.words()) => {
                diagnostics.statements.push(typed.text.whole_span());
            }
            Part::Command(Entered {
                text,
                refusal: Some(id),
                ..
            }) => {
                diagnostics.statements.push(text.whole_span());
                let message = format!("MQ answered this with {id}, so it is left out");
                let span = text.span_of(before_any(text.as_str(), &['\n']).trim_end());
                diagnostics.push(Diagnostic::notice(span, message));
            }
            Part::Command(command) => mqsc::read(&command.text, diagnostics, &mut each),
            Part::Reply(number, lines) => match display::read(number, text, lines) {
                Ok(Some(block)) => {
                    diagnostics.statements.push(block.command.span);
                    first_partial = first_partial.or(block.partial);
                    each(block.command, diagnostics);
                }
                unused => {
                    let spans = lines.iter().map(|line| text.span_of(line));
                    diagnostics.statements.extend(spans.reduce(Span::to));
                    diagnostics.list.extend(unused.err());
                }
            },
        }
    }
    if let Some(span) = first_partial {
        let message = "this DISPLAY shows only some attributes, so the picture may be partial";
        let notice = Diagnostic::notice(span, message);
        diagnostics.push(notice.help("add `ALL` to the command, or use `dmpmqcfg -a`"));
    }
}

enum Part<'t> {
    Command(Entered<'t>),
    /// A message's number, and the lines below it.
    Reply(&'t str, Vec<&'t str>),
}

#[derive(Default)]
struct Entered<'t> {
    text: Mapped,
    echoed: bool,
    refusal: Option<&'t str>,
}

impl Entered<'_> {
    /// Equal for a typed command and its echo.
    fn words(&self) -> String {
        let unquoted = lines(&self.text).flat_map(|line| line.text.split_whitespace());
        unquoted.collect()
    }
}

fn parts(text: &Mapped) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    // A terminal shows each typed line before its echo, so one of each may be unfinished.
    let (mut typed, mut echo) = (None, None);
    let mut reply_indent = None;
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        match line.role {
            Role::Frame => reply_indent = None,
            Role::Reply(id) => {
                let number = substring(id, 3..7);
                if let Some(Part::Command(command)) = parts.last_mut()
                    && (id.ends_with(['E', 'S']) || REFUSALS.contains(&number))
                {
                    command.refusal = Some(id);
                }
                parts.push(Part::Reply(number, Vec::new()));
                (typed, echo, reply_indent) = (None, None, Some(line.indent()));
            }
            Role::Echo { from, numbered } => {
                reply_indent = None;
                if numbered {
                    echo = None;
                }
                enter(&mut parts, &mut echo, text, from..line.whole.end, true);
            }
            Role::Other => match (parts.last_mut(), reply_indent) {
                (Some(Part::Reply(number, below)), Some(indent))
                    if !starts_command(line.text)
                        || (SYNTAX_HELP.contains(number) && line.indent() > indent)
                        || (*number == "8405" && below.is_empty()) =>
                {
                    below.push(line.text);
                }
                _ => {
                    reply_indent = None;
                    let range = line.start..line.whole.end;
                    enter(&mut parts, &mut typed, text, range, false);
                }
            },
        }
    }
    parts
}

/// Adds a line to the `unfinished` command, or starts one.
fn enter(
    parts: &mut Vec<Part<'_>>,
    unfinished: &mut Option<usize>,
    text: &Mapped,
    line: Range<usize>,
    echoed: bool,
) {
    let content = text.substring(line.clone()).trim();
    if content.is_empty() || content.starts_with('*') {
        return;
    }
    let index = unfinished.unwrap_or_else(|| {
        parts.push(Part::Command(Entered {
            echoed,
            ..Entered::default()
        }));
        parts.len() - 1
    });
    if let Some(Part::Command(command)) = parts.get_mut(index) {
        command.text.push_from(text, line);
    }
    *unfinished = content.ends_with(['+', '-']).then_some(index);
}

/// Anything that could hold a rule ends a reply, so that it is read or refused but never lost.
fn starts_command(line: &str) -> bool {
    let verbs = ["DEFINE", "DEF", "ALTER", "ALT", "DELETE", "SET"];
    is_any(first_word(line), &verbs) || recognise::mqsc(line) || line.contains("setmqaut")
}

struct Line<'t> {
    /// With its line end.
    whole: Range<usize>,
    /// Where `text` starts.
    start: usize,
    /// Without mail quoting or outer blanks.
    text: &'t str,
    role: Role<'t>,
}

#[derive(Clone, Copy)]
enum Role<'t> {
    /// `3 : SET ...`, or `: ...` for a further line.
    Echo {
        from: usize,
        numbered: bool,
    },
    /// With its id, such as `AMQ8878I`.
    Reply(&'t str),
    /// The banner, the totals, a shell's prompt.
    Frame,
    Other,
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.start - self.whole.start
    }
}

fn lines(text: &Mapped) -> impl Iterator<Item = Line<'_>> {
    text.lines().map(|(at, raw)| {
        let unquoted = paste_damage::without_prefix(raw);
        let start = at + raw.len() - unquoted.trim_start().len();
        let content = unquoted.trim();
        let role = if let Ok((_, id)) = message_id(content.into()) {
            Role::Reply(id.into_fragment())
        } else if let Ok((rest, number)) = echo_mark(content.into()) {
            Role::Echo {
                from: start + rest.location_offset(),
                numbered: !number.is_empty(),
            }
        } else if is_frame(content) {
            Role::Frame
        } else {
            Role::Other
        };
        Line {
            whole: at..text.len().min(at + raw.len() + 1),
            start,
            text: content,
            role,
        }
    })
}

fn message_id(input: Located<'_>) -> IResult<Located<'_>, Located<'_>> {
    let number = take_while_m_n(4, 4, |c: char| c.is_ascii_digit());
    terminated(
        recognize((tag("AMQ"), number, opt(one_of("IWES")))),
        char(':'),
    )
    .parse(input)
}

fn echo_mark(input: Located<'_>) -> IResult<Located<'_>, Located<'_>> {
    let (rest, number) = terminated(digit0, preceded(space0, char(':'))).parse(input)?;
    // `12:30` is no echo: a number has a blank after it.
    if !number.is_empty() {
        preceded(digit0, char(' ')).parse(input)?;
    }
    Ok((opt(char(' ')).parse(rest)?.0, number))
}

fn is_frame(line: &str) -> bool {
    const MARKS: [&str; 6] = [
        "(C) Copyright IBM",
        "MQSC command",
        "a syntax error.",
        "command responses received",
        "command response received",
        "runmqsc",
    ];
    let is_prompt = line.ends_with(['$', '#', '>']) && !line.contains('(');
    let is_attribute =
        (line.ends_with(')') && !line.contains("runmqsc")) || display::starts_attribute(line);
    is_prompt
        || line.starts_with(BANNER)
        || is_any(line, &["end", "exit", "quit"])
        || (contains_any(line, &MARKS) && !is_attribute && !starts_command(line))
}

#[cfg(test)]
mod tests;
