//! Who a record is about, and the checks that are made of that and some requests.

use std::net::IpAddr;

use super::clues::{ADDRESS, CHANNEL};
use super::pcf::{Fields, Key};
use crate::broker::log::{Check, Others, Unreadable};
use crate::model::{Name, Request};

pub(super) const CUT_SHORT: &str = "the record is cut short or damaged";

#[derive(Clone, Default, Eq, Hash, PartialEq)]
pub(super) struct Caller {
    pub qmgr: Option<Name>,
    pub user: Option<Name>,
    pub program: Option<Name>,
    /// The channel and the address, if the id that was checked may be another than `user`.
    pub over: Option<(Name, Option<IpAddr>)>,
}

impl Caller {
    pub fn of(header: &Fields) -> Self {
        let name = |key| header.get(key).map(Name::from);
        Self {
            qmgr: name(Key::Qmgr).or_else(|| name(Key::Source)),
            user: name(Key::User),
            program: name(Key::Program),
            over: None,
        }
    }

    pub fn used(&self, request: Request) -> Check {
        self.check(Some(true), [request], Others::Instead)
    }

    /// At least one of them worked.
    pub fn used_one_of(&self, requests: impl IntoIterator<Item = Request>) -> Check {
        self.check(Some(true), requests, Others::Instead)
    }

    /// At least one of them failed.
    pub fn was_refused(&self, requests: impl IntoIterator<Item = Request>) -> Check {
        self.check(Some(false), requests, Others::Also)
    }

    pub fn check(
        &self,
        allowed: Option<bool>,
        requests: impl IntoIterator<Item = Request>,
        others: fn(Vec<Request>) -> Others,
    ) -> Check {
        let mut check = Check {
            allowed,
            user: self.user.as_deref().map(str::to_owned),
            qmgr: self.qmgr.as_deref().map(str::to_owned),
            ..Check::default()
        };
        set_requests(&mut check, requests, others);
        if let Some((channel, address)) = &self.over {
            check.add_clue(CHANNEL, Some(channel));
            check.add_clue(ADDRESS, address.map(|it| it.to_string()).as_deref());
        }
        check
    }

    pub fn unread(&self, why: &'static str) -> Unreadable {
        Unreadable {
            user: self.user.as_deref().map(str::to_owned),
            qmgr: self.qmgr.as_deref().map(str::to_owned),
            ..Unreadable::new(why)
        }
    }
}

/// The first becomes the check's own. If that has no name, the check lacks one.
pub(super) fn set_requests(
    check: &mut Check,
    requests: impl IntoIterator<Item = Request>,
    others: fn(Vec<Request>) -> Others,
) {
    let mut requests = requests.into_iter();
    let Some(first) = requests.next() else {
        return;
    };
    let is_named = !first.name.is_empty() || !first.props.is_empty();
    check.actions = vec![first.action.into()];
    check.object_type = Some(first.object_type.into());
    check.name = is_named.then(|| first.name.into());
    let props = first.props.into_iter();
    check.properties = props
        .map(|(key, value)| (key.into(), value.into()))
        .collect();
    let rest = Vec::from_iter(requests);
    check.others = if rest.is_empty() {
        Others::None
    } else {
        others(rest)
    };
}

/// The address and the host name in `address`, `address(port)`, `host` or `host (address)`.
pub(super) fn peer(connection: &str) -> (Option<IpAddr>, Option<&str>) {
    let parts = || {
        connection
            .split([' ', '(', ')'])
            .filter(|part| !part.is_empty())
    };
    let is_name =
        |part: &&str| part.parse::<IpAddr>().is_err() && part.contains(char::is_alphabetic);
    (
        parts().find_map(|part| part.parse().ok()),
        parts().find(is_name),
    )
}
