//! The authority records: for each type of object, profile and entity, a set of authorities.

mod builder;
mod cause;
mod open;
mod record;

use std::collections::BTreeMap;

use smallvec::SmallVec;

pub(crate) use self::builder::Queued;
pub(super) use self::builder::apply;
use self::cause::Cause;
pub(super) use self::open::Open;
pub(crate) use self::record::Record;
pub(super) use self::record::Revision;
use super::accounts::{Asker, Entity};
use super::directory::SameAccount;
use super::profile;
use crate::model::{Doubt, Field, Name, Row, Run, Table, Value};
use crate::source::Span;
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
    pub(super) fn may_grant(&self, wanted: Authorities) -> bool {
        self.possible.any(wanted)
    }

    pub(super) fn with_records(&self) -> impl Iterator<Item = (&Self, &Record)> {
        self.records.iter().map(move |record| (self, record))
    }

    fn record(&self, entity: &Entity) -> Option<&Record> {
        let order = |record: &Record| record.entity.cmp(entity);
        self.records.get(self.records.binary_search_by(order).ok()?)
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
        Self::of(object_type, Authorities::NONE)
    }

    pub(super) fn class(object_type: ObjectType) -> Self {
        Self::of(object_type, Authorities::CRT)
    }

    /// The one that holds this authority on objects of the type.
    pub fn of(object_type: ObjectType, authority: Authorities) -> Self {
        let class = authority == Authorities::CRT;
        Self { object_type, class }
    }

    /// The shelf whose grants count here too: `crt` on the queue manager covers every type.
    pub fn wider(self) -> Option<Self> {
        let for_all = Self::class(ObjectType::Qmgr);
        (self.class && self != for_all).then_some(for_all)
    }

    /// Its one profile, if its profiles are not names of objects.
    pub fn sole_profile(self) -> Option<&'static str> {
        match self.object_type {
            _ if self.class => Some(profile::CLASS),
            ObjectType::Qmgr => Some(profile::QMGR),
            _ => None,
        }
    }
}

type Shelves<T> = BTreeMap<Shelf, Table<T>>;

#[derive(Debug)]
pub(crate) struct Records {
    /// The more specific profiles first.
    pub(super) profiles: Shelves<Profile>,
    pub(super) open: Shelves<Open>,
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
        self.profiles(shelf).flat_map(Profile::with_records)
    }

    pub fn profiles(&self, shelf: Shelf) -> impl Iterator<Item = &Profile> {
        rows(&self.profiles, shelf).map(|row| &row.value)
    }

    /// The commands that could not be applied, since the files give only a part of them.
    pub(super) fn open(&self, shelf: Shelf) -> impl Iterator<Item = &Open> {
        rows(&self.open, shelf).map(|row| &row.value)
    }

    /// Whether any such command bears on the shelf.
    pub fn is_open(&self, shelf: Shelf) -> bool {
        self.open(shelf).next().is_some()
    }

    /// Whether such a command may be for this entity.
    pub fn may_name(&self, shelf: Shelf, entity: &Entity) -> bool {
        self.open(shelf).any(|open| open.may_name(entity))
    }

    /// What each command grants to a known entity on a profile that the files do not give.
    pub fn on_unknown_profiles(&self) -> impl Iterator<Item = (&Entity, Authorities, Span)> {
        let all = self.open.keys().flat_map(|&shelf| self.open(shelf));
        let commands =
            all.filter(|open| open.profile.is_none() && matches!(open.cause, Cause::Value));
        commands.filter_map(|open| Some((open.known_entity()?, open.adds, open.span)))
    }

    /// Each such command that may grant something.
    pub fn open_grants(&self) -> impl Iterator<Item = Span> {
        let all = self.open.keys().flat_map(|&shelf| self.open(shelf));
        all.filter_map(|open| (!open.may_add.is_empty()).then_some(open.span))
    }

    /// All that bears on the object of this name.
    pub fn matching(&self, shelf: Shelf, name: &str) -> Matching<'_> {
        let key = [(Field::Name, Value::Text(name))];
        let mut matching = Matching::default();
        if let Some(table) = self.profiles.get(&shelf) {
            matching.profiles = table.matching(&key).map(|row| &row.value).collect();
        }
        if let Some(table) = self.open.get(&shelf) {
            matching.open = table.matching(&key).map(|row| &row.value).collect();
        }
        matching
    }
}

pub(super) fn rows<T>(shelves: &Shelves<T>, shelf: Shelf) -> impl Iterator<Item = &Row<T>> {
    shelves.get(&shelf).into_iter().flat_map(Table::rows)
}

/// The profiles that match one name.
#[derive(Debug, Default)]
pub(crate) struct Matching<'a> {
    pub profiles: SmallVec<[&'a Profile; 8]>,
    pub(super) open: Vec<&'a Open>,
}

/// An entity's most specific record, which alone supplies that entity's authority.
#[derive(Clone, Copy, Debug)]
pub(super) struct Winner<'a> {
    pub profile: &'a Profile,
    pub record: &'a Record,
    /// The command that decides.
    pub revision: &'a Revision,
    pub grants: bool,
}

impl Winner<'_> {
    pub fn rule(&self) -> Span {
        self.revision.span
    }
}

/// Where a grant comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source<'a> {
    Record(Winner<'a>),
    /// It is only supposed, in a run whose verdict can show no more than that the answer is unknown.
    Supposed,
}

impl<'a> Matching<'a> {
    pub fn records(&self) -> impl Iterator<Item = &'a Record> {
        self.profiles.iter().flat_map(|profile| &profile.records)
    }

    pub fn records_of(&self, entity: &Entity) -> impl Iterator<Item = (&'a Profile, &'a Record)> {
        let profiles = self.profiles.iter();
        profiles.filter_map(|&profile| Some((profile, profile.record(entity)?)))
    }

    /// The entity's most specific record, if all of them are taken to exist.
    pub fn most_specific(&self, entity: &Entity) -> Option<(&'a Profile, &'a Record)> {
        self.records_of(entity).reduce(|best, next| {
            match profile::outranks(&next.0.name, &best.0.name) {
                true => next,
                false => best,
            }
        })
    }

    pub(super) fn winner(
        &self,
        entity: &Entity,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Option<Winner<'a>> {
        let mut best: Option<Winner<'a>> = None;
        for (profile, record) in self.records_of(entity) {
            if best.is_none_or(|best| profile::outranks(&profile.name, &best.profile.name))
                && let Some(revision) = record.deciding(wanted, run)
            {
                best = Some(Winner {
                    profile,
                    record,
                    revision,
                    grants: revision.change.added().any(wanted),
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
            .all(|(_, record)| record.known().is_some())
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
        let granted = winner.filter(|winner| winner.grants);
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
    pub(super) fn granted(
        &self,
        asker: &Asker,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Option<Source<'a>> {
        // A grant that is certain makes the doubts about the others idle, so it is sought first.
        let source = [true, false].into_iter().find_map(|settled| {
            let entities = asker.entities.iter();
            let mut entities = entities.filter(|entity| self.is_settled_for(entity) == settled);
            entities.find_map(|entity| self.granted_to(entity, wanted, run))
        });
        match asker.directory {
            Some(_) => self.under_other_names(asker, wanted, source, run),
            None => source,
        }
    }

    /// What is left of `source` if a record under another name may be the asker's too.
    fn under_other_names(
        &self,
        asker: &Asker,
        wanted: Authorities,
        source: Option<Source<'a>>,
        run: &mut Run<'_>,
    ) -> Option<Source<'a>> {
        let other = match source {
            None => self.holder(wanted, |entity| asker.may_be(entity).is_some(), run),
            Some(Source::Record(winner)) => {
                let mut all = self
                    .profiles
                    .iter()
                    .flat_map(|profile| profile.with_records());
                let rival = all.find(|(profile, record)| {
                    let hides = profile::outranks(&profile.name, &winner.profile.name)
                        && !record.known().is_some_and(|held| held.any(wanted));
                    let revokes = profile.name == winner.profile.name
                        && record.changes().any(|change| change.removed().any(wanted));
                    (hides || revokes)
                        && asker.may_be(&record.entity) == Some(&winner.record.entity)
                });
                rival.map(|(_, record)| &record.entity)
            }
            Some(Source::Supposed) => None,
        };
        let claim =
            other.and_then(|it| Some(SameAccount(asker.may_be(it)?.clone(), it.name.clone())));
        match claim.is_some_and(|claim| run.suppose(&Doubt::new(claim, None))) {
            true => source.is_none().then_some(Source::Supposed),
            false => source,
        }
    }

    /// An entity that holds any of `wanted` and that `is_eligible`.
    pub(super) fn holder(
        &self,
        wanted: Authorities,
        is_eligible: impl Fn(&Entity) -> bool,
        run: &mut Run<'_>,
    ) -> Option<&'a Entity> {
        let grants = |profile: &&&Profile| profile.may_grant(wanted);
        let profiles = self.profiles.iter().filter(grants);
        let records = profiles.flat_map(|profile| &profile.records);
        let offering = records.filter(|record| record.possible().any(wanted));
        for entity in offering.map(|record| &record.entity) {
            if is_eligible(entity) && self.granted_to(entity, wanted, run).is_some() {
                return Some(entity);
            }
        }
        let mut open = self.open.iter();
        let open = open.find(|open| open.may_add.any(wanted) && is_eligible(&open.entity))?;
        run.suppose(&open.doubt(true, wanted))
            .then_some(&open.entity)
    }
}
