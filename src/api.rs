//! The public API. All that is here is promised, so it wraps the inner types and shows none of them.

use std::fmt;
use std::path::PathBuf;

use crate::load::{self, Options};
use crate::model::{self, Decision, Detail, Request};
use crate::source::{Diagnostic, Kind, Place, SourceFile, Sources};

/// Why a policy cannot be loaded, or a request cannot be asked of it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn of(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Names the rules of one policy, and what else is known about its broker.
///
/// Each method does what the command-line flag of the same name does.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    options: Options,
    texts: Vec<(String, String)>,
}

impl Loader {
    /// A loader without any rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file or a folder. Files apply in the order in which they are added.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.files.push(path.into());
        self
    }

    /// Adds rules from memory, as if from a file of this name. They apply after all files.
    pub fn text(mut self, name: &str, text: &str) -> Self {
        self.texts.push((name.to_owned(), text.to_owned()));
        self
    }

    /// Chooses a queue manager, where the rules are for several.
    pub fn qmgr(mut self, name: &str) -> Self {
        self.options.qmgr = Some(name.to_owned());
        self
    }

    /// Gives the value of a variable or placeholder in the rules.
    pub fn var(mut self, name: &str, value: &str) -> Self {
        self.options
            .variables
            .insert(name.to_owned(), value.to_owned());
        self
    }

    /// States a fact about the broker that its rules do not hold.
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.options.set.insert(key.to_owned(), value.to_owned());
        self
    }

    /// Adds a file of group members, such as `/etc/group`.
    pub fn members(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.members.push(path.into());
        self
    }

    /// Reads the rules.
    ///
    /// # Errors
    /// If a file cannot be read, or holds a statement that the real system would refuse.
    pub fn load(self) -> Result<Policy, Error> {
        let texts = self
            .texts
            .into_iter()
            .map(|(name, text)| SourceFile::new(name, text));
        let inner = load::read_with(&self.options, texts.collect()).map_err(Error::of)?;
        match inner
            .diagnostics
            .list
            .iter()
            .find(|found| self.options.is_fatal(&inner, found))
        {
            Some(fatal) => Err(Error(placed(&inner.sources, fatal))),
            None => Ok(Policy { inner }),
        }
    }
}

fn placed(sources: &Sources, found: &Diagnostic) -> String {
    format!("{}: {}", sources.place(found.span), found.message)
}

/// The rules of one broker. It can be shared between threads.
pub struct Policy {
    inner: crate::broker::Policy,
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy")
            .field("system", &self.inner.system().name())
            .finish_non_exhaustive()
    }
}

impl Policy {
    /// The answer alone, which is the fastest way to ask.
    ///
    /// # Errors
    /// If the request uses a word that this policy's system does not have.
    pub fn decide(&self, request: &Request) -> Result<Decision, Error> {
        Ok(self
            .inner
            .decide(request, Detail::Verdict)
            .map_err(Error::of)?
            .decision)
    }

    /// The answer with its reasons.
    ///
    /// # Errors
    /// As for [`Self::decide`].
    pub fn explain(&self, request: &Request) -> Result<Trace, Error> {
        let outcome = self
            .inner
            .decide(request, Detail::Trace)
            .map_err(Error::of)?;
        let sources = &self.inner.sources;
        Ok(Trace {
            decision: outcome.decision,
            rule: outcome.rule.map(|rule| sources.place(rule)),
            logged: outcome.logged,
            runs_as: outcome.runs_as.map(String::from),
            reason: outcome.story.reason,
            assumptions: outcome.story.assumptions,
            steps: Step::tree(sources, outcome.story.steps),
        })
    }

    /// What was read otherwise than it is written, each with its place.
    pub fn warnings(&self) -> Vec<String> {
        let all = self.inner.diagnostics.list.iter();
        let warnings = all
            .filter(|found| matches!(found.kind, Kind::Shorthand | Kind::Warning | Kind::LeftOut));
        warnings
            .map(|found| placed(&self.inner.sources, found))
            .collect()
    }
}

/// How a request was decided. The fields are the keys of `authz explain --format json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The answer.
    pub decision: Decision,
    /// The statement that decided, if one did.
    pub rule: Option<Place>,
    /// Whether the real system would write an audit record.
    pub logged: bool,
    /// The id that an admitted MQ channel runs as.
    pub runs_as: Option<String>,
    /// Why, in one clause. For an unknown answer, it says what would settle it.
    pub reason: String,
    /// The defaults that bear on this answer.
    pub assumptions: Vec<String>,
    /// What was looked up, in order.
    pub steps: Vec<Step>,
}

/// One look-up, with those that it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// A fixed word, such as `profile`, `topic-walk`, `rule` or `default`.
    pub stage: &'static str,
    /// What was looked up.
    pub target: String,
    /// What came of it, in a few words.
    pub outcome: String,
    /// The statement that was found.
    pub rule: Option<Place>,
    /// The look-ups within this one.
    pub steps: Vec<Step>,
}

impl Step {
    fn tree(sources: &Sources, steps: Vec<model::Step>) -> Vec<Self> {
        let convert = |step: model::Step| Self {
            stage: step.stage,
            target: step.target,
            outcome: step.outcome,
            rule: step.rule.map(|rule| sources.place(rule)),
            steps: Self::tree(sources, step.steps),
        };
        steps.into_iter().map(convert).collect()
    }
}
