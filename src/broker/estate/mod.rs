//! Several queue managers, and the answers that only all of them together can give.

mod route;

pub(crate) use self::route::{
    ADMINISTER, Answer, Cited, Cut, Holder, Holders, Leg, Link, REACH, Route, Standing, Subject,
    is_derived,
};
use super::Policy;
use crate::model::Name;

/// One policy for each queue manager.
pub(crate) struct Estate {
    /// In order of name. No two have the same.
    pub members: Vec<Member>,
    pub unusable: Vec<Unusable>,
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
    pub why: String,
}

impl Estate {
    /// A policy of any system, on its own.
    pub fn of_one(policy: Policy) -> Self {
        let name = policy.qmgr().unwrap_or_default().into();
        Self {
            members: vec![Member { name, policy }],
            unusable: Vec::new(),
        }
    }

    /// Where the member of this name stands in [`Self::members`].
    pub fn position(&self, name: &str) -> Option<usize> {
        let by_name = |member: &Member| member.name.as_str().cmp(name);
        self.members.binary_search_by(by_name).ok()
    }
}
