//! What each definition does with messages, whichever way it is spelt.

use std::borrow::Cow;

use super::attribute::{Attribute, Content};
use super::authority::Authorities;
use super::channel::Channel;
use super::cluster::{Clusters, Membership};
use super::queue::{Queue, QueueKind, TargetType};
use super::queue_manager::QueueManager;
use super::resolve::{Resolver, Way};
use super::subscription::{DestinationClass, Subscription, WildcardSchema};
use super::topic::{ROOT, Topic};
use super::topics::{TopicTree, Walk};
use crate::model::{Name, Run};
use crate::source::Span;

/// The id of a subscription that names none: that of whoever ran the command.
const DEFAULT_SUBSCRIBER: &str = "mqm";

/// A queue, and how a message gets to it.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) struct Address<'a> {
    pub queue: &'a str,
    /// Blank if the way does not leave this queue manager.
    pub qmgr: &'a str,
    pub way: Way<'a>,
}

/// What a subscription is to.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Topics<'a> {
    /// The whole topic string.
    Known(Cow<'a, str>, WildcardSchema),
    /// A topic object and a string, which may be blank, but which the files do not place in the tree.
    Unknown(&'a str, &'a str),
}

impl Topics<'_> {
    /// All that it may get, with `#` and `+` as the only wildcards.
    pub fn at_most(&self) -> Name {
        match self {
            Self::Known(topic, WildcardSchema::Characters) if topic.contains(['*', '?']) => {
                let is_fixed = |level: &&str| !level.contains(['*', '?']);
                let fixed = topic.split('/').take_while(is_fixed);
                Vec::from_iter(fixed.chain(["#"])).join("/").into()
            }
            Self::Known(topic, _) => topic.as_ref().into(),
            Self::Unknown(..) => "#".into(),
        }
    }
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Route<'a> {
    /// Of an alias: to the queue of this name.
    Alias(&'a str),
    /// Of an alias: to the subscribers of this topic string.
    Publication(Cow<'a, str>),
    Remote(Address<'a>),
    /// Of a queue manager alias, which leaves the name of the queue as it is.
    QmgrAlias(&'a str, Way<'a>),
    /// Of a local queue: a copy to the queue of this name, with no check.
    Stream(&'a str),
    /// Of a local queue: it holds the messages for other queue managers.
    Transmission,
    /// Of a queue or a topic object, which the other members then know.
    Advertised(Clusters<'a>),
    Subscription {
        topics: Topics<'a>,
        /// `None` if the queue manager makes a queue for it.
        to: Option<Address<'a>>,
        user: &'a str,
    },
    /// Of a channel: it sends what is on this transmission queue.
    Drain(&'a str),
    /// Of a channel.
    Member(Clusters<'a>),
    /// Of a channel: the value of `PUTAUT`, which says whose authority its puts need.
    PutAuthority(&'a str),
    /// Of the queue manager: where messages for unknown queue managers go.
    DefaultTransmissionQueue(&'a str),
}

/// A route, and what the files say for it.
#[derive(Clone, Debug)]
pub(super) struct Stated<'a> {
    pub route: Route<'a>,
    /// The last command that set a part of it.
    pub rule: Option<Span>,
    /// False if a name in it is an expression.
    pub is_known: bool,
}

/// Where an attribute was set, and whether the files give its value.
type Part = (Option<Span>, bool);

fn part<T: Content>(attribute: &Attribute<T>) -> Part {
    (attribute.command(), attribute.known().is_some())
}

impl<'a> Stated<'a> {
    fn new(route: Route<'a>, parts: &[Part]) -> Self {
        Self {
            route,
            rule: parts.iter().filter_map(|(rule, _)| *rule).max(),
            is_known: parts.iter().all(|(_, is_known)| *is_known),
        }
    }

    /// `None` if the attribute is blank.
    fn by<T: Content>(
        attribute: &'a Attribute<T>,
        route: fn(&'a str) -> Route<'a>,
    ) -> Option<Self> {
        let name = attribute.text();
        (!name.is_empty()).then(|| Self::new(route(name), &[part(attribute)]))
    }

    fn of(membership: &'a Membership, route: fn(Clusters<'a>) -> Route<'a>) -> Option<Self> {
        let (clusters, attribute) = membership.clusters()?;
        Some(Self::new(route(clusters), &[part(attribute)]))
    }
}

/// Gives the routes of each definition. Other objects that it names are taken as they are with no
/// condition true, since each has routes of its own.
#[derive(Clone, Copy)]
pub(crate) struct Router<'a> {
    pub(super) resolver: Resolver<'a>,
    pub(super) topics: &'a TopicTree,
}

impl<'a> Router<'a> {
    pub fn new(resolver: Resolver<'a>, topics: &'a TopicTree) -> Self {
        Self { resolver, topics }
    }

    pub(super) fn of_queue(&self, queue: &'a Queue) -> Vec<Stated<'a>> {
        let mut routes = Vec::from_iter(Stated::of(&queue.membership, Route::Advertised));
        match &queue.kind {
            QueueKind::Local(storage) | QueueKind::Model(storage) => {
                routes.extend(Stated::by(&storage.stream_queue, Route::Stream));
                if !queue.is_model() && queue.may_transmit() {
                    routes.push(Stated::new(Route::Transmission, &[part(&storage.usage)]));
                }
            }
            QueueKind::Alias(alias) if alias.target.text().is_empty() => {}
            QueueKind::Alias(alias) => {
                let (target, kind) = (alias.target.text(), &alias.target_type);
                let parts = [part(&alias.target), part(kind)];
                if !kind.is_surely(TargetType::Topic) {
                    routes.push(Stated::new(Route::Alias(target), &parts));
                }
                if !kind.is_surely(TargetType::Queue) {
                    let string = self.topics.whole_string(Walk::publishing(target));
                    routes.push(Stated::new(Route::Publication(string), &parts));
                }
            }
            QueueKind::Remote(remote) => {
                let way = self.resolver.way_of(remote, &mut Run::quiet());
                let to = self.address(remote.name.text(), remote.qmgr.text(), way);
                let route = match to.queue {
                    "" => Route::QmgrAlias(to.qmgr, to.way),
                    _ => Route::Remote(to),
                };
                let parts = [&remote.name, &remote.qmgr, &remote.transmission_queue];
                routes.push(Stated::new(route, &parts.map(part)));
            }
        }
        routes
    }

    fn address(&self, queue: &'a str, qmgr: &'a str, way: Way<'a>) -> Address<'a> {
        let is_in_cluster = self.resolver.objects().is_in_cluster();
        let (qmgr, way) = match way {
            Way::HereOrCluster if is_in_cluster => ("", way),
            Way::Here | Way::HereOrCluster => ("", Way::Here),
            // Outside a cluster, only a transmission queue of that name can lead there.
            Way::Cluster(member) if !is_in_cluster => (qmgr, Way::Through(member)),
            Way::Cluster(_) | Way::Through(_) => (qmgr, way),
        };
        Address { queue, qmgr, way }
    }

    pub(super) fn of_subscription(&self, subscription: &'a Subscription) -> Vec<Stated<'a>> {
        let Subscription {
            topic_object,
            topic_string,
            schema,
            destination_class,
            destination,
            destination_qmgr,
            user,
        } = subscription;
        let walk = Walk {
            authority: Authorities::SUB,
            string: topic_string.text(),
            object: Some(topic_object.text()).filter(|name| !name.is_empty()),
        };
        let is_placed = match walk.object {
            Some(object) => {
                object == ROOT || self.topics.node(object).is_some_and(|node| !node.assumed)
            }
            None => !walk.string.is_empty(),
        };
        let topics = match (topic_string.known(), schema.known()) {
            (Some(_), Some(schema)) if is_placed => {
                Topics::Known(self.topics.whole_string(walk), *schema)
            }
            _ => Topics::Unknown(topic_object.text(), walk.string),
        };
        let is_known = matches!(topics, Topics::Known(..));
        let (queue, qmgr) = (destination.text(), destination_qmgr.text());
        let way = self.resolver.way_to(qmgr, &mut Run::quiet());
        let is_managed = destination_class.is_surely(DestinationClass::Managed);
        let route = Route::Subscription {
            topics,
            to: (!is_managed).then(|| self.address(queue, qmgr, way)),
            user: match user.text() {
                "" => DEFAULT_SUBSCRIBER,
                user => user,
            },
        };
        let parts = [
            part(topic_object),
            part(topic_string),
            part(schema),
            part(destination_class),
            part(destination),
            part(destination_qmgr),
            (user.command(), is_known),
        ];
        // An `ALTER` of one that no file defines may say nothing of its route.
        let stated = Stated::new(route, &parts);
        Vec::from_iter(stated.rule.is_some().then_some(stated))
    }
}

pub(super) fn of_topic(topic: &Topic) -> Vec<Stated<'_>> {
    let advertised = |cluster| Route::Advertised(Clusters::One(cluster));
    Vec::from_iter(Stated::by(&topic.cluster, advertised))
}

pub(super) fn of_channel(channel: &Channel) -> Vec<Stated<'_>> {
    let put_authority = Stated::by(&channel.put_authority, Route::PutAuthority);
    let routes = [
        Stated::by(&channel.transmission_queue, Route::Drain),
        Stated::of(&channel.membership, Route::Member),
        put_authority,
    ];
    routes.into_iter().flatten().collect()
}

pub(super) fn of_qmgr(qmgr: &QueueManager) -> Vec<Stated<'_>> {
    let default = &qmgr.default_transmission_queue;
    Vec::from_iter(Stated::by(default, Route::DefaultTransmissionQueue))
}
