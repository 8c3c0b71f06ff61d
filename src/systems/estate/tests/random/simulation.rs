//! Sends every message that a user could, and moves each one step at a time.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::model::{
    AUTHORITY_STORE, CLASS, CLUSTER_XMITQ, COMMANDS, INITQ, Kind, Model, Qmgr, Receiver, USERS,
    Word,
};
use super::opening::{Address, Opened, Place, open};

/// Enough topic strings to tell all topic objects and filters apart.
const STRINGS: [Word; 4] = ["a", "a/x", "b", "c"];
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
        id: Word,
    },
    /// A copy is not streamed again.
    Landed {
        queue: Word,
        id: Word,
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

/// Every id that a message can carry. A message with no context has the blank one.
fn ids() -> impl Iterator<Item = Word> {
    USERS.iter().map(|user| user.0).chain([""])
}

/// Each name of a queue at each name of a queue manager.
fn addresses(model: &Model) -> Vec<Address> {
    let (mut queues, mut qmgrs) = (BTreeSet::from([STRANGE]), BTreeSet::from([STRANGE, ""]));
    for qmgr in &model.qmgrs {
        qmgrs.insert(qmgr.name);
        for (&name, queue) in &qmgr.queues {
            queues.insert(name);
            let is_route = queue.kind == Kind::Transmission || queue.kind.is_qmgr_alias();
            qmgrs.extend((is_route && name != CLUSTER_XMITQ).then_some(name));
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

    /// What a user gets to, before making use of any administration that it gains.
    pub fn as_user(mut self, at: usize, user: Word) -> BTreeSet<Target> {
        let here = self.qmgr(at);
        let holds = |authority| here.holds_here(user, authority);
        if holds("SET") || holds("ALTUSR") || self.perhaps(holds("SYSTEM")) {
            self.happen(at, Event::Administered);
        }
        if holds("CONNECT") && (holds("DSP") || self.takes_uncertain_steps) {
            self.command(at, user);
        }
        for address in self.addresses.clone() {
            let opened = open(self.model, at, address);
            if !Self::may_put(here, user, &opened) {
                continue;
            }
            match opened.places[..] {
                [(Place::Raw(xmitq), _)] if opened.checked == ("QUEUE", xmitq) => {
                    if here.holds_context(user, "SETALL", opened.checked) {
                        self.happen(at, Event::Forged(xmitq));
                    }
                }
                _ => {
                    for id in Self::ids_for(here, user, opened.checked) {
                        self.deliver(at, &opened, id, false);
                    }
                }
            }
        }
        for string in STRINGS.into_iter().filter(|it| here.may_publish(user, it)) {
            self.happen(at, Event::Published(string));
        }
        self.finish()
    }

    /// As [`Self::as_user`], for an administrator.
    pub fn as_administrator(mut self, at: usize) -> BTreeSet<Target> {
        let here = self.qmgr(at);
        self.send_anything(at, &Vec::from_iter(ids()));
        for string in STRINGS {
            self.happen(at, Event::Published(string));
        }
        let names = self.model.qmgrs.iter().map(|it| it.name).chain([STRANGE]);
        for name in names
            .filter(|_| self.takes_uncertain_steps)
            .collect::<Vec<_>>()
        {
            for (to, other) in self.others(here) {
                for receiver in &other.receivers {
                    self.call(
                        name,
                        to,
                        receiver,
                        &self.addresses.clone(),
                        &Vec::from_iter(ids()),
                    );
                }
            }
        }
        self.finish()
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
                    self.put_on(at, xmitq, "");
                    self.drain(at, xmitq, &self.addresses.clone(), &Vec::from_iter(ids()));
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

    /// The ids that a user can give to a message which it puts through this object.
    fn ids_for(here: &Qmgr, user: Word, object: (Word, Word)) -> Vec<Word> {
        let holds = |authority| here.holds_context(user, authority, object);
        let chooses = holds("SETID") || holds("SETALL");
        Vec::from_iter(ids().filter(|id| chooses || [user, ""].contains(id)))
    }

    fn put_on(&mut self, at: usize, queue: Word, id: Word) {
        let is_copy = false;
        self.happen(at, Event::Landed { queue, id, is_copy });
    }

    fn deliver(&mut self, at: usize, opened: &Opened, id: Word, is_copy: bool) {
        for &(place, is_certain) in &opened.places {
            match place {
                _ if !is_certain && !self.takes_uncertain_steps => {}
                Place::Queue(queue) => self.happen(at, Event::Landed { queue, id, is_copy }),
                Place::Topic(string) => self.happen(at, Event::Published(string)),
                Place::Raw(_) if !self.takes_uncertain_steps => {}
                Place::Raw(xmitq) => self.happen(at, Event::Forged(xmitq)),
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

    /// Puts to every local queue, and sends every address over every channel that leads away.
    fn send_anything(&mut self, at: usize, ids: &[Word]) {
        let here = self.qmgr(at);
        for (name, queue) in &here.queues {
            if queue.kind.is_local() && !queue.is_disabled {
                ids.iter().for_each(|id| self.put_on(at, name, id));
            }
        }
        for xmitq in here.senders.values().chain([&CLUSTER_XMITQ]) {
            self.drain(at, xmitq, &self.addresses.clone(), ids);
        }
    }

    /// Hands messages to each receiver that is fed from this transmission queue.
    fn drain(&mut self, at: usize, xmitq: Word, addresses: &[Address], ids: &[Word]) {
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
        ids: &[Word],
    ) {
        let mover = match receiver.maps.get(partner).or(receiver.maps.get("*")) {
            Some(id) => id,
            None if self.qmgr(to).has_back_stop => "",
            None if receiver.mcauser.is_empty() => "mqm",
            None => receiver.mcauser,
        };
        if self.qmgr(to).holds_here(mover, "CONNECT") {
            for &address in addresses {
                for id in ids {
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

    fn receive(&mut self, at: usize, receiver: &Receiver, mover: Word, address: Address, id: Word) {
        let here = self.qmgr(at);
        let passes = |putter, opened: &Opened| {
            Self::may_put(here, putter, opened)
                && here.holds_context(mover, "SETALL", opened.checked)
        };
        let opened = open(self.model, at, address);
        let is_put = match receiver.checks_carried_id {
            true => here.holds_here(mover, "ALTUSR") && passes(id, &opened),
            false => passes(mover, &opened),
        };
        if is_put {
            self.deliver(at, &opened, id, false);
        } else if receiver.uses_dead_letters && !here.dead_letters.is_empty() {
            let opened = open(self.model, at, Address::of(here.dead_letters));
            if passes(mover, &opened) {
                self.deliver(at, &opened, id, false);
            }
        }
    }

    fn land(&mut self, at: usize, queue: Word, id: Word, is_copy: bool) {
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
                self.deliver(at, &opened, id, false);
            }
        }
    }

    /// Does all that the commands of this id can.
    fn command(&mut self, at: usize, id: Word) {
        let here = self.qmgr(at);
        let on_some = |authority, kind| match kind {
            "QUEUE" => (here.queues.keys()).any(|name| here.holds(id, authority, (kind, name))),
            "CHANNEL" if here.senders.is_empty() && here.receivers.is_empty() => false,
            // These have no exact profiles.
            _ => here.holds(id, authority, (kind, "**")),
        };
        let creates = |kind| here.holds(id, "CRT", (kind, CLASS));
        let copies = |kind| creates(kind) && (on_some("DSP", kind) || self.takes_uncertain_steps);
        let changes = |name| here.holds(id, "CHG", ("QUEUE", name));
        let mut local = here.queues.iter().filter(|it| it.1.kind.is_local());
        let has_half_a_trigger = creates("PROCESS") || local.any(|it| changes(it.0));
        let changes_trigger = here.has_trigger && on_some("CHG", "PROCESS");
        if here.holds_here(id, "CHG")
            || ["QUEUE", "SERVICE", "CHANNEL"].into_iter().any(copies)
            || on_some("CHG", "SERVICE")
            || on_some("CHG", "CHANNEL")
            || (changes_trigger && (here.has_monitor || self.takes_uncertain_steps))
            || self.perhaps(has_half_a_trigger && here.has_monitor)
        {
            return self.happen(at, Event::Administered);
        }
        for (&name, queue) in &here.queues {
            if !queue.kind.is_local() && changes(name) && here.holds(id, "PUT", ("QUEUE", name)) {
                self.send_anything(at, &Self::ids_for(here, id, ("QUEUE", name)));
            }
        }
    }
}
