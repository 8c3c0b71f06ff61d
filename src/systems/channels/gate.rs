//! Where admission can end.

use super::unsettled::Unsettled;
use crate::model::{Run, Verdict};
use crate::source::Span;

/// What an inbound channel must pass, in MQ's order.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Gate {
    AddressList,
    Definition,
    Certificate,
    Mapping,
    UserList,
    Password,
}

pub(super) enum Stop {
    /// With the statement that is to blame.
    Refused(Gate, Option<Span>),
    /// The verdict on the whole request is this run's answer to a doubt.
    Supposed(Verdict),
}

/// Ends the decision at something that may go either way.
pub(super) fn either_way(claim: Unsettled, origin: Option<Span>, run: &mut Run<'_>) -> Stop {
    Stop::Supposed(Verdict::new(claim.holds(origin, run), origin))
}
