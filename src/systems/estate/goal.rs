//! What a search looks for.

use std::collections::BTreeSet;

use super::graph::{Message, Node};
use crate::broker::estate::{ADMINISTER, REACH};
use crate::model::{Field, Name, Pattern, Request, RequestError};
use crate::systems::oam::profile;
use crate::systems::objects::ObjectType;
use crate::systems::objects::topics::overlap;

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Aim {
    Administration,
    Queues(Pattern),
    /// With `#` and `+` as wildcards.
    Topics(Name),
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) struct Goal {
    /// `None` for any queue manager.
    pub at: Option<BTreeSet<usize>>,
    pub aim: Aim,
}

/// One thing that a goal takes in.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct Target {
    pub at: usize,
    pub object_type: ObjectType,
    /// Empty for the queue manager.
    pub name: Name,
}

impl Target {
    pub fn asked_by(&self, asker: &Request) -> Request {
        let action = match self.object_type {
            ObjectType::Qmgr => ADMINISTER,
            _ => REACH,
        };
        Request {
            props: asker.props.clone(),
            ..asker.asking(action, self.object_type.word(), &self.name)
        }
    }
}

impl Aim {
    pub fn object_type(&self) -> ObjectType {
        match self {
            Self::Administration => ObjectType::Qmgr,
            Self::Queues(_) => ObjectType::Queue,
            Self::Topics(_) => ObjectType::Topic,
        }
    }

    /// What a request with a derived action asks for. Its name may be a pattern.
    pub fn of(request: &Request) -> Result<Self, RequestError> {
        let (name, word) = (&request.name, &request.object_type);
        let wrong = |message: &str| Err(RequestError(message.to_owned()));
        match (
            request.action.eq_ignore_ascii_case(REACH),
            ObjectType::parse(word),
        ) {
            (false, Some(ObjectType::Qmgr)) => Ok(Self::Administration),
            (false, _) => wrong("only a queue manager is administered; write `administer qmgr`"),
            (true, Some(ObjectType::Queue)) if name.is_empty() => {
                wrong("name the queue, as in `reach queue PAY.IN`")
            }
            (true, Some(ObjectType::Queue)) => {
                profile::check(ObjectType::Queue, name).map_err(RequestError)?;
                Ok(Self::Queues(profile::pattern(name)))
            }
            (true, Some(ObjectType::Topic)) if name.is_empty() => {
                wrong("give the topic string, as in `reach topic prices/eu`")
            }
            (true, Some(ObjectType::Topic)) => Ok(Self::Topics(name.clone())),
            (true, _) => wrong("a message reaches a `queue` or a `topic`"),
        }
    }
}

impl Goal {
    pub fn covers(&self, at: usize) -> bool {
        self.at.as_ref().is_none_or(|only| only.contains(&at))
    }

    /// What a search has got to at this node, if that is part of the goal.
    pub fn target(&self, node: &Node) -> Option<Target> {
        let (at, object_type, name) = match (node, &self.aim) {
            (Node::Administrator(at), Aim::Administration) => (*at, ObjectType::Qmgr, ""),
            (Node::Landed { at, queue, .. }, Aim::Queues(names))
                if names.matches_text(Field::Name, queue) =>
            {
                (*at, ObjectType::Queue, queue.as_str())
            }
            (Node::Published(at, topic), Aim::Topics(wanted)) if overlap(wanted, topic) => {
                (*at, ObjectType::Topic, topic.as_str())
            }
            _ => return None,
        };
        self.covers(at).then(|| Target {
            at,
            object_type,
            name: name.into(),
        })
    }

    /// The one queue that it names, if it is no pattern.
    pub fn queue(&self) -> Option<&Name> {
        match &self.aim {
            Aim::Queues(Pattern::Exact(name)) => Some(name),
            _ => None,
        }
    }

    /// Whether a message that got stuck was meant for the goal, which is on the queue manager `qmgr`.
    pub fn is_address_of(&self, message: &Message, qmgr: &str) -> bool {
        let is_ours = |named: &Name| named.is_empty() || named == qmgr;
        match &message.queue {
            Some(queue) => self.queue() == Some(queue) && message.qmgr.as_ref().is_none_or(is_ours),
            None => message.qmgr.as_deref() == Some(qmgr),
        }
    }
}
