//! One open for output: the address that is chosen, whose authority is checked, and where the message goes.

use std::collections::BTreeSet;

use super::graph::{
    Carried, Caveat, Fact, MQM, Message, Node, Obstacle, Opener, Power, Step, standing, then,
};
use super::local::{self, Exit};
use super::mover::Mover;
use super::site::{Site, has};
use crate::broker::estate::Standing;
use crate::model::{Name, Request, Varying};
use crate::systems::objects::channel::ChannelType;
use crate::systems::objects::queue::CLUSTER_XMITQ;
use crate::systems::objects::resolve::AT_QMGR;

/// Stands in a check whose verdict does not turn on the name of the queue.
pub(super) const ANY_QUEUE: &str = "ANY.QUEUE";
/// Stands for the queue managers that no file names.
const ANY_QMGR: &str = "ANY.QMGR";

/// A queue, which is `None` while it may still be chosen, and a queue manager.
type Address<'a> = (Option<&'a str>, &'a str);

impl Mover<'_, '_> {
    pub fn open(&mut self, site: &Site<'_>, trail: &[Step], opener: &Opener, message: &Message) {
        let carries = &message.carries;
        if let Some(qmgr) = &message.qmgr {
            return self.attempt(
                site,
                trail,
                opener,
                (message.queue.as_deref(), qmgr),
                carries,
            );
        }
        let topology = self.topology;
        let ways = BTreeSet::from_iter(site.ways.iter().map(|name| name.as_str()));
        let mut tried = ways.clone();
        tried.insert(site.name);
        let opaque = topology.opaque.iter().map(Name::as_str);
        let is_member = topology.clusters_of(site).next().is_some();
        let peers = topology
            .peers(site)
            .chain(opaque.clone().filter(|_| is_member));
        let mut peers = peers.peekable();
        // Under the default, one check on the cluster's transmission queue decides for all members.
        let is_shut_out = |this: &Self, qmgr| {
            let mut tries = this
                .authorize(site, opener, (None, qmgr), carries)
                .into_iter();
            !tries.any(|(checks, _)| this.follows(&checks))
        };
        while peers.next_if(|peer| tried.contains(peer)).is_some() {}
        let skips_peers = site.mq.routing.checks_cluster_xmitq
            && peers.peek().is_some_and(|first| is_shut_out(self, first));
        let mut others = Vec::from_iter(peers.filter(|peer| !skips_peers && tried.insert(peer)));
        if site.objects().has_default_route() && !is_shut_out(self, ANY_QMGR) {
            let everywhere = topology.sites().flat_map(|other| {
                other
                    .ways
                    .iter()
                    .map(|name| name.as_str())
                    .chain([other.name])
            });
            let all = everywhere.chain(opaque).chain([ANY_QMGR]);
            others.extend(all.filter(|name| !name.is_empty() && tried.insert(name)));
        }
        // An alias for this queue manager offers nothing that the blank name does not.
        let leads_away = |qmgr: &&str| {
            let passages = local::passages(site, (None, qmgr), &|_| false);
            passages
                .iter()
                .any(|(_, exit)| !matches!(exit, Exit::Stays { .. }))
        };
        for qmgr in [""]
            .into_iter()
            .chain(ways.into_iter().filter(leads_away))
            .chain(others)
        {
            self.attempt(site, trail, opener, (None, qmgr), carries);
        }
    }

    fn attempt(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        opener: &Opener,
        address @ (queue, qmgr): Address<'_>,
        carries: &Carried,
    ) {
        let topology = self.topology;
        let is_advertised = |name: &str| topology.hosts(site, name).next().is_some();
        let mut passages = local::passages(site, address, &is_advertised);
        let staying = passages.extract_if(.., |(_, exit)| matches!(exit, Exit::Stays { .. }));
        let staying = Vec::from_iter(staying.map(|(_, exit)| exit));
        if let (Some(choices), [_, ..]) = (self.choices, staying.as_slice()) {
            let searches = staying.contains(&Exit::Stays {
                searches_cluster: true,
            });
            let elsewhere = searches
                .then(|| choices.advertised(site))
                .unwrap_or_default();
            for name in choices.queues(site).iter().chain(elsewhere) {
                let trail = then(trail, [site.step(Fact::Chooses(name.clone()), None)]);
                self.attempt(site, &trail, opener, (Some(name), qmgr), carries);
            }
            // The sender may as well name a queue that does not exist.
            self.dead_letter(site, trail, opener, (address, carries), Standing::Refused);
        }
        if passages.is_empty() {
            return;
        }
        let is_missing = |(steps, _): &local::Passage| {
            matches!(
                steps.first().map(|it| &it.fact),
                Some(Fact::Stops(Obstacle::NoSuchQueue(_)))
            )
        };
        let tries = match passages.iter().all(is_missing) {
            true => vec![(Vec::new(), carries.clone())],
            false => self.authorize(site, opener, address, carries),
        };
        let mut accepted = Standing::Refused;
        for (checks, carries) in tries {
            for (steps, exit) in &passages {
                let here = then(&checks, steps.iter().cloned());
                accepted = accepted.min(standing(&here).max(self.acceptance(site, exit)));
                if self.follows(&here) {
                    // An alias of this queue manager still leaves the queue's name to the opener.
                    let is_named = steps
                        .iter()
                        .all(|it| matches!(it.fact, Fact::QmgrAlias(..)))
                        && matches!(exit, Exit::Stored(_));
                    let message = Message {
                        queue: queue.map(Name::from),
                        qmgr: Some(qmgr.into()),
                        carries: carries.clone(),
                    };
                    self.take(site, then(trail, here), exit, (opener, is_named), message);
                }
            }
        }
        self.dead_letter(site, trail, opener, (address, carries), accepted);
    }

    /// Whether the open itself succeeds, whatever becomes of the message later.
    fn acceptance(&self, site: &Site<'_>, exit: &Exit) -> Standing {
        match exit {
            Exit::Fails => Standing::Refused,
            Exit::Undefined(_) | Exit::Anywhere => Standing::Open,
            Exit::ToMember { .. } | Exit::ToHosts(_)
                if local::inhibition(site, CLUSTER_XMITQ).is_some() =>
            {
                Standing::Refused
            }
            Exit::ToMember { qmgr, .. } if self.members_named(site, qmgr).is_empty() => {
                match self.topology.clusters_of(site).next() {
                    Some(_) => Standing::Open,
                    None => Standing::Refused,
                }
            }
            _ => Standing::Sure,
        }
    }

    /// Follows one exit. `is_named` if the opener named the local queue itself.
    fn take(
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
            Exit::Published(topic) => self.add(trail, Node::Published(at, topic.clone())),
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
            Exit::Anywhere => self.redirect(site, &trail, carries),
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
    pub fn redirect(&mut self, site: &Site<'_>, trail: &[Step], carries: Carried) {
        let message = Message::to_anywhere(carries);
        self.send_everywhere(site, trail, &message);
        self.add(trail.to_vec(), Node::Open(site.at, Opener::Nobody, message));
    }

    /// The checks of each way to make the open, with the id that the message then carries.
    fn authorize(
        &self,
        site: &Site<'_>,
        opener: &Opener,
        address: Address<'_>,
        carries: &Carried,
    ) -> Vec<(Vec<Step>, Carried)> {
        let ask =
            |asker: &Request, action| check(site, opening(site, asker, action, address), address);
        let checks = match opener {
            _ if self.choices.is_none() => Vec::new(),
            Opener::Nobody | Opener::Stream => Vec::new(),
            Opener::Administrator => vec![ask(&user(MQM), "put")],
            Opener::Channel(channel, ids) => for_each_id(ids, |id| {
                self.delivery(site, (channel, id), address, carries)
            }),
            Opener::Subject => {
                let asker = &self.traveller().asker;
                let put = ask(asker, "put");
                let contexts = ["setid", "setall"]
                    .into_iter()
                    .filter(|_| !put.is_refused());
                let context = contexts
                    .map(|action| ask(asker, action))
                    .min_by_key(|it| it.standing);
                let forged = context.filter(|it| !it.is_refused());
                let forged = forged.map(|context| (vec![put.clone(), context], Carried::Chosen));
                return [(vec![put], Carried::Own)]
                    .into_iter()
                    .chain(forged)
                    .collect();
            }
        };
        vec![(checks, carries.clone())]
    }

    /// The checks of a receiver that runs as `id`, in each case of what the files leave open.
    fn delivery(
        &self,
        site: &Site<'_>,
        (channel, id): (&Name, &Name),
        address: Address<'_>,
        carries: &Carried,
    ) -> Vec<Vec<Step>> {
        let asked = opening(site, &user(id), "put", address);
        let mut states = site.objects().channels.possible(channel);
        let may_call = states.any(|it| it.channel_type.is_surely(ChannelType::Requester));
        let sender = match heeds_sender(site, channel) {
            true => self.bearer(carries),
            false => Request::default(),
        };
        let received = sender.channel(channel);
        let cases = Varying::of(|run| site.mq.delivery(&asked, &received, run));
        let cases = Vec::from_iter(cases.iter().flat_map(Varying::possible).flatten());
        let steps = |checks: &&Vec<(_, Request)>| {
            let connect = may_call.then(|| asked.asking("connect", "qmgr", ""));
            // `put` is the last, and what people need to hear of first.
            let requests = checks.iter().rev().map(|(_, request)| request.clone());
            until_refused(
                requests
                    .chain(connect)
                    .map(|request| check(site, request, address)),
            )
        };
        match cases.as_slice() {
            [] => vec![vec![
                site.step(Fact::GoesOn, None).unless(Caveat::Conditional),
            ]],
            cases => cases.iter().map(steps).collect(),
        }
    }

    /// The asker whose id a message carries.
    pub fn bearer(&self, carries: &Carried) -> Request {
        match carries {
            Carried::Own => self.traveller().asker.clone(),
            Carried::Chosen => user(MQM),
            Carried::Subscriber(id) => user(id),
        }
    }

    /// What a receiver does with a message that it may not be able to put, which `accepted` tells.
    fn dead_letter(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        opener: &Opener,
        ((queue, qmgr), carries): (Address<'_>, &Carried),
        accepted: Standing,
    ) {
        let Opener::Channel(channel, ids) = opener else {
            return;
        };
        let mut states = site.objects().channels.possible(channel).peekable();
        let stops = states.peek().is_some() && states.all(|it| has(it, "USEDLQ", "NO"));
        let is_spoilable = accepted == Standing::Sure
            && !matches!(carries, Carried::Subscriber(_))
            && heeds_sender(site, channel);
        // Where nobody is checked, any message may be one that is refused.
        if stops || (accepted == Standing::Sure && !is_spoilable && self.choices.is_some()) {
            return;
        }
        for name in site.attribute("DEADQ") {
            let is_wanted = |all: &[Name]| all.contains(name);
            let handler = site.triggers.dead_letter_handler;
            if handler.is_none() && self.choices.is_some_and(|it| !is_wanted(it.queues(site))) {
                continue;
            }
            let may_pass = match accepted {
                _ if is_spoilable => Some("only if the sender leaves its id out of the message"),
                Standing::Open => Some("only if the put is refused"),
                _ => None,
            };
            let may_pass = may_pass.map(Caveat::Other);
            let fact = Fact::DeadLetter(name.clone(), queue.map(Name::from));
            let checks = for_each_id(ids, |id| {
                let ask =
                    |action| site.ask_to_open(Fact::Asks, Request::new(id, action, "queue", name));
                vec![until_refused(["put", "setall"].into_iter().map(ask))]
            });
            let trail = then(
                trail,
                [site.step(fact, None).unless(may_pass)]
                    .into_iter()
                    .chain(checks),
            );
            if let (Some(_), Some(queue)) = (handler, queue) {
                let caveat = Caveat::Other("the handler's rules are not in the files");
                let retry = site.step(Fact::Retries, handler).unless(caveat);
                let again = Message::to(queue, qmgr, carries.clone());
                self.add(
                    then(&trail, [retry]),
                    Node::Open(site.at, Opener::Nobody, again),
                );
            }
            let diverted = Message::to(name, "", carries.clone());
            self.add(trail, Node::Open(site.at, Opener::Nobody, diverted));
        }
    }
}

/// Whether the receiver may check the id in the message, as under `PUTAUT(CTX)`.
fn heeds_sender(site: &Site<'_>, channel: &str) -> bool {
    let mut states = site.objects().channels.possible(channel);
    states.any(|it| !it.put_authority.is_built_in() && it.put_authority.text() != "DEF")
}

pub(super) fn user(id: &str) -> Request {
    Request::new(id, "", "", "")
}

/// The plain request for an open of this address.
pub(super) fn opening(
    site: &Site<'_>,
    asker: &Request,
    action: &str,
    (queue, qmgr): Address<'_>,
) -> Request {
    let request = asker.asking(action, "queue", queue.unwrap_or(ANY_QUEUE));
    let is_plainly_here =
        || qmgr == site.name && site.objects().queues.known(&request.name).is_some();
    match qmgr.is_empty() || is_plainly_here() {
        true => request,
        false => request.property(AT_QMGR, qmgr),
    }
}

fn check(site: &Site<'_>, request: Request, (queue, _): Address<'_>) -> Step {
    match queue.is_none() && request.object_type == "queue" {
        true => site.ask(Fact::AsksAhead, request),
        false => site.ask_to_open(Fact::Asks, request),
    }
}

fn until_refused(steps: impl Iterator<Item = Step>) -> Vec<Step> {
    let mut taken = Vec::new();
    for step in steps {
        let is_last = step.is_refused();
        taken.push(step);
        if is_last {
            break;
        }
    }
    taken
}

/// The best of the cases of all ids. It is sure only if they all are.
fn for_each_id(ids: &[Name], cases: impl FnMut(&Name) -> Vec<Vec<Step>>) -> Vec<Step> {
    let all = Vec::from_iter(ids.iter().flat_map(cases));
    let are_sure = all.iter().all(|steps| standing(steps) == Standing::Sure);
    let mut best = all
        .into_iter()
        .min_by_key(|steps| standing(steps))
        .unwrap_or_default();
    if !are_sure && standing(&best) == Standing::Sure {
        let last = best.pop();
        best.extend(last.map(|step| step.unless(Caveat::SomeIds)));
    }
    best
}
