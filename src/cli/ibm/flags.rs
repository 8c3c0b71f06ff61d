//! The flags that `dspmqaut` and `dmpmqaut` share.

use super::Refused;
use crate::systems::oam::edit::setmqaut::Fault;
use crate::systems::oam::{Entity, EntityKind, Scope, Selection, profile};
use crate::systems::objects::ObjectType;

pub(super) struct Flags {
    pub selection: Selection,
    switches: Vec<String>,
}

impl Flags {
    /// `switches` are the command's flags that take no value.
    pub fn read(words: &[String], switches: &[&str]) -> Result<Self, Refused> {
        let (mut qmgr, mut service, mut name, mut object_type, mut entity) =
            (None, None, None, None, None);
        let mut given = Vec::new();
        let mut words = words.iter();
        while let Some(flag) = words.next() {
            let slot = match flag.as_str() {
                "-m" => &mut qmgr,
                "-s" => &mut service,
                "-n" => &mut name,
                "-t" => &mut object_type,
                "-p" | "-g" => &mut entity,
                switch if switches.contains(&switch) => {
                    given.push(flag.clone());
                    continue;
                }
                _ => return Err(bad_arguments(format!("unexpected argument `{flag}`"))),
            };
            let value = words
                .next()
                .ok_or_else(|| bad_arguments(format!("`{flag}` needs a value after it")))?;
            if let Some((earlier, _)) = slot.replace((flag, value)) {
                return Err(bad_arguments(format!("`{flag}` cannot follow `{earlier}`")));
            }
        }
        let object_type = object_type.map(|(_, word)| {
            let known = || ObjectType::ALL.map(ObjectType::word).join(", ");
            let invalid = || format!("unknown object type `{word}`; expected one of: {}", known());
            ObjectType::parse(word).ok_or_else(|| Refused(Fault::TypeInvalid, invalid()))
        });
        let object_type = object_type.transpose()?;
        if let Some((_, name)) = name.filter(|(_, name)| !name.eq_ignore_ascii_case(profile::CLASS))
        {
            profile::check(object_type.unwrap_or(ObjectType::Queue), name)
                .map_err(|fault| Refused(Fault::ProfileInvalid, fault))?;
        }
        let selection = Selection {
            object_type,
            name: name.map(|(_, name)| name.clone()),
            entity: entity.map(|(flag, name)| match flag.as_str() {
                "-g" => Entity::new(EntityKind::Group, name),
                _ => Entity::new(EntityKind::Principal, name),
            }),
            scope: Scope::Matching,
        };
        Ok(Self {
            selection,
            switches: given,
        })
    }

    pub fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|given| given == switch)
    }

    /// Asks for all that one entity holds on one object, which the flags must then name.
    pub fn cumulate(&mut self) -> Result<(ObjectType, Entity), Refused> {
        let selection = &mut self.selection;
        let lacks = |fault, what: &str| Refused(fault, format!("this command names no {what}"));
        let object_type = selection
            .object_type
            .ok_or_else(|| lacks(Fault::TypeMissing, "object type; add `-t TYPE`"))?;
        if selection.name.is_none() && object_type != ObjectType::Qmgr {
            return Err(lacks(Fault::NameMissing, "object; add `-n NAME`"));
        }
        let entity = match &selection.entity {
            Some(entity) if !entity.name.trim().is_empty() => entity.clone(),
            _ => {
                return Err(lacks(
                    Fault::EntityMissing,
                    "entity; add `-p USER` or `-g GROUP`",
                ));
            }
        };
        selection.scope = Scope::Cumulative;
        Ok((object_type, entity))
    }
}

pub(super) fn bad_arguments(message: String) -> Refused {
    Refused(Fault::Arguments, message)
}
