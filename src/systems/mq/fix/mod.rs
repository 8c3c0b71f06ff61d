//! Changes to authority records: a grant on the one object, or a revocation there.

mod caveats;
mod channel;
pub(crate) mod extend;
mod revoking;
#[cfg(test)]
mod tests;
pub(crate) mod writing;

use self::writing::Command;
use crate::analysis::Diff;
use crate::broker::fix::{Candidate, Fixes, Goal, NoFix};
use crate::model::{Decision, Name, Request, Run};
use crate::systems::channels;
use crate::systems::mq::Mq;
use crate::systems::oam::accounts::{Asker, Entity, EntityKind};
use crate::systems::oam::administration::power_of;
use crate::systems::oam::edit::Change;
use crate::systems::oam::edit::spell::Line;
use crate::systems::oam::profile;
use crate::systems::oam::records::{Profile, Record, Shelf};
use crate::systems::oam::settings::SecurityPolicy;
use crate::systems::oam::topic_access::sufficient;
use crate::systems::objects::resolve::{Check, Operation};
use crate::systems::objects::topic_object;

use crate::systems::objects::{Authorities, ObjectType};

/// Each candidate costs a comparison of all access.
const MOST_GROUPS: usize = 3;

/// One of the checks that a request must pass.
enum Need {
    Object(Place, Authorities),
    /// A grant at or above this topic string.
    Topic(String, Authorities),
}

#[derive(Clone)]
struct Place {
    shelf: Shelf,
    /// The specific profile that covers this object and no other.
    profile: Name,
}

impl Place {
    fn of(object_type: ObjectType, name: &str, authority: Authorities) -> Self {
        let class = authority == Authorities::CRT;
        let profile = match object_type {
            _ if class => profile::CLASS,
            ObjectType::Qmgr => profile::QMGR,
            _ => name,
        };
        Self {
            shelf: Shelf { object_type, class },
            profile: profile.into(),
        }
    }

    fn describe(&self) -> String {
        match (self.shelf.object_type, self.shelf.class) {
            (object_type, true) => format!("every {object_type}"),
            (ObjectType::Qmgr, _) => "the queue manager".to_owned(),
            (ObjectType::Topic, _) => format!("topic object {}", self.profile),
            (object_type, _) => format!("{object_type} {}", self.profile),
        }
    }
}

/// Commands, and what they do in words.
#[derive(Default)]
struct Draft {
    commands: Vec<Command>,
    clauses: Vec<String>,
}

struct Fixer<'a> {
    mq: &'a Mq,
    goal: &'a Goal<'a>,
    asker: Asker,
}

impl Fixes for Mq {
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        match channels::channel_of(goal.request) {
            Some(name) => channel::candidates(self, name, goal),
            None => candidates(self, goal),
        }
    }

    fn caveats(&self, diff: &Diff) -> Vec<String> {
        caveats::caveats(self, diff)
    }
}

fn candidates(mq: &Mq, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let asker = mq
        .oam
        .accounts
        .asker(&goal.request.user, goal.request.groups.as_deref());
    let fixer = Fixer { mq, goal, asker };
    let needs = fixer.needs(goal.request);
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
        let (authority, topics) = (operation.authority, &self.mq.oam.topics);
        let object =
            |object_type, name| Need::Object(Place::of(object_type, name, authority), authority);
        let need = |check| match check {
            Check::Object(object_type, name) => Some(object(object_type, name)),
            Check::Context => Some(object(ObjectType::Qmgr, "")),
            Check::Topic(walk) => Some(Need::Topic(
                walk.start(&topics.whole_string(walk)).to_owned(),
                authority,
            )),
            Check::AliasTopic(target) => Some(Need::Topic(
                topics.string_of_object(target)?.to_owned(),
                Authorities::PUB,
            )),
            Check::UnknownAliasTopic(..) => None,
        };
        let checks = self.mq.resolve(operation, &mut Run::quiet()).checks;
        checks.into_iter().filter_map(need).collect()
    }

    fn winner(&self, place: &Place, entity: &Entity) -> Option<(&'a Profile, &'a Record)> {
        self.mq
            .oam
            .records
            .matching(place.shelf, &place.profile)
            .most_specific(entity)
    }

    /// Each place where a record of the asker's meets the need, with what it holds of it.
    fn sources(&self, need: &Need) -> Vec<(Place, &'a Record, Authorities)> {
        let (places, authority) = match need {
            Need::Object(place, authority) if place.shelf.class => {
                let for_all = Place::of(ObjectType::Qmgr, "", *authority);
                let for_all = (for_all.shelf != place.shelf).then_some(for_all);
                (
                    [place.clone()].into_iter().chain(for_all).collect(),
                    *authority,
                )
            }
            Need::Object(place, authority) => (vec![place.clone()], *authority),
            Need::Topic(string, authority) => {
                let path = self.mq.oam.topics.path(string);
                let places = path.map(|node| Place::of(ObjectType::Topic, &node.name, *authority));
                (places.collect(), *authority)
            }
        };
        let mut sources = Vec::new();
        for place in places {
            let winners = self
                .asker
                .entities
                .iter()
                .filter_map(|own| self.winner(&place, own));
            for (_, record) in winners {
                let held = record.possible() & sufficient(authority);
                sources.extend((!held.is_empty()).then(|| (place.clone(), record, held)));
            }
        }
        sources
    }

    /// A new specific profile hides the generic one, so it must repeat what that gave.
    fn line(
        &self,
        place: &Place,
        entity: &Entity,
        add: Authorities,
        remove: Authorities,
    ) -> (Command, String) {
        let generic = self
            .winner(place, entity)
            .filter(|(own, _)| own.name != place.profile);
        let kept = generic.map(|(own, record)| (&own.name, record.possible() - remove - add));
        let change = match kept {
            Some((_, kept)) => Change::Set {
                add: add | kept,
                remove: Authorities::NONE,
            },
            None => Change::Set { add, remove },
        };
        let keeping = kept.filter(|(_, kept)| !kept.is_empty());
        let keeping =
            keeping.map(|(name, kept)| format!(", repeating the {kept} that {name} gave there"));
        let line = Line {
            object_type: place.shelf.object_type,
            profile: place.profile.to_string(),
            entity: self.mq.oam.accounts.in_full(entity),
            change,
        };
        (Command::Authority(line), keeping.unwrap_or_default())
    }

    fn grants(&self, mut needs: Vec<Need>) -> Result<Vec<Candidate>, NoFix> {
        needs.retain(|need| self.sources(need).is_empty());
        if needs.is_empty() || self.is_privileged().is_some() {
            return Err(NoFix(
                "no authority is missing, so no grant would help".to_owned(),
            ));
        }
        let mut candidates = Vec::new();
        for entity in self.grantees(&needs)? {
            let mut draft = Draft::default();
            for need in &needs {
                let (place, authority) = match need {
                    Need::Object(place, authority) => (place.clone(), *authority),
                    Need::Topic(string, authority) => {
                        (self.topic_object(string, &mut draft)?, *authority)
                    }
                };
                refuse_if_unsafe(&place, authority)?;
                let (command, keeping) = self.line(&place, &entity, authority, Authorities::NONE);
                draft.commands.push(command);
                draft.clauses.push(format!(
                    "grant {authority} on {} to {entity}{keeping}",
                    place.describe()
                ));
            }
            candidates.push(self.candidate(draft)?);
        }
        Ok(candidates)
    }

    fn candidate(&self, draft: Draft) -> Result<Candidate, NoFix> {
        Ok(Candidate {
            edits: vec![writing::add(self.goal.policy, self.mq, &draft.commands)?],
            summary: draft.clauses.join(", and "),
        })
    }

    fn is_privileged(&self) -> Option<&Entity> {
        self.asker
            .entities
            .iter()
            .find(|own| self.mq.oam.accounts.is_privileged(own))
    }

    /// Whom to grant to. Unless it is known that MQ keeps records for single users, that is a group.
    fn grantees(&self, needs: &[Need]) -> Result<Vec<Entity>, NoFix> {
        let mq = self.mq;
        let is_named = |entity: &Entity| {
            mq.oam
                .records
                .iter()
                .any(|(_, _, own)| own.entity == *entity)
        };
        let is_near = |entity: &Entity| {
            needs.iter().any(|need| matches!(need, Need::Object(place, _) if self.winner(place, entity).is_some()))
        };
        let own = self
            .asker
            .entities
            .iter()
            .filter(|own| !mq.oam.accounts.is_public(own));
        let (users, groups): (Vec<_>, Vec<_>) =
            own.partition(|own| own.kind == EntityKind::Principal);
        let user = users
            .first()
            .filter(|user| match mq.oam.accounts.security_policy() {
                SecurityPolicy::User => true,
                SecurityPolicy::Group => false,
                SecurityPolicy::Unstated => groups.is_empty() || is_named(user),
            });
        let mut ranked: Vec<_> = groups
            .iter()
            .map(|own| (!is_near(own), !is_named(own), *own))
            .collect();
        ranked.sort();
        let best = ranked.first().map(|&(far, unnamed, _)| (far, unnamed));
        let likeliest = ranked
            .iter()
            .filter(|own| Some((own.0, own.1)) == best)
            .map(|own| own.2);
        let all: Vec<Entity> = user
            .copied()
            .into_iter()
            .chain(likeliest.take(MOST_GROUPS))
            .cloned()
            .collect();
        match all.is_empty() {
            true => Err(NoFix(
                "there is no group to grant it to; name one with `-g`".to_owned(),
            )),
            false => Ok(all),
        }
    }

    /// The topic object at exactly this string, which is defined if there is none.
    fn topic_object(&self, string: &str, draft: &mut Draft) -> Result<Place, NoFix> {
        let object = topic_object::at(string, &self.mq.oam.topics, &self.mq.objects)?;
        if let Some(definition) = object.definition {
            draft
                .clauses
                .push(format!("define a topic object for `{string}`"));
            draft.commands.push(Command::Mqsc(definition));
        }
        Ok(Place::of(ObjectType::Topic, &object.name, Authorities::PUB))
    }
}

fn refuse_if_unsafe(place: &Place, authority: Authorities) -> Result<(), NoFix> {
    let object_type = place.shelf.object_type;
    if !place.shelf.class && object_type != ObjectType::Qmgr {
        profile::check(object_type, &place.profile).map_err(|_| {
            NoFix(format!(
                "no {object_type} can have the name `{}`",
                place.profile
            ))
        })?;
    }
    let power = power_of(object_type, &place.profile, authority);
    match power.filter(|power| power.object.is_some() || object_type == ObjectType::Qmgr) {
        Some(power) => Err(NoFix(format!(
            "it would take {authority} on {}, which {}",
            place.describe(),
            power.danger
        ))),
        None => Ok(()),
    }
}
