//! Where, when and in which program a record saw what it tells. None of it makes two requests differ.

use std::collections::BTreeSet;
use std::fmt;

use jiff::civil::DateTime;

use crate::model::Name;

/// The kind of a record, which says what it can prove.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Evidence {
    /// A message of an error log or a console. MQ's show only refusals.
    #[default]
    Log,
    /// An event message, which shows only refusals.
    Event,
    /// A trace of calls with their objects and options: uses and refusals.
    Trace,
    /// A trace without options, which names few objects.
    TraceSummary,
    /// A status display: what was in use at one instant that it does not give.
    Snapshot,
    /// A security manager's report: violations, and the uses that a rule has it log.
    Report,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Log => "log messages",
            Self::Event => "events",
            Self::Trace => "activity trace",
            Self::TraceSummary => "activity trace summary",
            Self::Snapshot => "status displays",
            Self::Report => "ACFRPTRV report",
        }
    }
}

/// The first and the last time, by the clock that the records are written in.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Period {
    pub first: DateTime,
    pub last: DateTime,
}

impl Period {
    pub fn at(time: DateTime) -> Self {
        Self {
            first: time,
            last: time,
        }
    }

    /// The shortest that covers both.
    pub fn spanning(ours: Option<Self>, theirs: Option<Self>) -> Option<Self> {
        let both = ours.zip(theirs).map(|(ours, theirs)| Self {
            first: ours.first.min(theirs.first),
            last: ours.last.max(theirs.last),
        });
        both.or(ours).or(theirs)
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WHOLE: &str = "%Y-%m-%d %H:%M:%S";
        write!(f, "{}", self.first.strftime(WHOLE))?;
        match self.first.date() == self.last.date() {
            _ if self.first == self.last => Ok(()),
            true => write!(f, " to {}", self.last.strftime("%H:%M:%S")),
            false => write!(f, " to {}", self.last.strftime(WHOLE)),
        }
    }
}

/// The circumstances of one record.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Seen {
    pub evidence: Evidence,
    pub period: Option<Period>,
    /// On z/OS, the job.
    pub program: Option<Name>,
    /// Further records just like it, which the reader had to hold back.
    pub repeats: usize,
}

/// The first few programs that made a request.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Programs {
    pub names: BTreeSet<Name>,
    /// There were others too.
    pub has_more: bool,
}

impl Programs {
    const MOST: usize = 8;

    /// Their names, for a sentence.
    pub fn listed(&self) -> Option<String> {
        let names = Vec::from_iter(self.names.iter().map(Name::as_str)).join(", ");
        let more = if self.has_more { " and others" } else { "" };
        (!names.is_empty()).then(|| names + more)
    }

    pub fn add(&mut self, name: &Name) {
        if self.names.contains(name) {
            return;
        }
        match self.names.len() < Self::MOST {
            true => drop(self.names.insert(name.clone())),
            false => self.has_more = true,
        }
    }
}
