//! Grants what is missing, on the one object and to the fewest users.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::writing::Command;
use super::{Draft, Fixer, Need, Place, nothing_missing};
use crate::broker::fix::{Candidate, Manner, NoFix};
use crate::systems::oam::{
    Change, Entity, EntityKind, NOBODY, SecurityPolicy, power_of, profile, sufficient,
};
use crate::systems::objects::queue::CLUSTER_XMITQ;
use crate::systems::objects::topics::is_within;
use crate::systems::objects::{Authorities, ObjectType, topic_object};

/// Each candidate costs a comparison of all access.
const MOST_GROUPS: usize = 3;
const ROOT: &str = "root";

impl Fixer<'_> {
    pub(super) fn grants(&self, mut needs: Vec<Need>) -> Result<Vec<Candidate>, NoFix> {
        needs.retain(|need| self.sources(need).is_empty());
        if needs.is_empty() || self.oam.accounts.privileged_entity(&self.asker).is_some() {
            return Err(nothing_missing());
        }
        let needs = without_lower_topics(needs);
        let mut candidates = Vec::new();
        for entity in self.grantees(&needs)? {
            let mut draft = Draft::default();
            let mut grants: Vec<(Place, Authorities)> = Vec::new();
            for need in &needs {
                let (place, authority) = match need {
                    Need::Object(place, authority) => (place.clone(), *authority),
                    Need::Topic(string, authority) => {
                        (self.topic_object(string, &mut draft)?, *authority)
                    }
                };
                refuse_if_unsafe(&place, authority)?;
                match grants.iter_mut().find(|(known, _)| *known == place) {
                    Some((_, all)) => *all = *all | authority,
                    None => grants.push((place, authority)),
                }
            }
            for (place, authority) in grants {
                let clause = format!("grant {authority} on {place} to {entity}");
                let change = Change::granting(authority);
                self.edit(&mut draft, &place, &entity, change, clause);
            }
            candidates.push(self.candidate(draft)?);
        }
        Ok(candidates)
    }

    /// Whom to grant to. Unless it is known that MQ keeps records for single users, that is a group.
    fn grantees(&self, needs: &[Need]) -> Result<Vec<Entity>, NoFix> {
        let accounts = &self.oam.accounts;
        let is_named = |entity: &Entity| self.is_named(entity);
        let is_near = |entity: &Entity| {
            needs.iter().any(|need| match need {
                Need::Object(place, _) => self.winner(place, entity).is_some(),
                Need::Topic(..) => false,
            })
        };
        let entities = self.asker.entities.iter();
        let private = entities.filter(|entity| !accounts.is_public(entity) && !is_shared(entity));
        let (mut grantees, mut groups): (Vec<_>, Vec<_>) = private
            .cloned()
            .partition(|entity| entity.kind == EntityKind::Principal);
        grantees.retain(|user| match accounts.security_policy {
            SecurityPolicy::User => true,
            SecurityPolicy::Group => false,
            SecurityPolicy::Unstated => groups.is_empty() || is_named(user),
        });
        let likelihood = |group: &Entity| (is_near(group), is_named(group));
        // A group that is only the user's name again is no habit of the files.
        let breadth = |group: &&Entity| {
            let is_personal = group.name == self.asker.user && !is_named(group);
            let members = accounts.members_of(&group.name).count();
            (
                is_personal,
                members == 0,
                members,
                Reverse(likelihood(group)),
            )
        };
        if self.goal.manner == Manner::ByHabit
            && (grantees.is_empty() || self.grants_to_groups())
            && let Some(smallest) = groups.iter().min_by_key(breadth)
        {
            return Ok(vec![smallest.clone()]);
        }
        let best = groups.iter().map(likelihood).max();
        groups.retain(|group| Some(likelihood(group)) == best);
        grantees.extend(groups.into_iter().take(MOST_GROUPS));
        if grantees.is_empty() && self.asker.entities.iter().any(|entity| entity.name == ROOT) {
            let why = "every machine has a root, so a grant to that id or its group is one to any client that asserts it; run the program under an id of its own, or give its channel an MCAUSER";
            return Err(NoFix(why.to_owned()));
        }
        if grantees.is_empty() {
            let why = "there is no group to grant it to; name one with `-g`";
            return Err(NoFix(why.to_owned()));
        }
        Ok(grantees)
    }

    /// The topic object at exactly this string, which is defined if there is none.
    fn topic_object(&self, string: &str, draft: &mut Draft) -> Result<Place, NoFix> {
        if let Some((_, place)) = draft.topics.iter().find(|(known, _)| known == string) {
            return Ok(place.clone());
        }
        let is_taken = |name: &str| draft.topics.iter().any(|(_, place)| place.profile == name);
        let object = topic_object::at(string, &self.oam.topics, &self.mq.objects, &is_taken)?;
        let place = Place::of(ObjectType::Topic, &object.name, Authorities::PUB);
        draft.topics.push((string.to_owned(), place.clone()));
        if let Some(definition) = object.definition {
            let clause = format!("define a topic object for `{string}`");
            draft.clauses.push(clause);
            draft.commands.push(Command::Mqsc(definition));
        }
        Ok(place)
    }

    /// Whether the records name no fewer groups than users.
    fn grants_to_groups(&self) -> bool {
        let records = self.oam.records.iter().map(|(.., record)| record);
        let holders = records
            .filter(|it| !it.possible().is_empty())
            .map(|it| &it.entity);
        let holders =
            BTreeSet::from_iter(holders.filter(|it| !self.oam.accounts.is_privileged(it)));
        let users = holders.iter().filter(|it| it.kind == EntityKind::Principal);
        users.count() * 2 <= holders.len()
    }
}

/// Leaves out each topic whose need is met by the grant for another.
fn without_lower_topics(needs: Vec<Need>) -> Vec<Need> {
    let (mut topics, mut kept): (Vec<_>, Vec<_>) = needs
        .into_iter()
        .partition(|need| matches!(need, Need::Topic(..)));
    topics.sort_by_key(|need| match need {
        Need::Topic(string, authority) => (string.len(), *authority != Authorities::SUB),
        Need::Object(..) => (0, false),
    });
    let first = kept.len();
    for need in topics {
        let covers = |other: &Need| {
            matches!((other, &need), (Need::Topic(above, given), Need::Topic(string, wanted))
                if given.any(sufficient(*wanted)) && is_within(string, above))
        };
        if !kept.iter().skip(first).any(covers) {
            kept.push(need);
        }
    }
    kept
}

/// Whether the name is the same on every machine, and so tells nobody apart.
fn is_shared(entity: &Entity) -> bool {
    entity.name == ROOT || entity.name == NOBODY
}

fn refuse_if_unsafe(place: &Place, authority: Authorities) -> Result<(), NoFix> {
    let (object_type, name) = (place.shelf.object_type, &place.profile);
    if place.shelf.sole_profile().is_none() && profile::check(object_type, name).is_err() {
        let why = format!("no {object_type} can have the name `{name}`");
        return Err(NoFix(why));
    }
    match power_of(object_type, name, authority) {
        Some(power) if power.object.is_some() || object_type == ObjectType::Qmgr => {
            let danger = power.danger;
            let mut why = format!("it would take {authority} on {place}, which {danger}");
            if name == CLUSTER_XMITQ {
                why += "; define an alias for the one queue, and grant on that";
            }
            Err(NoFix(why))
        }
        _ => Ok(()),
    }
}
