//! The id that a channel runs as, as one source after another overrides it.

use super::property::{self, LOGIN_GROUPS};
use super::record::Given;
use crate::model::{Name, Request};
use crate::source::Span;
use crate::syntax::text::is_any;
use crate::systems::objects::channel::UserId;
use crate::systems::objects::{Attribute, Expression};

/// What is kept of an id that the operating system has authenticated.
pub(super) const LONGEST_ADOPTED_ID: usize = 12;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum IdSource {
    Asserted,
    AssertedInLowerCase,
    Listener,
    Channel,
    Password { is_cut: bool },
    Record,
}

pub(super) struct Identity {
    /// Empty for "a member of these groups".
    pub id: Name,
    pub source: IdSource,
    pub origin: Option<Span>,
    /// Set if `id` is an expression whose value the files lack.
    pub unknown: Option<Expression>,
}

impl Identity {
    pub fn new(id: impl Into<Name>, source: IdSource, origin: Option<Span>) -> Self {
        Self {
            id: id.into(),
            source,
            origin,
            unknown: None,
        }
    }

    /// MQ on Unix puts it in lower case.
    pub fn asserted(user: &str, is_windows: bool) -> Self {
        match user.contains(char::is_uppercase) && !is_windows {
            true => Self::new(user.to_lowercase(), IdSource::AssertedInLowerCase, None),
            false => Self::new(user, IdSource::Asserted, None),
        }
    }

    pub fn of_channel(mca_user: &Attribute<UserId>) -> Self {
        Self {
            unknown: mca_user.unknown().cloned(),
            ..Self::new(mca_user.text(), IdSource::Channel, mca_user.command())
        }
    }

    pub fn mapped(mca_user: &Given) -> Self {
        Self {
            unknown: mca_user.unknown(),
            ..Self::new(mca_user.text.clone(), IdSource::Record, mca_user.origin)
        }
    }

    /// The request as this id makes it. The groups that were given are those of the asserted id only.
    pub fn asking(&self, request: &Request, is_client: bool, is_windows: bool) -> Request {
        let is_asserted = self.id == request.user
            || self.id == request.user.to_lowercase()
            || (is_windows && self.id.eq_ignore_ascii_case(&request.user));
        let mut asked = request.clone();
        (asked.user, asked.channel) = (self.id.clone(), None);
        if !(is_client && is_asserted) {
            asked.groups = None;
        }
        if let IdSource::Password { .. } = self.source {
            login_groups(request).for_each(|group| asked.add_group(group));
        }
        asked
            .props
            .retain(|(key, _)| !property::ALL.contains(&key.as_str()));
        asked
    }
}

/// The groups of the id whose password is sent.
pub(super) fn login_groups(request: &Request) -> impl Iterator<Item = &str> {
    let lists = request.prop(LOGIN_GROUPS).into_iter();
    // A distinguished name holds commas.
    let groups = lists.flat_map(|list| list.split(if list.contains('=') { ';' } else { ',' }));
    groups.map(str::trim)
}

/// An MCAUSER that is there to admit nobody whom no record maps.
pub(super) fn locks_channel(id: &str) -> bool {
    let words = ["nobody", "noaccess", "no_access", "nouser", "blocked"];
    id.starts_with('*') || is_any(id, &words)
}
