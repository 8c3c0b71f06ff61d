//! Each authority of each record, but those of administrators.

use std::ops::Range;

use foldhash::HashMap;

use crate::broker::Policy;
use crate::broker::usage::Grant;
use crate::model::Name;
use crate::systems::mq::Mq;
use crate::systems::oam::{Asker, Entity, EntityKind, Profile, Record, Shelf};
use crate::systems::objects::{Authorities, ObjectType};

pub(super) struct Held<'a> {
    pub shelf: Shelf,
    pub profile: &'a Profile,
    pub record: &'a Record,
    /// A single one.
    pub authority: Authorities,
}

impl Held<'_> {
    pub fn object(&self) -> String {
        match (self.shelf.object_type, self.shelf.class) {
            (object_type, true) => format!("every {object_type}"),
            (ObjectType::Qmgr, _) => "the queue manager".to_owned(),
            (object_type, _) => format!("{object_type} {}", self.profile.name),
        }
    }

    pub fn grant(&self) -> Grant {
        Grant {
            holder: self.record.entity.to_string(),
            object: self.object(),
            authority: self.authority.word().to_owned(),
            rule: self.record.granted_at(self.authority),
        }
    }
}

pub(super) struct Holdings<'a> {
    pub mq: &'a Mq,
    pub policy: &'a Policy,
    /// By entity, and then by record.
    pub all: Vec<Held<'a>>,
    of_entity: HashMap<&'a Entity, Range<usize>>,
    of_record: HashMap<(Shelf, &'a str, &'a Entity), Range<usize>>,
}

impl<'a> Holdings<'a> {
    pub fn new(mq: &'a Mq, policy: &'a Policy) -> Self {
        let mut all = Vec::new();
        for (object_type, profile, record) in mq.oam.records.iter() {
            if !mq.oam.accounts.is_privileged(&record.entity) {
                all.extend(record.possible().each().map(|authority| Held {
                    shelf: Shelf::of(object_type, authority),
                    profile,
                    record,
                    authority,
                }));
            }
        }
        let key = |held: &Held<'a>| (held.shelf, held.profile.name.as_str(), &held.record.entity);
        all.sort_by_key(|held| (&held.record.entity, key(held)));
        let (mut of_entity, mut of_record) = (HashMap::default(), HashMap::default());
        for (at, held) in all.iter().enumerate() {
            of_entity.entry(&held.record.entity).or_insert(at..at).end = at + 1;
            of_record.entry(key(held)).or_insert(at..at).end = at + 1;
        }
        Self {
            mq,
            policy,
            all,
            of_entity,
            of_record,
        }
    }

    fn within(&self, range: Option<&Range<usize>>) -> impl Iterator<Item = (usize, &Held<'a>)> {
        let positions = range.cloned().unwrap_or_default();
        positions.filter_map(|at| Some((at, self.all.get(at)?)))
    }

    pub fn each(&self) -> impl Iterator<Item = (usize, &Held<'a>)> {
        self.all.iter().enumerate()
    }

    /// Whether there may be a queue of this name, or under this profile, that no file defines.
    pub fn lacks_queue(&self, name: &str) -> bool {
        let objects = &self.mq.objects;
        !objects.lists_every_queue && objects.queues.known(name).is_none()
    }

    /// The other users whom a record may mean by this id.
    pub fn namesakes(&self, id: &str) -> Vec<Name> {
        let entities = self.of_entity.keys();
        let users = entities.filter(|it| it.kind == EntityKind::Principal);
        self.mq.oam.accounts.namesakes(id, users.map(|it| &it.name))
    }

    /// Those of the entities that the asker is known to have.
    pub fn of_asker(&self, asker: &Asker) -> impl Iterator<Item = (usize, &Held<'a>)> {
        (asker.entities.iter()).flat_map(|entity| self.within(self.of_entity.get(entity)))
    }

    /// Those of the entities that the asker may have beside them.
    pub fn perhaps_of(&self, asker: &Asker) -> impl Iterator<Item = (usize, &Held<'a>)> {
        let accounts = &self.mq.oam.accounts;
        let entities = self.of_entity.iter();
        let open = entities.filter(|(entity, _)| accounts.may_count_for(asker, entity));
        open.flat_map(|(_, range)| self.within(Some(range)))
    }

    /// The positions of those of `wanted` that a record holds.
    pub fn of_record(
        &self,
        shelf: Shelf,
        (profile, record): (&'a Profile, &'a Record),
        wanted: Authorities,
    ) -> impl Iterator<Item = usize> {
        let all = self.within(self.of_record.get(&(shelf, &profile.name, &record.entity)));
        all.filter_map(move |(at, held)| held.authority.any(wanted).then_some(at))
    }
}
