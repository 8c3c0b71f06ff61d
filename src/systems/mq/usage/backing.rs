//! From a request to the grants that allow it, by the checks that a verdict rests on.

use smallvec::SmallVec;

use super::holdings::Holdings;
use crate::model::{Name, Request, Run, Varying};
use crate::systems::oam::{Entity, Shelf, profile, sufficient};
use crate::systems::objects::resolve::{Check, Operation};
use crate::systems::objects::topics::Walk;
use crate::systems::objects::{Authorities, ObjectType};

/// An object on which any of these authorities passes a check.
#[derive(Clone, Eq, Hash, PartialEq)]
pub(super) struct Place {
    shelf: Shelf,
    name: Name,
    wanted: Authorities,
}

#[derive(Default)]
pub(super) struct Backing {
    pub places: SmallVec<[Place; 2]>,
    /// What a walk up the topic tree asks for. A topic object whose place is not known may grant it.
    pub walked: Authorities,
    /// Under other conditions of a script, other objects are checked.
    pub varies: bool,
}

impl Holdings<'_> {
    /// `request` is normalized.
    pub fn backing(&self, request: &Request) -> Backing {
        let mut backing = Backing::default();
        let Some(operation) = Operation::of(request) else {
            return backing;
        };
        let authority = operation.authority;
        let checks = |run: &mut Run<'_>| self.mq.resolver().resolve(operation, run).checks;
        backing.varies = Varying::of(checks).is_none_or(|cases| cases.known().is_none());
        for check in checks(&mut Run::quiet()) {
            match check {
                Check::Object(object_type, name) => backing.add(object_type, name, authority),
                Check::Context => backing.add(ObjectType::Qmgr, "", authority),
                Check::Topic(walk) => self.walk(walk, &mut backing),
                Check::AliasTopic(object) => self.walk(Walk::publishing(object), &mut backing),
                Check::UnknownAliasTopic(..) => backing.walked = Authorities::PUB,
            }
        }
        backing
    }

    /// MQ stops at the first object that grants, but each on the way would do so alone.
    fn walk(&self, walk: Walk<'_>, backing: &mut Backing) {
        let topics = &self.mq.oam.topics;
        let whole = topics.whole_string(walk);
        let path = topics
            .path(walk.start(&whole))
            .map(|node| node.name.as_str());
        for object in path.chain(walk.object) {
            backing.add(ObjectType::Topic, object, walk.authority);
        }
        backing.walked = sufficient(walk.authority);
    }

    /// Gives each grant of these entities that passes the check, and whether it surely does.
    ///
    /// Only an entity's most specific record counts, so a record that it hides gets no credit.
    pub fn granting<'e>(
        &self,
        Place {
            shelf,
            name,
            wanted,
        }: &Place,
        entities: impl Iterator<Item = &'e Entity>,
        mut each: impl FnMut(usize, bool),
    ) {
        let matching = self.mq.oam.records.matching(*shelf, name);
        for entity in entities {
            let is_settled = matching.is_settled_for(entity);
            let hidden = matching.records_of(entity).filter(|_| !is_settled);
            for record in matching.most_specific(entity).into_iter().chain(hidden) {
                let grants = self.of_record(*shelf, record, *wanted);
                grants.for_each(|grant| each(grant, is_settled));
            }
        }
    }

    /// Every entity that has a record which may pass the check.
    pub fn holders(
        &self,
        Place {
            shelf,
            name,
            wanted,
        }: &Place,
    ) -> Vec<&Entity> {
        let matching = self.mq.oam.records.matching(*shelf, name);
        let offering = matching.records().filter(|it| it.possible().any(*wanted));
        offering.map(|record| &record.entity).collect()
    }

    /// Whether a grant on this profile could lie above any topic string.
    pub fn is_adrift(&self, profile: &str) -> bool {
        let (tree, defined) = (&self.mq.oam.topics, &self.mq.objects.topics);
        let is_unplaced =
            |name: &str| defined.may_exist(name) && tree.node(name).is_none_or(|it| it.uncertain);
        match profile::is_generic(profile) {
            _ if !defined.unnamed().is_empty() => true,
            true => tree.assumes() || defined.names().into_iter().any(|it| is_unplaced(it)),
            false => tree.may_lie_anywhere(profile) || is_unplaced(profile),
        }
    }
}

impl Backing {
    fn add(&mut self, object_type: ObjectType, name: &str, authority: Authorities) {
        self.places.push(Place {
            shelf: Shelf::of(object_type, authority),
            name: name.into(),
            wanted: sufficient(authority),
        });
    }
}
