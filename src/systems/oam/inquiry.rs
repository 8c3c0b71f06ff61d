//! The questions that IBM's `dspmqaut` and `dmpmqaut` put to the authority records.

use super::accounts::{Asker, Entity, EntityKind};
use super::records::{Matching, Open, Profile, Shelf};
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
    fn asker_of(&self, Entity { kind, name }: &Entity) -> Asker {
        match kind {
            EntityKind::Principal => self.accounts.asker(name, None),
            _ => self.accounts.asker("", Some(std::slice::from_ref(name))),
        }
    }

    /// Whether the entity holds every authority, whatever the records say.
    pub fn holds_everything(&self, entity: &Entity) -> bool {
        let asker = self.asker_of(entity);
        self.accounts.privileged_entity(&asker).is_some()
    }

    /// Whether nobody gave the groups of the selected user, and one could give more than `held`.
    pub fn unknown_groups_may_add(&self, selection: &Selection, held: Authorities) -> bool {
        let Some(entity) = &selection.entity else {
            return false;
        };
        let asker = self.asker_of(entity);
        let everyone = Selection {
            entity: None,
            name: selection.name.clone(),
            ..*selection
        };
        self.select(&everyone).records.iter().any(|record| {
            self.accounts.may_join(&asker, &record.entity) && !(record.held - held).is_empty()
        })
    }

    pub fn select(&self, selection: &Selection) -> Found<'_> {
        let entities = selection.entity.as_ref().map(|entity| {
            let name = self.accounts.canonical(entity.kind, &entity.name);
            match selection.scope {
                Scope::Cumulative => self.asker_of(entity).entities.into_vec(),
                _ => vec![Entity::new(entity.kind, name)],
            }
        });
        let mut found = Found::default();
        let named = selection.object_type.as_ref();
        for &object_type in named.map_or(&ObjectType::ALL[..], std::slice::from_ref) {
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
        let matching = self.selected_by_name(shelf, selection);
        let mut records = Vec::new();
        match entities {
            Some(entities) => records.extend(
                entities
                    .iter()
                    .flat_map(|entity| matching.records_of(entity)),
            ),
            None => records.extend(
                matching
                    .profiles
                    .iter()
                    .copied()
                    .flat_map(Profile::with_records),
            ),
        }
        let bears = |open: &&Open| {
            entities.is_none_or(|all| all.iter().any(|entity| open.may_name(entity)))
        };
        let open = matching.open.iter().copied().find(bears);
        let conditional = records.iter().find(|(_, record)| record.known().is_none());
        let conditional = conditional.map(|(_, record)| record.span);
        let unsettled = open.map(|open| open.span).or(conditional);
        found.unsettled = found.unsettled.or(unsettled);
        if let (Some(entities), Scope::Cumulative) = (entities, selection.scope) {
            let winner = |entity| matching.most_specific(entity);
            records = entities.iter().filter_map(winner).collect();
        }
        for (profile, record) in records {
            found.records.extend(record.known().map(|held| Stored {
                object_type: shelf.object_type,
                profile: &profile.name,
                entity: self.accounts.in_full(&record.entity),
                held,
            }));
        }
    }

    fn selected_by_name(&self, shelf: Shelf, selection: &Selection) -> Matching<'_> {
        let profiles = self.records.profiles(shelf);
        let Some(name) = selection.name.as_deref() else {
            return Matching {
                profiles: profiles.collect(),
                open: self.records.open(shelf).collect(),
            };
        };
        let is_class = name.eq_ignore_ascii_case(profile::CLASS);
        // These shelves have one profile each, which no name of an object matches.
        let is_wanted = match shelf.object_type {
            _ if shelf.class => is_class || selection.scope == Scope::Cumulative,
            _ if is_class => false,
            ObjectType::Qmgr => {
                selection.object_type.is_some() || name.eq_ignore_ascii_case(profile::QMGR)
            }
            _ => true,
        };
        if !is_wanted {
            return Matching::default();
        }
        let mut matching = self.records.matching(shelf, name);
        let is_literal = selection.scope == Scope::Exact || profile::is_generic(name);
        if is_literal && shelf.sole_profile().is_none() {
            matching.profiles = profiles.filter(|profile| profile.name == name).collect();
        }
        matching
    }
}
