//! Applies commands in order, and files the records that are left.

use std::collections::BTreeMap;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::record::Entry;
use super::{Open, Profile, Record, Records, Shelf};
use crate::model::{Field, Guard, Name, Row, Settings, Table, Test};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::Value;
use crate::systems::oam::accounts::{Accounts, Entity, EntityKind};
use crate::systems::oam::edit::{Change, Edit};
use crate::systems::oam::profile;
use crate::systems::oam::settings::SecurityPolicy;
use crate::systems::objects::{Authorities, ObjectType};

/// A command that waits until all files are read, since a later one may say how names compare.
#[derive(Debug)]
pub(crate) enum Queued {
    Edit(Edit),
    /// A queue or topic is deleted, and the records on its name with it.
    Deletion(ObjectType, Name, Span),
}

struct Builder<'a> {
    accounts: &'a Accounts,
    settings: &'a Settings,
    diagnostics: &'a mut Diagnostics,
    /// A deleted record is `None`, so that the positions of the others stay.
    profiles: HashMap<(Shelf, Name), Vec<Option<Record>>>,
    positions: HashMap<(Shelf, Name, Entity), usize>,
    open: BTreeMap<Shelf, Vec<Row<Open>>>,
    serial: usize,
    guard: Guard,
}

pub(crate) fn apply(
    commands: Vec<(Queued, Guard)>,
    accounts: &Accounts,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Records {
    let mut builder = Builder {
        accounts,
        settings,
        diagnostics,
        profiles: HashMap::default(),
        positions: HashMap::default(),
        open: BTreeMap::new(),
        serial: 0,
        guard: Guard::default(),
    };
    for (serial, (command, guard)) in commands.into_iter().enumerate() {
        (builder.serial, builder.guard) = (serial, guard);
        match command {
            Queued::Edit(edit) => builder.edit(&edit),
            Queued::Deletion(object_type, name, span) => builder.delete(object_type, name, span),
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
    let is_open = edit.unread.is_some();
    let names_create = !matches!(on_class, Change::NOTHING | Change::Remove);
    let may_be_class = edit
        .profile
        .hole
        .as_ref()
        .is_some_and(|own| own.could_be(profile::CLASS));
    let mut parts = SmallVec::new();
    if edit.profile.text == profile::CLASS {
        parts.push((class, on_class));
        return parts;
    }
    if names_create || is_open || may_be_class {
        parts.push((class, on_class));
    }
    if !names_create || is_open || on_objects != Change::NOTHING {
        parts.push((objects, on_objects));
    }
    parts
}

fn profile_on(shelf: Shelf, named: &Value) -> Option<&str> {
    match shelf {
        Shelf { class: true, .. } => Some(profile::CLASS),
        _ if shelf.object_type == ObjectType::Qmgr => Some(profile::QMGR),
        _ => named.hole.is_none().then_some(&named.text),
    }
}

fn tests(shelf: Shelf, profile: &str) -> Vec<Test> {
    match shelf.class || shelf.object_type == ObjectType::Qmgr {
        true => Vec::new(),
        false => vec![(Field::Name, profile::pattern(profile))],
    }
}

impl Builder<'_> {
    fn edit(&mut self, edit: &Edit) {
        let unknowns = edit.unknowns().filter_map(Value::not_knowable);
        self.diagnostics.list.extend(unknowns);
        let types = ObjectType::ALL.into_iter();
        for object_type in types.filter(|own| edit.object_type.is_none_or(|named| named == *own)) {
            for (shelf, change) in parts(edit, object_type) {
                for (kind, name) in &edit.entities {
                    let entity = self.entity(*kind, name);
                    match profile_on(shelf, &edit.profile) {
                        Some(profile) if name.hole.is_none() && edit.unread.is_none() => {
                            self.store(shelf, profile, entity, change, edit.span);
                        }
                        _ => self.leave_open(shelf, edit, entity, name, change),
                    }
                }
            }
        }
    }

    fn stores_groups_only(&self) -> bool {
        self.accounts.security_policy() == SecurityPolicy::Group
    }

    /// Under `SecurityPolicy=group`, a command for a user edits the record of the user's primary group.
    fn entity(&mut self, kind: EntityKind, name: &Value) -> Entity {
        if name.hole.is_some() {
            return Entity::new(kind, name.text.clone());
        }
        let user = self.accounts.canonical(kind, &name.text);
        if kind != EntityKind::Principal || !self.stores_groups_only() {
            return Entity::new(kind, user);
        }
        if let Some(group) = self.accounts.primary_group(&user) {
            return Entity::new(EntityKind::Group, group.clone());
        }
        let message =
            format!("this edits the record of `{user}`'s primary group, which is not known");
        let help = format!(
            "give `--set mq.primary-group.{user}=GROUP`; until then it counts for `{user}` alone"
        );
        self.diagnostics
            .push(Diagnostic::new(Kind::LeftOut, name.span, message).help(help));
        Entity::new(kind, user)
    }

    fn entry(&self, change: Change, span: Span) -> Entry {
        Entry {
            change,
            span,
            serial: self.serial,
            guard: self.guard.clone(),
        }
    }

    fn store(&mut self, shelf: Shelf, profile: &str, entity: Entity, change: Change, span: Span) {
        let entry = self.entry(change, span);
        let records = self.profiles.entry((shelf, profile.into())).or_default();
        let position = self
            .positions
            .entry((shelf, profile.into(), entity.clone()));
        let position = *position.or_insert(records.len());
        if position == records.len() {
            records.reserve_exact(usize::from(records.is_empty()));
            records.push(None);
        }
        let Some(slot) = records.get_mut(position) else {
            return;
        };
        let held = slot.as_ref().and_then(Record::known).unwrap_or_default();
        if change == Change::NOTHING && !held.is_empty() && !shelf.class {
            let message =
                format!("this takes nothing away: {entity} keeps `{held}` on `{profile}`");
            let remark = Diagnostic::new(Kind::Remark("idle-authority"), span, message);
            self.diagnostics
                .push(remark.help("to empty a record, use `-all` or `AUTHRMV(ALL)`"));
        }
        match change {
            Change::Remove if slot.is_none() && self.open.is_empty() && !self.settings.fragment => {
                let message = format!("the files give {entity} no record on `{profile}` to remove");
                self.diagnostics
                    .push(Diagnostic::new(Kind::Notice, span, message));
            }
            Change::Remove => remove(slot, entry),
            Change::Set { .. } => slot.get_or_insert_with(|| Record::new(entity)).push(entry),
        }
    }

    fn delete(&mut self, object_type: ObjectType, name: Name, span: Span) {
        let entry = self.entry(Change::Remove, span);
        let records = self.profiles.get_mut(&(Shelf::objects(object_type), name));
        for slot in records.into_iter().flatten() {
            remove(slot, entry.clone());
        }
    }

    fn leave_open(
        &mut self,
        shelf: Shelf,
        edit: &Edit,
        entity: Entity,
        name: &Value,
        change: Change,
    ) {
        let Some((unknown, hole)) = edit
            .unknowns()
            .find_map(|own| Some((own, own.hole.as_ref()?)))
        else {
            return;
        };
        let all = shelf.object_type.authorities();
        let may_revoke = edit.unread.as_ref().is_some_and(|own| own.may_revoke);
        let may_grant = edit.unread.as_ref().is_some_and(|own| own.may_grant);
        let profile = profile_on(shelf, &edit.profile);
        let tests = match (profile, &edit.profile.hole) {
            (Some(profile), _) => tests(shelf, profile),
            (None, hole) => hole.as_deref().map(profile::reach).unwrap_or_default(),
        };
        let mut name = Value {
            text: entity.name,
            ..name.clone()
        };
        let mut kind = entity.kind;
        if let Some(hole) = &mut name.hole {
            let is_primary_group = kind == EntityKind::Principal && self.stores_groups_only();
            if is_primary_group || self.accounts.folds() {
                hole.before.clear();
                hole.after.clear();
            }
            if is_primary_group {
                kind = EntityKind::Group;
            }
        }
        let open = Open {
            kind,
            name,
            profile: profile.map(Name::from),
            may_add: if may_grant { all } else { change.added() },
            may_remove: if may_revoke { all } else { change.removed() },
            adds: if may_revoke {
                Authorities::NONE
            } else {
                change.added()
            },
            may_store: change != Change::Remove,
            may_delete: may_revoke || change == Change::Remove,
            serial: self.serial,
            span: edit.span,
            unknown: unknown.text.clone(),
            remedy: hole.remedy(),
        };
        self.open
            .entry(shelf)
            .or_default()
            .push(Row::new(tests, open, Some(edit.span)));
    }

    fn finish(self) -> Records {
        drop(self.positions);
        let mut shelves: BTreeMap<Shelf, Vec<Row<Profile>>> = BTreeMap::new();
        for ((shelf, name), records) in self.profiles {
            let mut records: Vec<Record> = records.into_iter().flatten().collect();
            records.shrink_to_fit();
            records.sort_unstable_by(|a, b| a.entity.cmp(&b.entity));
            let Some(origin) = records.first().map(Record::span) else {
                continue;
            };
            let possible = records
                .iter()
                .fold(Authorities::NONE, |all, own| all | own.possible());
            let tests = tests(shelf, &name);
            let profile = Profile {
                name,
                records,
                possible,
            };
            shelves
                .entry(shelf)
                .or_default()
                .push(Row::new(tests, profile, Some(origin)));
        }
        let ranked = shelves.into_iter().map(|(shelf, mut rows)| {
            rows.sort_by_cached_key(|row| profile::rank(&row.value.name));
            (shelf, Table::new(rows))
        });
        let open = self.open.into_iter();
        Records {
            profiles: ranked.collect(),
            open: open
                .map(|(shelf, rows)| (shelf, Table::new(rows)))
                .collect(),
        }
    }
}

fn remove(slot: &mut Option<Record>, entry: Entry) {
    match slot {
        Some(record) if !entry.guard.is_certain() => record.push(entry),
        _ => *slot = None,
    }
}
