//! Sets of grants that a use may be behind, whatever their profiles.

use super::holdings::{Held, Holdings};
use crate::model::Request;
use crate::systems::oam::sufficient;
use crate::systems::objects::{Authorities as A, ObjectType};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum Sweep {
    All,
    /// Those that this authority on some object of the type could need.
    Any(ObjectType, A),
    /// These authorities on topic objects that could lie anywhere.
    Adrift(A),
    /// These authorities on queues that no file defines, and that could be models or aliases.
    Undefined(A),
}

impl Sweep {
    /// Those that the same request could need on any object.
    pub fn like(request: &Request) -> Self {
        kind(request).map_or(Self::All, |(of, authority)| Self::Any(of, authority))
    }

    pub fn takes(self, held: &Held<'_>, holdings: &Holdings<'_>) -> bool {
        let (on, name) = (held.shelf.object_type, &held.profile.name);
        match self {
            Self::All => true,
            // The queue may be at another queue manager, or an alias for a topic.
            Self::Any(ObjectType::Queue, asked)
                if asked.any(A::OUTPUT) && on != ObjectType::Queue =>
            {
                held.authority == asked || (asked, held.authority) == (A::PUT, A::PUB)
            }
            Self::Any(of, asked) => on == of && held.authority.any(sufficient(asked)),
            Self::Adrift(asked) => {
                on == ObjectType::Topic && held.authority.any(asked) && holdings.is_adrift(name)
            }
            Self::Undefined(asked) => {
                on == ObjectType::Queue && held.authority.any(asked) && holdings.lacks_queue(name)
            }
        }
    }
}

pub(super) fn kind(request: &Request) -> Option<(ObjectType, A)> {
    ObjectType::parse(&request.object_type).zip(A::action(&request.action).map(|(_, it)| it))
}

pub(super) fn asking(request: &Request, authority: A) -> Request {
    Request {
        action: authority.word().into(),
        ..request.clone()
    }
}
