//! The keys of a request in JSON, which are also its columns in CSV.

use super::Case;
use crate::load::{cells, words};
use crate::model::{Decision, Name};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Field {
    User,
    Groups,
    Uid,
    Host,
    Date,
    Channel,
    Qmgr,
    From,
    Action,
    Type,
    Name,
    Props,
    Expect,
    /// For the reader, or for another tool.
    Comment,
}

pub(super) const KEYS: [&str; 13] = [
    "user", "groups", "uid", "host", "date", "channel", "qmgr", "from", "action", "type", "name",
    "props", "expect",
];

impl Field {
    pub fn named(key: &str) -> Option<Self> {
        Self::spelt(key).or_else(|| Self::spelt(&cells::folded(key)))
    }

    fn spelt(key: &str) -> Option<Self> {
        Some(match key {
            "user" | "userid" | "username" => Self::User,
            "groups" | "group" => Self::Groups,
            "uid" => Self::Uid,
            "host" => Self::Host,
            "date" => Self::Date,
            "channel" => Self::Channel,
            "qmgr" => Self::Qmgr,
            "from" => Self::From,
            "action" => Self::Action,
            "type" | "objecttype" => Self::Type,
            "name" | "objectname" => Self::Name,
            "props" => Self::Props,
            "expect" | "expected" => Self::Expect,
            "id" | "comment" | "note" | "notes" | "why" | "description" | "expectlog"
            | "expectuser" => Self::Comment,
            _ if key.starts_with('#') => Self::Comment,
            _ => return None,
        })
    }

    pub fn set(self, case: &mut Case, value: &str) -> Result<(), String> {
        let request = &mut case.request;
        match self {
            // Even an empty list says what the groups are.
            Self::Groups => request.groups = Some(cells::list(value).map(Name::from).collect()),
            // Each form of file has its own way to write properties.
            Self::Comment | Self::Props => {}
            _ if value.is_empty() => {}
            Self::User => request.user = value.into(),
            Self::Uid => request.uid = Some(value.into()),
            Self::Channel => request.channel = Some(value.into()),
            Self::Qmgr => request.qmgr = Some(value.into()),
            Self::From => request.from = Some(value.into()),
            Self::Action => request.action = value.into(),
            Self::Type => request.object_type = value.into(),
            Self::Name => request.name = value.into(),
            Self::Host => request.host = Some(words::address(value).map_err(|error| error.0)?),
            Self::Date => request.date = Some(words::date(value).map_err(|error| error.0)?),
            Self::Expect => case.expect = Some(decision(value)?),
        }
        Ok(())
    }
}

pub(crate) fn decision(word: &str) -> Result<Decision, String> {
    match Name::from(word).to_ascii_lowercase().as_str() {
        "allow" => Ok(Decision::Allow),
        "deny" => Ok(Decision::Deny),
        "unknown" => Ok(Decision::Unknown),
        _ => Err(format!(
            "`expect` is `allow`, `deny` or `unknown`, not `{word}`"
        )),
    }
}
