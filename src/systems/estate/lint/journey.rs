//! One message, from the definition that sends it off to each receiver that may not put it.

use foldhash::HashSet;

use super::inlet::{Inlet, doubt};
use crate::model::{Name, Request, Run, Varying};
use crate::systems::estate::checks::{opening, user};
use crate::systems::estate::graph::{Carried, Caveat, Edge, Fact, MQM, Message, Node, Opener};
use crate::systems::estate::mover::{Mover, Traveller};
use crate::systems::estate::site::Site;
use crate::systems::estate::topology::Topology;
use crate::systems::objects::resolve::{Check, Operation};
use crate::systems::objects::topics::Walk;
use crate::systems::objects::{Authorities, ObjectType};

/// One authority that a delivery needs, and that is not held or may not be.
pub(super) struct Shortfall<'a> {
    pub inlet: Inlet<'a>,
    /// The id that the channel runs as.
    pub id: Name,
    /// The open, by that id or under `PUTAUT(CTX)` by the one in the message.
    pub put: Request,
    /// It is the id in the message that lacks it.
    pub is_senders: bool,
    /// What the open is checked on. The queue manager has the empty name.
    pub object: (ObjectType, Name),
    pub authority: Authorities,
    pub caveat: Option<Caveat>,
    /// It is open only because nobody gave the groups of the channel's id, as for all of its checks.
    pub is_ungrouped: bool,
}

pub(super) struct Journey<'a, 's> {
    pub topology: &'a Topology<'a>,
    /// The askers that may have sent the message.
    pub senders: &'s dyn Fn() -> &'s [Request],
}

impl<'a> Journey<'a, '_> {
    pub fn shortfalls(&self, first: Node, caveat: Option<Caveat>) -> Vec<Shortfall<'a>> {
        let (nobody, mut all) = (Traveller::default(), Vec::new());
        let (mut pending, mut seen) = (vec![(first, None, caveat)], HashSet::default());
        while let Some((node, from, mut caveat)) = pending.pop() {
            let (mut edges, _) = Mover::new(self.topology, None, &nobody, false).leave(&node);
            edges.retain(is_meant);
            // An open that fails for everybody does not fail for want of authority.
            if let (Node::Open(at, Opener::Channel(channel, _), message), [_, ..]) =
                (&node, &*edges)
            {
                let inlet = from.and_then(|from| self.inlet(from, *at, channel));
                if !inlet.is_some_and(|it| self.passes(it, message, &mut caveat, &mut all)) {
                    continue;
                }
            }
            for Edge { steps, to } in edges {
                let sent = steps.iter().rfind(|it| matches!(it.fact, Fact::Sent(..)));
                let (from, caveat) = (sent.map(|it| it.at), caveat.clone().or(doubt(&steps)));
                if seen.insert((to.clone(), from, caveat.is_some())) {
                    pending.push((to, from, caveat));
                }
            }
        }
        all
    }

    fn inlet(&self, from: usize, at: usize, channel: &str) -> Option<Inlet<'a>> {
        let site = self.topology.site(at)?;
        Some(Inlet {
            site,
            receiver: self.topology.receiver(site, channel)?,
            partner: self.topology.site(from)?,
        })
    }

    /// Adds what the receiver lacks, and tells whether the message may get past it.
    fn passes(
        &self,
        inlet: Inlet<'a>,
        message: &Message,
        caveat: &mut Option<Caveat>,
        all: &mut Vec<Shortfall<'a>>,
    ) -> bool {
        let Some((received, ids)) = inlet.started() else {
            return false;
        };
        *caveat = caveat.take().or(doubt(&[received]));
        let bearers = self.bearers(inlet, &message.carries);
        let (mut found, mut refused_ids, mut may_pass) = (Vec::new(), 0, false);
        for id in ids.iter() {
            let mut is_refused = false;
            for bearer in &bearers {
                let lacking = lacking(inlet, id, bearer, message);
                let is_sure = lacking.iter().any(|it| it.caveat.is_none());
                (is_refused, may_pass) = (is_refused || is_sure, may_pass || !is_sure);
                found.extend(lacking);
            }
            refused_ids += usize::from(is_refused);
        }
        let other_id = Caveat::Other("the channel may also run as an id that is not refused");
        let other_id = (refused_ids < ids.len()).then_some(other_id);
        let onward = found.iter().find_map(|it| it.caveat.clone());
        let onward = onward.or((refused_ids > 0 && ids.len() > 1).then_some(Caveat::SomeIds));
        all.extend(found.into_iter().map(|it| Shortfall {
            caveat: it.caveat.clone().or(caveat.clone()).or(other_id.clone()),
            ..it
        }));
        *caveat = caveat.take().or(onward);
        may_pass
    }

    /// The ids in the message that make a difference to this receiver.
    fn bearers(&self, inlet: Inlet<'_>, carries: &Carried) -> Vec<Request> {
        let mut states = inlet.site.objects().channels.possible(inlet.channel());
        let heeds =
            states.any(|it| !it.put_authority.is_built_in() && it.put_authority.text() != "DEF");
        match carries {
            Carried::Own if heeds => (self.senders)().to_vec(),
            Carried::Subscriber(id) => vec![user(id)],
            _ => vec![user(MQM)],
        }
    }
}

/// Whether the edge takes a message on to where its definitions send it.
fn is_meant(edge: &Edge) -> bool {
    let strays = edge.steps.iter().any(|step| {
        matches!(
            step.fact,
            Fact::DeadLetter(..) | Fact::BacksOut(..) | Fact::Propagates(_) | Fact::Escalates(_)
        )
    });
    !strays
        && match &edge.to {
            Node::Open(_, _, message) => message.queue.is_some(),
            to => matches!(to, Node::Landed { .. } | Node::Published(..)),
        }
}

/// Each check of one delivery that fails, where a verdict would stop at the first.
fn lacking<'a>(
    inlet: Inlet<'a>,
    id: &Name,
    bearer: &Request,
    message: &Message,
) -> Vec<Shortfall<'a>> {
    let (site, qmgr) = (inlet.site, message.qmgr.as_deref().unwrap_or_default());
    let asked = opening(site, &user(id), "put", (message.queue.as_deref(), qmgr));
    let received = bearer.clone().channel(inlet.channel());
    let cases = Varying::of(|run| site.mq.delivery(&asked, &received, run));
    let cases = Vec::from_iter(cases.iter().flat_map(Varying::possible).flatten());
    let mut all = Vec::new();
    for checks in &cases {
        let Some((_, put)) = checks.last() else {
            continue;
        };
        for (_, request) in checks.iter() {
            for (object, authority, is_sure) in refusals(site, request) {
                let why = match is_sure {
                    _ if request.user.is_empty() => Some("nobody gave the sender's other groups"),
                    true if cases.len() == 1 => None,
                    _ => Some("the files do not settle whether it holds that authority"),
                };
                all.push(Shortfall {
                    inlet,
                    id: id.clone(),
                    put: put.clone(),
                    is_senders: request.user != *id,
                    object,
                    authority,
                    caveat: why.map(Caveat::Other),
                    is_ungrouped: !is_sure
                        && request.user == *id
                        && !site.mq.asker(request).groups_known,
                });
            }
        }
    }
    all
}

/// The objects on which a request may be refused, with what it needs there and whether that is sure.
fn refusals(site: &Site<'_>, request: &Request) -> Vec<((ObjectType, Name), Authorities, bool)> {
    let Some(operation) = Operation::of(request) else {
        return Vec::new();
    };
    let (oam, asker) = (&site.mq.oam, site.mq.asker(request));
    let resolution = site.mq.resolver().resolve(operation, &mut Run::quiet());
    let refusal = |check: &Check<'_>| {
        let (object_type, name, authority) = match *check {
            Check::Object(object_type, name) => (object_type, name, operation.authority),
            Check::Context => (ObjectType::Qmgr, "", operation.authority),
            Check::AliasTopic(target) => (ObjectType::Topic, target, Authorities::PUB),
            Check::Topic(_) | Check::UnknownAliasTopic(..) => return None,
        };
        let cases = Varying::of(|run| match object_type {
            ObjectType::Topic => oam.walk_topics(&asker, Walk::publishing(name), run).allow,
            _ => (oam.authorize(&asker, object_type, name, authority, run)).allow,
        });
        let may =
            |verdict| (cases.as_ref()).is_none_or(|it| it.possible().any(|it| *it == verdict));
        may(false).then(|| ((object_type, name.into()), authority, !may(true)))
    };
    resolution.checks.iter().filter_map(refusal).collect()
}
