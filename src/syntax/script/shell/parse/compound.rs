//! Groups, tests, branches, loops and functions.

use std::rc::Rc;

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_while1};
use nom::character::complete::{char, space0};
use nom::combinator::opt;

use super::word::{arithmetic, name};
use super::{
    Parsed, Parser, between, blanks, close, gap, keyword, required, separator, symbol, unclosed,
    within_limit,
};
use crate::syntax::script::shell::tree::{CaseArm, Form, List, While, Word};
use crate::syntax::{Located, range_of};

/// Parses what follows an opening word.
type Inside = for<'a> fn(&Parser, Located<'a>, Located<'a>) -> Parsed<'a, Form>;

const OPENERS: [(&str, Inside); 9] = [
    ("{", Parser::group),
    ("[[", Parser::test),
    ("if", Parser::branches),
    ("case", Parser::case),
    ("for", Parser::for_loop),
    ("select", Parser::for_loop),
    ("while", Parser::while_loop),
    ("until", Parser::while_loop),
    ("function", Parser::function),
];

impl Parser {
    /// `None` if a simple command starts here.
    pub(super) fn compound<'a>(&self, input: Located<'a>) -> Parsed<'a, Option<Form>> {
        let opened = OPENERS
            .iter()
            .find_map(|(word, inside)| Some((keyword(word, input)?, inside)));
        let (rest, form) = if let Some(((rest, opener), inside)) = opened {
            self.nested(input, || inside(self, opener, rest))?
        } else if let (rest, Some(())) = opt(arithmetic).parse(input)? {
            (rest, Form::Arithmetic)
        } else if let Some((rest, opener)) = symbol("(", input) {
            let (rest, list) = self.nested(input, || self.list_until(opener, ")", rest))?;
            (rest, Form::Subshell(list))
        } else if (function_name, parentheses).parse(input).is_ok() {
            self.nested(input, || self.function(input, input))?
        } else {
            return Ok((input, None));
        };
        Ok((rest, Some(form)))
    }

    pub(super) fn list_until<'a>(
        &self,
        opener: Located<'a>,
        closer: &'static str,
        input: Located<'a>,
    ) -> Parsed<'a, List> {
        let (rest, list) = self.list(input)?;
        Ok((close(opener, closer, rest)?.0, list))
    }

    fn group<'a>(&self, opener: Located<'a>, input: Located<'a>) -> Parsed<'a, Form> {
        let (rest, list) = self.list_until(opener, "}", input)?;
        Ok((rest, Form::Group(list)))
    }

    fn test<'a>(&self, opener: Located<'a>, mut input: Located<'a>) -> Parsed<'a, Form> {
        let mut words = Vec::new();
        loop {
            input = blanks(input);
            if let Some((rest, _)) = keyword("]]", input) {
                return Ok((rest, Form::Test(words)));
            }
            let operator = is_a("()<>|&;\n").map(|text| Word::literal(range_of(text)));
            let (rest, Some(word)) = opt(alt((operator, |i| self.word(i)))).parse(input)? else {
                return unclosed(opener, "]]");
            };
            words.push(word);
            (input, ()) = within_limit(opener, rest)?;
        }
    }

    fn branches<'a>(&self, opener: Located<'a>, mut input: Located<'a>) -> Parsed<'a, Form> {
        let mut arms = Vec::new();
        loop {
            let (rest, test) = self.list_until(opener, "then", input)?;
            let (rest, body) = self.list(rest)?;
            arms.push((test, body));
            if let Some((rest, _)) = keyword("elif", rest) {
                input = rest;
                continue;
            }
            let rest = keyword("else", rest).map_or(rest, |(rest, _)| rest);
            let (rest, otherwise) = self.list_until(opener, "fi", rest)?;
            return Ok((rest, Form::If { arms, otherwise }));
        }
    }

    fn case<'a>(&self, opener: Located<'a>, input: Located<'a>) -> Parsed<'a, Form> {
        let (rest, subject) = self.required_word(blanks(input))?;
        let (mut input, ()) = close(opener, "in", self.lines(rest)?.0)?;
        let mut arms = Vec::new();
        loop {
            (input, ()) = self.lines(input)?;
            if input.is_empty() || keyword("esac", input).is_some() {
                let (rest, ()) = close(opener, "esac", input)?;
                return Ok((rest, Form::Case { subject, arms }));
            }
            (input, _) = opt(char('(')).parse(input)?;
            let mut patterns = Vec::new();
            let mut bar = Some('|');
            while bar.is_some() {
                let (rest, pattern) = self.required_word(blanks(input))?;
                patterns.push(pattern);
                (input, bar) = opt(char('|')).parse(blanks(rest))?;
            }
            let (rest, body) = self.list(close(opener, ")", input)?.0)?;
            let (rest, end) = opt(alt((tag(";;&"), tag(";;"), tag(";&")))).parse(rest)?;
            let falls_through = end.is_some_and(|end| end.ends_with('&'));
            arms.push(CaseArm {
                patterns,
                body,
                falls_through,
            });
            input = rest;
        }
    }

    fn for_loop<'a>(&self, opener: Located<'a>, input: Located<'a>) -> Parsed<'a, Form> {
        let start = blanks(input);
        let (mut input, name) = match opt(arithmetic).parse(start)? {
            (rest, Some(())) => (rest, None),
            _ => required(start, name.map(Some).parse(start))?,
        };
        let counters = Some(between(start, input));
        let mut words = None;
        if let Some((rest, _)) = keyword("in", self.lines(input)?.0) {
            input = rest;
            let words = words.insert(Vec::new());
            while let (rest, Some(word)) = opt(|i| self.word(i)).parse(gap(input))? {
                words.push(word);
                (input, ()) = within_limit(opener, rest)?;
            }
        }
        let head = between(opener, input);
        self.record(head.clone());
        let (input, ()) = self.lines(separator(input))?;
        let (rest, body) = match keyword("{", input) {
            Some((rest, brace)) => self.list_until(brace, "}", rest)?,
            None => self.list_until(opener, "done", close(opener, "do", input)?.0)?,
        };
        let form = match name.map(range_of) {
            Some(name) if *opener == "for" => Form::For { name, words, body },
            _ => Form::While(While {
                head,
                counters,
                test: Vec::new(),
                body,
            }),
        };
        Ok((rest, form))
    }

    fn while_loop<'a>(&self, opener: Located<'a>, input: Located<'a>) -> Parsed<'a, Form> {
        let (rest, test) = self.list_until(opener, "do", input)?;
        let end = test.last().map(|last| last.range().end);
        let head = opener.location_offset()..end.unwrap_or(input.location_offset());
        let (rest, body) = self.list_until(opener, "done", rest)?;
        let form = Form::While(While {
            head,
            counters: None,
            test,
            body,
        });
        Ok((rest, form))
    }

    fn function<'a>(&self, _opener: Located<'a>, input: Located<'a>) -> Parsed<'a, Form> {
        let input = blanks(input);
        let (rest, (name, _)) = required(input, (function_name, opt(parentheses)).parse(input))?;
        let (rest, body) = self.statement(self.lines(rest)?.0)?;
        let (name, body) = (range_of(name), Rc::new(body));
        Ok((rest, Form::Function { name, body }))
    }
}

fn function_name(input: Located<'_>) -> Parsed<'_, Located<'_>> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || "_-.:".contains(c)).parse(input)
}

fn parentheses(input: Located<'_>) -> Parsed<'_, ()> {
    (space0, char('('), space0, char(')'))
        .map(drop)
        .parse(input)
}
