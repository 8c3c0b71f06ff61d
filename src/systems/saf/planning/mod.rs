//! What the planners of both security managers share: what they may touch, and what they hand back.

mod remit;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use self::remit::Remit;
use super::names::is_plain_operand;
use crate::model::{Name, Pattern};
use crate::source::Span;
use crate::syntax::zos::is_open;

const MOST_NAMED: usize = 8;

/// When a change is made, the earliest first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Stage {
    /// It gives nobody anything, and later commands need it.
    Groundwork,
    /// WANTED allows all that the check was for, so no later change to its rules can do harm.
    ChecksOff,
    PeopleFirst,
    Rules(Phase),
    PeopleLast,
    /// Not before the rules that the check asks for are all in place.
    ChecksOn,
}

/// The order within a space. One rule decides each resource, so a resource goes straight from its old
/// answer to its new one if new rules come first, the most specific ahead, and stale rules go last,
/// the least specific ahead.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Phase {
    Define,
    /// A grant that moves in the topic tree must arrive before it leaves.
    Open,
    Alter,
    Delete,
}

/// The groups or roles to which the changes of rules give more than before, and less.
#[derive(Default)]
pub(super) struct Shifts<'a> {
    pub gaining: BTreeSet<&'a str>,
    pub losing: BTreeSet<&'a str>,
}

impl Shifts<'_> {
    /// Before the user's other grants go, unless that gives what the group is about to lose.
    pub fn joining(&self, group: &str) -> Stage {
        match self.losing.contains(group) {
            true => Stage::PeopleLast,
            false => Stage::PeopleFirst,
        }
    }

    /// After the user's other grants come, unless that gives what the group is about to gain.
    pub fn leaving(&self, group: &str) -> Stage {
        match self.gaining.contains(group) {
            true => Stage::PeopleFirst,
            false => Stage::PeopleLast,
        }
    }
}

/// Commands that take effect together.
pub(super) struct Change {
    pub stage: Stage,
    /// The space whose rules it changes.
    pub space: Option<Name>,
    /// All the resources there that it can bear on, if they are known.
    pub resources: Option<Vec<Pattern>>,
    pub summary: String,
    /// Each on one line, but for rule text.
    pub commands: Vec<String>,
    /// The manager's commands that put it into effect.
    pub refresh: Vec<String>,
    /// The users who must be signed on again.
    pub users: Vec<Name>,
    /// Changes that share one of these keep their order, since one builds on the other.
    pub subjects: Vec<String>,
    /// It may do what is not modelled, so that no search can show it to be idle.
    pub is_unmodelled: bool,
}

impl Change {
    pub fn new(stage: Stage, summary: String, commands: Vec<String>) -> Self {
        Self {
            stage,
            space: None,
            resources: None,
            summary,
            commands,
            refresh: Vec::new(),
            users: Vec::new(),
            subjects: Vec::new(),
            is_unmodelled: false,
        }
    }
}

/// Why a difference stays. Each reads on with the things that it holds for.
pub(super) mod why {
    pub const OUTSIDE: &str = "Rules for other queue managers stay as they are";
    pub const SHARED: &str =
        "Rules that WANTED lacks stay, since other queue managers use them too";
    pub(super) const UNREAD: &str = "These steps are held back, since what they remove may be in a part of WANTED that is not read";
    pub const UNWRITABLE: &str =
        "No command is written for a name with a symbol or a character that would break it";
}

#[derive(Default)]
pub(super) struct Work {
    /// Those of one stage are made in this order.
    pub changes: Vec<Change>,
    left: BTreeMap<&'static str, Vec<String>>,
    /// The statements of LIVE and of WANTED that are not modelled, and are planned for all the same.
    pub handled: [BTreeSet<Span>; 2],
    /// What WANTED is silent on, and is to be judged with as LIVE has it.
    pub borrowed: Option<&'static str>,
}

impl Work {
    pub fn leave(&mut self, why: &'static str, what: String) {
        self.left.entry(why).or_default().push(what);
    }

    pub fn hold_back(&mut self, summary: &str) {
        self.leave(why::UNREAD, format!("\"{summary}\""));
    }

    /// For a change that rests on something being missing from WANTED.
    pub fn remove(&mut self, change: Change, is_surely_missing: bool) {
        match is_surely_missing {
            true => self.changes.push(change),
            false => self.hold_back(&change.summary),
        }
    }

    /// For how many reasons something stays.
    pub fn reasons(&self) -> usize {
        self.left.len()
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = |(why, all): (_, &Vec<String>)| format!("{why}: {}", some_of(all, ", "));
        self.left.iter().map(sentence).collect()
    }
}

/// The first few, and how many more there are.
pub(super) fn some_of(all: &[impl AsRef<str>], separator: &str) -> String {
    let named = Vec::from_iter(all.iter().take(MOST_NAMED).map(AsRef::as_ref)).join(separator);
    match all.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named}{separator}and {more} more"),
    }
}

/// Whether a name means itself anywhere in a command, even at the end of a line.
pub(super) fn is_writable(name: &str) -> bool {
    is_plain_operand(name)
        && !(name.is_empty() || is_open(name) || name.contains("/*") || name.ends_with(['+', '-']))
}
