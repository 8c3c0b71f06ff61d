//! An attribute that switches an operation off for everybody.

use super::{queue, topic};
use crate::source::Span;

/// The ways in which a message enters or leaves an object.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Transfer {
    Put,
    /// Browsing too.
    Get,
    Publish,
    /// Resuming a subscription too.
    Subscribe,
}

impl Transfer {
    /// The attribute that inhibits it, and the reason code that an application then gets.
    pub(super) fn switch(self) -> (&'static str, u16) {
        match self {
            Self::Put => (queue::PUT, 2051),
            Self::Get => (queue::GET, 2016),
            Self::Publish => (topic::PUB, 2051),
            Self::Subscribe => (topic::SUB, 2503),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Inhibition<'a> {
    pub transfer: Transfer,
    /// The queue or the topic object that has the attribute.
    pub object: &'a str,
    pub rule: Option<Span>,
}

/// An inhibition that decides a request, and whether the asker has the authority, if that is to be told.
pub(crate) struct Inhibited<'a>(pub Inhibition<'a>, pub Option<bool>);
