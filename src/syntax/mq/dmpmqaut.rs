//! The output of `dmpmqaut`, to records.

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag_no_case};
use nom::character::complete::{char, space0, space1};
use nom::combinator::{eof, rest, value};
use nom::{IResult, Parser};

use super::Value;
use crate::source::{Diagnostic, Diagnostics, Kind, Mapped, Span, limits, paste_damage};
use crate::syntax::{Located, range_of};

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub profile: Value,
    pub object_type: Value,
    pub entity: Value,
    pub entity_type: Value,
    pub authorities: Vec<Value>,
    pub span: Span,
}

const LABELS: [&str; 5] = [
    "profile",
    "object type",
    "entity",
    "entity type",
    "authority",
];
const AUTHORITY: usize = 4;

#[derive(Clone)]
enum Line<'a> {
    /// Blank, or a row of dashes.
    Separator,
    /// A position in [`LABELS`], and all that follows the colon.
    Field(usize, Located<'a>),
}

fn line(input: Located<'_>) -> IResult<Located<'_>, Line<'_>> {
    let typed = |word| (tag_no_case(word), space1, tag_no_case("type"));
    let label = alt((
        value(0, tag_no_case("profile")),
        value(1, typed("object")),
        value(3, typed("entity")),
        value(3, tag_no_case("type")),
        value(2, tag_no_case("entity")),
        value(AUTHORITY, tag_no_case("authority")),
    ));
    let field = (space0, label, space0, char(':'), space0, rest)
        .map(|(_, label, _, _, _, text)| Line::Field(label, text));
    let separator = value(Line::Separator, (alt((is_a("- \t"), eof)), eof));
    alt((field, separator)).parse(input)
}

/// The record that is being read.
#[derive(Default)]
struct Open {
    fields: [Option<Value>; 4],
    authorities: Option<Vec<Value>>,
    span: Option<Span>,
    /// The last of the lines that its list of authorities wraps onto.
    wrapped: Option<Span>,
}

impl Open {
    fn has(&self, label: usize) -> bool {
        let field = self.fields.get(label);
        field.map_or(self.authorities.is_some(), Option::is_some)
    }

    fn close(self) -> Option<Result<Record, Diagnostic>> {
        let span = self.span?;
        let missing = LABELS.iter().enumerate().find(|(at, _)| !self.has(*at));
        Some(match (self.fields, self.authorities) {
            (
                [
                    Some(profile),
                    Some(object_type),
                    Some(entity),
                    Some(entity_type),
                ],
                Some(words),
            ) => Ok(Record {
                profile,
                object_type,
                entity,
                entity_type,
                authorities: words,
                span,
            }),
            _ => {
                let message = format!("this record has no `{}:` line", missing?.1);
                Err(Diagnostic::wrong(span, message).help("take the dump again; it may be cut off"))
            }
        })
    }
}

/// The text cut at each pasted `dmpmqaut -m NAME`, with the queue manager that it names.
pub(crate) fn sections(text: &Mapped) -> Vec<(Option<Value>, Mapped)> {
    let calls = text.lines().filter_map(|(start, line)| {
        let (_, flags) = line.split_once("dmpmqaut ")?;
        let name = flags
            .split_whitespace()
            .skip_while(|word| *word != "-m")
            .nth(1)?;
        let span = text.span(start..start + line.trim_end().len());
        let is_plain = !name.contains(['$', '%', '<', '"', '\'']) && !line.starts_with('*');
        Some((start, is_plain.then(|| Value::verbatim(name, span))))
    });
    let (starts, mut names): (Vec<_>, Vec<_>) = calls.unzip();
    names.resize(names.len().max(1), None);
    names
        .into_iter()
        .zip(text.cut_at(starts.get(1..).unwrap_or_default()))
        .collect()
}

/// Hands each whole record to `each`, and reports all else.
pub(crate) fn read(
    text: &Mapped,
    diagnostics: &mut Diagnostics,
    mut each: impl FnMut(Record, &mut Diagnostics),
) {
    let repaired = paste_damage::repair(text).filter(|_| text.lines().any(is_damaged));
    let (repaired, damage) = repaired.unzip();
    diagnostics.list.extend(damage);
    let text = repaired.as_ref().unwrap_or(text);
    let mut close = |open: Open, diagnostics: &mut Diagnostics| {
        let lines = open.span.into_iter().chain(open.wrapped);
        diagnostics.statements.extend(lines.reduce(Span::to));
        match open.close() {
            Some(Ok(record)) => each(record, diagnostics),
            Some(Err(error)) => diagnostics.push(error),
            None => {}
        }
    };
    let mut open = Open::default();
    for (start, whole) in text.lines() {
        let whole = whole.trim_end();
        let span = text.span(start + whole.len() - whole.trim_start().len()..start + whole.len());
        if whole.len() > limits::STATEMENT_BYTES {
            diagnostics.push(Diagnostic::new(
                Kind::Unsupported,
                span,
                limits::STATEMENT_TOO_LONG,
            ));
            return;
        }
        match line(Located::new(whole)).map(|(_, line)| line) {
            Ok(Line::Separator) => {}
            Ok(Line::Field(0, rest)) if rest.contains("type:") => {
                let message = "this is the list of `dmpmqaut -l`, which names no entity";
                let error = Diagnostic::new(Kind::Unsupported, span, message);
                return diagnostics.push(error.help("take the dump without `-l`"));
            }
            Ok(Line::Field(label, rest)) => {
                if open.has(label) {
                    close(std::mem::take(&mut open), diagnostics);
                }
                open.span = Some(open.span.map_or(span, |first| first.to(span)));
                let at = start + range_of(rest).start;
                match open.fields.get_mut(label) {
                    Some(field) => {
                        *field = Some(Value::verbatim(&rest, text.span(at..at + rest.len())));
                    }
                    None => open.authorities = Some(words(text, at, &rest)),
                }
            }
            Err(_) if whole.trim_start().starts_with(['#', '*']) => {}
            Err(_) if whole.contains("dmpmqaut") || whole.contains("No matching authority") => {
                diagnostics.statements.push(span);
                diagnostics.skipped += 1;
            }
            Err(_) => match &mut open.authorities {
                // A long list wraps in a terminal or a mail.
                Some(list)
                    if whole
                        .chars()
                        .all(|c| c.is_ascii_lowercase() || " ,\t".contains(c)) =>
                {
                    list.extend(words(text, start, whole));
                    open.wrapped = Some(span);
                }
                _ => {
                    diagnostics.statements.push(span);
                    let help = format!("a line starts with one of: {}", LABELS.join(", "));
                    let message = "this is not a line of a `dmpmqaut` dump";
                    diagnostics.push(Diagnostic::wrong(span, message).help(help));
                }
            },
        }
    }
    close(open, diagnostics);
}

fn is_damaged((_, text): (usize, &str)) -> bool {
    let is_echo = text.contains("dmpmqaut") || text.starts_with(['#', '*']);
    text.contains('\u{a0}') || (!is_echo && line(Located::new(text.trim_end())).is_err())
}

fn words(text: &Mapped, start: usize, list: &str) -> Vec<Value> {
    let mut next = start;
    let words = list.split([' ', '\t', ',']).filter_map(|word| {
        let range = next..next + word.len();
        next = range.end + 1;
        (!word.is_empty()).then(|| Value::verbatim(word, text.span(range)))
    });
    words.collect()
}
