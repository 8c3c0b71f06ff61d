//! Moves each message one step at a time, until nothing new happens.

mod subjects;

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::model::{
    AUTHORITY_STORE, CLUSTER_XMITQ, COMMANDS, INITQ, Kind, Model, Qmgr, Receiver, USERS, Word,
};
use super::opening::{Address, Opened, Place, open};

/// A name that nothing defines.
const STRANGE: Word = "ELSEWHERE";

/// A queue manager, and a local queue there or else its administration.
pub type Target = (Word, Option<Word>);

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Event<'m> {
    /// The receiver of this name, running as `mover`, has a message in hand.
    Received {
        channel: &'m str,
        mover: Word,
        address: Address,
        id: Id,
    },
    /// A copy is not streamed again.
    Landed {
        queue: Word,
        id: Id,
        is_copy: bool,
    },
    Published(Word),
    /// The subject can write any header for this transmission queue.
    Forged(Word),
    Administered,
}

pub struct Simulation<'m> {
    model: &'m Model,
    takes_uncertain_steps: bool,
    addresses: Vec<Address>,
    seen: HashSet<(usize, Event<'m>)>,
    waiting: Vec<(usize, Event<'m>)>,
}

/// The id in a message, and how it got there.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Id {
    Own(Word),
    Chosen(Word),
    Subscriber(Word),
}

impl Id {
    fn name(self) -> Word {
        let (Self::Own(name) | Self::Chosen(name) | Self::Subscriber(name)) = self;
        name
    }
}

fn every_id() -> Vec<Id> {
    USERS.map(|user| Id::Chosen(user.0)).into()
}

/// Each name of a queue at each name of a queue manager.
fn addresses(model: &Model) -> Vec<Address> {
    let (mut queues, mut qmgrs) = (BTreeSet::from([STRANGE]), BTreeSet::from([STRANGE, ""]));
    for qmgr in &model.qmgrs {
        qmgrs.insert(qmgr.name);
        for (&name, queue) in &qmgr.queues {
            queues.insert(name);
            let is_route = queue.kind == Kind::Transmission || queue.kind.is_qmgr_alias();
            qmgrs.extend(is_route.then_some(name));
        }
    }
    let at_each = |queue| qmgrs.iter().map(move |qmgr| Address { queue, qmgr });
    queues.into_iter().flat_map(at_each).collect()
}

impl<'m> Simulation<'m> {
    pub fn new(model: &'m Model, takes_uncertain_steps: bool) -> Self {
        Self {
            model,
            takes_uncertain_steps,
            addresses: addresses(model),
            seen: HashSet::default(),
            waiting: Vec::new(),
        }
    }

    fn qmgr(&self, at: usize) -> &'m Qmgr {
        &self.model.qmgrs[at]
    }

    fn others(&self, here: &'m Qmgr) -> impl Iterator<Item = (usize, &'m Qmgr)> + use<'m> {
        let all = self.model.qmgrs.iter().enumerate();
        all.filter(|(_, other)| other.name != here.name)
    }

    /// Whether an uncertain step with this precondition is taken.
    fn perhaps(&self, precondition: bool) -> bool {
        precondition && self.takes_uncertain_steps
    }

    fn happen(&mut self, at: usize, event: Event<'m>) {
        if self.seen.insert((at, event)) {
            self.waiting.push((at, event));
        }
    }

    fn finish(mut self) -> BTreeSet<Target> {
        let mut reached = BTreeSet::new();
        while let Some((at, event)) = self.waiting.pop() {
            let name = self.qmgr(at).name;
            match event {
                Event::Received {
                    channel,
                    mover,
                    address,
                    id,
                } => {
                    self.receive(at, &self.qmgr(at).receivers[channel], mover, address, id);
                }
                Event::Landed { queue, id, is_copy } => {
                    reached.insert((name, Some(queue)));
                    self.land(at, queue, id, is_copy);
                }
                Event::Published(string) => self.publish(at, string),
                Event::Forged(xmitq) => {
                    self.put_on(at, xmitq, Id::Own(""));
                    self.drain(at, xmitq, &self.addresses.clone(), &every_id());
                }
                Event::Administered => drop(reached.insert((name, None))),
            }
        }
        reached
    }

    fn may_put(here: &Qmgr, id: Word, opened: &Opened) -> bool {
        let may_publish = |it: &(Place, bool)| match it.0 {
            Place::Topic(string) => here.may_publish(id, string),
            _ => true,
        };
        !opened.places.is_empty()
            && here.holds(id, "PUT", opened.checked)
            && opened.places.iter().all(may_publish)
    }

    fn put_on(&mut self, at: usize, queue: Word, id: Id) {
        let is_copy = false;
        self.happen(at, Event::Landed { queue, id, is_copy });
    }

    fn deliver(&mut self, at: usize, opened: &Opened, id: Id, is_copy: bool) {
        for &(place, is_certain) in &opened.places {
            match place {
                _ if !is_certain && !self.takes_uncertain_steps => {}
                Place::Outside => {}
                Place::Queue(queue) => self.happen(at, Event::Landed { queue, id, is_copy }),
                Place::Topic(string) => self.happen(at, Event::Published(string)),
                Place::Raw(_) if !self.takes_uncertain_steps => {}
                Place::Raw(xmitq) => self.happen(at, Event::Forged(xmitq)),
                // Its name stood for a queue manager, and no member is called so.
                Place::Transmission(CLUSTER_XMITQ, _) => self.put_on(at, CLUSTER_XMITQ, id),
                Place::Transmission(xmitq, address) => {
                    self.put_on(at, xmitq, id);
                    self.drain(at, xmitq, &[address], &[id]);
                }
                Place::Member(to, cluster, address) => {
                    self.put_on(at, CLUSTER_XMITQ, id);
                    let receivers = self.qmgr(to).receivers.iter();
                    for receiver in receivers.filter(|it| it.1.cluster == cluster) {
                        self.call(self.qmgr(at).name, to, receiver, &[address], &[id]);
                    }
                }
            }
        }
    }

    /// Hands messages to each receiver that is fed from this transmission queue.
    fn drain(&mut self, at: usize, xmitq: Word, addresses: &[Address], ids: &[Id]) {
        let here = self.qmgr(at);
        for (to, other) in self.others(here) {
            for (name, receiver) in &other.receivers {
                let is_fed = match xmitq {
                    CLUSTER_XMITQ => here.is_in(receiver.cluster),
                    _ => here.senders.get(name) == Some(&xmitq),
                };
                if is_fed {
                    self.call(here.name, to, (name, receiver), addresses, ids);
                }
            }
        }
    }

    fn call(
        &mut self,
        partner: Word,
        to: usize,
        (channel, receiver): (&'m String, &Receiver),
        addresses: &[Address],
        ids: &[Id],
    ) {
        let mover = match receiver.maps.get(partner).or(receiver.maps.get("*")) {
            Some(id) => id,
            None if self.qmgr(to).has_back_stop => "",
            None if receiver.mcauser.is_empty() => "mqm",
            None => receiver.mcauser,
        };
        if self.qmgr(to).holds_here(mover, "CONNECT") {
            for &address in addresses {
                for &id in ids {
                    self.happen(
                        to,
                        Event::Received {
                            channel,
                            mover,
                            address,
                            id,
                        },
                    );
                }
            }
        }
    }

    fn receive(&mut self, at: usize, receiver: &Receiver, mover: Word, address: Address, id: Id) {
        let here = self.qmgr(at);
        let passes = |putter, opened: &Opened| {
            Self::may_put(here, putter, opened)
                && here.holds_context(mover, "SETALL", opened.checked)
        };
        let opened = open(self.model, at, address);
        let is_put = |id| match receiver.checks_carried_id {
            true => here.holds_here(mover, "ALTUSR") && passes(id, &opened),
            false => passes(mover, &opened),
        };
        if is_put(id.name()) {
            self.deliver(at, &opened, id, false);
        }
        // That a sender spoils its message on purpose, with no id or a poor one, is uncertain.
        let is_refused = match id {
            _ if self.perhaps(matches!(opened.places[..], [(Place::Outside, _)])) => true,
            Id::Own(_) | Id::Chosen(_) if self.takes_uncertain_steps => !is_put(""),
            Id::Chosen(_) => !is_put("mqm"),
            _ => !is_put(id.name()),
        };
        if is_refused && receiver.uses_dead_letters && !here.dead_letters.is_empty() {
            let opened = open(self.model, at, Address::of(here.dead_letters));
            if passes(mover, &opened) {
                self.deliver(at, &opened, id, false);
            }
        }
    }

    fn land(&mut self, at: usize, queue: Word, id: Id, is_copy: bool) {
        let here = self.qmgr(at);
        if let (Kind::Streaming(second), false) = (here.queues[queue].kind, is_copy) {
            self.deliver(at, &open(self.model, at, Address::of(second)), id, true);
        }
        let administers = match queue {
            INITQ => here.has_monitor || self.perhaps(here.has_trigger),
            AUTHORITY_STORE => self.takes_uncertain_steps,
            _ => false,
        };
        if administers {
            self.happen(at, Event::Administered);
        }
        let id = id.name();
        if queue == COMMANDS && here.holds_here(id, "CONNECT") && here.holds_here(id, "DSP") {
            self.command(at, id);
        }
    }

    fn publish(&mut self, at: usize, string: Word) {
        let here = self.qmgr(at);
        for it in &here.subscriptions {
            let matches = match it.filter.strip_suffix('#') {
                Some(stem) => format!("{string}/").starts_with(stem),
                None => it.filter == string,
            };
            let (queue, qmgr) = (it.queue, it.qmgr);
            let opened = open(self.model, at, Address { queue, qmgr });
            let id = if it.user.is_empty() { "mqm" } else { it.user };
            let is_certain = !it.has_selector && Self::may_put(here, id, &opened);
            if matches && (is_certain || self.takes_uncertain_steps) {
                self.deliver(at, &opened, Id::Subscriber(id), false);
            }
        }
    }
}
