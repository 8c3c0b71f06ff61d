//! One open for output: the addresses that are tried, and whether each open succeeds.

use std::collections::BTreeSet;

use super::checks::Address;
use super::graph::{Carried, Fact, Message, Obstacle, Opener, Step, standing, then};
use super::local::{self, Exit};
use super::mover::{Choices, Mover};
use super::site::Site;
use crate::broker::estate::Standing;
use crate::model::Name;
use crate::systems::objects::queue::CLUSTER_XMITQ;

/// Stands for the queue managers that no file names.
const ANY_QMGR: &str = "ANY.QMGR";

impl<'m> Mover<'m, '_> {
    pub fn open(&mut self, site: &'m Site<'_>, opener: &Opener, message: &Message) {
        let qmgrs = match &message.qmgr {
            Some(qmgr) => vec![qmgr.as_str()],
            None => self.qmgrs_to_try(site, opener, &message.carries),
        };
        for qmgr in qmgrs {
            self.attempt(
                site,
                &[],
                opener,
                (message.queue.as_deref(), qmgr),
                &message.carries,
            );
        }
    }

    /// The names of queue managers that a sender who may choose can get anywhere with.
    fn qmgrs_to_try(&self, site: &'m Site<'_>, opener: &Opener, carries: &Carried) -> Vec<&'m str> {
        let topology = self.topology;
        let ways = site.ways.iter().map(|name| name.as_str());
        let mut known = BTreeSet::from_iter(ways.clone().chain(["", site.name]));
        // An alias for this queue manager offers nothing that the blank name does not.
        let leads_away = |qmgr: &&str| {
            let mut exits = local::passages(site, (None, qmgr), &|_| false).into_iter();
            exits.any(|(_, exit)| !matches!(exit, Exit::Stays { .. }))
        };
        let mut all = Vec::from_iter([""].into_iter().chain(ways.filter(leads_away)));
        let is_shut_out = |qmgr| {
            let mut tries = self
                .authorize(site, opener, (None, qmgr), carries)
                .into_iter();
            tries.all(|(checks, _)| standing(&checks) == Standing::Refused)
        };
        // One who is shut out is shown the refusal only for the queue manager that is asked about.
        let asked = self
            .choices
            .filter(|_| self.keeps_refusals)
            .and_then(Choices::asked_site);
        let asked = asked.and_then(|at| topology.site(at)).map(|it| it.name);
        let opaque = topology
            .opaque
            .iter()
            .map(Name::as_str)
            .chain(topology.hidden().map(|it| it.name));
        if topology.clusters_of(site).next().is_some() {
            let peers = || topology.peers(site).chain(opaque.clone());
            // Under the default, one check on the cluster's transmission queue decides for all members.
            let first = peers().find(|peer| !known.contains(peer));
            match site.mq.routing.checks_cluster_xmitq && first.is_some_and(is_shut_out) {
                true => all
                    .extend(asked.filter(|it| peers().any(|peer| peer == *it) && known.insert(it))),
                false => all.extend(peers().filter(|peer| known.insert(peer))),
            }
        }
        if site.objects().has_default_route() {
            let names_of =
                |other: &'m Site<'_>| other.ways.iter().map(|it| it.as_str()).chain([other.name]);
            let everywhere = topology.sites().flat_map(names_of).chain(opaque);
            match is_shut_out(ANY_QMGR) {
                true => all.extend(asked.filter(|it| known.insert(it))),
                false => all.extend(everywhere.chain([ANY_QMGR]).filter(|it| known.insert(it))),
            }
        }
        all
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
            let elsewhere = searches.then(|| choices.advertised(site));
            for name in choices
                .queues(site)
                .iter()
                .chain(elsewhere.into_iter().flatten())
            {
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
}
