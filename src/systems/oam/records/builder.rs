//! Applies commands in order, and files the records that are left.

use std::collections::BTreeMap;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::cause::{self, Cause};
use super::record::Revision;
use super::{Open, Profile, Record, Records, Shelf};
use crate::model::{Doubt, Field, Guard, Name, Row, Table, Test};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::{Unknown, Value};
use crate::systems::oam::edit::{Change, Edit, unbounded};
use crate::systems::oam::{Accounts, Entity, EntityKind, SecurityPolicy, profile};
use crate::systems::objects::{Authorities, Expression, ObjectType};

/// A command that waits until all files are read, since a later one may say how names compare.
#[derive(Debug)]
pub(crate) enum Queued {
    Edit(Edit),
    /// The most that some unread text could do.
    Unread(Edit),
    /// A queue or topic is deleted, and the records on its name with it.
    Deletion(ObjectType, Name, Span),
}

impl Queued {
    pub fn span(&self) -> Span {
        match self {
            Self::Edit(edit) | Self::Unread(edit) => edit.span,
            Self::Deletion(.., span) => *span,
        }
    }

    /// Those whose names the files give, as they spell them.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let named = match self {
            Self::Edit(edit) => edit.entities.as_slice(),
            Self::Unread(_) | Self::Deletion(..) => &[],
        };
        let known = named.iter().filter(|(_, name)| name.hole.is_none());
        known.map(|(kind, name)| Entity::new(*kind, name.text.clone()))
    }
}

struct Builder<'a> {
    accounts: &'a Accounts,
    is_fragment: bool,
    diagnostics: &'a mut Diagnostics,
    /// A deleted record is `None`, so that the positions of the others stay.
    profiles: HashMap<(Shelf, Name), Vec<Option<Record>>>,
    positions: HashMap<(Shelf, Name, Entity), usize>,
    open: BTreeMap<Shelf, Vec<Row<Open>>>,
}

pub(crate) fn apply(
    commands: Vec<(Queued, Guard)>,
    accounts: &Accounts,
    is_fragment: bool,
    diagnostics: &mut Diagnostics,
) -> Records {
    let mut builder = Builder {
        accounts,
        is_fragment,
        diagnostics,
        profiles: HashMap::default(),
        positions: HashMap::default(),
        open: BTreeMap::new(),
    };
    for (serial, (command, guard)) in commands.into_iter().enumerate() {
        let revision = |change, span| Revision {
            change,
            span,
            serial,
            guard: guard.clone(),
        };
        match command {
            Queued::Edit(edit) => {
                let unknowns = edit.unknowns().filter_map(Value::not_knowable);
                builder.diagnostics.list.extend(unknowns);
                builder.edit(&edit, &Cause::Value, |change| revision(change, edit.span));
            }
            Queued::Unread(edit) => {
                builder.edit(&edit, &Cause::Unread, |change| revision(change, edit.span))
            }
            Queued::Deletion(object_type, name, span) => {
                let key = (Shelf::objects(object_type), name);
                for slot in builder.profiles.get_mut(&key).into_iter().flatten() {
                    remove(slot, revision(Change::Remove, span));
                }
            }
        }
    }
    builder.finish()
}

/// `crt` belongs to a whole type, so it goes to `@class` whichever profile a command names.
fn parts(edit: &Edit, object_type: ObjectType) -> SmallVec<[(Shelf, Change); 2]> {
    let (objects, class) = (Shelf::objects(object_type), Shelf::class(object_type));
    let only = |mask: Authorities| match edit.change {
        Change::Remove => Change::Remove,
        Change::Set { add, remove } => Change::Set {
            add: add & mask & object_type.authorities(),
            remove: remove & mask & object_type.authorities(),
        },
    };
    let (on_objects, on_class) = (only(Authorities::ALL), only(Authorities::CRT));
    if edit.profile.text == profile::CLASS {
        return smallvec![(class, on_class)];
    }
    let is_open = edit.unread.is_some();
    let names_create = !matches!(on_class, Change::NOTHING | Change::Remove);
    let hole = edit.profile.hole.as_ref();
    let mut parts = SmallVec::new();
    if names_create || is_open || hole.is_some_and(|hole| hole.could_be(profile::CLASS)) {
        parts.push((class, on_class));
    }
    if !names_create || is_open || on_objects != Change::NOTHING {
        parts.push((objects, on_objects));
    }
    parts
}

/// `None` if the files do not give it.
fn profile_on(shelf: Shelf, named: &Value) -> Option<&str> {
    let known = named.hole.is_none().then_some(named.text.as_str());
    shelf.sole_profile().or(known)
}

fn unknown_primary_group(user: &str) -> Expression {
    Expression {
        text: format!("primary group of {user}").into(),
        hole: Unknown {
            variable: None,
            before: Name::default(),
            after: Name::default(),
        },
    }
}

fn tests(shelf: Shelf, profile: &str) -> Vec<Test> {
    match shelf.sole_profile() {
        Some(_) => Vec::new(),
        None => vec![(Field::Name, profile::pattern(profile))],
    }
}

impl Builder<'_> {
    fn edit(&mut self, edit: &Edit, cause: &Cause, revision: impl Fn(Change) -> Revision) {
        let named = edit.object_type.as_ref();
        for &object_type in named.map_or(&ObjectType::ALL[..], std::slice::from_ref) {
            for (shelf, change) in parts(edit, object_type) {
                for (kind, name) in &edit.entities {
                    let (entity, hole) = self.entity(*kind, name);
                    if hole.is_none() && self.is_stand_in(&entity) {
                        let group = unknown_primary_group(&entity.name);
                        let target = (
                            Entity::new(EntityKind::Group, group.text.clone()),
                            Some(group.hole.clone().into()),
                        );
                        let why = (group, Cause::PrimaryGroup(entity.name.clone()));
                        self.leave_open(shelf, edit, target, why, revision(change));
                    }
                    match profile_on(shelf, &edit.profile) {
                        Some(profile) if hole.is_none() && edit.unread.is_none() => {
                            self.store(shelf, profile, entity, revision(change));
                        }
                        _ if let Some(unknown) = edit.unknowns().find_map(Expression::verbatim) => {
                            let why = (unknown, cause.clone());
                            self.leave_open(shelf, edit, (entity, hole), why, revision(change));
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    /// Under `SecurityPolicy=group`, a command for a user edits the record of the user's primary group.
    fn entity(&mut self, kind: EntityKind, name: &Value) -> (Entity, Option<Box<Unknown>>) {
        let is_for_group =
            kind == EntityKind::Principal && self.accounts.security_policy == SecurityPolicy::Group;
        if name.hole.is_some() {
            // The known ends of a name say nothing of its primary group, or of its folded form.
            let (kind, name) = match is_for_group {
                true => (EntityKind::Group, unbounded(name)),
                false if self.accounts.folds() => (kind, unbounded(name)),
                false => (kind, name.clone()),
            };
            return (Entity::new(kind, name.text), name.hole);
        }
        let user = self.accounts.canonical(kind, &name.text);
        if !is_for_group {
            return (Entity::new(kind, user), None);
        }
        if let Some(group) = self.accounts.primary_group(&user) {
            return (Entity::new(EntityKind::Group, group.clone()), None);
        }
        let message =
            format!("this edits the record of `{user}`'s primary group, which is not known");
        let unread = Diagnostic::unread_narrowly(name.span, message);
        (self.diagnostics).push(unread.help(cause::primary_group_remedy(&user)));
        (Entity::new(kind, user), None)
    }

    /// Whether the entity stands for a primary group that is not known.
    fn is_stand_in(&self, entity: &Entity) -> bool {
        entity.kind == EntityKind::Principal
            && self.accounts.security_policy == SecurityPolicy::Group
    }

    /// What a command takes from one group, it may take from a user whose primary group is not known.
    fn revoke_from_stand_ins(&mut self, key: &(Shelf, Name), entity: &Entity, revision: &Revision) {
        let change = match revision.change {
            _ if self.accounts.security_policy != SecurityPolicy::Group => return,
            Change::Set { remove, .. } if remove.is_empty() => return,
            Change::Set { remove, .. } => Change::Set {
                add: Authorities::NONE,
                remove,
            },
            Change::Remove => Change::Remove,
        };
        for record in self.profiles.get_mut(key).into_iter().flatten().flatten() {
            // One such doubt does as much as many.
            let repeats = |last: &Revision| last.change == change && !last.guard.is_certain();
            if record.entity.kind == EntityKind::Principal
                && record.entity != *entity
                && !record.history.last().is_some_and(repeats)
            {
                let claim = cause::Unsettled::EditsPrimaryGroup(record.entity.name.clone());
                let guard = revision
                    .guard
                    .and(Doubt::new(claim, Some(revision.span)), true);
                record.push(Revision {
                    change,
                    guard,
                    ..*revision
                });
            }
        }
    }

    fn store(&mut self, shelf: Shelf, profile: &str, entity: Entity, revision: Revision) {
        let Revision { change, span, .. } = revision;
        let place = (shelf, profile.into());
        self.revoke_from_stand_ins(&place, &entity, &revision);
        let records = self.profiles.entry(place).or_default();
        let key = (shelf, profile.into(), entity.clone());
        let position = *self.positions.entry(key).or_insert(records.len());
        if position == records.len() {
            records.reserve_exact(usize::from(records.is_empty()));
            records.push(None);
        }
        let Some(slot) = records.get_mut(position) else {
            return;
        };
        if change == Change::NOTHING
            && let Some(held) = slot.as_ref().and_then(Record::known)
            && !held.is_empty()
            && !shelf.class
        {
            let message =
                format!("this takes nothing away: {entity} keeps `{held}` on `{profile}`");
            let remark = Diagnostic::new(Kind::Remark("idle-authority"), span, message);
            self.diagnostics
                .push(remark.help("to empty a record, use `-all` or `AUTHRMV(ALL)`"));
        }
        match change {
            Change::Remove if slot.is_none() && self.open.is_empty() && !self.is_fragment => {
                let message = format!("the files give {entity} no record on `{profile}` to remove");
                self.diagnostics.push(Diagnostic::notice(span, message));
            }
            Change::Remove => remove(slot, revision),
            Change::Set { .. } => {
                let record = slot.get_or_insert_with(|| Record::new(entity, span));
                record.push(revision);
            }
        }
    }

    fn leave_open(
        &mut self,
        shelf: Shelf,
        edit: &Edit,
        (entity, entity_hole): (Entity, Option<Box<Unknown>>),
        (unknown, cause): (Expression, Cause),
        revision: Revision,
    ) {
        let (all, change) = (shelf.object_type.authorities(), revision.change);
        let may_revoke = edit.unread.as_ref().is_some_and(|unread| unread.may_revoke);
        let may_grant = edit.unread.as_ref().is_some_and(|unread| unread.may_grant);
        let profile = profile_on(shelf, &edit.profile);
        let tests = match (profile, &edit.profile.hole) {
            (Some(profile), _) => tests(shelf, profile),
            (None, hole) => hole.as_deref().map_or(Vec::new(), profile::reach),
        };
        let open = Open {
            entity,
            entity_hole,
            profile: profile.map(Name::from),
            may_add: if may_grant { all } else { change.added() },
            may_remove: if may_revoke { all } else { change.removed() },
            adds: match may_revoke {
                true => Authorities::NONE,
                false => change.added(),
            },
            may_store: change != Change::Remove,
            may_delete: may_revoke || change == Change::Remove,
            serial: revision.serial,
            span: edit.span,
            unknown,
            cause,
        };
        let rows = self.open.entry(shelf).or_default();
        rows.push(Row::new(tests, open, Some(edit.span)));
    }

    fn finish(self) -> Records {
        drop(self.positions);
        let mut shelves: BTreeMap<Shelf, Vec<Row<Profile>>> = BTreeMap::new();
        for ((shelf, name), records) in self.profiles {
            let mut records: Vec<Record> = records.into_iter().flatten().collect();
            records.shrink_to_fit();
            records.sort_unstable_by(|a, b| a.entity.cmp(&b.entity));
            let Some(origin) = records.first().map(|first| first.span) else {
                continue;
            };
            let tests = tests(shelf, &name);
            let profile = Profile {
                name,
                possible: records.iter().map(Record::possible).collect(),
                records,
            };
            let rows = shelves.entry(shelf).or_default();
            rows.push(Row::new(tests, profile, Some(origin)));
        }
        for rows in shelves.values_mut() {
            rows.sort_by_cached_key(|row| profile::rank(&row.value.name));
        }
        Records {
            profiles: tables(shelves),
            open: tables(self.open),
        }
    }
}

fn tables<T>(shelves: BTreeMap<Shelf, Vec<Row<T>>>) -> BTreeMap<Shelf, Table<T>> {
    let table = |(shelf, rows)| (shelf, Table::new(rows));
    shelves.into_iter().map(table).collect()
}

fn remove(slot: &mut Option<Record>, revision: Revision) {
    match slot {
        Some(record) if !revision.guard.is_certain() => record.push(revision),
        _ => *slot = None,
    }
}
