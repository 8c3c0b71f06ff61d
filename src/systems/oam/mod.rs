//! The object authority manager of MQ on Linux, Unix and Windows: its records answer one check.

mod accounts;
mod administration;
mod authorize;
mod directory;
pub(crate) mod edit;
mod entity;
mod inquiry;
pub(crate) mod profile;
mod records;
mod regions;
pub(super) mod settings;
mod stated;
mod topic_access;
mod unsettled;
mod wording;

use self::accounts::Accounts;
pub(crate) use self::accounts::{Asker, Entity, EntityKind, NOBODY};
pub(super) use self::administration::{POWERS, power_of};
pub(super) use self::authorize::sufficient;
pub(crate) use self::edit::Change;
pub(crate) use self::edit::spell::{Line, batch_word, shell_word};
pub(crate) use self::inquiry::{Scope, Selection, Stored};
use self::records::Records;
pub(super) use self::records::{Profile, Queued, Record, Shelf};
pub(super) use self::regions::{Demand, Gatherer, acting};
pub(super) use self::settings::SecurityPolicy;
use self::stated::FullNames;
use self::topic_access::LooseGrants;
use crate::model::{Guard, Settings};
use crate::source::Diagnostics;
use crate::systems::objects::topics::TopicTree;
use crate::systems::objects::{ObjectType, Objects, Platform};

pub(crate) struct Oam {
    pub(super) accounts: Accounts,
    pub(super) records: Records,
    /// Where no file defines topic objects, those that the records name make the tree.
    pub(super) topics: TopicTree,
    loose_topic_grants: LooseGrants,
    full_names: FullNames,
}

impl Oam {
    /// Applies the commands in order.
    pub(super) fn new(
        commands: Vec<(Queued, Guard)>,
        objects: &Objects,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let named = || commands.iter().flat_map(|(command, _)| command.entities());
        let accounts = Accounts::new(settings, objects, named());
        let full_names = FullNames::of(&accounts, named());
        let records = records::apply(commands, &accounts, settings.fragment, diagnostics);
        let shelf = Shelf::objects(ObjectType::Topic);
        let stored = records.profiles(shelf).map(|profile| profile.name.as_str());
        let open = records
            .open(shelf)
            .filter_map(|open| open.profile.as_deref());
        let named = stored.chain(open).filter(|name| !profile::is_generic(name));
        let topics = TopicTree::new(&objects.topics, named, settings, Platform::Multiplatforms);
        Self {
            loose_topic_grants: topic_access::loose_grants(&records, &topics),
            full_names,
            accounts,
            records,
            topics,
        }
    }
}
