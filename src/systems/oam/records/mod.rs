//! The authority records: for each type of object, profile and entity, a set of authorities.

mod builder;
mod open;
mod record;

use std::collections::BTreeMap;

use smallvec::SmallVec;

pub(crate) use self::builder::Queued;
pub(super) use self::builder::apply;
pub(crate) use self::open::Open;
pub(crate) use self::record::{Reading, Record};
use super::accounts::{Asker, Entity, EntityKind};
use super::profile;
use crate::model::{Field, Name, Row, Run, Table, Value};
use crate::systems::objects::{Authorities, ObjectType};

/// A profile, with the record of each entity that has one on it.
#[derive(Debug)]
pub(crate) struct Profile {
    pub name: Name,
    /// In order of entity.
    pub records: Vec<Record>,
    /// All that any of them may hold.
    possible: Authorities,
}

impl Profile {
    /// Whether any entity may hold one of `wanted` on it.
    pub fn may_grant(&self, wanted: Authorities) -> bool {
        self.possible.any(wanted)
    }

    pub fn record(&self, entity: &Entity) -> Option<&Record> {
        let found = self.records.binary_search_by(|own| own.entity.cmp(entity));
        self.records.get(found.ok()?)
    }
}

/// The records of one type: those on its objects, or those on `@class`, which hold `crt`.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Shelf {
    pub object_type: ObjectType,
    pub class: bool,
}

impl Shelf {
    pub fn objects(object_type: ObjectType) -> Self {
        Self {
            object_type,
            class: false,
        }
    }

    pub fn class(object_type: ObjectType) -> Self {
        Self {
            object_type,
            class: true,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Records {
    /// The more specific profiles first.
    profiles: BTreeMap<Shelf, Table<Profile>>,
    open: BTreeMap<Shelf, Table<Open>>,
}

impl Records {
    /// Every record, by type, then from the most specific profile, then by entity.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectType, &Profile, &Record)> {
        self.profiles.keys().flat_map(|&shelf| {
            let records = self.on(shelf);
            records.map(move |(profile, record)| (shelf.object_type, profile, record))
        })
    }

    pub fn on(&self, shelf: Shelf) -> impl Iterator<Item = (&Profile, &Record)> {
        let profiles = self.rows(shelf).iter().map(|row| &row.value);
        profiles.flat_map(|profile| profile.records.iter().map(move |own| (profile, own)))
    }

    pub fn rows(&self, shelf: Shelf) -> &[Row<Profile>] {
        self.profiles.get(&shelf).map_or(&[], Table::rows)
    }

    /// The commands that could not be applied, since the files give only a part of them.
    pub fn open(&self, shelf: Shelf) -> &[Row<Open>] {
        self.open.get(&shelf).map_or(&[], Table::rows)
    }

    /// All that bears on the object of this name.
    pub fn matching(&self, shelf: Shelf, name: &str) -> Matching<'_> {
        let key = [(Field::Name, Value::Text(name))];
        let mut matching = Matching::default();
        if let Some(table) = self.profiles.get(&shelf) {
            matching
                .profiles
                .extend(table.matching(&key).map(|row| &row.value));
        }
        if let Some(table) = self.open.get(&shelf) {
            matching
                .open
                .extend(table.matching(&key).map(|row| &row.value));
        }
        matching
    }
}

/// The profiles that match one name.
#[derive(Debug, Default)]
pub(crate) struct Matching<'a> {
    pub profiles: SmallVec<[&'a Profile; 8]>,
    pub open: Vec<&'a Open>,
}

/// An entity's most specific record, which alone supplies that entity's authority.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Winner<'a> {
    pub profile: &'a Profile,
    pub record: &'a Record,
    pub reading: Reading<'a>,
}

/// Where a grant comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Record(Winner<'a>),
    /// It is only supposed, in a run whose verdict can show no more than that the answer is unknown.
    Supposed,
}

impl<'a> Matching<'a> {
    pub fn records_of(&self, entity: &Entity) -> impl Iterator<Item = (&'a Profile, &'a Record)> {
        let profiles = self.profiles.iter();
        profiles.filter_map(|&profile| Some((profile, profile.record(entity)?)))
    }

    /// The entity's most specific record, if all of them are taken to exist.
    pub fn most_specific(&self, entity: &Entity) -> Option<(&'a Profile, &'a Record)> {
        self.records_of(entity).reduce(|best, next| {
            match profile::contest(&next.0.name, &best.0.name).first_wins {
                true => next,
                false => best,
            }
        })
    }

    pub fn winner(
        &self,
        entity: &Entity,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Option<Winner<'a>> {
        let mut best: Option<Winner<'a>> = None;
        for (profile, record) in self.records_of(entity) {
            if best
                .is_none_or(|best| profile::contest(&profile.name, &best.profile.name).first_wins)
                && let Some(reading) = record.read(wanted, run)
            {
                best = Some(Winner {
                    profile,
                    record,
                    reading,
                });
            }
        }
        best
    }

    /// A record of the entity that may hold one of `wanted`, be it the most specific or not.
    pub fn offer(&self, entity: &Entity, wanted: Authorities) -> Option<(&'a Profile, &'a Record)> {
        let mut records = self.records_of(entity);
        records.find(|(_, record)| record.possible().any(wanted))
    }

    /// Whether neither a condition nor an unknown value bears on the entity here.
    pub fn is_settled_for(&self, entity: &Entity) -> bool {
        self.records_of(entity)
            .all(|(_, own)| own.known().is_some())
            && !self.open.iter().any(|open| open.may_name(entity))
    }

    /// Whether this one entity holds any of `wanted`.
    fn granted_to(
        &self,
        entity: &Entity,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Option<Source<'a>> {
        let is_offered = self.offer(entity, wanted).is_some();
        let mut open = self.open.iter().filter(|open| open.may_name(entity));
        if !is_offered && !open.clone().any(|open| open.may_add.any(wanted)) {
            return None;
        }
        let winner = self.winner(entity, wanted, run);
        let granted = winner.filter(|winner| winner.reading.grants);
        // Two such commands may work together: one deletes the winner, and one grants below it.
        let may_uncover = is_offered || !self.open.is_empty();
        match open.find(|open| open.may_turn(winner.as_ref(), wanted, may_uncover)) {
            Some(open) if run.suppose(&open.doubt(granted.is_none(), wanted)) => {
                granted.is_none().then_some(Source::Supposed)
            }
            _ => granted.map(Source::Record),
        }
    }

    /// The union over the asker's entities: the first of them that holds any of `wanted`.
    pub fn granted(
        &self,
        asker: &Asker,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Option<Source<'a>> {
        // A grant that is certain makes the doubts about the others idle, so it is sought first.
        [true, false].into_iter().find_map(|settled| {
            let entities = asker.entities.iter();
            let mut entities = entities.filter(|own| self.is_settled_for(own) == settled);
            entities.find_map(|entity| self.granted_to(entity, wanted, run))
        })
    }

    /// A group that holds any of `wanted` and that `is_eligible`.
    pub fn group_granted(
        &self,
        wanted: Authorities,
        is_eligible: impl Fn(&Entity) -> bool,
        run: &mut Run<'_>,
    ) -> Option<Name> {
        let profiles = self.profiles.iter().filter(|own| own.may_grant(wanted));
        let records = profiles.flat_map(|profile| &profile.records);
        let holders = records.filter(|own| own.possible().any(wanted));
        let is_group = |own: &Entity| own.kind == EntityKind::Group && is_eligible(own);
        let mut groups = holders.map(|own| &own.entity).filter(|own| is_group(own));
        if let Some(group) = groups.find(|own| self.granted_to(own, wanted, run).is_some()) {
            return Some(group.name.clone());
        }
        let mut open = self.open.iter().filter(|open| open.may_add.any(wanted));
        let open = open.find(|open| is_group(&Entity::new(open.kind, open.name.text.clone())))?;
        run.suppose(&open.doubt(true, wanted))
            .then(|| open.name.text.clone())
    }
}
