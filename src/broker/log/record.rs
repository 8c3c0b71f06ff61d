//! What a log says, before it is held against a policy.

use super::Seen;
use super::fields::filled;
use crate::model::{Name, Request};

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Record {
    pub line: usize,
    /// The message id, or the words that the record is known by.
    pub id: &'static str,
    pub event: Event,
    pub seen: Seen,
}

impl Record {
    /// A message that gives no time and no program.
    pub fn new(line: usize, id: &'static str, event: Event) -> Self {
        Self {
            line,
            id,
            event,
            seen: Seen::default(),
        }
    }
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Event {
    Check(Box<Check>),
    /// A refusal that no access rule decides, and what it is about.
    Other(&'static str),
    Unread(Box<Unreadable>),
    Change(Box<Change>),
}

/// A change to a rule of the live system. It is never applied to the files.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Change {
    pub object_type: &'static str,
    /// The rule's, as [`super::Replay::rules_for`] gives it.
    pub name: Name,
    pub qmgr: Option<Name>,
}

impl Change {
    pub const ABOUT: &str = "a command or a change of configuration";
}

/// A record that is or may be about access, and that no request can be made of.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Unreadable {
    /// A clause that holds no name from the log.
    pub why: &'static str,
    /// A clause with what the record does say.
    pub detail: Option<String>,
    /// `None` if it could be anybody's.
    pub user: Option<String>,
    /// It may show something that worked. If not, it is a refusal, and used no grant.
    pub may_be_use: bool,
    /// The queue manager that wrote it, if it says.
    pub qmgr: Option<String>,
}

impl Unreadable {
    /// Of a record that could be anything.
    pub fn new(why: &'static str) -> Self {
        Self {
            why,
            detail: None,
            user: None,
            may_be_use: true,
            qmgr: None,
        }
    }
}

impl From<Unreadable> for Event {
    fn from(unreadable: Unreadable) -> Self {
        Self::Unread(unreadable.into())
    }
}

/// The requests that a record is about besides its own.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) enum Others {
    #[default]
    None,
    /// One call asked for these too, and was refused: at least one of them all failed.
    /// A call that worked is never so, since each of its requests is a use by itself.
    Also(Vec<Request>),
    /// The record does not tell its own request from these: `get` from `browse`, or a queue from
    /// its aliases. At least one of them all was made.
    Instead(Vec<Request>),
}

impl Others {
    pub fn requests(&self) -> &[Request] {
        match self {
            Self::None => &[],
            Self::Also(requests) | Self::Instead(requests) => requests,
        }
    }

    pub fn map(&self, change: impl FnMut(&Request) -> Request) -> Self {
        let changed = self.requests().iter().map(change).collect();
        match self {
            Self::None => Self::None,
            Self::Also(_) => Self::Also(changed),
            Self::Instead(_) => Self::Instead(changed),
        }
    }
}

/// What a record says of a check. `None` is a field that it does not hold.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) struct Check {
    pub allowed: Option<bool>,
    pub user: Option<String>,
    pub group: Option<String>,
    pub uid: Option<String>,
    pub address: Option<String>,
    /// The year, and the day in it.
    pub day: Option<(i16, i16)>,
    /// Each of them was refused, or each worked.
    pub actions: Vec<String>,
    pub object_type: Option<String>,
    pub name: Option<String>,
    pub properties: Vec<(String, String)>,
    /// One that names no user has the same asker.
    pub others: Others,
    pub qmgr: Option<String>,
    /// The key of `--set` and its value, without which the broker would not write this record.
    pub implied_setting: Option<(&'static str, &'static str)>,
    /// A clause about the live system that only the record tells.
    pub remark: Option<String>,
    /// What it says beyond the request, under keys of the system's own.
    pub clues: Vec<(&'static str, String)>,
    /// The same, where no verdict rests on it. Redaction drops these.
    pub asides: Vec<(&'static str, String)>,
    /// A password was refused or missing, so no rule was asked. The user is the id that was tried.
    pub is_failed_login: bool,
}

impl Check {
    pub fn refused(action: Option<&str>, object_type: Option<&str>) -> Self {
        Self {
            allowed: Some(false),
            actions: action.map(str::to_owned).into_iter().collect(),
            object_type: object_type.map(str::to_owned),
            ..Self::default()
        }
    }

    pub fn add_clue(&mut self, key: &'static str, value: Option<&str>) {
        self.clues.extend(filled(value).map(|value| (key, value)));
    }

    /// A clue that has no value.
    pub fn flag(&mut self, key: &'static str, is_so: bool) {
        self.clues.extend(is_so.then(|| (key, String::new())));
    }

    pub fn clue(&self, key: &str) -> Option<&str> {
        find(&self.clues, key)
    }

    pub fn take_clue(&mut self, key: &str) -> Option<String> {
        let at = self.clues.iter().position(|(known, _)| *known == key)?;
        Some(self.clues.remove(at).1)
    }

    pub fn set(&mut self, property: &str, value: Option<&str>) {
        self.properties
            .extend(value.map(|value| (property.to_owned(), value.to_owned())));
    }
}

pub(super) fn find<'c>(clues: &'c [(&'static str, String)], key: &str) -> Option<&'c str> {
    let found = clues.iter().find(|(known, _)| *known == key);
    found.map(|(_, value)| value.as_str())
}

impl From<Check> for Event {
    fn from(check: Check) -> Self {
        Self::Check(check.into())
    }
}

pub(crate) trait Reader {
    /// Takes the next line. Records come out once the text after them shows that they are whole.
    ///
    /// A very long line comes in pieces under one number, each ending in `}`.
    fn line(&mut self, number: usize, line: &str, records: &mut Vec<Record>);

    /// The line just given is a file's last and has no line end, so it may be cut short.
    fn cut(&mut self) {}

    /// A file ends. Another may follow, whose lines are numbered on.
    fn end(&mut self, records: &mut Vec<Record>);

    /// The line of the last record that may wait for [`Self::finish`], or 0.
    fn last_held_line(&self) -> usize {
        0
    }

    /// The last file has ended: gives the records that a later one could have borne on.
    fn finish(&mut self, _records: &mut Vec<Record>) {}
}
