//! From a request to the checks that it needs, and the places where its message lands.
//!
//! Who passes a check is for the platform to say. Verdicts, regions, related requests and fixes
//! all start here.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use super::attribute::{Attribute, Switch};
use super::authority::{Authorities, ObjectType};
use super::catalogue::Object;
use super::expression::Expression;
use super::inhibition::Inhibition;
use super::queue::{
    CLUSTER_XMITQ, GET_DISABLED, PUT_DISABLED, Queue, QueueKind, Remote, TargetType,
};
use super::queue_manager::{PUB_SUB_DISABLED, PubSubMode};
use super::topics::Walk;
use super::unsettled::Unsettled;
use super::{Objects, Platform};
use crate::model::{Doubt, Name, Request, Run, Varying};

/// The property of a request that names the topic object which its topic string continues.
pub(crate) const OBJECT: &str = "object";
/// The property that names the other queue manager at which a queue is opened.
pub(crate) const AT_QMGR: &str = "qmgr";

/// Queues with such names are MQ's own or dynamic ones, and so are here although no file defines them.
pub(crate) const LOCAL_PREFIXES: [&str; 2] = ["SYSTEM.", "AMQ."];

pub(crate) fn is_always_local(queue: &str) -> bool {
    LOCAL_PREFIXES
        .iter()
        .any(|prefix| queue.starts_with(prefix))
}

/// What a request asks of an object, whoever makes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operation<'a> {
    pub object_type: ObjectType,
    /// A single one.
    pub authority: Authorities,
    /// For publishing and subscribing, a topic string.
    pub name: &'a str,
    pub topic_object: Option<&'a str>,
    /// A queue manager that the application names, as it does for a reply.
    pub at_qmgr: Option<&'a str>,
}

impl<'a> Operation<'a> {
    /// `None` if the request, which is normalized, is about no object.
    pub fn of(request: &'a Request) -> Option<Self> {
        Some(Self {
            object_type: ObjectType::parse(&request.object_type)?,
            authority: Authorities::action(&request.action)?.1,
            name: &request.name,
            topic_object: request.prop(OBJECT),
            at_qmgr: request.prop(AT_QMGR),
        })
    }

    pub fn on_queue(authority: Authorities, name: &'a str) -> Self {
        Self {
            object_type: ObjectType::Queue,
            authority,
            name,
            topic_object: None,
            at_qmgr: None,
        }
    }
}

/// One thing that the asker must be authorized for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Check<'a> {
    /// The operation's authority on this object, which need not be the one that it names.
    /// The queue manager has the empty name.
    Object(ObjectType, &'a str),
    /// The same authority on the queue manager, since it sets the context of messages.
    Context,
    Topic(Walk<'a>),
    /// Publishing on the topic object that an alias queue stands for.
    AliasTopic(&'a str),
    /// The same, where the files do not give the object. It passes if the doubt holds.
    UnknownAliasTopic(&'a Expression, Doubt),
}

/// Where the message of a put goes, or where that of a get comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Landing<'a> {
    /// The queue that it names.
    Named,
    /// Another queue of this queue manager, such as the one that the named alias stands for.
    Queue(&'a str),
    /// The subscribers of the topic that the named alias stands for.
    Subscribers,
    /// Another queue manager.
    Elsewhere,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Resolution<'a> {
    /// All must pass, in this order.
    pub checks: SmallVec<[Check<'a>; 2]>,
    /// Empty if the operation moves no message through a queue.
    pub landings: SmallVec<[Landing<'a>; 1]>,
    /// An object on the way that stops everybody.
    pub inhibition: Option<Inhibition<'a>>,
}

impl<'a> Resolution<'a> {
    fn of(check: Check<'a>) -> Self {
        Self {
            checks: smallvec![check],
            landings: SmallVec::new(),
            inhibition: None,
        }
    }
}

/// What resolving a name takes that MQSC does not say.
#[derive(Debug)]
pub(crate) struct Routing {
    pub platform: Platform,
    /// The queue manager's own name.
    pub qmgr: Option<Name>,
    /// The cluster queues that only other queue managers host.
    pub remote_cluster_queues: BTreeSet<Name>,
    /// The queue managers, and aliases for them, that a cluster is known to lead to.
    pub cluster_members: BTreeSet<Name>,
    /// What goes into a cluster is checked on the cluster's transmission queue, and not by its own name.
    pub checks_cluster_xmitq: bool,
}

/// Where a queue is looked for, once the name of its queue manager is resolved.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Way<'a> {
    Here,
    /// No queue manager is named, so any member of a cluster may host the queue.
    HereOrCluster,
    /// Behind this transmission queue.
    Through(&'a str),
    /// At this member of a cluster.
    Cluster(&'a str),
}

pub(super) enum Fact<'a> {
    /// A queue has the name of the queue manager, but leads to none.
    NoRoute(&'a str),
    /// The transmission queue is checked in place of this cluster queue.
    RemoteClusterQueue(&'a str),
    /// The same, for a queue that the whole listing of a cluster's member lacks.
    NotOnThisMember(&'a str),
    /// No file defines it, but the files of this member of a cluster may not be whole.
    TakenAsLocal(&'a str),
    /// A command's name is taken for a topic string.
    TopicString(&'a str),
    /// It is taken for the name of a transmission queue.
    UnknownRoute(&'a Expression),
    ByDefaultRoute {
        qmgr: &'a str,
        transmission_queue: &'a str,
    },
    ByCluster {
        qmgr: &'a str,
    },
}

/// Which way an open of a queue moves messages.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Transfer {
    Put,
    /// Browsing too.
    Get,
}

impl Platform {
    /// How an open of a queue with this authority moves messages, if it does.
    pub fn transfer(self, authority: Authorities) -> Option<Transfer> {
        match authority {
            Authorities::PUT => Some(Transfer::Put),
            Authorities::GET | Authorities::BROWSE => Some(Transfer::Get),
            // There a request for context stands for the whole open, and here for one authority.
            _ if self == Self::Zos && authority.any(Authorities::OUTPUT) => Some(Transfer::Put),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Resolver<'a> {
    objects: &'a Objects,
    routing: &'a Routing,
    /// A name, and the queue that it is taken for. No unnamed definition then stands in for any other.
    given: Option<(&'a str, Option<&'a Queue>)>,
}

impl<'a> Resolver<'a> {
    pub fn new(objects: &'a Objects, routing: &'a Routing) -> Self {
        Self {
            objects,
            routing,
            given: None,
        }
    }

    pub(super) fn objects(&self) -> &'a Objects {
        self.objects
    }

    pub(super) fn own_name(&self) -> Option<&'a str> {
        self.routing.qmgr.as_deref()
    }

    /// What `body` finds in each case of one queue's own definitions. `None` if they are too many.
    pub fn cases<T: PartialEq>(
        &self,
        name: &'a str,
        object: Option<&'a Object<Queue>>,
        body: impl Fn(Self, &mut Run<'_>) -> T,
    ) -> Option<Varying<T>> {
        Varying::of(|run| {
            body(
                self.taking(name, object.and_then(|object| object.get(run).as_deref())),
                run,
            )
        })
    }

    fn taking(&self, name: &'a str, queue: Option<&'a Queue>) -> Self {
        Self {
            given: Some((name, queue)),
            ..*self
        }
    }

    pub fn queue(&self, name: &str, run: &mut Run<'_>) -> Option<&'a Queue> {
        match self.given {
            None => self.objects.queues.get(name, run).map(|queue| &**queue),
            Some((given, queue)) if given == name => queue,
            Some(_) => self.objects.queues.object(name)?.get(run).as_deref(),
        }
    }

    pub fn resolve(&self, operation: Operation<'a>, run: &mut Run<'_>) -> Resolution<'a> {
        let (authority, name) = (operation.authority, operation.name);
        let check = match (operation.object_type, operation.topic_object) {
            (ObjectType::Queue, _) => return self.open(operation, run),
            (ObjectType::Qmgr, _) => Check::Object(ObjectType::Qmgr, ""),
            (ObjectType::Topic, object) if authority.any(Authorities::WALKED) => {
                Check::Topic(Walk {
                    authority,
                    string: name,
                    object,
                })
            }
            (ObjectType::Topic, None) if self.is_topic_string(operation) => {
                run.tell(Fact::TopicString(name));
                Check::Topic(Walk {
                    authority,
                    string: name,
                    object: None,
                })
            }
            (ObjectType::Topic, Some(object)) if self.routing.platform != Platform::Zos => {
                Check::Object(ObjectType::Topic, object)
            }
            (object_type, _) => Check::Object(object_type, name),
        };
        let mut resolution = Resolution::of(check);
        if authority.any(Authorities::WALKED) {
            resolution.inhibition = self.pub_sub_inhibition(run);
        }
        resolution
    }

    fn pub_sub_inhibition(&self, run: &mut Run<'_>) -> Option<Inhibition<'a>> {
        let mode = &self.objects.qmgr(run)?.pub_sub_mode;
        mode.is(PubSubMode::Disabled, run).then(|| Inhibition {
            stop: &PUB_SUB_DISABLED,
            object: "",
            rule: mode.command(),
        })
    }

    /// `CLEAR TOPICSTR` and `DISPLAY TPSTATUS` take a string, where other commands take an object.
    fn is_topic_string(
        &self,
        Operation {
            authority, name, ..
        }: Operation<'_>,
    ) -> bool {
        let topics = &self.objects.topics;
        let ends = name
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([name.len()]);
        let mut levels = ends.filter_map(|end| name.get(..end));
        authority.any(Authorities::ON_STRINGS)
            && self.routing.platform == Platform::Multiplatforms
            && !name.is_empty()
            && !name.contains(['*', '?'])
            && !topics.may_exist(name)
            && (!ObjectType::Topic.takes_name(name) || levels.any(|level| topics.marks(level)))
    }

    fn open(&self, operation: Operation<'a>, run: &mut Run<'_>) -> Resolution<'a> {
        let (authority, name) = (operation.authority, operation.name);
        let platform = self.routing.platform;
        let away = match authority.any(Authorities::OUTPUT) {
            true => self.away(operation, run),
            false => None,
        };
        let is_away = away.is_some();
        let mut resolution = Resolution::of(away.unwrap_or(Check::Object(ObjectType::Queue, name)));
        if platform == Platform::Multiplatforms && authority.any(Authorities::SET_CONTEXT) {
            resolution.checks.push(Check::Context);
        }
        if is_away {
            resolution.landings.push(Landing::Elsewhere);
        } else if let Some(transfer) = platform.transfer(authority) {
            match self.queue(name, run) {
                Some(queue) => self.follow(name, queue, transfer, &mut resolution, run),
                None => resolution.landings.push(Landing::Named),
            }
        }
        resolution
    }

    /// What the definition of the named queue adds.
    fn follow(
        &self,
        name: &'a str,
        queue: &'a Queue,
        transfer: Transfer,
        resolution: &mut Resolution<'a>,
        run: &mut Run<'_>,
    ) {
        let mut base = None;
        let landing = match &queue.kind {
            QueueKind::Alias(alias) if !alias.target_type.is(TargetType::Topic, run) => {
                let target = alias.target.text();
                base = self.queue(target, run).map(|base| (target, base));
                Landing::Queue(target)
            }
            QueueKind::Alias(alias) if transfer == Transfer::Put => {
                resolution.checks.push(publication(&alias.target));
                Landing::Subscribers
            }
            QueueKind::Remote(_) => Landing::Elsewhere,
            _ => Landing::Named,
        };
        resolution.landings.push(landing);
        let mut passed = [(name, queue)].into_iter().chain(base);
        resolution.inhibition = passed.find_map(|(object, queue)| {
            let (switch, stop) = match transfer {
                Transfer::Put => (&queue.put, &PUT_DISABLED),
                Transfer::Get => (&queue.get, &GET_DISABLED),
            };
            let rule = switch.command();
            switch
                .is(Switch::Disabled, run)
                .then_some(Inhibition { stop, object, rule })
        });
        if landing == Landing::Subscribers && resolution.inhibition.is_none() {
            resolution.inhibition = self.pub_sub_inhibition(run);
        }
    }

    /// The check for an open for output, if the queue is at another queue manager.
    fn away(&self, operation: Operation<'a>, run: &mut Run<'_>) -> Option<Check<'a>> {
        let on_queue = |name| Check::Object(ObjectType::Queue, name);
        let (name, by_xmitq) = (operation.name, self.routing.checks_cluster_xmitq);
        match self.way_to(operation.at_qmgr.unwrap_or_default(), run) {
            Way::Here => None,
            Way::HereOrCluster => {
                let is_remote = by_xmitq && self.is_remote_cluster_queue(name, run);
                is_remote.then(|| on_queue(CLUSTER_XMITQ))
            }
            Way::Through(transmission_queue) => Some(on_queue(transmission_queue)),
            Way::Cluster(_) if by_xmitq => Some(on_queue(CLUSTER_XMITQ)),
            Way::Cluster(qmgr) => Some(Check::Object(ObjectType::Rqmname, qmgr)),
        }
    }

    fn is_remote_cluster_queue(&self, name: &'a str, run: &mut Run<'_>) -> bool {
        let is_listed = self.routing.remote_cluster_queues.contains(name);
        let may_be = is_listed || (!is_always_local(name) && self.objects.is_in_cluster());
        if !may_be || self.queue(name, run).is_some() {
            return false;
        }
        let is_missing = self.sends_undefined_to_cluster();
        run.tell(match (is_listed, is_missing) {
            (true, _) => Fact::RemoteClusterQueue(name),
            (false, true) => Fact::NotOnThisMember(name),
            (false, false) => Fact::TakenAsLocal(name),
        });
        is_listed || is_missing
    }

    /// Whether an open for output of any queue that no file defines is checked on the cluster's
    /// transmission queue, unless its name has one of the [`LOCAL_PREFIXES`].
    pub fn sends_undefined_to_cluster(&self) -> bool {
        self.routing.checks_cluster_xmitq
            && self.objects.lists_every_queue
            && self.objects.is_in_cluster()
    }

    /// How a message gets to the queue manager of this name, which may be blank or an alias.
    pub fn way_to(&self, qmgr: &'a str, run: &mut Run<'_>) -> Way<'a> {
        let alias = match self.way_home(qmgr) {
            Some(way) => return way,
            None => self.queue(qmgr, run).and_then(Queue::as_qmgr_alias),
        };
        match alias {
            Some(alias) => self.way_of(alias, run),
            None => self.way_out(qmgr, run),
        }
    }

    /// The way that a remote queue or a queue manager alias prescribes.
    pub fn way_of(&self, remote: &'a Remote, run: &mut Run<'_>) -> Way<'a> {
        let (qmgr, transmission_queue) = (&remote.qmgr, &remote.transmission_queue);
        if let Some(expression) = transmission_queue.unknown().or(qmgr.unknown()) {
            run.tell(Fact::UnknownRoute(expression));
        }
        match (self.way_home(qmgr.text()), transmission_queue.text()) {
            (Some(way), "") => way,
            // An alias of this queue manager ignores its `XMITQ`.
            (Some(way), _) if remote.name.text().is_empty() && qmgr.known().is_some() => way,
            (None, "") => self.way_out(qmgr.text(), run),
            (_, named) => Way::Through(named),
        }
    }

    fn way_home(&self, qmgr: &str) -> Option<Way<'a>> {
        match qmgr {
            "" => Some(Way::HereOrCluster),
            _ => (self.own_name() == Some(qmgr)).then_some(Way::Here),
        }
    }

    fn way_out(&self, qmgr: &'a str, run: &mut Run<'_>) -> Way<'a> {
        match self.queue(qmgr, run) {
            Some(queue) if !queue.is_model() && queue.transmits(run) => return Way::Through(qmgr),
            Some(queue) if queue.as_qmgr_alias().is_none() => run.tell(Fact::NoRoute(qmgr)),
            _ => {}
        }
        if self.routing.cluster_members.contains(qmgr) {
            return Way::Cluster(qmgr);
        }
        let default = self
            .objects
            .qmgr(run)
            .map(|this| this.default_transmission_queue.text());
        if let Some(transmission_queue) = default.filter(|name| !name.is_empty()) {
            run.tell(Fact::ByDefaultRoute {
                qmgr,
                transmission_queue,
            });
            return Way::Through(transmission_queue);
        }
        run.tell(Fact::ByCluster { qmgr });
        Way::Cluster(qmgr)
    }
}

/// A put to an alias for a topic is a publication.
fn publication(target: &Attribute<Name>) -> Check<'_> {
    match target.unknown() {
        Some(expression) => {
            let claim = Unsettled::Publishable(expression.clone());
            Check::UnknownAliasTopic(expression, Doubt::new(claim, target.parameter()))
        }
        None => Check::AliasTopic(target.text()),
    }
}
