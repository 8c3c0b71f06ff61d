//! The words after `setmqaut`, to arguments.
//!
//! Words are matched whole and come in any order: `-put` is an authority, and never `-p ut`.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{anychar, one_of};
use nom::combinator::{eof, opt, value};
use nom::{IResult, Parser};

use super::Value;
use crate::source::{Mapped, Span, substring};
use crate::syntax::Located;
use crate::syntax::script::Word;

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    /// One of `-m -n -t -s -p -g -u`, with the word after it.
    Flag {
        letter: char,
        span: Span,
        has_dash: bool,
        value: Option<Value>,
    },
    Remove(Span),
    /// `+put` or `-all`. Any word passes, so that a slip can get a suggestion later.
    Authority {
        grants: bool,
        word: Value,
    },
    /// A value that the files do not give, which may be any arguments.
    NotKnowable(Value),
    Stray(Value),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub list: Vec<Argument>,
    /// A profile that a shell may expand into file names.
    pub bare_wildcard: Option<Span>,
}

impl Arguments {
    pub fn qmgr(&self) -> Option<&Value> {
        self.list.iter().find_map(|argument| match argument {
            Argument::Flag {
                letter: 'm', value, ..
            } => value.as_ref(),
            _ => None,
        })
    }
}

#[derive(Clone, Copy)]
enum Token {
    Flag(char, bool),
    Remove,
    Authority(bool),
}

fn token(input: Located<'_>) -> IResult<Located<'_>, Token> {
    let flag = (opt(tag("-")), one_of("mntspgu"), eof)
        .map(|(dash, letter, _)| Token::Flag(letter, dash.is_some()));
    let remove = value(Token::Remove, (tag("-remove"), eof));
    let authority = (one_of("+-"), anychar).map(|(sign, _)| Token::Authority(sign == '+'));
    alt((flag, remove, authority)).parse(input)
}

/// Windows takes flags in any case, and `/m` for `-m`.
fn classify(word: &str, windows: bool) -> Option<Token> {
    let read = |word: &str| token(Located::new(word)).ok().map(|(_, token)| token);
    match word.strip_prefix(['/', '-']) {
        Some(rest) if windows && (rest.len() == 1 || rest.eq_ignore_ascii_case("remove")) => {
            read(&format!("-{}", rest.to_ascii_lowercase()))
        }
        _ => read(word),
    }
}

pub(crate) fn read(words: &[Word], windows: bool) -> Arguments {
    let mut arguments = Arguments::default();
    let mut plain = words
        .iter()
        .map(|word| (whole(&word.text), word.bare_wildcard));
    while let Some((word, _)) = plain.next() {
        let argument = match classify(&word.text, windows) {
            Some(Token::Flag(letter, has_dash)) => {
                let (value, is_bare) = plain.next().unzip();
                if letter == 'n' && is_bare == Some(true) {
                    arguments.bare_wildcard = value.as_ref().map(|value| value.span);
                }
                Argument::Flag {
                    letter,
                    span: word.span,
                    has_dash,
                    value,
                }
            }
            Some(Token::Remove) => Argument::Remove(word.span),
            Some(Token::Authority(grants)) if grants || word.hole.is_none() => {
                let text = substring(&word.text, 1..).into();
                let word = Value { text, ..word };
                Argument::Authority { grants, word }
            }
            _ if word.hole.is_some() => Argument::NotKnowable(word),
            _ => Argument::Stray(word),
        };
        arguments.list.push(argument);
    }
    arguments
}

/// The word as a value that keeps its case and its holes.
pub(crate) fn whole(word: &Mapped) -> Value {
    Value::read(word, 0..word.len(), word.whole_span(), |text| text.into())
}
