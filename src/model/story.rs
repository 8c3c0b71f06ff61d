//! The words of an answer, and how a system's facts become them.

use super::Step;
use crate::source::{Sources, Span};

/// Something that `decide` found, as data. A system has one type of them, which its `wording`
/// implements this for. Nothing else can write to a [`Story`].
pub(crate) trait Tell {
    fn tell(self, to: &mut Narrator<'_>);
}

/// How much of the story is wanted. What is not wanted is never put into words.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Detail {
    Verdict,
    /// With the reason and the assumptions.
    Reason,
    /// With steps and notes too.
    Trace,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Story {
    pub reason: String,
    pub assumptions: Vec<String>,
    pub steps: Vec<Step>,
    /// Advice in whole sentences, printed under the steps.
    pub notes: Vec<String>,
    /// The rules on the way that were written to refuse.
    pub refusals: Vec<Refusal>,
    /// The rules of steps that are [`ForOthers`].
    pub for_others: Vec<Span>,
}

/// A rule that a step shows although it is not for this asker. A redacted reply leaves it out.
pub(crate) struct ForOthers(pub Option<Span>);

impl Tell for ForOthers {
    fn tell(self, to: &mut Narrator<'_>) {
        to.story.for_others.extend(self.0);
    }
}

/// A rule that refuses on purpose, unlike one that merely does not grant.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    /// `None` for one that a new broker has.
    pub rule: Option<Span>,
    /// Such as "a PREVENT entry".
    pub what: String,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Aim {
    /// It names some users or some objects.
    Particular,
    /// It takes whatever no stronger rule allows.
    CatchAll,
}

/// Writes a story, and words only as much of it as is wanted.
pub(crate) struct Narrator<'a> {
    pub sources: &'a Sources,
    pub(super) detail: Detail,
    pub(super) story: Story,
}

impl Narrator<'_> {
    pub fn record(&mut self, step: impl FnOnce() -> Step) {
        if self.detail == Detail::Trace {
            self.story.steps.push(step());
        }
    }

    /// The text that the latest row with such a cell has under `header`.
    pub fn latest(&self, header: &str) -> &str {
        let mut upwards = self.story.steps.iter().rev();
        upwards.find_map(|step| step.cell(header)).unwrap_or("")
    }

    /// Says that a rule was written to refuse. That is told if the rule decides a denial.
    pub fn refuses(&mut self, rule: Option<Span>, aim: Aim, what: impl std::fmt::Display) {
        if self.detail == Detail::Trace {
            let what = what.to_string();
            self.story.refusals.push(Refusal { rule, what, aim });
        }
    }

    /// Says in one clause why the verdict is as it is. The last reason given holds.
    pub fn reason(&mut self, reason: impl FnOnce(&Sources) -> String) {
        if self.detail >= Detail::Reason {
            self.story.reason = reason(self.sources);
        }
    }

    /// Rewords the last reason given, to say what led up to it.
    pub fn amend_reason(&mut self, amend: impl FnOnce(&str) -> String) {
        if self.detail >= Detail::Reason {
            self.story.reason = amend(&self.story.reason);
        }
    }

    /// Names a default or a guess that bears on this verdict.
    pub fn assume(&mut self, assumption: impl FnOnce(&Sources) -> String) {
        if self.detail >= Detail::Reason {
            push_once(&mut self.story.assumptions, assumption(self.sources));
        }
    }

    pub fn note(&mut self, note: impl FnOnce(&Sources) -> String) {
        if self.detail == Detail::Trace {
            push_once(&mut self.story.notes, note(self.sources));
        }
    }
}

fn push_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}
