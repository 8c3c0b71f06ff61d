//! Changes to authority records: a grant on the one object, or a revocation there.

mod caveats;
mod channel;
pub(crate) mod effect;
pub(crate) mod extend;
mod revoking;
#[cfg(test)]
mod tests;
pub(super) mod writing;

use std::fmt;

use self::writing::Command;
use crate::analysis::Diff;
use crate::broker::fix::{Candidate, Fixes, Goal, NoFix};
use crate::model::{Decision, Name, Request, Run};
use crate::systems::channels;
use crate::systems::mq::Mq;
use crate::systems::oam::{
    Asker, Change, Entity, EntityKind, Line, NOBODY, Oam, Profile, Record, SecurityPolicy, Shelf,
    power_of, profile, sufficient,
};
use crate::systems::objects::queue::CLUSTER_XMITQ;
use crate::systems::objects::resolve::{Check, Operation};
use crate::systems::objects::{Authorities, ObjectType, topic_object};

/// Each candidate costs a comparison of all access.
const MOST_GROUPS: usize = 3;
const ROOT: &str = "root";

/// One of the checks that a request must pass.
enum Need {
    Object(Place, Authorities),
    /// A grant at or above this topic string.
    Topic(String, Authorities),
}

#[derive(Clone, PartialEq)]
struct Place {
    shelf: Shelf,
    /// The specific profile that covers this object and no other.
    profile: Name,
}

impl Place {
    fn of(object_type: ObjectType, name: &str, authority: Authorities) -> Self {
        Self::on(Shelf::of(object_type, authority), name)
    }

    fn on(shelf: Shelf, name: &str) -> Self {
        let profile = shelf.sole_profile().unwrap_or(name).into();
        Self { shelf, profile }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.shelf.object_type, self.shelf.class) {
            (object_type, true) => write!(f, "every {object_type}"),
            (ObjectType::Qmgr, _) => f.write_str("the queue manager"),
            (ObjectType::Topic, _) => write!(f, "topic object {}", self.profile),
            (object_type, _) => write!(f, "{object_type} {}", self.profile),
        }
    }
}

/// A record of the asker's that meets a need.
struct Source<'a> {
    place: Place,
    profile: &'a Profile,
    record: &'a Record,
    /// What it holds of the need.
    held: Authorities,
}

/// Commands, and what they do in words.
#[derive(Default)]
struct Draft {
    commands: Vec<Command>,
    clauses: Vec<String>,
}

struct Fixer<'a> {
    mq: &'a Mq,
    oam: &'a Oam,
    goal: &'a Goal<'a>,
    asker: Asker,
}

impl Fixes for Mq {
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        match channels::channel_of(goal.request) {
            Some(name) => channel::candidates(self, name, goal),
            None => candidates(self, goal, std::slice::from_ref(goal.request)),
        }
    }

    fn caveats(&self, goal: &Goal<'_>, diff: &Diff) -> Vec<String> {
        caveats::caveats(self, goal, diff)
    }
}

/// Changes for `requests`, which one id makes over no channel.
fn candidates(mq: &Mq, goal: &Goal<'_>, requests: &[Request]) -> Result<Vec<Candidate>, NoFix> {
    let fixer = Fixer {
        mq,
        oam: &mq.oam,
        goal,
        asker: mq.asker(requests.first().ok_or_else(nothing_missing)?),
    };
    let needs = Vec::from_iter(requests.iter().flat_map(|request| fixer.needs(request)));
    for need in &needs {
        if let Need::Object(place, _) = need
            && profile::is_generic(&place.profile)
        {
            return Err(NoFix::wildcard(&place.profile, "a profile"));
        }
    }
    match goal.wanted {
        Decision::Allow => fixer.grants(needs),
        _ => fixer.revocations(&needs),
    }
}

impl<'a> Fixer<'a> {
    fn needs(&self, request: &Request) -> Vec<Need> {
        let Some(operation) = Operation::of(request) else {
            return Vec::new();
        };
        let (authority, topics) = (operation.authority, &self.oam.topics);
        let object =
            |object_type, name| Need::Object(Place::of(object_type, name, authority), authority);
        let need = |check| match check {
            Check::Object(object_type, name) => Some(object(object_type, name)),
            Check::Context => Some(object(ObjectType::Qmgr, "")),
            Check::Topic(walk) => {
                let whole = topics.whole_string(walk);
                Some(Need::Topic(walk.start(&whole).to_owned(), authority))
            }
            Check::AliasTopic(target) => {
                let string = topics.string_of_object(target)?;
                Some(Need::Topic(string.to_owned(), Authorities::PUB))
            }
            Check::UnknownAliasTopic(..) => None,
        };
        let checks = self
            .mq
            .resolver()
            .resolve(operation, &mut Run::quiet())
            .checks;
        checks.into_iter().filter_map(need).collect()
    }

    fn winner(&self, place: &Place, entity: &Entity) -> Option<(&'a Profile, &'a Record)> {
        let matching = self.oam.records.matching(place.shelf, &place.profile);
        matching.most_specific(entity)
    }

    fn sources(&self, need: &Need) -> Vec<Source<'a>> {
        let (places, authority): (Vec<_>, _) = match need {
            Need::Object(place, authority) => {
                let shelves = [place.shelf].into_iter().chain(place.shelf.wider());
                let places = shelves.map(|shelf| Place::on(shelf, &place.profile));
                (places.collect(), *authority)
            }
            Need::Topic(string, authority) => {
                let path = self.oam.topics.path(string);
                let places = path.map(|node| Place::of(ObjectType::Topic, &node.name, *authority));
                (places.collect(), *authority)
            }
        };
        let mut sources = Vec::new();
        for place in &places {
            let entities = self.asker.entities.iter();
            for (profile, record) in entities.filter_map(|entity| self.winner(place, entity)) {
                let held = record.possible() & sufficient(authority);
                sources.push(Source {
                    place: place.clone(),
                    profile,
                    record,
                    held,
                });
            }
        }
        sources.retain(|source| !source.held.is_empty());
        sources
    }

    fn line(&self, shelf: Shelf, profile: &str, entity: &Entity, change: Change) -> Line {
        Line {
            object_type: shelf.object_type,
            profile: profile.to_owned(),
            entity: self.oam.accounts.in_full(entity),
            change,
        }
    }

    /// Adds the command that makes `change` for the entity at the place, which `clause` tells.
    fn edit(
        &self,
        draft: &mut Draft,
        place: &Place,
        entity: &Entity,
        mut change: Change,
        mut clause: String,
    ) {
        // A new specific profile hides the generic one, so it must repeat what that gave.
        if let Some((generic, record)) = self.winner(place, entity)
            && generic.name != place.profile
        {
            let kept = record.possible() - change.removed() - change.added();
            change = Change::granting(change.added() | kept);
            if !kept.is_empty() {
                clause += &format!(", repeating the {kept} that {} gave there", generic.name);
            }
        }
        let line = self.line(place.shelf, &place.profile, entity, change);
        draft.commands.push(Command::Authority(line));
        draft.clauses.push(clause);
    }

    fn grants(&self, mut needs: Vec<Need>) -> Result<Vec<Candidate>, NoFix> {
        needs.retain(|need| self.sources(need).is_empty());
        if needs.is_empty() || self.oam.accounts.privileged_entity(&self.asker).is_some() {
            return Err(nothing_missing());
        }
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

    fn candidate(&self, draft: Draft) -> Result<Candidate, NoFix> {
        let (policy, manner) = (self.goal.policy, self.goal.manner);
        writing::candidate(policy, self.mq, draft.clauses, &draft.commands, manner)
    }

    /// Whom to grant to. Unless it is known that MQ keeps records for single users, that is a group.
    fn grantees(&self, needs: &[Need]) -> Result<Vec<Entity>, NoFix> {
        let (accounts, records) = (&self.oam.accounts, &self.oam.records);
        let is_named =
            |entity: &Entity| records.iter().any(|(.., record)| record.entity == *entity);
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
        let object = topic_object::at(string, &self.oam.topics, &self.mq.objects)?;
        if let Some(definition) = object.definition {
            let clause = format!("define a topic object for `{string}`");
            draft.clauses.push(clause);
            draft.commands.push(Command::Mqsc(definition));
        }
        Ok(Place::of(ObjectType::Topic, &object.name, Authorities::PUB))
    }
}

fn nothing_missing() -> NoFix {
    NoFix("no authority is missing, so no grant would help".to_owned())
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
