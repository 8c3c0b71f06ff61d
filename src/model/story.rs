//! The words of an answer, and how a system's facts become them.

use crate::source::{Sources, Span};

/// Something that `decide` found, as data. A system has one type of them, which its `wording`
/// implements this for. Nothing else can write to a [`Story`].
pub(crate) trait Tell {
    fn tell(self, to: &mut Narrator<'_>);
}

/// A line of an explanation, with the lines below it.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Step {
    /// A fixed word for scripts, such as `profile` or `topic-walk`.
    pub stage: &'static str,
    /// What was looked up. For a step with steps below it, a heading.
    pub target: String,
    /// A few words: `grants`, `no rule`, `less specific`.
    pub outcome: String,
    pub rule: Option<Span>,
    pub steps: Vec<Step>,
}

impl Step {
    pub fn new(
        stage: &'static str,
        target: impl Into<String>,
        outcome: impl Into<String>,
        rule: Option<Span>,
    ) -> Self {
        Self {
            stage,
            target: target.into(),
            outcome: outcome.into(),
            rule,
            steps: Vec::new(),
        }
    }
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
