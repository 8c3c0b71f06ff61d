//! Which queue managers are meant to be alike, and in which objects.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use crate::model::Name;
use crate::systems::estate::site::Site;
use crate::systems::estate::topology::Topology;
use crate::systems::objects::ObjectType;
use crate::systems::objects::queue::QueueKind;
use crate::systems::objects::resolve::is_always_local;

/// Fewer may have the same names by chance.
const FEWEST_QUEUES: usize = 3;
/// Of the queues of two twins, at most one in so many is not on both.
const STRAY: usize = 5;

/// One object that several queue managers have for the same purpose.
pub(super) struct Shared<'a> {
    pub object_type: ObjectType,
    /// Empty for the queue manager.
    pub name: Name,
    pub sites: Vec<&'a Site<'a>>,
    /// It is a cluster queue, and its hosts need have nothing else in common.
    pub is_alone: bool,
}

/// A queue's name and its kind, since a remote definition is no twin of the queue that it leads to.
type Queue<'a> = (&'a Name, &'static str);

pub(super) fn shared<'a>(topology: &'a Topology<'a>) -> Vec<Shared<'a>> {
    // Of one with unread text that could grant anything, no difference can be shown.
    let sites = Vec::from_iter(topology.sites().filter(|site| !site.is_undermined()));
    let mut all = Vec::new();
    let mut family_of = HashMap::default();
    for (number, family) in families(&sites).into_iter().enumerate() {
        let mut objects: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &site in family.iter().filter(|_| family.len() > 1) {
            family_of.insert(site.at, number);
            let queues = queues(site).map(|(name, noun)| (ObjectType::Queue, name.clone(), noun));
            let nodes = site.mq.oam.topics.nodes().iter();
            let strings = nodes.map(|node| Name::from(node.string.as_str()));
            let strings = BTreeSet::from_iter(strings.filter(|it| !it.is_empty()));
            let topics = strings.into_iter().map(|it| (ObjectType::Topic, it, ""));
            for object in queues
                .chain(topics)
                .chain([(ObjectType::Qmgr, "".into(), "")])
            {
                objects.entry(object).or_default().push(site);
            }
        }
        all.extend(
            (objects.into_iter()).map(|((object_type, name, _), sites)| Shared {
                object_type,
                name,
                sites,
                is_alone: false,
            }),
        );
    }
    for cluster in topology.clusters.values() {
        for (name, hosts) in BTreeMap::from_iter(&cluster.hosts) {
            let holds_messages = |site: &&Site<'_>| {
                let queue = site.objects().queues.known(name);
                queue.is_some_and(|it| matches!(it.kind, QueueKind::Local(_)))
                    && !site.is_undermined()
            };
            let hosts = hosts.iter().filter_map(|at| topology.site(*at));
            let sites = Vec::from_iter(hosts.filter(holds_messages));
            let families = BTreeSet::from_iter(sites.iter().map(|it| family_of.get(&it.at)));
            if families.len() > 1 || families.contains(&None) {
                all.push(Shared {
                    object_type: ObjectType::Queue,
                    name: name.clone(),
                    sites,
                    is_alone: true,
                });
            }
        }
    }
    all.retain(|it| it.sites.len() > 1);
    all
}

/// Those of applications. What leads to a partner is named for it, and so differs between twins.
fn queues<'a>(site: &'a Site<'a>) -> impl Iterator<Item = Queue<'a>> {
    let all = &site.objects().queues;
    let own = all.states().filter(|(name, queue)| {
        let is_way = queue.may_transmit() || queue.as_qmgr_alias().is_some();
        !is_way && !is_always_local(name) && all.known(name).is_some()
    });
    own.map(|(name, queue)| (name, queue.kind.noun()))
}

/// Each joins the first family whose first member has nearly the same queues.
fn families<'a>(sites: &[&'a Site<'a>]) -> Vec<Vec<&'a Site<'a>>> {
    let lists = Vec::from_iter(sites.iter().map(|site| Vec::from_iter(queues(site))));
    let mut frequency: HashMap<Queue<'a>, usize> = HashMap::default();
    for queue in lists.iter().flatten() {
        *frequency.entry(*queue).or_default() += 1;
    }
    let mut families: Vec<(HashSet<Queue<'a>>, Vec<&Site<'a>>)> = Vec::new();
    let mut by_rare_queue: HashMap<Queue<'a>, Vec<usize>> = HashMap::default();
    for (&site, mut own) in sites.iter().zip(lists) {
        if own.len() < FEWEST_QUEUES {
            continue;
        }
        // Two lists that are so alike share one of their rarest names, so no others need be compared.
        own.sort_by_cached_key(|queue| (frequency.get(queue).copied(), *queue));
        let rarest = || own.iter().take(own.len() / STRAY + 1);
        let candidates = rarest().filter_map(|queue| by_rare_queue.get(queue));
        let is_twin = |number: &usize| {
            families.get(*number).is_some_and(|(theirs, _)| {
                let common = own.iter().filter(|queue| theirs.contains(*queue)).count();
                let either = own.len() + theirs.len() - common;
                (either - common) * STRAY <= either
            })
        };
        let candidates = BTreeSet::from_iter(candidates.flatten().copied());
        let number = candidates.into_iter().find(is_twin);
        if let Some((_, family)) = number.and_then(|it| families.get_mut(it)) {
            family.push(site);
            continue;
        }
        for queue in rarest() {
            by_rare_queue
                .entry(*queue)
                .or_default()
                .push(families.len());
        }
        families.push((own.into_iter().collect(), vec![site]));
    }
    families.into_iter().map(|(_, family)| family).collect()
}
