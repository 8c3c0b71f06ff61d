//! How the queue managers of an estate are joined: by pairs of channels, by clusters and by topics.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::pairing;
use super::receivers::Receiver;
use super::site::{SOME_CLUSTER, Site};
use crate::broker::Policy;
use crate::broker::estate::Unusable;
use crate::model::Name;
use crate::syntax::language::Dialect;
use crate::systems::objects::Definition;
use crate::systems::objects::channel::{Channel, ChannelType};

/// A sender or a server channel, in one of its states.
pub(super) struct Sender<'e> {
    pub name: &'e Name,
    pub definition: &'e Definition<Channel>,
    /// It exists so whatever a script's conditions and variables.
    pub is_settled: bool,
    /// The queue managers that it may lead to.
    pub partners: Vec<usize>,
    /// Only the name of the channel points to the partner.
    pub is_by_name: bool,
    /// Its `CONNAME` is none of the hosts that its one partner is known by.
    pub is_contradicted: bool,
}

#[derive(Default)]
pub(super) struct Cluster {
    /// Each member's receivers, with whether it is surely one for this cluster.
    pub members: BTreeMap<usize, Vec<(Name, bool)>>,
    /// The members that advertise each queue, alias or remote definition.
    pub hosts: HashMap<Name, Vec<usize>>,
    /// The advertised names that are queue manager aliases.
    pub aliases: BTreeSet<Name>,
    /// The strings of its topic objects.
    pub topics: Vec<Name>,
}

pub(super) struct Topology<'e> {
    /// By position in the estate. `None` for a member that is no queue manager on Unix or Windows.
    sites: Vec<Option<Site<'e>>>,
    senders: Vec<Vec<Sender<'e>>>,
    receivers: Vec<OnceLock<Vec<Receiver>>>,
    is_prepared: AtomicBool,
    hidden: Vec<usize>,
    paired: BTreeSet<(usize, &'e Name)>,
    pub clusters: BTreeMap<Name, Cluster>,
    by_name: HashMap<&'e str, usize>,
    /// Queue managers of which no route is known: those on z/OS, and those whose files are unusable.
    pub opaque: Vec<Name>,
}

impl<'e> Topology<'e> {
    pub fn new(members: &[(&'e str, &'e Policy)], unusable: &[Unusable]) -> Self {
        let site = |(at, &(name, policy))| Site::new(at, name, policy);
        let sites: Vec<_> = members.par_iter().enumerate().map(site).collect();
        let others = members
            .iter()
            .zip(&sites)
            .filter(|(_, site)| site.is_none());
        let on_zos = others.filter(|((_, it), _)| it.product.dialects.contains(&Dialect::Mqsc));
        let opaque = on_zos.map(|((name, _), _)| Name::from(*name));
        let mut all = Self {
            opaque: opaque
                .chain(unusable.iter().map(|it| it.name.clone()))
                .collect(),
            receivers: members.iter().map(|_| OnceLock::new()).collect(),
            by_name: sites
                .iter()
                .flatten()
                .map(|site| (site.name, site.at))
                .collect(),
            clusters: clusters(sites.iter().flatten()),
            senders: Vec::new(),
            is_prepared: AtomicBool::new(false),
            paired: BTreeSet::new(),
            hidden: sites
                .iter()
                .flatten()
                .filter(|it| it.may_hide_channels())
                .map(|it| it.at)
                .collect(),
            sites,
        };
        let mut by_channel: HashMap<&Name, Vec<(&Site<'_>, &Channel)>> = HashMap::default();
        for site in all.sites() {
            for (name, channel) in site.objects().channels.states() {
                by_channel.entry(name).or_default().push((site, channel));
            }
        }
        let senders = |site: &Option<_>| site.as_ref().map(|site| senders(site, &by_channel));
        all.senders = Vec::from_iter(
            all.sites
                .iter()
                .map(|site| senders(site).unwrap_or_default()),
        );
        for sender in all
            .senders
            .iter()
            .flatten()
            .filter(|it| it.partners.len() == 1)
        {
            all.paired
                .extend(sender.partners.iter().map(|at| (*at, sender.name)));
        }
        all
    }

    pub fn site(&self, at: usize) -> Option<&Site<'e>> {
        self.sites.get(at)?.as_ref()
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site<'e>> {
        self.sites.iter().flatten()
    }

    /// Those whose files may lack channels, so that any route may enter them unseen.
    pub fn hidden(&self) -> impl Iterator<Item = &Site<'e>> + Clone {
        self.hidden.iter().filter_map(|at| self.site(*at))
    }

    /// One more than the last position.
    pub fn size(&self) -> usize {
        self.sites.len()
    }

    pub fn named(&self, name: &str) -> Option<&Site<'e>> {
        self.site(*self.by_name.get(name)?)
    }

    pub fn is_transmission_queue(&self, at: usize, name: &str) -> bool {
        let mut states = self
            .site(at)
            .into_iter()
            .flat_map(|it| it.objects().queues.possible(name));
        states.any(|queue| queue.may_transmit())
    }

    pub fn senders(&self, site: &Site<'_>) -> &[Sender<'e>] {
        self.senders.get(site.at).map_or(&[], Vec::as_slice)
    }

    pub fn receivers(&self, site: &Site<'_>) -> &[Receiver] {
        let all = self.receivers.get(site.at);
        all.map_or(&[], |all| all.get_or_init(|| Receiver::all(site)))
    }

    /// Finds them all at once, on every core, for a search that is about to need them all.
    pub fn prepare_receivers(&self) {
        if !self.is_prepared.swap(true, Ordering::Relaxed) {
            let sites = self.sites.par_iter().flatten();
            sites.for_each(|site| _ = self.receivers(site));
        }
    }

    /// Whether a sender of the estate leads to this receiver.
    pub fn is_paired(&self, site: &Site<'_>, channel: &Name) -> bool {
        self.paired.contains(&(site.at, channel))
    }

    pub fn receiver(&self, site: &Site<'_>, channel: &str) -> Option<&Receiver> {
        let mut all = self.receivers(site).iter();
        all.find(|receiver| receiver.census.channel == channel)
    }

    pub fn clusters_of(&self, site: &Site<'_>) -> impl Iterator<Item = &Cluster> {
        let at = site.at;
        (self.clusters.values()).filter(move |cluster| cluster.members.contains_key(&at))
    }

    /// The other members that advertise this name in a cluster of `site`.
    pub fn hosts(&self, site: &Site<'_>, name: &str) -> impl Iterator<Item = (&Cluster, usize)> {
        let at = site.at;
        self.clusters_of(site).flat_map(move |cluster| {
            let hosts = cluster.hosts.get(name).into_iter().flatten();
            hosts
                .filter(move |host| **host != at)
                .map(move |host| (cluster, *host))
        })
    }

    /// The names of the queue managers, and of their aliases, that `site` reaches through a cluster.
    pub fn peers(&self, site: &Site<'_>) -> impl Iterator<Item = &str> {
        let at = site.at;
        self.clusters_of(site).flat_map(move |cluster| {
            let members = cluster.members.keys().filter(move |member| **member != at);
            let members = members.filter_map(|member| Some(self.site(*member)?.name));
            members.chain(cluster.aliases.iter().map(Name::as_str))
        })
    }
}

fn senders<'e>(
    site: &Site<'e>,
    by_channel: &HashMap<&Name, Vec<(&Site<'e>, &Channel)>>,
) -> Vec<Sender<'e>> {
    let channels = site.objects().channels.all_states();
    let sending = channels.filter(|(_, channel, _)| {
        let sends = matches!(
            channel.channel_type.known(),
            Some(ChannelType::Sender | ChannelType::Server) | None
        );
        sends && !channel.transmission_queue.text().is_empty()
    });
    let sender = |(name, definition, exists): (&'e Name, &'e Definition<Channel>, bool)| {
        let namesakes = by_channel.get(name).into_iter().flatten();
        let fitting =
            namesakes.filter(|(other, it)| other.at != site.at && pairing::fits(definition, it));
        let mut candidates = Vec::from_iter(fitting.map(|(other, _)| *other));
        candidates.dedup_by_key(|other| other.at);
        let is_by_name = candidates.len() == 1;
        if candidates.len() > 1 {
            candidates = pairing::narrowed(definition, candidates);
        }
        Sender {
            name,
            definition,
            is_settled: exists
                && definition.channel_type.known().is_some()
                && definition.transmission_queue.known().is_some(),
            partners: candidates.iter().map(|other| other.at).collect(),
            is_by_name,
            is_contradicted: matches!(candidates.as_slice(), [only] if pairing::contradicts(definition, only)),
        }
    };
    sending.map(sender).collect()
}

fn clusters<'s, 'e: 's>(
    sites: impl Iterator<Item = &'s Site<'e>> + Clone,
) -> BTreeMap<Name, Cluster> {
    let mut joined = Vec::new();
    for site in sites.clone() {
        for (name, channel, is_sure) in site.objects().channels.all_states() {
            if channel.channel_type.is_surely(ChannelType::ClusterReceiver) {
                let each = site.clusters(&channel.membership).into_iter();
                joined.extend(each.map(|it| (it, site.at, name, is_sure)));
            }
        }
    }
    let names = BTreeSet::from_iter(joined.iter().map(|(cluster, ..)| cluster.clone()));
    let meant = |given: Name| match given == SOME_CLUSTER {
        true => Vec::from_iter(names.iter().cloned()),
        false => vec![given],
    };
    let mut all: BTreeMap<Name, Cluster> = BTreeMap::new();
    for (given, at, channel, exists) in joined {
        let is_sure = exists && given != SOME_CLUSTER;
        for name in meant(given) {
            let receivers = all.entry(name).or_default().members.entry(at).or_default();
            receivers.push((channel.clone(), is_sure));
        }
    }
    for site in sites {
        for (name, queue) in site.objects().queues.states() {
            for cluster in site
                .clusters(&queue.membership)
                .into_iter()
                .flat_map(&meant)
            {
                let cluster = all.get_mut(&cluster);
                if let Some(cluster) = cluster.filter(|it| it.members.contains_key(&site.at)) {
                    cluster.hosts.entry(name.clone()).or_default().push(site.at);
                    cluster
                        .aliases
                        .extend(queue.as_qmgr_alias().map(|_| name.clone()));
                }
            }
        }
        for (_, topic) in site.objects().topics.states() {
            let given = topic
                .cluster
                .known()
                .cloned()
                .unwrap_or(SOME_CLUSTER.into());
            for cluster in meant(given) {
                let string = topic.string.known().map_or("", |_| topic.string.text());
                all.entry(cluster)
                    .and_modify(|it| it.topics.push(string.into()));
            }
        }
    }
    all
}
