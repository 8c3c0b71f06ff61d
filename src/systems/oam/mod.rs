//! The object authority manager of MQ on Linux, Unix and Windows: its records answer one check.

pub(crate) mod accounts;
pub(crate) mod administration;
mod authorize;
pub(crate) mod edit;
pub(crate) mod inquiry;
pub(crate) mod profile;
pub(crate) mod records;
pub(crate) mod settings;
pub(crate) mod topic_access;

use self::accounts::{Accounts, Entity};
use self::records::{Queued, Records, Shelf};
use self::topic_access::LooseGrants;
use crate::model::{Guard, Settings};
use crate::source::Diagnostics;
use crate::systems::objects::topics::TopicTree;
use crate::systems::objects::{ObjectType, Objects, Platform};

pub(crate) struct Oam {
    pub accounts: Accounts,
    pub records: Records,
    /// Where no file defines topic objects, those that the records name make the tree.
    pub topics: TopicTree,
    pub loose_topic_grants: LooseGrants,
}

impl Oam {
    /// Applies the commands in order.
    pub fn new(
        commands: Vec<(Queued, Guard)>,
        objects: &Objects,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let named = commands.iter().flat_map(|(command, _)| match command {
            Queued::Edit(edit) => edit.entities.as_slice(),
            Queued::Deletion(..) => &[],
        });
        let named = named.filter(|(_, name)| name.hole.is_none());
        let named = named.map(|(kind, name)| Entity::new(*kind, name.text.clone()));
        let accounts = Accounts::new(settings, objects, named);
        let records = records::apply(commands, &accounts, settings, diagnostics);
        let named = topic_objects(&records);
        let topics = TopicTree::new(&objects.topics, named, settings, Platform::Multiplatforms);
        Self {
            loose_topic_grants: topic_access::loose_grants(&records, &topics),
            accounts,
            records,
            topics,
        }
    }
}

/// The topic objects that records name without a wildcard.
fn topic_objects(records: &Records) -> impl Iterator<Item = &str> {
    let shelf = Shelf::objects(ObjectType::Topic);
    let stored = records
        .rows(shelf)
        .iter()
        .map(|row| row.value.name.as_str());
    let open = records
        .open(shelf)
        .iter()
        .filter_map(|row| row.value.profile.as_deref());
    stored.chain(open).filter(|name| !profile::is_generic(name))
}
