//! Several queue managers, and the answers that only all of them together can give.

mod only;
mod route;

use std::collections::BTreeSet;
use std::fmt;

pub(crate) use self::only::Permitted;
pub(crate) use self::route::{
    ADMINISTER, Answer, Cited, Cut, Holder, Holders, Leg, Link, REACH, Route, RouteChanges,
    Standing, Subject, is_derived, normalized,
};
use super::Policy;
use crate::model::{Name, RequestError, Unread};
use crate::source::{Place, closest};

/// One policy for each queue manager.
pub(crate) struct Estate {
    /// In order of name. No two have the same.
    pub members: Vec<Member>,
    /// In order of name too. None has that of a member.
    pub unusable: Vec<Unusable>,
    /// Entries of the estate's folder that hold no rule.
    pub passed_over: Vec<String>,
}

pub(crate) struct Member {
    /// Empty for a lone policy whose files name no queue manager.
    pub name: Name,
    pub policy: Policy,
}

/// A queue manager whose files give no verdict. Nothing is known of it, not even what it lacks.
#[derive(Clone, Debug)]
pub(crate) struct Unusable {
    /// As far as it can be told, which may be only the name of its file.
    pub name: Name,
    pub path: String,
    /// Where the fault is, or else the start of the file.
    pub place: Place,
    pub why: String,
}

impl Unusable {
    /// As the key `unread` lists it.
    pub fn unread(&self) -> Unread {
        Unread {
            place: self.place.clone(),
            reason: self.to_string(),
        }
    }
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            name, path, why, ..
        } = self;
        match why.contains(path.as_str()) {
            true => write!(f, "{name} cannot be read: {why}"),
            false => write!(f, "{name} cannot be read from `{path}`: {why}"),
        }
    }
}

impl Estate {
    /// A policy of any system, on its own.
    pub fn of_one(policy: Policy) -> Self {
        let name = policy.qmgr().unwrap_or_default().into();
        Self {
            members: vec![Member { name, policy }],
            unusable: Vec::new(),
            passed_over: Vec::new(),
        }
    }

    /// Where the member of this name stands in [`Self::members`].
    pub fn position(&self, name: &str) -> Option<usize> {
        let by_name = |member: &Member| member.name.as_str().cmp(name);
        self.members.binary_search_by(by_name).ok()
    }

    /// As [`Self::position`], for a name that a user gave.
    pub fn find(&self, name: &str) -> Result<usize, RequestError> {
        const MOST_NAMED: usize = 10;
        if let Some(at) = self.position(name) {
            return Ok(at);
        }
        if let Some(fault) = self.unusable.iter().find(|fault| fault.name == name) {
            return Err(RequestError(fault.to_string()));
        }
        let names = self.members.iter().map(|member| member.name.as_str());
        let names = names.chain(self.unusable.iter().map(|fault| fault.name.as_str()));
        let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
        let hint = match (
            closest(name, names.iter().copied()),
            names.get(..MOST_NAMED),
        ) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, _) if names.is_empty() => "the files name none".to_owned(),
            (None, Some(first)) if names.len() > MOST_NAMED => {
                let more = names.len() - MOST_NAMED;
                format!("there are {} and {more} more", first.join(", "))
            }
            (None, _) => format!("expected one of: {}", names.join(", ")),
        };
        Err(RequestError(format!(
            "unknown queue manager `{name}`; {hint}"
        )))
    }

    /// All that was not read: first the queue managers, and then the pieces of each member.
    pub fn unread(&self) -> Vec<Unread> {
        let mut all = Vec::from_iter(self.unusable.iter().map(Unusable::unread));
        // Members may share a file.
        let mut seen = BTreeSet::new();
        for member in &self.members {
            let pieces = member.policy.unread.listed();
            all.extend(
                pieces
                    .iter()
                    .filter(|it| !seen.contains(*it))
                    .map(|it| (*it).clone()),
            );
            seen.extend(pieces);
        }
        all
    }
}
