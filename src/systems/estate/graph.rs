//! The states that a subject or its message can be in, and the typed steps between them.

use std::sync::Arc;

use crate::broker::estate::Standing;
use crate::model::{Name, Request};
use crate::source::Span;

/// The id that holds every authority, and so the best one for a sender to choose.
pub(super) const MQM: &str = "mqm";

/// Whose id a message holds.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Carried {
    /// The subject's.
    Own,
    /// Any that the sender likes.
    Chosen,
    /// That of a subscription.
    Subscriber(Name),
}

/// A part of the address is `None` while the sender may still choose it.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) struct Message {
    pub queue: Option<Name>,
    pub qmgr: Option<Name>,
    pub carries: Carried,
}

impl Message {
    pub fn to_anywhere(carries: Carried) -> Self {
        Self {
            queue: None,
            qmgr: None,
            carries,
        }
    }

    pub fn to(queue: &str, qmgr: &str, carries: Carried) -> Self {
        Self {
            queue: Some(queue.into()),
            qmgr: Some(qmgr.into()),
            carries,
        }
    }
}

/// Whose authority an open needs.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Opener {
    Subject,
    Administrator,
    /// A receiving channel, and each id that it may run as.
    Channel(Name, Arc<[Name]>),
    /// The queue manager moves the message, and checks nobody.
    Nobody,
    /// The same for a copy, which is not streamed again.
    Stream,
    /// The subject has pointed an alias or a remote queue here, and that alone was checked.
    Redefinition,
}

/// The first field of each is the position of a queue manager in the estate.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Node {
    /// The subject, connected there.
    Start(usize),
    Open(usize, Opener, Message),
    Landed {
        at: usize,
        queue: Name,
        carries: Carried,
        is_copy: bool,
    },
    Published(usize, Name),
    Administrator(usize),
    /// Whoever can call any receiver of the estate, under any name.
    Stranger,
    /// A dead end.
    Stuck(usize, Message),
}

/// What happens in a step.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    /// The step's check is all of it.
    Asks,
    /// The same, for an open of a queue that a later step chooses.
    AsksAhead,
    /// The authority for this `put` is held. The put itself fails, for a reason that the route avoids.
    HoldsPut(Arc<Request>),
    Chooses(Name),
    /// The step's caveat is all of it.
    GoesOn,
    /// An alias, and its target.
    Alias(Name, Name),
    AliasForTopic(Name, Name),
    /// A remote definition, and the queue and queue manager that it names.
    Remote(Name, Name, Name),
    QmgrAlias(Name, Name),
    /// The queue is in a cluster, and this member hosts it.
    Advertised(Name, Name),
    /// A queue that no file defines is taken to be a local one.
    TakenAsLocal(Name),
    /// The message has a routing header of the sender's own making, on this transmission queue.
    WritesHeader(Name),
    /// A transmission queue, the channel that drains it, and whether only the name points to its partner.
    Sent(Name, Name, bool),
    /// A channel, and the id that it runs as. The check is its admission.
    Received(Name, Name),
    /// The same for the subject's own connection.
    Connects(Name, Name),
    Streams(Name, Name),
    BacksOut(Name, Name),
    /// The dead-letter queue, and the queue that the message could not be put to.
    DeadLetter(Name, Option<Name>),
    Retries,
    /// A subscription, its destination and its user.
    Delivers(Name, Name, Option<Name>),
    /// A publication goes on to this queue manager.
    Propagates(Name),
    Escalates(Power),
    Stops(Obstacle),
}

/// How one becomes an administrator, or comes near to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Power {
    Privileged,
    /// The authority of the step before. The text says what it lets one do.
    Authority(&'static str),
    Redirects(Name),
    /// A command in a message runs as the id that it carries.
    Commands(Carried),
    Triggers(Name),
    ForgesRecords,
    SharesHost(Name),
    /// An administrator sends whatever it likes.
    Sends,
    DefinesSender,
    /// The caveat says what may lead on.
    Unforeseen,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Obstacle {
    NoSuchQueue(Name),
    PutDisabled(Name),
    /// A model queue, a queue manager alias, or an alias without a target or for another alias.
    NoTarget(Name),
    Loop(Name),
    NoRoute(Name),
    NoTransmissionQueue(Name),
    Undrained(Name),
    /// This channel's partner is not in the estate.
    Leaves(Name),
    /// No member of the estate has this name in the cluster.
    LeavesCluster(Name),
    TlsAtOneEnd(Name),
    /// The id in the command can do nothing there that amounts to administration.
    Harmless,
}

/// Why the files do not settle a step, where the evaluator does not say so itself.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Caveat {
    /// A script's condition or variable bears on the definition.
    Conditional,
    SeveralPartners,
    Exit(&'static str),
    /// The outcome turns on the sender's address or certificate.
    Caller,
    /// The channel may run as several ids, and not all of them pass.
    SomeIds,
    /// The files may lack the definition of this.
    Unseen(Name),
    /// A queue manager that is not read, or that is on z/OS.
    Opaque(Name),
    Ungrouped(Name),
    /// The sentence says it all.
    Other(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub at: usize,
    pub fact: Fact,
    pub standing: Standing,
    pub caveat: Option<Caveat>,
    pub rule: Option<Span>,
    /// The plain request that was decided.
    pub check: Option<Arc<Request>>,
}

impl Step {
    pub fn new(at: usize, fact: Fact, rule: Option<Span>) -> Self {
        let standing = match fact {
            Fact::Stops(_) => Standing::Refused,
            _ => Standing::Sure,
        };
        Self {
            at,
            fact,
            standing,
            caveat: None,
            rule,
            check: None,
        }
    }

    /// A step that is open or refused already keeps its own reason.
    pub fn unless(mut self, caveat: impl Into<Option<Caveat>>) -> Self {
        if let (Standing::Sure, Some(caveat)) = (self.standing, caveat.into()) {
            (self.standing, self.caveat) = (Standing::Open, Some(caveat));
        }
        self
    }

    pub fn is_sure(&self) -> bool {
        self.standing == Standing::Sure
    }

    pub fn is_refused(&self) -> bool {
        self.standing == Standing::Refused
    }
}

/// That of the weakest step.
pub(super) fn standing(steps: &[Step]) -> Standing {
    let weakest = steps.iter().map(|step| step.standing).max();
    weakest.unwrap_or(Standing::Sure)
}

pub(super) fn then(trail: &[Step], more: impl IntoIterator<Item = Step>) -> Vec<Step> {
    trail.iter().cloned().chain(more).collect()
}

#[derive(Debug)]
pub(super) struct Edge {
    pub steps: Vec<Step>,
    pub to: Node,
}

impl Node {
    /// A sender that chooses all of its message has been let in as `id`.
    pub fn calling(at: usize, channel: &Name, id: Name) -> Self {
        let opener = Opener::Channel(channel.clone(), [id].into());
        Self::Open(at, opener, Message::to_anywhere(Carried::Chosen))
    }
}
