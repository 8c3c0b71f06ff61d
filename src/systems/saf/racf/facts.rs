//! What RACF's `decide` has to tell.

use super::profile::{AccessEntry, Profile};
use crate::model::Name;
use crate::source::Span;
use crate::systems::saf::manager::Ask;

/// Which step of the search gave the user's level.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Through<'a> {
    User(&'a Name),
    Group(&'a Name),
    Everyone,
    Uacc,
}

pub(super) type Held<'a> = (Through<'a>, AccessEntry);

pub(super) enum Fact<'a> {
    NoProfile(&'a Ask<'a>),
    /// The most specific profile, and what it gives. Only a restricted user can be given nothing.
    Searched(&'a Ask<'a>, &'a Profile, Option<Held<'a>>),
    /// This would give the other verdict, but an earlier step has an entry.
    Outranked(Held<'a>),
    /// This would have allowed it, and the entry's command took it off the list.
    Deleted(&'a Profile, Held<'a>),
    /// The command that made the user `RESTRICTED`.
    Restricted(Span),
    /// With the entry by which it would allow what is denied.
    LessSpecific(&'a Profile, Option<Span>),
    /// The command that put the profile in WARNING mode.
    OnlyWarned(&'a Profile, Span),
}

#[derive(Debug, Hash)]
pub(super) enum Unsettled {
    UncoveredIsAllowed { class: Name },
}
