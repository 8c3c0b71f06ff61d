//! `WORD` and `WORD(value)`, of which both ACF2 and TSO commands are made.

use std::ops::Range;

use compact_str::CompactString;
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::char;
use nom::combinator::{consumed, opt, recognize};
use nom::error::{Error, ErrorKind};
use nom::{IResult, Input, Parser};

use super::Word;
use crate::source::{Diagnostic, Mapped, Span, limits};
use crate::syntax::{Located, range_of};

/// Whether an apostrophe opens a string, as in TSO, or is a character like any other, as in ACF2.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Quotes {
    Special,
    Plain,
}

#[derive(Clone)]
pub(super) struct Operand<'a> {
    line: &'a Mapped,
    whole: Range<usize>,
    word: Range<usize>,
    /// What stands between the parentheses.
    pub inside: Option<Range<usize>>,
}

impl<'a> Operand<'a> {
    /// Empty for a list in parentheses that follows no keyword.
    pub fn word(&self) -> &'a str {
        self.text(&self.word)
    }

    pub fn value(&self) -> Option<&'a str> {
        self.inside.as_ref().map(|inside| self.text(inside))
    }

    pub fn span(&self) -> Span {
        self.line.span(self.whole.clone())
    }

    pub fn name(&self) -> Word {
        Word {
            text: self.word().into(),
            span: self.line.span(self.word.clone()),
        }
    }

    /// Whether the word is `keyword`, cut to no fewer than `shortest` letters.
    pub fn abbreviates(&self, keyword: &str, shortest: usize) -> bool {
        abbreviates(self.word(), keyword, shortest)
    }

    pub fn abbreviates_any(&self, keywords: &[&str], shortest: usize) -> bool {
        abbreviates_any(self.word(), keywords, shortest)
    }

    /// The one name in the parentheses, in upper case.
    pub fn single_upper(&self) -> Result<CompactString, Diagnostic> {
        Ok(self.single()?.upper().text)
    }

    /// The one name in the parentheses.
    pub fn single(&self) -> Result<Word, Diagnostic> {
        match <[Word; 1]>::try_from(self.items()) {
            Ok([name]) => Ok(name),
            Err(_) => {
                let message = format!("`{}` takes one value in parentheses", self.word());
                Err(Diagnostic::wrong(self.span(), message))
            }
        }
    }

    /// The names in the parentheses, without any apostrophes around them.
    pub fn items(&self) -> Vec<Word> {
        let pieces = self
            .value()
            .into_iter()
            .flat_map(|inside| inside.split(is_separator));
        let word = |piece: &str| Word {
            text: piece.trim_matches('\'').into(),
            span: self.line.span_of(piece),
        };
        pieces.filter(|piece| !piece.is_empty()).map(word).collect()
    }

    /// The operands in the parentheses, as TSO reads them.
    pub fn inner(&self) -> Result<Vec<Operand<'a>>, Diagnostic> {
        let inside = self.inside.clone().unwrap_or_default();
        Ok(close_up(split(self.line, inside, Quotes::Special)?))
    }

    /// The text from the first of the operands of one line to the last.
    pub fn written(operands: &[Self]) -> Option<&'a str> {
        let (first, last) = (operands.first()?, operands.last()?);
        Some(first.text(&(first.whole.start..last.whole.end)))
    }

    fn text(&self, range: &Range<usize>) -> &'a str {
        self.line.substring(range.clone())
    }
}

pub(super) fn abbreviates(word: &str, keyword: &str, shortest: usize) -> bool {
    let start = keyword.get(..word.len());
    word.len() >= shortest && start.is_some_and(|start| start.eq_ignore_ascii_case(word))
}

pub(super) fn abbreviates_any(word: &str, keywords: &[&str], shortest: usize) -> bool {
    keywords
        .iter()
        .any(|keyword| abbreviates(word, keyword, shortest))
}

/// The first of the `keywords` that `word` abbreviates. Each comes with the fewest letters that do.
pub(super) fn spelt_out(word: &str, keywords: &[(&'static str, usize)]) -> Option<&'static str> {
    let mut keywords = keywords.iter();
    keywords.find_map(|&(keyword, least)| abbreviates(word, keyword, least).then_some(keyword))
}

/// The operands in a part of `line`.
pub(super) fn split(
    line: &Mapped,
    part: Range<usize>,
    quotes: Quotes,
) -> Result<Vec<Operand<'_>>, Diagnostic> {
    let text = line.substring(0..part.end);
    if text.len() > limits::STATEMENT_BYTES {
        return Err(Diagnostic::too_long(line.span(0..0)));
    }
    let mut input = Located::new(text).take_from(part.start.min(text.len()));
    let mut operands = Vec::new();
    loop {
        input = input.take_from(input.len() - input.trim_start_matches(is_separator).len());
        if input.is_empty() {
            return Ok(operands);
        }
        let (rest, (whole, (word, inside))) = consumed(|input| operand(input, quotes))
            .parse(input)
            .map_err(|error| unbalanced(line, input, error))?;
        operands.push(Operand {
            line,
            whole: range_of(whole),
            word: range_of(word),
            inside: inside.map(range_of),
        });
        input = rest;
    }
}

/// Reads `UID (X)` as `UID(X)`.
pub(super) fn close_up<'a>(operands: impl IntoIterator<Item = Operand<'a>>) -> Vec<Operand<'a>> {
    let mut closed: Vec<Operand<'a>> = Vec::new();
    for operand in operands {
        match closed.last_mut() {
            Some(last) if operand.word.is_empty() && last.inside.is_none() => {
                last.whole.end = operand.whole.end;
                last.inside = operand.inside;
            }
            _ => closed.push(operand),
        }
    }
    closed
}

fn is_separator(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

fn operand(
    input: Located<'_>,
    quotes: Quotes,
) -> IResult<Located<'_>, (Located<'_>, Option<Located<'_>>)> {
    let value = |input| parenthesised(input, quotes);
    if quotes == Quotes::Special && input.starts_with('\'') {
        let string = recognize((char('\''), take_till(|c| c == '\''), char('\'')));
        return string.map(|word| (word, None)).parse(input);
    }
    let word = take_till1(|c| is_separator(c) || c == '(' || c == ')');
    let list = value.map(|inside| (input.take(0), Some(inside)));
    alt(((word, opt(value)), list)).parse(input)
}

/// The inside of balanced parentheses. It counts them, so that depth costs no stack.
fn parenthesised(input: Located<'_>, quotes: Quotes) -> IResult<Located<'_>, Located<'_>> {
    let (inside, _) = char('(').parse(input)?;
    let (mut depth, mut quoted) = (1, false);
    for (at, c) in inside.char_indices() {
        match c {
            '\'' if quotes == Quotes::Special => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Ok((inside.take_from(at + 1), inside.take(at)));
        }
        if depth > limits::NESTING {
            return Err(nom::Err::Failure(Error::new(input, ErrorKind::TooLarge)));
        }
    }
    Err(nom::Err::Failure(Error::new(input, ErrorKind::Eof)))
}

fn unbalanced(
    line: &Mapped,
    start: Located<'_>,
    error: nom::Err<Error<Located<'_>>>,
) -> Diagnostic {
    let mark = |at: Located<'_>| line.span(at.location_offset()..at.location_offset() + 1);
    match error {
        nom::Err::Failure(error) if error.code == ErrorKind::TooLarge => {
            Diagnostic::unsupported(mark(error.input), limits::NESTED_TOO_DEEP)
        }
        nom::Err::Failure(error) => {
            Diagnostic::wrong(mark(error.input), "this `(` is never closed")
                .help("close it, or end the line with ` -` to continue on the next")
        }
        _ if start.starts_with('\'') => Diagnostic::wrong(mark(start), "this `'` is never closed"),
        _ => Diagnostic::wrong(mark(start), "this `)` closes nothing"),
    }
}
