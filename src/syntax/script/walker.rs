//! What walking a script takes, in any language: conditions, limits and the commands found so far.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::account::Source;
use super::streams::Streams;
use super::{Command, Condition, Invocation, Script};
use crate::source::{Diagnostic, Diagnostics, Kind, Mapped, Span, Variables, limits};
use crate::syntax::recognise;
use crate::syntax::sighting::{self, Sighting};
use crate::syntax::text::before_any;

/// The error is a fault at which reading stops.
pub(super) type Walked<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Walker<'a, L> {
    /// What only this language has.
    pub state: L,
    pub supplied: &'a Variables,
    pub diagnostics: &'a mut Diagnostics,
    /// The text that the ranges of the current statement refer to.
    pub source: Rc<Source>,
    /// The texts whose accounts are still open.
    pub accounts: Vec<Rc<Source>>,
    pub script: Script,
    pub streams: Streams,
    pub conditions: Vec<Condition>,
    /// For each variable, in upper case, the text that gives it a value.
    pub values: HashMap<String, BTreeMap<Span, Mapped>>,
    pub spent: Spent,
    /// The name and the place of the last `dltmqm`.
    pub deleted: Option<(String, Span)>,
    /// What each `dltmqm` deleted when it last ran.
    pub deletions: HashMap<Span, String>,
    visits: usize,
}

/// What counts against the limits.
#[derive(Default)]
pub(super) struct Spent {
    depth: usize,
    /// The loops, calls and inner scripts that the current statement is in.
    pub repeaters: usize,
    statements: usize,
    bytes: usize,
}

/// What stops a parser.
#[derive(Debug)]
pub(super) struct Fault {
    kind: Kind,
    pub range: Range<usize>,
    message: String,
}

impl Fault {
    pub fn syntax(range: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Wrong,
            range,
            message: message.into(),
        }
    }

    pub fn limit(range: Range<usize>, message: &str) -> Self {
        Self {
            kind: Kind::Unsupported,
            ..Self::syntax(range, message)
        }
    }
}

pub(super) fn past_limit<T>(span: Span, message: &str) -> Walked<T> {
    Err(Diagnostic::unsupported(span, message).into())
}

impl<'a, L> Walker<'a, L> {
    pub fn new(state: L, supplied: &'a Variables, diagnostics: &'a mut Diagnostics) -> Self {
        Self {
            state,
            supplied,
            diagnostics,
            source: Rc::default(),
            accounts: Vec::new(),
            script: Script::default(),
            streams: Streams::default(),
            conditions: Vec::new(),
            values: HashMap::default(),
            spent: Spent::default(),
            deleted: None,
            deletions: HashMap::default(),
            visits: 0,
        }
    }

    pub fn nested<T>(
        &mut self,
        span: Span,
        inner: impl FnOnce(&mut Self) -> Walked<T>,
    ) -> Walked<T> {
        if self.spent.depth >= limits::NESTING {
            return past_limit(span, limits::NESTED_TOO_DEEP);
        }
        self.spent.depth += 1;
        let result = inner(self);
        self.spent.depth -= 1;
        result
    }

    /// Walks statements that may be walked again.
    pub fn repeated<T>(
        &mut self,
        span: Span,
        inner: impl FnOnce(&mut Self) -> Walked<T>,
    ) -> Walked<T> {
        self.spend(8, span)?;
        self.spent.repeaters += 1;
        let result = inner(self);
        self.spent.repeaters -= 1;
        result
    }

    pub fn count_statement(&mut self, span: Span) -> Walked<()> {
        self.spent.statements += 1;
        if self.spent.statements > limits::LOOP_STATEMENTS {
            return past_limit(span, limits::TOO_MANY_STATEMENTS);
        }
        Ok(())
    }

    /// Accounts for text that is made or read beyond the file's own.
    pub fn spend(&mut self, bytes: usize, span: Span) -> Walked<()> {
        self.spent.bytes = self.spent.bytes.saturating_add(bytes);
        if self.spent.bytes > limits::FILE_BYTES {
            return past_limit(span, limits::EXPANDS_TOO_FAR);
        }
        Ok(())
    }

    pub fn spend_on(&mut self, text: &Mapped, span: Span) -> Walked<()> {
        self.spend(text.footprint(), span)
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        self.source.span(range.clone())
    }

    pub fn written(&self, range: &Range<usize>) -> &str {
        self.source.substring(range.clone())
    }

    pub fn record_statement(&mut self, range: &Range<usize>) {
        self.diagnostics.statements.push(self.span(range));
    }

    pub fn open_account(&mut self, text: Mapped) -> Rc<Source> {
        let source = Rc::new(Source::new(text));
        self.accounts.push(Rc::clone(&source));
        source
    }

    /// Closes the newest accounts in which nothing is owed, so that a loop does not pile them up.
    pub fn close_settled_accounts(&mut self) {
        let is_done =
            |source: &mut Rc<Source>| Rc::strong_count(source) == 1 && source.is_settled();
        while let Some(source) = self.accounts.pop_if(is_done) {
            source.close(self.diagnostics);
        }
    }

    pub fn holds_rule(&self, range: &Range<usize>) -> bool {
        recognise::mentions_rule(self.written(range))
    }

    pub fn issue(&mut self, command: Command, span: Span, further: &[Condition]) {
        let mut conditions = self.conditions.clone();
        conditions.extend(
            further
                .iter()
                .filter(|added| !self.conditions.contains(added)),
        );
        self.script.invocations.push(Invocation {
            command,
            span,
            conditions,
            entry: None,
        });
    }

    /// Reports each rule in text that is not followed, and says whether there is one.
    pub fn sight(&mut self, text: &Mapped, further: &[Condition], why: &str) -> bool {
        self.issue_sighted(sighting::mq(text), further, why)
    }

    pub fn issue_sighted(
        &mut self,
        sightings: Vec<Sighting>,
        further: &[Condition],
        why: &str,
    ) -> bool {
        let has_rule = !sightings.is_empty();
        for Sighting { span, statement } in sightings {
            let why = why.to_owned();
            self.issue(Command::Unfollowed { why, statement }, span, further);
        }
        has_rule
    }

    /// Reports what may be any rule.
    pub fn lose(&mut self, span: Span, why: &str) {
        let (why, statement) = (why.to_owned(), None);
        self.issue(Command::Unfollowed { why, statement }, span, &[]);
    }

    /// Reports a command that runs text which is not known.
    pub fn run_unknown(&mut self, span: Span) {
        self.issue(Command::Generated { value: None }, span, &[]);
        self.script.around_rules.push(span);
    }

    /// Walks under these conditions too.
    pub fn under<T>(&mut self, further: &[Condition], inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.conditions.clone();
        for added in further.iter().filter(|test| !outer.contains(test)) {
            self.suppose(*added);
        }
        let result = inner(self);
        self.conditions = outer;
        result
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    /// Whether the last command in `range` is `setmqaut`, which fails only where it is refused here too.
    pub fn ends_in_setmqaut(&self, range: &Range<usize>) -> bool {
        self.script.invocations.last().is_some_and(|last| {
            matches!(last.command, Command::Setmqaut(_)) && self.span(range).contains(last.span)
        })
    }

    /// Leaves out the command after `||`.
    pub fn pass_over_fallback(&mut self, range: &Range<usize>) {
        self.source.rule_out(range);
        // A message may quote the command that failed.
        if recognise::mentions_rule(before_any(self.written(range), &['"', '\''])) {
            let message = "this is left out: the command before `||` is taken to succeed";
            self.warn(self.span(range), message);
        }
    }

    /// The error for what stopped a parser.
    pub fn stop_at<T>(&self, fault: &Fault) -> Walked<T> {
        let span = self.span(&fault.range);
        Err(Diagnostic::new(fault.kind, span, &fault.message).into())
    }

    pub fn condition(&mut self, test: Span) -> Condition {
        self.visits += 1;
        Condition {
            test,
            visit: self.visits,
            holds: true,
        }
    }

    pub fn suppose(&mut self, condition: Condition) {
        // One doubt of its own can stand for many, and keeps a long `elif` chain linear.
        if self.conditions.len() >= limits::NESTING {
            self.conditions = vec![self.condition(condition.test)];
        }
        self.conditions.push(condition);
    }
}
