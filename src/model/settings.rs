//! What a system is built from, beside the text of its files.

use std::collections::BTreeMap;

use super::Members;
use crate::source::{FileId, Variables};

/// How a Qpid broker decides connections.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ConnectionModel {
    /// Phased if the rules have a `preconnection` rule, and classic otherwise.
    #[default]
    Auto,
    /// As in every released broker: rules for `all` with a host come before a user's rules.
    Classic,
    /// The proposal QPID-6279: `preconnection` rules, then connection rules. Both must allow.
    Phased,
}

impl ConnectionModel {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::Classic, Self::Phased];

    /// As the flag and `authz.toml` spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Classic => "classic",
            Self::Phased => "phased",
        }
    }
}

/// A key of `--set`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    /// One that ends in a period is a prefix, as in `host.NAME`.
    pub key: &'static str,
    /// The legal values, the default first. Empty if the system reads the value itself.
    pub choices: &'static [&'static str],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub qmgr: Option<String>,
    /// The name of the queue manager, if neither `qmgr` nor the files give one.
    pub default_qmgr: Option<String>,
    pub variables: Variables,
    /// Keys and choices have been checked, and choices are in the case that [`Setting`] lists.
    pub set: BTreeMap<String, String>,
    pub members: Members,
    /// Those of the other side of a comparison. They tell only which ids are users, and which groups.
    pub other_members: Members,
    pub no_groups: bool,
    pub connection_model: ConnectionModel,
    /// The files are a part of a policy, so nothing follows from what they lack.
    pub fragment: bool,
    /// Every attribute of an MQ object is kept as it was given, so that its definition can be copied.
    pub keeps_spelling: bool,
    /// The files before this one give only what rules apply to: MQ's objects, or RACF's users and groups.
    pub first_with_rules: FileId,
}

impl Settings {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.set.get(key).map(String::as_str)
    }

    /// The items of a comma-separated value.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        let items = self.get(key).unwrap_or_default().split(',');
        items.map(str::trim).filter(|item| !item.is_empty())
    }

    /// The rest of the key, and the value, of each setting that starts with `prefix`.
    pub fn with_prefix(&self, prefix: &str) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.set.iter();
        entries.filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value.as_str())))
    }
}
