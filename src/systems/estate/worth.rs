//! The addresses that are worth trying for a goal: those whose definitions lead there, or to administration.
//!
//! It follows the same edges as a search and checks nobody, so it leaves out only what cannot matter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use foldhash::HashSet;

use super::goal::{Aim, Goal};
use super::graph::{Carried, Message, Node, Opener};
use super::mover::{Choices, Mover, Traveller};
use super::powers::is_sensitive;
use super::site::Site;
use super::topology::{Cluster, Topology};
use super::ways::AUTHORITY_STORE;
use crate::model::{Field, Name};
use crate::systems::objects::queue::CLUSTER_XMITQ;

/// What has been found so far, for one goal.
pub(super) struct Worth {
    pub goal: Goal,
    pub keeps_refusals: bool,
    queues: Vec<OnceLock<Vec<Name>>>,
    topics: Vec<OnceLock<Vec<Name>>>,
    subscribed: Vec<OnceLock<Vec<Name>>>,
    advertised: BTreeMap<Name, OnceLock<Vec<Name>>>,
}

impl Worth {
    pub fn new(topology: &Topology<'_>, goal: Goal, keeps_refusals: bool) -> Self {
        let for_each_site = || Vec::from_iter((0..topology.size()).map(|_| OnceLock::new()));
        let clusters = topology.clusters.keys();
        Self {
            goal,
            keeps_refusals,
            queues: for_each_site(),
            topics: for_each_site(),
            subscribed: for_each_site(),
            advertised: clusters
                .map(|name| (name.clone(), OnceLock::new()))
                .collect(),
        }
    }
}

pub(super) struct Weigher<'w, 'e> {
    pub topology: &'w Topology<'e>,
    pub worth: &'w Worth,
}

fn once<'w>(
    all: &'w [OnceLock<Vec<Name>>],
    site: &Site<'_>,
    find: impl FnOnce() -> Vec<Name>,
) -> &'w [Name] {
    all.get(site.at)
        .map_or(&[], |names| names.get_or_init(find))
}

impl Weigher<'_, '_> {
    fn leads_anywhere(&self, from: Node) -> bool {
        let (goal, nobody) = (&self.worth.goal, Traveller::default());
        let (mut pending, mut seen) = (vec![from], HashSet::default());
        while let Some(node) = pending.pop() {
            let matters = match &node {
                Node::Administrator(_) | Node::Stranger => true,
                Node::Open(_, _, message) => message.queue.is_none(),
                Node::Stuck(_, message) => {
                    message.queue.is_some() && message.queue.as_ref() == goal.queue()
                }
                Node::Landed { at, queue, .. } => self
                    .topology
                    .site(*at)
                    .is_some_and(|it| is_sensitive(it, queue)),
                Node::Start(_) | Node::Published(..) => false,
            };
            if matters || goal.target(&node).is_some() {
                return true;
            }
            let mover = Mover::new(self.topology, None, &nobody, self.worth.keeps_refusals);
            let onward = mover.leave(&node).0.into_iter().map(|edge| edge.to);
            pending.extend(onward.filter(|next| seen.insert(next.clone())));
        }
        false
    }

    fn is_worth_opening(&self, at: usize, opener: Opener, (queue, qmgr): (&str, &str)) -> bool {
        self.leads_anywhere(Node::Open(
            at,
            opener,
            Message::to(queue, qmgr, Carried::Chosen),
        ))
    }

    fn hosted_in(&self, cluster: &Cluster) -> Vec<Name> {
        let leads = |name: &Name, host: &Site<'_>| {
            let mut receivers = cluster.members.get(&host.at).into_iter().flatten();
            receivers.any(|(channel, _)| {
                let opener = Opener::Channel(channel.clone(), [].into());
                self.is_worth_opening(host.at, opener, (name, host.name))
            })
        };
        // On its way to any of them, a message lands on the cluster's transmission queue.
        let takes_all = matches!(&self.worth.goal.aim,
            Aim::Queues(names) if names.matches_text(Field::Name, CLUSTER_XMITQ));
        let worth = cluster.hosts.iter().filter(|(name, hosts)| {
            let mut hosts = hosts.iter().filter_map(|at| self.topology.site(*at));
            takes_all || hosts.any(|host| leads(name, host))
        });
        Vec::from_iter(BTreeSet::from_iter(worth.map(|(name, _)| name.clone())))
    }

    /// What its subscriptions that lead anywhere are to.
    fn subscribed(&self, site: &Site<'_>) -> &[Name] {
        once(&self.worth.subscribed, site, || {
            let leading = site
                .deliveries
                .iter()
                .filter(|delivery| match &delivery.address {
                    Some((queue, qmgr)) => {
                        self.is_worth_opening(site.at, Opener::Nobody, (queue, qmgr))
                    }
                    None => true,
                });
            leading.map(|delivery| delivery.topics.clone()).collect()
        })
    }
}

impl Choices for Weigher<'_, '_> {
    fn asked_site(&self) -> Option<usize> {
        let all = self.worth.goal.at.as_ref()?;
        all.first().copied().filter(|_| all.len() == 1)
    }

    fn seeks_administration(&self) -> bool {
        self.worth.goal.aim == Aim::Administration
    }

    fn queues(&self, site: &Site<'_>) -> &[Name] {
        once(&self.worth.queues, site, || {
            let goal = &self.worth.goal;
            let asked = goal.queue().filter(|_| goal.covers(site.at));
            let (store, triggers) = (Name::from(AUTHORITY_STORE), &site.triggers);
            let undefined = (site.unseen_queues().iter().chain(asked).chain([&store]))
                .chain(triggers.initiation_queues.keys())
                .chain(site.attribute("DEADQ"));
            let mut names = site.objects().queues.names();
            names.extend(undefined);
            names.sort_unstable();
            names.dedup();
            names.retain(|name| self.is_worth_opening(site.at, Opener::Nobody, (name, "")));
            names.into_iter().cloned().collect()
        })
    }

    fn advertised(&self, site: &Site<'_>) -> Vec<&Name> {
        let clusters = self
            .topology
            .clusters
            .values()
            .zip(self.worth.advertised.values());
        let own = clusters.filter(|(cluster, _)| cluster.members.contains_key(&site.at));
        let all = own.flat_map(|(cluster, names)| names.get_or_init(|| self.hosted_in(cluster)));
        all.filter(|name| !site.objects().queues.may_exist(name))
            .collect()
    }

    fn topics(&self, site: &Site<'_>) -> &[Name] {
        once(&self.worth.topics, site, || {
            let topology = self.topology;
            let shared = Vec::from_iter(topology.clusters_of(site).flat_map(|it| &it.topics));
            let is_joined = !shared.is_empty()
                || topology
                    .sites()
                    .any(|it| it.attribute("PARENT").next().is_some());
            let sites = topology
                .sites()
                .filter(|other| is_joined || other.at == site.at);
            let asked = match &self.worth.goal.aim {
                Aim::Topics(topics) => Some(topics),
                _ => None,
            };
            // Authority to publish changes only at a topic object, so one string below each will do.
            let nodes = site
                .mq
                .oam
                .topics
                .nodes()
                .iter()
                .map(|node| node.string.as_str());
            let starts =
                Vec::from_iter(nodes.chain(shared.iter().map(|it| it.as_str())).chain([""]));
            let patterns = sites.flat_map(|other| self.subscribed(other)).chain(asked);
            let strings = patterns
                .flat_map(|pattern| starts.iter().filter_map(|start| instance(pattern, start)));
            Vec::from_iter(BTreeSet::from_iter(strings))
        })
    }
}

/// A topic string at or below `start` that `pattern` matches.
pub(super) fn instance(pattern: &str, start: &str) -> Option<Name> {
    const ANY_LEVEL: &str = "any";
    let mut wanted = pattern.split('/');
    let mut levels = Vec::from_iter(start.split('/').filter(|_| !start.is_empty()));
    for level in &levels {
        match wanted.next()? {
            "#" => break,
            word if word == "+" || word == *level => {}
            _ => return None,
        }
    }
    let rest = wanted.filter(|level| *level != "#");
    levels.extend(rest.map(|level| if level == "+" { ANY_LEVEL } else { level }));
    Some(if levels.is_empty() {
        ANY_LEVEL.into()
    } else {
        levels.join("/").into()
    })
}

#[cfg(test)]
mod tests {
    use super::instance;

    #[test]
    fn an_instance_lies_below_its_start_and_matches() {
        for (pattern, start, expected) in [
            ("#", "", Some("any")),
            ("a/+/c", "a/b", Some("a/b/c")),
            ("a/#/z", "a/b/c", Some("a/b/c/z")),
            ("a/+", "", Some("a/any")),
            ("a/b", "a/b/c", None),
            ("a/b", "x", None),
        ] {
            assert_eq!(
                instance(pattern, start).as_deref(),
                expected,
                "{pattern} below {start}"
            );
        }
    }
}
