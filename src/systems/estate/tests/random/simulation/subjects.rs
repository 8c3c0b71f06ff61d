//! Every message that a user or an administrator can send, and every command that gains something.

use std::collections::BTreeSet;

use super::{Event, Id, STRANGE, Simulation, Target, every_id};
use crate::systems::estate::tests::random::model::{CLASS, CLUSTER_XMITQ, Qmgr, Word};
use crate::systems::estate::tests::random::opening::{Place, open};

/// Enough topic strings to tell all topic objects and filters apart.
const STRINGS: [Word; 4] = ["a", "a/x", "b", "c"];

impl Simulation<'_> {
    /// What a user gets to, before making use of any administration that it gains.
    pub fn send_as_user(mut self, at: usize, user: Word) -> BTreeSet<Target> {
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

    /// As [`Self::send_as_user`], for an administrator.
    pub fn send_as_administrator(mut self, at: usize) -> BTreeSet<Target> {
        let here = self.qmgr(at);
        let ids = every_id();
        for (name, queue) in &here.queues {
            if queue.kind.is_local() && !queue.is_disabled {
                ids.iter().for_each(|id| self.put_on(at, name, *id));
            }
        }
        self.send_anything(at, &ids);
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
                    self.call(name, to, receiver, &self.addresses.clone(), &every_id());
                }
            }
        }
        self.finish()
    }

    /// The ids that a user can give to a message which it puts through this object.
    fn ids_for(here: &Qmgr, user: Word, object: (Word, Word)) -> Vec<Id> {
        let holds = |authority| here.holds_context(user, authority, object);
        match holds("SETID") || holds("SETALL") {
            true => [every_id(), vec![Id::Own(user)]].concat(),
            false => vec![Id::Own(user)],
        }
    }

    /// Sends every address over every channel that leads away.
    fn send_anything(&mut self, at: usize, ids: &[Id]) {
        let here = self.qmgr(at);
        for xmitq in here.senders.values().chain([&CLUSTER_XMITQ]) {
            if !here.queues[xmitq].is_disabled {
                self.drain(at, xmitq, &self.addresses.clone(), ids);
            }
        }
    }

    /// Does all that the commands of this id can.
    pub(super) fn command(&mut self, at: usize, id: Word) {
        let here = self.qmgr(at);
        let on_some = |authority, kind| match kind {
            "QUEUE" => (here.queues.keys()).any(|name| here.holds(id, authority, (kind, name))),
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
                let ids = Self::ids_for(here, id, ("QUEUE", name));
                self.send_anything(at, &ids);
                for address in self.addresses.clone() {
                    let opened = open(self.model, at, address);
                    ids.iter()
                        .for_each(|id| self.deliver(at, &opened, *id, false));
                }
            }
        }
    }
}
