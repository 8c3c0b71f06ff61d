//! What a queue manager does with a message unasked: streams, subscriptions and backing out.

use super::checks::{opening, user};
use super::graph::{Carried, Caveat, Fact, Message, Node, Opener, Step};
use super::mover::Mover;
use super::site::Site;
use crate::model::{Name, Request};
use crate::systems::objects::deliveries::Delivery;
use crate::systems::objects::queue::QueueKind;
use crate::systems::objects::topic::Wildcard;
use crate::systems::objects::topics::{before_wildcard, is_within, overlap};

impl Mover<'_, '_> {
    pub fn after_landing(
        &mut self,
        site: &Site<'_>,
        name: &Name,
        carries: &Carried,
        is_copy: bool,
    ) {
        self.escalate_by_message(site, name, carries);
        let queues = &site.objects().queues;
        let conditional = queues.known(name).is_none().then_some(Caveat::Conditional);
        for queue in queues.possible(name).filter(|it| !it.may_transmit()) {
            let QueueKind::Local(storage) = &queue.kind else {
                continue;
            };
            let stream = &storage.stream_queue;
            if !is_copy && !stream.text().is_empty() {
                let step = site.step(
                    Fact::Streams(name.clone(), stream.text().into()),
                    stream.command(),
                );
                let step = step.unless(conditional.clone());
                let (step, copy) = match stream.known() {
                    Some(to) => (step, Message::to(to, "", carries.clone())),
                    None => (
                        step.unless(Caveat::Conditional),
                        Message::to_anywhere(carries.clone()),
                    ),
                };
                self.add(vec![step], Node::Open(site.at, Opener::Stream, copy));
            }
            if let Some((to, threshold)) =
                queue.backout_queue().zip(queue.unmodelled.get("BOTHRESH"))
            {
                let step = site.step(
                    Fact::BacksOut(name.clone(), to.into()),
                    Some(threshold.span),
                );
                let step = step.unless(Caveat::Other(
                    "only a consumer moves it there, with its own authority",
                ));
                let moved = Message::to(to, "", carries.clone());
                self.add(vec![step], Node::Open(site.at, Opener::Nobody, moved));
            }
        }
    }

    pub fn publish(&mut self, site: &Site<'_>, asker: &Request) {
        for topic in self.choices.map_or(&[][..], |choices| choices.topics(site)) {
            let step = site.ask(Fact::Asks, asker.asking("pub", "topic", topic));
            self.add(vec![step], Node::Published(site.at, topic.clone()));
        }
    }

    /// Hands a publication to each subscription, and to the queue managers that share the topic.
    pub fn deliver(&mut self, site: &Site<'_>, topic: &Name) {
        for delivery in &site.deliveries {
            if overlap(&delivery.topics, topic) && !is_blocked(site, &delivery.topics, topic) {
                self.copy_for(site, delivery);
            }
        }
        let topology = self.topology;
        let sharing = topology.clusters_of(site);
        let sharing = sharing.filter(|it| it.topics.iter().any(|above| is_within(topic, above)));
        let members = sharing
            .flat_map(|it| it.members.keys())
            .filter_map(|at| topology.site(*at));
        let is_parent = |parent: &Site<'_>, child: &Site<'_>| {
            child.attribute("PARENT").any(|it| it == parent.name)
        };
        let kin = topology
            .sites()
            .filter(|other| is_parent(site, other) || is_parent(other, site));
        for other in members.chain(kin).filter(|other| other.at != site.at) {
            let caveat = Caveat::Other(
                "the checks on a publication between queue managers are not modelled",
            );
            let step = site
                .step(Fact::Propagates(other.name.into()), None)
                .unless(caveat);
            self.add(vec![step], Node::Published(other.at, topic.clone()));
        }
    }

    pub fn copy_for(&mut self, site: &Site<'_>, delivery: &Delivery) {
        let carries = delivery
            .user
            .clone()
            .map_or(Carried::Chosen, Carried::Subscriber);
        let destination = delivery.address.as_ref().map(|(queue, _)| queue.clone());
        let fact = Fact::Delivers(
            delivery.subscription.clone(),
            destination.unwrap_or_default(),
            delivery.user.clone(),
        );
        let some = Caveat::Other("the subscription may not take this message");
        let step = site
            .step(fact, delivery.rule)
            .unless((!delivery.gets_all).then_some(some));
        let (Some((queue, qmgr)), Some(id)) = (&delivery.address, &delivery.user) else {
            return self.redirect(
                site,
                &[step.unless(Caveat::Conditional)],
                Opener::Nobody,
                carries,
            );
        };
        let may_put = |step: Step| step.is_sure();
        let is_authorized = self.choices.is_none()
            || may_put(site.ask_to_open(
                Fact::Asks,
                opening(site, &user(id), "put", (Some(queue), qmgr)),
            ));
        let rechecked = Caveat::Other(
            "its SUBUSER may not put there, and IBM does not say if that is checked again",
        );
        let step = step.unless((!is_authorized).then_some(rechecked));
        let copy = Message::to(queue, qmgr, carries);
        self.add(vec![step], Node::Open(site.at, Opener::Nobody, copy));
    }
}

/// Whether a topic object with `WILDCARD(BLOCK)` lies between a subscription's wildcard and the topic.
fn is_blocked(site: &Site<'_>, subscribed: &str, topic: &str) -> bool {
    let fixed = before_wildcard(subscribed);
    let mut below = site
        .mq
        .oam
        .topics
        .path(topic)
        .filter(|node| node.string.len() > fixed.len());
    below.any(|node| {
        let object = site.objects().topics.known(&node.name);
        object.is_some_and(|it| it.wildcard.is_surely(Wildcard::Block))
    })
}
