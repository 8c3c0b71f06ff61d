//! Where a message goes once its open has succeeded.

use super::checks::user;
use super::graph::{
    Carried, Caveat, Fact, MQM, Message, Node, Obstacle, Opener, Power, Step, then,
};
use super::local::Exit;
use super::mover::Mover;
use super::site::Site;
use crate::model::Name;

impl Mover<'_, '_> {
    /// Follows one exit. `is_named` if the opener named the local queue itself.
    pub fn take(
        &mut self,
        site: &Site<'_>,
        mut trail: Vec<Step>,
        exit: &Exit,
        (opener, is_named): (&Opener, bool),
        message: Message,
    ) {
        let (at, carries) = (site.at, message.carries.clone());
        let readdressed = |queue: &Option<Name>, qmgr: &Name| Message {
            queue: queue.clone(),
            qmgr: Some(qmgr.clone()),
            carries: carries.clone(),
        };
        match exit {
            Exit::Stays { .. } => {}
            Exit::Stored(name)
                if site
                    .objects()
                    .queues
                    .possible(name)
                    .any(|it| it.may_transmit()) =>
            {
                self.write_header(site, trail, name, (opener, is_named));
            }
            Exit::Stored(name) => self.land(site, trail, name, carries, opener),
            Exit::Undefined(name) => {
                let unseen = site.step(Fact::Escalates(Power::Unforeseen), None);
                let unseen = unseen.unless(Caveat::Unseen(format!("queue {name}").into()));
                self.add(then(&trail, [unseen]), Node::Administrator(at));
                trail.push(site.step(Fact::TakenAsLocal(name.clone()), None));
                self.land(site, trail, name, carries, opener);
            }
            Exit::Published(topic) => {
                // The check of any other open takes in the topic.
                let publisher = match opener {
                    _ if self.choices.is_none() => None,
                    Opener::Redefinition => Some(self.bearer(&Carried::Own)),
                    Opener::Nobody | Opener::Stream => Some(user(MQM)),
                    _ => None,
                };
                trail.extend(
                    publisher.map(|it| site.ask(Fact::Asks, it.asking("pub", "topic", topic))),
                );
                self.add(trail, Node::Published(at, topic.clone()));
            }
            Exit::Transmitted {
                through,
                queue,
                qmgr,
            } => {
                self.transmit(site, &trail, through, &readdressed(queue, qmgr));
            }
            Exit::ToMember { queue, qmgr } => {
                self.send_in_cluster(site, &trail, &readdressed(queue, qmgr))
            }
            Exit::ToHosts(name) => self.send_to_hosts(site, &trail, name, &carries),
            Exit::Anywhere => self.redirect(site, &trail, Opener::Nobody, carries),
            Exit::Fails => {
                if let Some(Fact::Stops(Obstacle::NoSuchQueue(_))) = trail.last().map(|it| &it.fact)
                    && self.topology.clusters_of(site).next().is_some()
                {
                    let before = trail.split_last().map_or(&[][..], |(_, before)| before);
                    self.enter_opaque(site, before, None);
                }
                self.add(trail, Node::Stuck(at, message));
            }
        }
    }

    fn land(
        &mut self,
        site: &Site<'_>,
        mut trail: Vec<Step>,
        queue: &Name,
        carries: Carried,
        opener: &Opener,
    ) {
        if let Some(policy) = site.objects().protection_policy(queue) {
            let caveat = Caveat::Other("its protection policy may make readers reject the message");
            trail.push(site.step(Fact::GoesOn, Some(policy)).unless(caveat));
        }
        let landed = Node::Landed {
            at: site.at,
            queue: queue.clone(),
            carries,
            is_copy: *opener == Opener::Stream,
        };
        self.add(trail, landed);
    }

    /// A message that is put on a transmission queue by that queue's name brings its own routing header.
    fn write_header(
        &mut self,
        site: &Site<'_>,
        mut trail: Vec<Step>,
        queue: &Name,
        (opener, is_named): (&Opener, bool),
    ) {
        let mut step = site.step(Fact::WritesHeader(queue.clone()), None);
        match opener {
            Opener::Subject if is_named => {
                let asker = &self.traveller().asker;
                trail.push(site.ask(Fact::Asks, asker.asking("setall", "queue", queue)));
            }
            Opener::Administrator => {}
            _ => {
                step = step.unless(Caveat::Other(
                    "the sender's data would have to pass for one, which IBM does not document",
                ))
            }
        }
        trail.push(step);
        if self.follows(&trail) {
            self.transmit(site, &trail, queue, &Message::to_anywhere(Carried::Chosen));
        }
    }

    /// For a definition that may point anywhere.
    pub fn redirect(&mut self, site: &Site<'_>, trail: &[Step], opener: Opener, carries: Carried) {
        let message = Message::to_anywhere(carries);
        self.send_everywhere(site, trail, &message);
        self.add(trail.to_vec(), Node::Open(site.at, opener, message));
    }
}
