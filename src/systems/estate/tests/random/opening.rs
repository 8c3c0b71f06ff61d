//! One open: where an address leads on one queue manager, and which object is checked.

use super::model::{CLUSTER_XMITQ, Kind, Model, Qmgr, Queue, TOPICS, Word};

/// More definitions than an open can pass without meeting one twice.
const MOST_DEFINITIONS: usize = 12;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Address {
    pub queue: Word,
    pub qmgr: Word,
}

impl Address {
    pub fn of(queue: Word) -> Self {
        Self { queue, qmgr: "" }
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    Queue(Word),
    Topic(Word),
    /// A transmission queue, with the address in the header.
    Transmission(Word, Address),
    /// A transmission queue that is opened by its own name, so that the sender writes the header.
    Raw(Word),
    /// A member of a cluster.
    Member(usize, Word, Address),
    /// A member that is not in the estate, if there is one of that name.
    Outside,
}

pub struct Opened {
    /// The type and name of the object that is checked.
    pub checked: (Word, Word),
    /// Each with whether it is certain. None if the put fails.
    pub places: Vec<(Place, bool)>,
}

pub fn open(model: &Model, at: usize, address: Address) -> Opened {
    let mut open = Open {
        model,
        here: &model.qmgrs[at],
        checked: None,
        places: Vec::new(),
        passed: 0,
    };
    open.resolve(address);
    Opened {
        checked: open.checked.unwrap_or_default(),
        places: open.places,
    }
}

struct Open<'m> {
    model: &'m Model,
    here: &'m Qmgr,
    checked: Option<(Word, Word)>,
    places: Vec<(Place, bool)>,
    passed: usize,
}

impl Open<'_> {
    /// Only the first object counts.
    fn check(&mut self, kind: Word, name: Word) {
        self.checked.get_or_insert((kind, name));
    }

    fn check_cluster(&mut self, kind: Word, name: Word) {
        match self.model.checks_cluster_names {
            true => self.check(kind, name),
            false => self.check("QUEUE", CLUSTER_XMITQ),
        }
    }

    fn is_own(&self, qmgr: Word) -> bool {
        qmgr.is_empty() || qmgr == self.here.name
    }

    fn resolve(&mut self, address: Address) {
        self.passed += 1;
        if self.passed > MOST_DEFINITIONS {
            return;
        }
        if self.is_own(address.qmgr) {
            return self.resolve_queue(address);
        }
        match self.here.queues.get(address.qmgr) {
            Some(alias) if alias.kind.is_qmgr_alias() => self.follow(alias, address.queue),
            _ => self.route(address, ""),
        }
    }

    fn resolve_queue(&mut self, Address { queue: name, qmgr }: Address) {
        let Some(queue) = self.here.queues.get(name) else {
            if qmgr.is_empty() {
                self.check_cluster("QUEUE", name);
                self.send_to_instances(name, true);
            }
            return;
        };
        self.check("QUEUE", name);
        let is_shared = qmgr.is_empty() && !queue.cluster.is_empty();
        if is_shared && queue.kind.is_local() {
            self.send_to_instances(name, self.here.uses_any_instance || queue.is_disabled);
        }
        let is_alias = |it: &Queue| matches!(it.kind, Kind::Alias(_) | Kind::TopicAlias(_));
        match queue.kind {
            _ if queue.is_disabled || queue.kind.is_qmgr_alias() => {}
            Kind::Local | Kind::Streaming(_) => self.places.push((Place::Queue(name), true)),
            Kind::Transmission => self.places.push((Place::Raw(name), true)),
            Kind::Alias(target) if self.here.queues.get(target).is_some_and(is_alias) => {}
            Kind::Alias(target) => self.resolve(Address::of(target)),
            Kind::TopicAlias(object) => {
                let topic = TOPICS.iter().find(|topic| topic.0 == object).unwrap();
                self.places.push((Place::Topic(topic.1), true));
            }
            Kind::Remote { queue: far, .. } => self.follow(queue, far),
        }
    }

    /// Through a remote queue or an alias of a queue manager.
    fn follow(&mut self, definition: &Queue, queue: Word) {
        match definition.kind {
            _ if definition.is_disabled => {}
            Kind::Remote {
                queue: "", qmgr, ..
            }
            | Kind::Remote {
                qmgr, xmitq: "", ..
            } if self.is_own(qmgr) => self.resolve(Address { queue, qmgr }),
            Kind::Remote { qmgr, xmitq, .. } => self.route(Address { queue, qmgr }, xmitq),
            _ => unreachable!(),
        }
    }

    fn route(&mut self, address: Address, xmitq: Word) {
        let transmission = |name: Word| {
            let queue = self.here.queues.get(name);
            queue.filter(|queue| queue.kind == Kind::Transmission)
        };
        let mut members = self.advertisers(address.qmgr, Kind::is_qmgr_alias);
        for (at, other) in self.others().filter(|it| it.1.name == address.qmgr) {
            let clusters = other.receivers.values().map(|it| it.cluster);
            let shared = clusters.filter(|cluster| self.here.is_in(cluster));
            members.extend(shared.map(|cluster| (at, cluster)));
        }
        let is_member = (self.here.receivers.values()).any(|it| !it.cluster.is_empty());
        let name = if !xmitq.is_empty() {
            xmitq
        } else if transmission(address.qmgr).is_some() {
            address.qmgr
        } else if members.is_empty() && !(is_member && self.here.default_xmitq.is_empty()) {
            self.here.default_xmitq
        } else {
            self.check_cluster("RQMNAME", address.qmgr);
            if members.is_empty() {
                self.send(Place::Outside, false);
            }
            for (at, cluster) in members {
                self.send(Place::Member(at, cluster, address), true);
            }
            return;
        };
        if transmission(name).is_some_and(|queue| !queue.is_disabled) {
            self.check("QUEUE", name);
            self.places.push((Place::Transmission(name, address), true));
        }
    }

    fn others(&self) -> impl Iterator<Item = (usize, &Qmgr)> {
        let all = self.model.qmgrs.iter().enumerate();
        all.filter(|(_, other)| other.name != self.here.name)
    }

    /// The other members that advertise such an object to this one, each with the cluster.
    fn advertisers(&self, name: Word, fits: fn(Kind) -> bool) -> Vec<(usize, Word)> {
        let advertises = |(at, other): (usize, &Qmgr)| {
            let queue = other.queues.get(name).filter(|queue| fits(queue.kind))?;
            let is_shared = other.is_in(queue.cluster) && self.here.is_in(queue.cluster);
            is_shared.then_some((at, queue.cluster))
        };
        self.others().filter_map(advertises).collect()
    }

    fn send_to_instances(&mut self, queue: Word, is_certain: bool) {
        for (at, cluster) in self.advertisers(queue, |_| true) {
            let qmgr = self.model.qmgrs[at].name;
            let place = Place::Member(at, cluster, Address { queue, qmgr });
            self.send(place, is_certain);
        }
    }

    fn send(&mut self, member: Place, is_certain: bool) {
        if !self.here.queues[CLUSTER_XMITQ].is_disabled {
            self.places.push((member, is_certain));
        }
    }
}
