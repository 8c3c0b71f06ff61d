//! The questions that IBM's `dspmqaut` and `dmpmqaut` put to the authority records.

use super::accounts::{Asker, Entity, EntityKind};
use super::records::{Profile, Record, Shelf};
use super::{Oam, profile};
use crate::source::Span;
use crate::systems::objects::{Authorities, ObjectType};

/// Which records are wanted. What is `None` narrows nothing.
#[derive(Debug)]
pub(crate) struct Selection {
    pub object_type: Option<ObjectType>,
    pub name: Option<String>,
    pub entity: Option<Entity>,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Scope {
    /// Every profile that matches the name.
    Matching,
    /// The profile that is spelt like the name.
    Exact,
    /// What makes up the entity's authority: the most specific record of it and of each of its groups.
    Cumulative,
}

#[derive(Debug)]
pub(crate) struct Stored<'a> {
    pub object_type: ObjectType,
    pub profile: &'a str,
    /// In the long form, where the files use one.
    pub entity: Entity,
    pub held: Authorities,
}

#[derive(Debug, Default)]
pub(crate) struct Found<'a> {
    pub records: Vec<Stored<'a>>,
    /// A command that may bear on the answer, and rests on something that the files do not give.
    pub unsettled: Option<Span>,
}

impl Oam {
    fn asker_of(&self, entity: &Entity) -> Asker {
        match entity.kind {
            EntityKind::Principal => self.accounts.asker(&entity.name, None),
            _ => self
                .accounts
                .asker("", Some(std::slice::from_ref(&entity.name))),
        }
    }

    /// Whether the entity holds every authority, whatever the records say.
    pub fn holds_everything(&self, entity: &Entity) -> bool {
        let asker = self.asker_of(entity);
        asker
            .entities
            .iter()
            .any(|own| self.accounts.is_privileged(own))
    }

    /// Whether nobody gave the groups of the selected user, and one could give more than `held`.
    pub fn unknown_groups_may_add(&self, selection: &Selection, held: Authorities) -> bool {
        let Some(asker) = selection.entity.as_ref().map(|own| self.asker_of(own)) else {
            return false;
        };
        let everyone = Selection {
            entity: None,
            name: selection.name.clone(),
            ..*selection
        };
        let adds =
            |own: &Stored<'_>| self.may_join(&asker, &own.entity) && !(own.held - held).is_empty();
        self.select(&everyone).records.iter().any(adds)
    }

    pub fn select(&self, selection: &Selection) -> Found<'_> {
        let entities: Option<Vec<Entity>> = selection.entity.as_ref().map(|entity| match selection
            .scope
        {
            Scope::Cumulative => self.asker_of(entity).entities.into_vec(),
            _ => vec![Entity::new(
                entity.kind,
                self.accounts.canonical(entity.kind, &entity.name),
            )],
        });
        let mut found = Found::default();
        let types = ObjectType::ALL.into_iter();
        for object_type in
            types.filter(|own| selection.object_type.is_none_or(|wanted| wanted == *own))
        {
            for shelf in [Shelf::objects(object_type), Shelf::class(object_type)] {
                self.select_on(shelf, selection, entities.as_deref(), &mut found);
            }
        }
        found
    }

    fn select_on<'a>(
        &'a self,
        shelf: Shelf,
        selection: &Selection,
        entities: Option<&[Entity]>,
        found: &mut Found<'a>,
    ) {
        let name = selection.name.as_deref();
        let is_class = name.is_some_and(|name| name.eq_ignore_ascii_case(profile::CLASS));
        // These shelves have one profile each, which no name of an object matches.
        let is_wanted = match name {
            None => true,
            Some(_) if shelf.class => is_class || selection.scope == Scope::Cumulative,
            Some(_) if is_class => false,
            Some(name) if shelf.object_type == ObjectType::Qmgr => {
                selection.object_type.is_some() || name.eq_ignore_ascii_case(profile::QMGR)
            }
            Some(_) => true,
        };
        if !is_wanted {
            return;
        }
        let name = name.filter(|_| !shelf.class && shelf.object_type != ObjectType::Qmgr);
        let mut matching = self.records.matching(shelf, name.unwrap_or_default());
        match name {
            Some(name) if selection.scope == Scope::Exact || profile::is_generic(name) => {
                let rows = self.records.rows(shelf).iter();
                matching.profiles = rows
                    .map(|row| &row.value)
                    .filter(|own| own.name == name)
                    .collect();
            }
            Some(_) => {}
            None => {
                matching.profiles = self
                    .records
                    .rows(shelf)
                    .iter()
                    .map(|row| &row.value)
                    .collect();
                matching.open = self
                    .records
                    .open(shelf)
                    .iter()
                    .map(|row| &row.value)
                    .collect();
            }
        }
        let all: Vec<(&Profile, &Record)> = match entities {
            Some(entities) => entities
                .iter()
                .flat_map(|own| matching.records_of(own))
                .collect(),
            None => {
                let profiles = matching.profiles.iter();
                profiles
                    .flat_map(|&own| own.records.iter().map(move |record| (own, record)))
                    .collect()
            }
        };
        let mut open = matching.open.iter();
        let open =
            open.find(|open| entities.is_none_or(|all| all.iter().any(|own| open.may_name(own))));
        let conditional = all.iter().find(|(_, record)| record.known().is_none());
        let conditional = conditional.map(|(_, record)| record.span());
        found.unsettled = found
            .unsettled
            .or(open.map(|open| open.span))
            .or(conditional);
        let chosen = match entities.filter(|_| selection.scope == Scope::Cumulative) {
            Some(entities) => entities
                .iter()
                .filter_map(|own| matching.most_specific(own))
                .collect(),
            None => all,
        };
        found
            .records
            .extend(chosen.into_iter().filter_map(|(profile, record)| {
                Some(Stored {
                    object_type: shelf.object_type,
                    profile: &profile.name,
                    entity: self.accounts.in_full(&record.entity),
                    held: record.known()?,
                })
            }));
    }
}
