//! From a transmission queue or a cluster to the receiver on another queue manager.

use super::graph::{Carried, Caveat, Fact, Message, Node, Obstacle, Opener, Power, Step, then};
use super::local::inhibition;
use super::mover::Mover;
use super::site::Site;
use super::topology::{Cluster, Sender};
use crate::model::Name;
use crate::systems::channels::census::may_have_others;
use crate::systems::objects::Definition;
use crate::systems::objects::channel::Channel;
use crate::systems::objects::queue::CLUSTER_XMITQ;

/// A channel's exits that see its messages, and so can change their id or address.
const MESSAGE_EXITS: [&str; 3] = ["MSGEXIT", "RCVEXIT", "SENDEXIT"];
/// The queue manager's exits that can change a cluster's channels, or the member that is picked.
const CLUSTER_EXITS: [&str; 2] = ["CHADEXIT", "CLWLEXIT"];

pub(super) fn exit_of(channel: &Definition<Channel>) -> Option<Caveat> {
    let mut exits = MESSAGE_EXITS.into_iter();
    exits
        .find(|exit| channel.unmodelled.get(exit).is_some())
        .map(Caveat::Exit)
}

/// `None` if the files do not tell.
fn uses_tls(channel: &Channel) -> Option<bool> {
    channel.cipher.known().map(|cipher| !cipher.is_empty())
}

impl<'m> Mover<'m, '_> {
    /// The message is on this transmission queue.
    pub fn transmit(&mut self, site: &Site<'_>, trail: &[Step], queue: &Name, message: &Message) {
        self.pass_through(site, trail, queue);
        let mut states = site.objects().queues.possible(queue);
        let is_for_cluster =
            queue == CLUSTER_XMITQ || states.any(|it| it.unmodelled.get("CLCHNAME").is_some());
        if is_for_cluster {
            self.send_in_cluster(site, trail, message);
        }
        let drains = |sender: &&Sender<'_>| {
            let named = &sender.definition.transmission_queue;
            named.known().is_none_or(|named| named == queue)
        };
        let senders = Vec::from_iter(self.topology.senders(site).iter().filter(drains));
        for sender in &senders {
            self.send(site, trail, sender, message);
        }
        if senders.is_empty() && !is_for_cluster {
            if !site.is_whole() && may_have_others(site.mq) {
                let unseen = Caveat::Unseen(format!("the sender for {queue}").into());
                let step = site.step(Fact::Escalates(Power::Unforeseen), None);
                self.add(then(trail, [step.unless(unseen)]), Node::Stranger);
            }
            self.stop(site, trail, Obstacle::Undrained(queue.clone()), message);
        }
    }

    /// A message that is on its way does land on the transmission queue.
    fn pass_through(&mut self, site: &Site<'_>, trail: &[Step], queue: &str) {
        let landed = Node::Landed {
            at: site.at,
            queue: queue.into(),
            carries: Carried::Chosen,
            is_copy: true,
        };
        self.add(trail.to_vec(), landed);
    }

    fn stop(&mut self, site: &Site<'_>, trail: &[Step], obstacle: Obstacle, message: &Message) {
        if self.keeps_refusals {
            let steps = then(trail, [site.step(Fact::Stops(obstacle), None)]);
            self.add(steps, Node::Stuck(site.at, message.clone()));
        }
    }

    /// Over every sender and to every member of a cluster, for whoever can use any transmission queue.
    pub fn send_everywhere(&mut self, site: &Site<'_>, trail: &[Step], message: &Message) {
        for sender in self.topology.senders(site) {
            let queue = sender.definition.transmission_queue.text();
            self.send(site, &then(trail, inhibition(site, queue)), sender, message);
        }
        if self.topology.clusters_of(site).next().is_some() {
            self.send_in_cluster(site, trail, message);
        }
    }

    fn send(&mut self, site: &Site<'_>, trail: &[Step], sender: &Sender<'_>, message: &Message) {
        let (name, definition) = (sender.name, sender.definition);
        let queue = definition.transmission_queue.text().into();
        let sent = site.step(
            Fact::Sent(queue, name.clone(), sender.is_by_name),
            definition.span,
        );
        let guarded =
            (!definition.security_exit.text().is_empty()).then_some(Caveat::Exit("SCYEXIT"));
        let sent = sent
            .unless(exit_of(definition).or(guarded))
            .unless((!sender.is_settled).then_some(Caveat::Conditional));
        if sender.partners.is_empty() {
            let trail = then(trail, [sent]);
            self.send_unpaired(site, &trail, sender, message);
            return self.stop(site, &trail, Obstacle::Leaves(name.clone()), message);
        }
        let sent = sent.unless((sender.partners.len() > 1).then_some(Caveat::SeveralPartners));
        let topology = self.topology;
        let has_rival = sender.is_contradicted
            && (!topology.opaque.is_empty()
                || topology
                    .hidden()
                    .any(|it| !sender.partners.contains(&it.at) && it.at != site.at));
        let sent = sent.unless(has_rival.then_some(Caveat::SeveralPartners));
        if has_rival {
            self.enter_opaque(site, &then(trail, [sent.clone()]), None);
        }
        for partner in sender.partners.iter().filter_map(|at| topology.site(*at)) {
            let mut trail = then(trail, [sent.clone()]);
            let mut ends = partner
                .objects()
                .channels
                .possible(name)
                .map(|it| uses_tls(it));
            let ours = uses_tls(definition);
            if ours.is_some() && ends.all(|theirs| theirs.is_some() && theirs != ours) {
                let obstacle = Obstacle::TlsAtOneEnd(name.clone());
                trail.push(site.step(Fact::Stops(obstacle), definition.span));
            }
            self.receive((site, partner), trail, name, message);
        }
    }

    /// No file defines the receiver, but one may exist where the files are not whole, or be made on demand.
    fn send_unpaired(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        sender: &Sender<'_>,
        message: &Message,
    ) {
        self.enter_opaque(site, trail, None);
        if !sender.is_settled {
            self.add(trail.to_vec(), Node::Stranger);
        }
        let topology = self.topology;
        let others = topology.sites().filter(|other| other.at != site.at);
        for other in others.filter(|other| may_have_others(other.mq)) {
            let receivers = topology.receivers(other).iter();
            for receiver in receivers.filter(|it| !it.census.is_defined) {
                if !receiver.admissions(other).is_empty() {
                    self.receive(
                        (site, other),
                        trail.to_vec(),
                        &receiver.census.channel,
                        message,
                    );
                }
            }
        }
    }

    /// The message may go to a queue manager that is not read, or not its channels, which can send on whatever it likes.
    pub fn enter_opaque(&mut self, site: &Site<'_>, trail: &[Step], named: Option<&Name>) {
        let topology = self.topology;
        for other in topology.hidden().filter(|other| other.at != site.at) {
            let unseen = Caveat::Unseen("the channel that may lead there".into());
            let step = other.step(Fact::Escalates(Power::Unforeseen), None);
            self.add(
                then(trail, [step.unless(unseen)]),
                Node::Administrator(other.at),
            );
        }
        let opaque = &topology.opaque;
        if let Some(first) = opaque
            .iter()
            .find(|it| Some(*it) == named)
            .or(opaque.first())
        {
            let step = site.step(Fact::Escalates(Power::Unforeseen), None);
            self.add(
                then(trail, [step.unless(Caveat::Opaque(first.clone()))]),
                Node::Stranger,
            );
        }
    }

    pub fn enter_blind_spot(&mut self, site: &Site<'_>, trail: &[Step]) {
        if let Some(step) = site.blind_spot() {
            self.add(then(trail, [step]), Node::Administrator(site.at));
        }
    }

    /// The members of a cluster of `site` that have this name, or advertise it as an alias.
    pub fn members_named(&self, site: &Site<'_>, name: &str) -> Vec<(&'m Cluster, usize)> {
        let topology = self.topology;
        let named = topology
            .named(name)
            .map(|it| it.at)
            .filter(|at| *at != site.at);
        let own = topology.clusters_of(site);
        let own = own.filter_map(|it| Some((it, named.filter(|at| it.members.contains_key(at))?)));
        let aliased = topology
            .hosts(site, name)
            .filter(|(it, _)| it.aliases.contains(name));
        own.chain(aliased).collect()
    }

    pub fn send_in_cluster(&mut self, site: &Site<'_>, trail: &[Step], message: &Message) {
        let topology = self.topology;
        let members = match &message.qmgr {
            Some(name) => self.members_named(site, name),
            None => Vec::from_iter(topology.clusters_of(site).flat_map(|cluster| {
                let others = cluster.members.keys().filter(|at| **at != site.at);
                others.map(move |at| (cluster, *at))
            })),
        };
        let is_member = topology.clusters_of(site).next().is_some();
        if is_member && (members.is_empty() || message.qmgr.is_none()) {
            self.enter_opaque(site, trail, message.qmgr.as_ref());
        }
        if let (Some(name), []) = (&message.qmgr, members.as_slice()) {
            if !site.is_whole() && !site.mq.extent.has_queue_script {
                let unseen = Caveat::Unseen(format!("the way to {name}").into());
                let step = site.step(Fact::Escalates(Power::Unforeseen), None);
                self.add(then(trail, [step.unless(unseen)]), Node::Stranger);
            }
            let obstacle = match is_member {
                true => Obstacle::LeavesCluster(name.clone()),
                false => Obstacle::NoRoute(name.clone()),
            };
            return self.stop(site, trail, obstacle, message);
        }
        for member in members {
            self.cross(site, trail, member, message);
        }
    }

    pub fn send_to_hosts(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        queue: &Name,
        carries: &Carried,
    ) {
        let topology = self.topology;
        for (cluster, at) in topology.hosts(site, queue) {
            let Some(host) = topology.site(at) else {
                continue;
            };
            let definition = host.objects().queues.known(queue);
            let step = host.step(
                Fact::Advertised(queue.clone(), host.name.into()),
                definition.and_then(|it| it.span),
            );
            let step = step.unless(definition.is_none().then_some(Caveat::Conditional));
            let message = Message::to(queue, host.name, carries.clone());
            self.cross(site, &then(trail, [step]), (cluster, at), &message);
        }
    }

    /// Every member can send to every other, over a sender that is made from the other's receiver.
    fn cross(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        (cluster, at): (&Cluster, usize),
        message: &Message,
    ) {
        let (Some(member), Some(receivers)) = (self.topology.site(at), cluster.members.get(&at))
        else {
            return;
        };
        let trail = then(trail, inhibition(site, CLUSTER_XMITQ));
        if message.qmgr.is_some() {
            self.pass_through(site, &trail, CLUSTER_XMITQ);
        }
        let mut exits = CLUSTER_EXITS.into_iter();
        let exit = exits.find(|exit| {
            [site, member]
                .iter()
                .any(|it| it.attribute(exit).next().is_some())
        });
        let has_joined = cluster
            .members
            .get(&site.at)
            .into_iter()
            .flatten()
            .any(|(_, is_sure)| *is_sure);
        for (channel, is_sure) in receivers {
            let sent = site.step(
                Fact::Sent(CLUSTER_XMITQ.into(), channel.clone(), false),
                None,
            );
            let sent = sent
                .unless(exit.map(Caveat::Exit))
                .unless((!is_sure || !has_joined).then_some(Caveat::Conditional));
            self.receive((site, member), then(&trail, [sent]), channel, message);
        }
    }

    /// `trail` ends with the sending of the message.
    fn receive(
        &mut self,
        (from, to): (&Site<'_>, &Site<'_>),
        mut trail: Vec<Step>,
        channel: &Name,
        message: &Message,
    ) {
        if !self.follows(&trail) {
            return;
        }
        self.enter_blind_spot(to, &trail);
        let is_exit = |step: &Step| matches!(step.caveat, Some(Caveat::Exit(_)));
        let mut may_be_changed = trail.last().is_some_and(is_exit);
        let mut ids = [].into();
        if self.choices.is_some() {
            let Some(receiver) = self.topology.receiver(to, channel) else {
                let step = to.step(Fact::Escalates(Power::Unforeseen), None);
                trail.push(step.unless(Caveat::Conditional));
                return self.add(trail, Node::Administrator(to.at));
            };
            let received;
            (received, ids) = receiver.receive(to, from.name);
            trail.push(received);
        }
        if let Some((exit, rule)) = to
            .objects()
            .channels
            .possible(channel)
            .find_map(|it| Some((exit_of(it)?, it.span)))
        {
            trail.push(to.step(Fact::GoesOn, rule).unless(exit));
            may_be_changed = true;
        }
        let opener = Opener::Channel(channel.clone(), ids);
        if may_be_changed {
            let changed = Message::to_anywhere(Carried::Chosen);
            self.add(trail.clone(), Node::Open(to.at, opener.clone(), changed));
        }
        self.add(trail, Node::Open(to.at, opener, message.clone()));
    }

    /// A stranger poses under whichever name gets it in, and sends whatever it likes.
    pub fn call_every_receiver(&mut self) {
        let topology = self.topology;
        for site in topology.sites() {
            self.enter_blind_spot(site, &[]);
            for receiver in topology.receivers(site) {
                for admission in receiver.admissions(site) {
                    let to = Node::calling(site.at, &receiver.census.channel, admission.id);
                    self.add(vec![admission.step], to);
                }
            }
        }
    }
}
