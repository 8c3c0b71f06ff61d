//! The channels between queue managers, for a map.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::answer::decision;
use super::goal::{Aim, Goal};
use super::graph::{Carried, Edge, Message, Node, Opener, Step};
use super::mover::Traveller;
use super::search::{Manner, Search};
use super::site::Site;
use super::topology::Topology;
use crate::broker::estate::{Cited, Link, Standing};
use crate::model::{Decision, Name};

pub(super) struct Mapper<'m, 'e> {
    topology: &'m Topology<'e>,
    search: Search,
}

impl<'m, 'e> Mapper<'m, 'e> {
    pub fn new(topology: &'m Topology<'e>) -> Self {
        topology.prepare_receivers();
        let goal = Goal {
            at: None,
            aim: Aim::Administration,
        };
        Self {
            topology,
            search: Search::new(topology, goal, Manner::Permitted),
        }
    }

    /// How a sender that chooses its message, and is taken in by `received`, administers `site` with no other's help.
    pub fn takeover(
        &self,
        site: &Site<'_>,
        channel: &Name,
        (received, ids): (Step, Arc<[Name]>),
    ) -> Option<(Standing, Vec<Step>)> {
        let opener = Opener::Channel(channel.clone(), ids);
        let first = Edge {
            steps: vec![received],
            to: Node::Open(site.at, opener, Message::to_anywhere(Carried::Chosen)),
        };
        let nobody = Traveller::default();
        let mut exploration = self
            .search
            .explore(self.topology, &nobody, first)
            .within(site.at);
        let arrival = exploration.find(|it| it.node == Node::Administrator(site.at))?;
        Some((arrival.cost.standing(), exploration.path(&arrival)))
    }

    fn link(&self, site: &Site<'_>, channel: &Name, ways_in: Vec<(Step, Arc<[Name]>)>) -> Link {
        let ids = BTreeSet::from_iter(ways_in.iter().flat_map(|(_, ids)| ids.iter().cloned()));
        let takeovers = ways_in
            .into_iter()
            .filter_map(|way| self.takeover(site, channel, way));
        let best = takeovers.map(|(standing, _)| standing).min();
        let definition = site.objects().channels.possible(channel).next();
        Link {
            from: None,
            to: Some(site.name.into()),
            channel: channel.clone(),
            clusters: definition
                .map(|it| site.clusters(&it.membership))
                .unwrap_or_default(),
            runs_as: ids.into_iter().collect(),
            administers: decision(best.unwrap_or(Standing::Refused)),
            rule: definition.and_then(|it| it.span).map(|span| Cited {
                member: site.at,
                span,
            }),
        }
    }

    /// Those of its senders, and of its receivers that have no sender in the estate.
    pub fn links_of(&self, site: &Site<'_>) -> Vec<Link> {
        let (topology, mut links) = (self.topology, Vec::new());
        for sender in topology.senders(site) {
            let from = Some(Name::from(site.name));
            for partner in sender.partners.iter().filter_map(|at| topology.site(*at)) {
                let receiver = topology.receiver(partner, sender.name);
                let way_in = Vec::from_iter(receiver.map(|it| it.receive(partner, site.name)));
                links.push(Link {
                    from: from.clone(),
                    ..self.link(partner, sender.name, way_in)
                });
            }
            if sender.partners.is_empty() {
                links.push(Link {
                    from,
                    to: None,
                    channel: sender.name.clone(),
                    clusters: Vec::new(),
                    runs_as: Vec::new(),
                    administers: Decision::Deny,
                    rule: sender.definition.span.map(|span| Cited {
                        member: site.at,
                        span,
                    }),
                });
            }
        }
        for receiver in topology
            .receivers(site)
            .iter()
            .filter(|it| it.census.is_defined)
        {
            let channel = &receiver.census.channel;
            if !topology.is_paired(site, channel) {
                let each = receiver.admissions(site).into_iter();
                let link = self.link(
                    site,
                    channel,
                    each.map(|it| (it.step, [it.id].into())).collect(),
                );
                // A receiver that nobody uses or can use, as a stock one, is no link.
                links.extend(
                    Some(link).filter(|it| !it.runs_as.is_empty() || !it.clusters.is_empty()),
                );
            }
        }
        links
    }
}
