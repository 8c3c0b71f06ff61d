//! Tells each member of a cluster what its own files cannot: who else is in it, and what they host.

use std::collections::BTreeSet;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::site::Site;
use super::topology::Topology;
use crate::broker::estate::Estate;
use crate::model::{Name, Settings};
use crate::systems::mq::Mq;
use crate::systems::mq::settings::{CLUSTER_MEMBERS, REMOTE_CLUSTER_QUEUES};

/// Builds a member again where that knowledge changes which object an open is checked on.
pub(crate) fn introduce(estate: &mut Estate) {
    let may_learn = |mq: &Mq| {
        mq.objects.is_in_cluster()
            && (!mq.objects.lists_every_queue || mq.objects.has_default_route())
    };
    if !estate
        .members
        .iter()
        .filter_map(|it| it.policy.system_as())
        .any(may_learn)
    {
        return;
    }
    let members = Vec::from_iter(
        estate
            .members
            .iter()
            .map(|it| (it.name.as_str(), &it.policy)),
    );
    let topology = Topology::new(&members, &estate.unusable);
    let sites = Vec::from_iter(topology.sites());
    let rebuilt = sites.par_iter().filter_map(|site| {
        let settings = informed(&topology, site);
        let is_news = settings.set != site.policy.settings.set;
        Some((
            site.at,
            is_news.then(|| site.policy.with_settings(settings))??,
        ))
    });
    for (at, policy) in rebuilt.collect::<Vec<_>>() {
        if let Some(member) = estate.members.get_mut(at) {
            member.policy = policy;
        }
    }
}

fn informed(topology: &Topology<'_>, site: &Site<'_>) -> Settings {
    let given = &site.policy.settings;
    let mut settings = given.clone();
    let mut add = |key: &str, known: &BTreeSet<Name>, more: BTreeSet<&str>| {
        let all = BTreeSet::from_iter(known.iter().map(Name::as_str).chain(more));
        if all.len() > known.len() {
            settings
                .set
                .insert(key.to_owned(), Vec::from_iter(all).join(","));
        }
    };
    let routing = &site.mq.routing;
    // Without a default transmission queue, every unknown name is looked for in the cluster anyway.
    if site.objects().has_default_route() {
        add(
            CLUSTER_MEMBERS.key,
            &routing.cluster_members,
            topology.peers(site).collect(),
        );
    }
    // So is every queue that a whole dump lacks.
    if !site.is_whole() {
        let hosted = topology
            .clusters_of(site)
            .flat_map(|cluster| cluster.hosts.keys());
        let elsewhere = hosted.filter(|name| !site.objects().queues.may_exist(name));
        add(
            REMOTE_CLUSTER_QUEUES.key,
            &routing.remote_cluster_queues,
            elsewhere.map(Name::as_str).collect(),
        );
    }
    settings
}
