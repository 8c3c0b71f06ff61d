//! Publishing and subscribing: the walk up the topic tree, with authority records at each object.

use std::collections::BTreeMap;

use super::accounts::{Asker, Entity};
use super::records::{Records, Shelf};
use super::{Oam, profile};
use crate::model::{Doubt, Name, Run, Verdict};
use crate::source::Span;
use crate::systems::objects::topics::{Grant, TopicTree, Walk};
use crate::systems::objects::{Authorities, ObjectType};

/// A grant that may cover any topic string, since the files define no topic object.
#[derive(Debug)]
pub(crate) struct LooseGrant {
    pub authority: Authorities,
    pub profile: Name,
    pub span: Span,
}

/// For each entity, one such grant of each authority. The key is `None` for an unknown entity.
pub(crate) type LooseGrants = BTreeMap<Option<Entity>, Vec<LooseGrant>>;

pub(super) fn loose_grants(records: &Records, topics: &TopicTree) -> LooseGrants {
    let mut all = LooseGrants::new();
    if !topics.assumes() {
        return all;
    }
    let is_loose = |name: &str| profile::is_generic(name) || topics.may_lie_anywhere(name);
    let mut add = |entity: Option<Entity>,
                   held: Authorities,
                   profile: &Name,
                   span: &dyn Fn(Authorities) -> Span| {
        for authority in (held & Authorities::WALKED).each() {
            let grants = all.entry(entity.clone()).or_default();
            if grants.iter().all(|own| own.authority != authority) {
                grants.push(LooseGrant {
                    authority,
                    profile: profile.clone(),
                    span: span(authority),
                });
            }
        }
    };
    let shelf = Shelf::objects(ObjectType::Topic);
    for (profile, record) in records.on(shelf).filter(|(own, _)| is_loose(&own.name)) {
        let entity = Some(record.entity.clone());
        add(entity, record.possible(), &profile.name, &|own| {
            record.granted_at(own)
        });
    }
    for open in records.open(shelf).iter().map(|row| &row.value) {
        if open.profile.as_deref().is_none_or(is_loose) {
            let profile = open.profile.as_ref().unwrap_or(&open.unknown);
            add(open.entity(), open.may_add, profile, &|_| open.span);
        }
    }
    all
}

/// The authorities of which any one will do: `sub` covers resuming too.
pub(crate) fn sufficient(authority: Authorities) -> Authorities {
    match authority {
        Authorities::RESUME => Authorities::RESUME | Authorities::SUB,
        _ => authority,
    }
}

impl Oam {
    pub fn walk_topics(&self, asker: &Asker, walk: Walk<'_>, run: &mut Run<'_>) -> Verdict {
        let wanted = sufficient(walk.authority);
        self.topics.walk(
            walk,
            run,
            |name, run| self.authorize_level(asker, name, wanted, run),
            |run| self.loose_grant(asker, wanted, run),
        )
    }

    fn loose_grant(&self, asker: &Asker, wanted: Authorities, run: &mut Run<'_>) -> Option<Grant> {
        let fitting = |grants: &[LooseGrant]| {
            let found = grants.iter().find(|own| own.authority.any(wanted))?;
            Some(Grant {
                profile: found.profile.clone(),
                rule: Some(found.span),
            })
        };
        let mut holders = asker.entities.iter().cloned().map(Some).chain([None]);
        let own = holders.find_map(|entity| fitting(self.loose_topic_grants.get(&entity)?));
        if own.is_some() || asker.groups_known {
            return own;
        }
        let (group, grant) = self
            .loose_topic_grants
            .iter()
            .find_map(|(entity, grants)| {
                let group = entity.as_ref().filter(|own| self.may_join(asker, own))?;
                Some((group, fitting(grants)?))
            })?;
        run.suppose(&Doubt::membership(&asker.user, &group.name))
            .then_some(grant)
    }
}
