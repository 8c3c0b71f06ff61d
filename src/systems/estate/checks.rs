//! The plain requests that an open for output must pass.

use super::graph::{Carried, Caveat, Fact, MQM, Opener, Step, standing};
use super::mover::Mover;
use super::site::Site;
use crate::broker::estate::Standing;
use crate::model::{Name, Request, Varying};
use crate::systems::objects::channel::ChannelType;
use crate::systems::objects::resolve::AT_QMGR;

/// Stands in a check whose verdict does not turn on the name of the queue.
pub(super) const ANY_QUEUE: &str = "ANY.QUEUE";

/// A queue, which is `None` while it may still be chosen, and a queue manager.
pub(super) type Address<'a> = (Option<&'a str>, &'a str);

impl Mover<'_, '_> {
    /// The checks of each way to make the open, with the id that the message then carries.
    pub fn authorize(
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
            Opener::Nobody | Opener::Stream | Opener::Redefinition => Vec::new(),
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
}

/// Whether the receiver may check the id in the message, as under `PUTAUT(CTX)`.
pub(super) fn heeds_sender(site: &Site<'_>, channel: &str) -> bool {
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

pub(super) fn until_refused(steps: impl Iterator<Item = Step>) -> Vec<Step> {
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
pub(super) fn for_each_id(ids: &[Name], cases: impl FnMut(&Name) -> Vec<Vec<Step>>) -> Vec<Step> {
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
