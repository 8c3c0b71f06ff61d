//! Ignore comments: `# authz: ignore RULE[,RULE]... REASON`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::statement::Statements;
use super::{Finding, Rule, marks};
use crate::source::{Diagnostic, FileId, SourceFile, Span, substring};

const MARKER: &str = "authz:";
const FORM: &str = "write `authz: ignore RULE REASON`, or `ignore-file` for the whole file";

/// One rule that one comment names.
struct Ignore {
    rule: &'static str,
    name: Span,
    used: bool,
}

/// The ignore comments of one file.
#[derive(Default)]
pub(super) struct Ignores {
    all: Vec<Ignore>,
    /// By rule and by the start of the line that the comment is about: a position in `all`.
    by_line: BTreeMap<(&'static str, usize), usize>,
    whole_file: BTreeMap<&'static str, usize>,
    pub malformed: Vec<Finding>,
}

impl Ignores {
    pub fn of(id: FileId, file: &SourceFile) -> Self {
        let mut ignores = Self::default();
        let (mut done, mut next_code) = (0, 0);
        for (at, _) in file.text.match_indices(MARKER) {
            if at < done {
                continue;
            }
            let line = file.lines_around(at..at);
            done = line.end;
            let text = |range: Range<usize>| substring(file.shown(), range);
            let Some(comment) = Comment::read(text(line.start..at), text(at..line.end)) else {
                continue;
            };
            if comment.stands_alone && next_code <= at {
                next_code = code_from(file, line.end);
            }
            let about = if comment.stands_alone {
                next_code
            } else {
                line.start
            };
            let span = |part: Range<usize>| Span::new(id, at + part.start..at + part.end);
            match comment.rules() {
                Ok(rules) => {
                    for (rule, name) in rules {
                        ignores.add(
                            rule,
                            span(name),
                            (comment.verb == "ignore").then_some(about),
                        );
                    }
                }
                Err((part, message, help)) => {
                    let fault = Diagnostic::warning(span(part), message).help(help);
                    ignores.malformed.push(Finding::from(&fault));
                }
            }
        }
        ignores
    }

    /// Without a `line` the comment is about the whole file.
    fn add(&mut self, rule: &'static Rule, name: Span, line: Option<usize>) {
        let (rule, position) = (rule.name, self.all.len());
        self.all.push(Ignore {
            rule,
            name,
            used: false,
        });
        match line {
            Some(line) => self.by_line.insert((rule, line), position),
            None => self.whole_file.insert(rule, position),
        };
    }

    /// Whether a comment silences this rule at `span`. That comment then counts as used.
    ///
    /// It may be about the first line of the statement, or any that marks join to the finding's.
    pub fn silence(
        &mut self,
        rule: &'static Rule,
        span: Span,
        file: &SourceFile,
        statements: &Statements,
    ) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let (rule, at) = (rule.name, span.range().start);
        let joined = marks::joined_lines(file, at..at);
        let mut on_joined = self.by_line.range((rule, joined.start)..(rule, joined.end));
        let first_line = statements.lines_around(file, span).start;
        let position = on_joined
            .next_back()
            .map(|(_, position)| position)
            .or(self.whole_file.get(rule))
            .or(self.by_line.get(&(rule, first_line)));
        let ignore = position.and_then(|position| self.all.get_mut(*position));
        ignore.map(|ignore| ignore.used = true).is_some()
    }

    /// Those for a rule that `has_run`, and that silenced nothing.
    pub fn unused(&self, has_run: impl Fn(&str) -> bool) -> impl Iterator<Item = Finding> {
        let unused = (self.all.iter()).filter(move |ignore| !ignore.used && has_run(ignore.rule));
        unused.map(|ignore| {
            let message = format!("there is no finding of `{}` to ignore here", ignore.rule);
            Finding::new(ignore.name, message)
                .help("remove the comment, or put it on the line above the statement")
        })
    }
}

/// The start of the first line from `offset` on that is neither blank nor a comment.
fn code_from(file: &SourceFile, offset: usize) -> usize {
    let lines = substring(&file.text, offset..).split_inclusive('\n');
    let passed = lines.take_while(|line| line.trim().is_empty() || marks::is_comment(line));
    offset + passed.map(str::len).sum::<usize>()
}

/// The part of a comment that is at fault, a message and help.
type Fault = (Range<usize>, String, String);

struct Comment<'a> {
    /// From the marker to the end of the comment.
    text: &'a str,
    verb: &'a str,
    /// What follows the verb.
    rest: &'a str,
    stands_alone: bool,
}

impl<'a> Comment<'a> {
    /// `before` is the line up to the marker, and `text` the rest of it.
    fn read(before: &str, text: &'a str) -> Option<Self> {
        let opener = before.trim_end().to_ascii_lowercase();
        let marks = ["#", "*", "::", "rem"];
        marks.iter().find(|mark| opener.ends_with(*mark))?;
        let is_in_string = opener.ends_with('#')
            && !marks::is_comment(before)
            && opener.matches('"').count() % 2 == 1;
        let text = text.split("*/").next()?.trim_end();
        let words = text.strip_prefix(MARKER)?.trim_start();
        let (verb, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        // Any other word makes it prose that happens to name this program.
        let is_meant = ["ignor", "disable", "suppress"]
            .iter()
            .any(|stem| verb.starts_with(stem));
        (is_meant && !is_in_string).then_some(Self {
            text,
            verb,
            rest: rest.trim_start(),
            stands_alone: marks::is_comment(before),
        })
    }

    fn rules(&self) -> Result<Vec<(&'static Rule, Range<usize>)>, Fault> {
        let whole = |message: String| (0..self.text.len(), message, FORM.to_owned());
        if !["ignore", "ignore-file"].contains(&self.verb) {
            return Err(whole(format!("unknown instruction `{}`", self.verb)));
        }
        let mut rules = Vec::new();
        let mut rest = self.rest;
        loop {
            let length = rest.find(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'));
            let (name, after) = rest.split_at(length.unwrap_or(rest.len()));
            if name.trim_matches('-').is_empty() {
                return Err(whole("this comment names no rule".into()));
            }
            let start = self.text.len() - rest.len();
            let place = start..start + name.len();
            let rule = super::rule_named(name)
                .map_err(|unknown| (place.clone(), unknown.message(), unknown.help()))?;
            rules.push((rule, place));
            match after.strip_prefix(',') {
                Some(more) => rest = more.trim_start(),
                None if after.contains(char::is_alphanumeric) => return Ok(rules),
                None => return Err(whole("this comment gives no reason".into())),
            }
        }
    }
}
