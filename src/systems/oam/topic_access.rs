//! Publishing and subscribing: the walk up the topic tree, with authority records at each object.

use std::collections::BTreeMap;

use super::accounts::{Asker, Entity};
use super::authorize::{Check, sufficient};
use super::records::{Records, Shelf};
use super::{Oam, profile};
use crate::model::{Doubt, Name, Run, Verdict};
use crate::systems::objects::topics::{Grant, TopicTree, Walk};
use crate::systems::objects::{Authorities, ObjectType};

/// The grants that may cover any topic string, since the files define no topic object: for each
/// entity, one of each authority. The key is `None` for an unknown entity.
pub(super) type LooseGrants = BTreeMap<Option<Entity>, Vec<(Authorities, Grant)>>;

pub(super) fn loose_grants(records: &Records, topics: &TopicTree) -> LooseGrants {
    let mut all = LooseGrants::new();
    if !topics.assumes() {
        return all;
    }
    let is_loose = |name: &str| profile::is_generic(name) || topics.may_lie_anywhere(name);
    let mut add = |entity: Option<&Entity>, authority, profile: &Name, rule| {
        let grants = all.entry(entity.cloned()).or_default();
        if grants.iter().all(|(held, _)| *held != authority) {
            let (profile, rule) = (profile.clone(), Some(rule));
            grants.push((authority, Grant { profile, rule }));
        }
    };
    let shelf = Shelf::objects(ObjectType::Topic);
    for (profile, record) in records.on(shelf) {
        if is_loose(&profile.name) {
            for authority in (record.possible() & Authorities::WALKED).each() {
                let rule = record.granted_at(authority);
                add(Some(&record.entity), authority, &profile.name, rule);
            }
        }
    }
    for open in records.open(shelf) {
        if open.profile.as_deref().is_none_or(is_loose) {
            let profile = open.profile.as_ref().unwrap_or(&open.unknown.text);
            for authority in (open.may_add & Authorities::WALKED).each() {
                add(open.known_entity(), authority, profile, open.span);
            }
        }
    }
    all
}

impl Oam {
    pub fn walk_topics(&self, asker: &Asker, walk: Walk<'_>, run: &mut Run<'_>) -> Verdict {
        let (shelf, authority) = (Shelf::objects(ObjectType::Topic), walk.authority);
        let check = |name: &str, run: &mut Run<'_>| match self.is_privileged(asker, run) {
            true => Verdict::new(true, None),
            false => self.consult(
                asker,
                Check {
                    shelf,
                    name,
                    authority,
                },
                run,
            ),
        };
        let elsewhere = |run: &mut Run<'_>| self.loose_grant(asker, sufficient(authority), run);
        self.topics.walk(walk, run, check, elsewhere)
    }

    fn loose_grant(&self, asker: &Asker, wanted: Authorities, run: &mut Run<'_>) -> Option<Grant> {
        let fitting = |grants: &[(Authorities, Grant)]| {
            let (_, grant) = grants.iter().find(|(held, _)| held.any(wanted))?;
            Some(grant.clone())
        };
        let mut holders = asker.entities.iter().cloned().map(Some).chain([None]);
        let held = holders.find_map(|entity| fitting(self.loose_topic_grants.get(&entity)?));
        if held.is_some() || asker.groups_known {
            return held;
        }
        for (holder, grants) in &self.loose_topic_grants {
            if let Some(group) = holder
                && self.accounts.may_join(asker, group)
                && let Some(grant) = fitting(grants)
            {
                let membership = Doubt::membership(&asker.user, &group.name);
                return run.suppose(&membership).then_some(grant);
            }
        }
        None
    }
}
