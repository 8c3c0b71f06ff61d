//! What the files state of each record, for a command that is to make the same one elsewhere.

use foldhash::HashMap;

use super::records::rows;
use super::{Accounts, Entity, Oam, Shelf};
use crate::model::{Name, Test};
use crate::systems::objects::Authorities;

/// The fullest name that the files give each entity, where names have several forms.
#[derive(Default)]
pub(super) struct FullNames(HashMap<Entity, Name>);

impl FullNames {
    pub fn of(accounts: &Accounts, named: impl Iterator<Item = Entity>) -> Self {
        let mut names: HashMap<Entity, Name> = HashMap::default();
        for Entity { kind, name } in named.take_while(|_| accounts.folds()) {
            let entity = Entity::new(kind, accounts.canonical(kind, &name));
            let fullest = names.entry(entity).or_default();
            if name.len() > fullest.len() {
                *fullest = name;
            }
        }
        Self(names)
    }
}

/// The most that commands may do to a record, of which the files give only a part.
#[derive(Clone, Copy, Default)]
pub(crate) struct Leeway {
    pub may_add: Authorities,
    pub may_remove: Authorities,
    pub may_store: bool,
    pub may_delete: bool,
}

impl Oam {
    /// With its domain or distinguished name, and in the case, that the files give it.
    pub fn as_written(&self, entity: &Entity) -> Entity {
        let name = self.full_names.0.get(entity).unwrap_or(&entity.name);
        Entity::new(entity.kind, name.clone())
    }

    /// `reaches` tells whether names that pass some tests may be those of the record's profile.
    pub fn leeway(
        &self,
        shelf: Shelf,
        entity: &Entity,
        reaches: impl Fn(&[Test]) -> bool,
    ) -> Leeway {
        let all = rows(&self.records.open, shelf);
        let bearing = all.filter(|row| row.value.may_name(entity) && reaches(&row.tests));
        bearing.fold(Leeway::default(), |sum, row| Leeway {
            may_add: sum.may_add | row.value.may_add,
            may_remove: sum.may_remove | row.value.may_remove,
            may_store: sum.may_store || row.value.may_store,
            may_delete: sum.may_delete || row.value.may_delete,
        })
    }
}
