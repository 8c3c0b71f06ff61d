//! Changes to authority records: a grant on the one object, or a revocation there.

mod caveats;
mod changes;
mod channel;
mod clearing;
pub(crate) mod effect;
pub(crate) mod extend;
mod granting;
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
    Asker, Change, Entity, Line, Oam, Profile, Record, Shelf, profile, sufficient,
};
use crate::systems::objects::resolve::{Check, Operation};
use crate::systems::objects::{Authorities, ObjectType};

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
    /// The topic object for each string that it grants on.
    topics: Vec<(String, Place)>,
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
            None => candidates(self, goal, &Vec::from_iter(goal.requests().cloned())),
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
    // It is enough for a denial that one check fails.
    let most = if goal.wanted == Decision::Allow {
        usize::MAX
    } else {
        1
    };
    let needs = requests
        .iter()
        .flat_map(|it| fixer.needs(it).into_iter().take(most));
    let needs = Vec::from_iter(needs);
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
            entity: self.spelt(entity),
            change,
        }
    }

    fn spelt(&self, entity: &Entity) -> Entity {
        let accounts = &self.oam.accounts;
        if !accounts.windows || self.is_named(entity) {
            return accounts.in_full(entity);
        }
        let members = self.goal.policy.settings.members.iter();
        let listed = members.flat_map(|(user, groups)| groups.iter().chain([user]));
        accounts.as_given(entity, self.goal.typed.iter().chain(listed))
    }

    fn is_named(&self, entity: &Entity) -> bool {
        let mut records = self.oam.records.iter();
        records.any(|(.., record)| record.entity == *entity)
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

    fn candidate(&self, draft: Draft) -> Result<Candidate, NoFix> {
        let (policy, manner) = (self.goal.policy, self.goal.manner);
        writing::candidate(policy, self.mq, draft.clauses, &draft.commands, manner)
    }
}

fn nothing_missing() -> NoFix {
    NoFix("no authority is missing, so no grant would help".to_owned())
}
