//! Commands of which the files give only a part, such as one for the group `$GROUP`.
//!
//! They are not applied. Each is kept with the most that it could do, and raises a doubt wherever
//! that could turn an entity's answer.

use super::Winner;
use crate::model::{Doubt, Name};
use crate::source::Span;
use crate::syntax::mq::Value;
use crate::systems::oam::accounts::{Entity, EntityKind};
use crate::systems::oam::profile;
use crate::systems::objects::Authorities;

#[derive(Clone, Debug)]
pub(crate) struct Open {
    pub kind: EntityKind,
    pub name: Value,
    /// `None` if the files do not give it.
    pub profile: Option<Name>,
    pub may_add: Authorities,
    pub may_remove: Authorities,
    /// What it adds for certain, to whichever record it edits.
    pub adds: Authorities,
    pub may_store: bool,
    pub may_delete: bool,
    pub serial: usize,
    pub span: Span,
    /// The first value that is not known, and what would make it so.
    pub unknown: Name,
    pub remedy: String,
}

impl Open {
    /// The entity, if the files give it.
    pub fn entity(&self) -> Option<Entity> {
        let is_known = self.name.hole.is_none();
        is_known.then(|| Entity::new(self.kind, self.name.text.clone()))
    }

    pub fn may_name(&self, entity: &Entity) -> bool {
        self.kind == entity.kind
            && match &self.name.hole {
                Some(hole) => hole.could_be(&entity.name),
                None => self.name.text == entity.name,
            }
    }

    /// Whether it could turn the answer of an entity for which `winner` now decides.
    ///
    /// `hidden_grant` says that a less specific record of the entity may grant what is wanted.
    pub(super) fn may_turn(
        &self,
        winner: Option<&Winner<'_>>,
        wanted: Authorities,
        hidden_grant: bool,
    ) -> bool {
        let Some(winner) = winner else {
            return self.may_add.any(wanted);
        };
        let own = self.profile.as_deref();
        let named = winner.reading.entry.change;
        let is_overruled = winner.reading.entry.serial > self.serial
            && (named.added().any(wanted) || (wanted - named.removed()).is_empty());
        let edits_it = own.is_none_or(|own| own == winner.profile.name) && !is_overruled;
        let outranks_it = own.map_or(profile::is_generic(&winner.profile.name), |own| {
            profile::contest(own, &winner.profile.name).first_wins
        });
        match winner.reading.grants {
            true => {
                (edits_it && self.may_remove.any(wanted))
                    || (outranks_it && self.may_store && !self.adds.any(wanted))
            }
            false => {
                ((edits_it || outranks_it) && self.may_add.any(wanted))
                    || (edits_it && self.may_delete && hidden_grant)
            }
        }
    }

    pub(super) fn doubt(&self, grants: bool, wanted: Authorities) -> Doubt {
        let word = wanted.words().next().unwrap_or_default();
        let effect = match grants {
            true => format!("grants {word} here"),
            false => format!("takes {word} away here"),
        };
        let whether = format!("the command with `{}` {effect}", self.unknown);
        Doubt::new(whether, &self.remedy, Some(self.span))
    }
}
