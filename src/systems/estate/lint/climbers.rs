//! Who gets from one queue manager to administration without being privileged.

use std::collections::{BTreeMap, BTreeSet};

use super::inlet::doubt;
use crate::model::Name;
use crate::systems::estate::graph::Fact;
use crate::systems::estate::search::Search;
use crate::systems::estate::site::Site;
use crate::systems::estate::subjects::reached_by;
use crate::systems::estate::topology::Topology;
use crate::systems::oam::{Entity, EntityKind};
use crate::systems::objects::{Authorities, ObjectType};

/// A receiver, by the position of its queue manager and its name.
pub(super) type Key = (usize, Name);

/// The ordinary users of one queue manager that become administrators.
#[derive(Default)]
pub(super) struct Climbers {
    /// Of that very one, which makes every receiver as open to it as to the others.
    at_home: Option<Entity>,
    by_receiver: BTreeMap<Key, Entity>,
}

impl Climbers {
    pub fn of(topology: &Topology<'_>, search: &Search, site: &Site<'_>) -> Self {
        let mut all = Self::default();
        for entity in ordinary(topology, site) {
            let mut asker = entity.asking(Authorities::NONE, ObjectType::Qmgr, "");
            asker.groups.get_or_insert_default();
            let mut reached = reached_by(topology, search, site, &asker);
            reached.retain(|_, (_, steps)| doubt(steps).is_none());
            if reached.keys().any(|target| target.at == site.at) {
                all.at_home = Some(entity);
                break;
            }
            let last_receivers = reached.values().filter_map(|(_, steps)| {
                steps.iter().rev().find_map(|step| match &step.fact {
                    Fact::Received(channel, _) => Some((step.at, channel.clone())),
                    _ => None,
                })
            });
            for key in last_receivers {
                (all.by_receiver.entry(key)).or_insert_with(|| entity.clone());
            }
        }
        all
    }

    /// One of them for this receiver, to which their queue manager sends.
    pub fn through(&self, receiver: &Key) -> Option<&Entity> {
        self.by_receiver.get(receiver).or(self.at_home.as_ref())
    }
}

/// The holders of records, and the users that join several. None is privileged, or only a receiver's id.
fn ordinary(topology: &Topology<'_>, site: &Site<'_>) -> Vec<Entity> {
    let accounts = &site.mq.oam.accounts;
    let receivers = topology.receivers(site).iter();
    let admissions = receivers.flat_map(|it| it.admissions(site));
    let agents = BTreeSet::from_iter(admissions.map(|it| it.id));
    let recorded = BTreeSet::from_iter(site.mq.oam.records.iter().map(|(.., it)| &it.entity));
    let groups = recorded.iter().filter(|it| it.kind == EntityKind::Group);
    let mut seen = BTreeSet::new();
    let members = groups.flat_map(|group| accounts.members_of(&group.name));
    let in_several = BTreeSet::from_iter(members.filter(|name| !seen.insert(*name)));
    let users = (in_several.into_iter()).map(|it| Entity::new(EntityKind::Principal, it.clone()));
    let is_ordinary_user = |name: &Name| {
        let asker = accounts.asker(name, None);
        !agents.contains(name) && accounts.privileged_entity(&asker).is_none()
    };
    let all = recorded.iter().copied().cloned().chain(users);
    Vec::from_iter(all.filter(|entity| match entity.kind {
        EntityKind::Principal => is_ordinary_user(&entity.name),
        _ => {
            let mut members = accounts.members_of(&entity.name).peekable();
            !accounts.is_privileged(entity)
                && (members.peek().is_none() || members.any(is_ordinary_user))
        }
    }))
}
