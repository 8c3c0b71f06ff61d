//! What each line of a transcript is by its form, which is the same in every language.

use std::ops::Range;

use nom::bytes::complete::{tag, take_while, take_while_m_n};
use nom::character::complete::{char, digit0, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::display;
use super::replies::MessageId;
use crate::source::{self, Mapped, paste_damage};
use crate::syntax::text::{contains_any, first_word, is_any, starts_with_any};
use crate::syntax::{Located, recognise};

pub(super) const CHANGING_VERBS: [&str; 6] = ["DEFINE", "DEF", "ALTER", "ALT", "DELETE", "SET"];
pub(super) const BANNER: &str = "Starting MQSC for queue manager ";
/// The product numbers that start the line above the banner.
pub(super) const PRODUCTS: [&str; 2] = ["5724-H72", "5724-B41"];

pub(super) struct Line<'t> {
    /// With its line end.
    pub whole: Range<usize>,
    /// Where `text` starts.
    pub start: usize,
    /// Without mail quoting or outer blanks.
    pub text: &'t str,
    pub role: Role<'t>,
}

#[derive(Clone, Copy)]
pub(super) enum Role<'t> {
    /// With the queue manager's name, if that can be told from the words around it.
    Banner(Option<&'t str>),
    /// `3 : SET ...`, or `: ...` for a further line.
    Echo {
        from: usize,
        numbered: bool,
    },
    Reply(MessageId<'t>),
    /// The copyright, the totals in English, a shell's prompt.
    Frame,
    Other,
}

impl Line<'_> {
    pub fn indent(&self) -> usize {
        self.start - self.whole.start
    }
}

pub(super) fn lines(text: &Mapped) -> impl Iterator<Item = Line<'_>> {
    with_roles(text, text.lines())
}

/// Those with a colon, which every reply and every echo has.
pub(super) fn lines_with_colon(text: &Mapped) -> impl Iterator<Item = Line<'_>> {
    let holding = |colon| source::lines::holding(text.as_str(), colon);
    with_roles(text, holding(":").chain(holding("\u{ff1a}")))
}

fn with_roles<'t>(
    text: &'t Mapped,
    lines: impl Iterator<Item = (usize, &'t str)>,
) -> impl Iterator<Item = Line<'t>> {
    let mut above = "";
    lines.map(move |(at, raw)| {
        let mut unquoted = raw;
        while let (prefix @ 1.., _) = paste_damage::line_prefix(unquoted.trim_start()) {
            unquoted = unquoted.trim_start().get(prefix..).unwrap_or_default();
        }
        let start = at + raw.len() - unquoted.trim_start().len();
        let content = unquoted.trim();
        let role = if let Ok((_, id)) = message_id(content.into()) {
            Role::Reply(MessageId(id.into_fragment()))
        } else if let Ok((rest, number)) = echo_mark(content.into()) {
            Role::Echo {
                from: start + rest.location_offset(),
                numbered: !number.is_empty(),
            }
        } else if let Some(name) = content.strip_prefix(BANNER) {
            Role::Banner(Some(name.strip_suffix('.').unwrap_or(name)))
        } else if starts_with_any(above, &PRODUCTS) && content.contains("MQSC") {
            Role::Banner(translated_name(content))
        } else if is_frame(content) && !content.starts_with('*') {
            Role::Frame
        } else {
            Role::Other
        };
        if !content.is_empty() {
            above = content;
        }
        Line {
            whole: at..text.len().min(at + raw.len() + 1),
            start,
            text: content,
            role,
        }
    })
}

/// The one word of a banner that no language would spell so.
fn translated_name(banner: &str) -> Option<&str> {
    let words = banner.split(|c: char| !c.is_ascii_alphanumeric() && !"._/%-".contains(c));
    let mut names = words.map(|word| word.trim_end_matches('.')).filter(|word| {
        let is_capitals = word.len() > 1 && !word.contains(char::is_lowercase);
        let is_odd = word.contains(|c: char| !c.is_ascii_alphabetic());
        (is_capitals || is_odd) && *word != "MQSC" && !word.contains('-')
    });
    names.next().filter(|_| names.next().is_none())
}

/// French has a blank before the colon, and Chinese a wide colon.
fn message_id(input: Located<'_>) -> IResult<Located<'_>, Located<'_>> {
    let number = take_while_m_n(4, 4, |c: char| c.is_ascii_digit());
    terminated(
        recognize((tag("AMQ"), number, opt(one_of("IWEST")))),
        (take_while(char::is_whitespace), one_of(":\u{ff1a}")),
    )
    .parse(input)
}

fn echo_mark(input: Located<'_>) -> IResult<Located<'_>, Located<'_>> {
    let blanks = || take_while(char::is_whitespace);
    let (rest, number) = terminated(digit0, preceded(blanks(), char(':'))).parse(input)?;
    // `12:30` is no echo: a number has a blank after it.
    if !number.is_empty() {
        preceded(digit0, one_of(" \u{a0}")).parse(input)?;
    }
    Ok((opt(one_of(" \u{a0}")).parse(rest)?.0, number))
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
    let is_marked = contains_any(line, &MARKS) || starts_with_any(line, &PRODUCTS);
    is_any(line, &["end", "exit", "quit"])
        || ((is_prompt || is_marked) && !is_attribute && !starts_command(line))
}

/// Anything that could hold a rule ends a reply, so that it is read or refused but never lost.
pub(super) fn starts_command(line: &str) -> bool {
    (is_any(first_word(line), &CHANGING_VERBS) && !recognise::has_sentence(line))
        || recognise::mqsc(line)
        || line.contains("setmqaut ")
}
