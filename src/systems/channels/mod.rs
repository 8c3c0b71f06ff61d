//! Channel admission: whether an inbound channel starts, and which id it runs as.

mod address;
mod admission;
mod advice;
mod callers;
mod connection;
mod definition;
mod distinguished_name;
pub(crate) mod fix;
mod history;
mod identity;
pub(crate) mod lint;
mod name_pattern;
mod passwords;
mod prospects;
mod record;
mod regions;
mod script;
mod selection;
mod set_chlauth;
#[cfg(test)]
mod tests;

pub(crate) use self::admission::{as_admitted, decide};
pub(crate) use self::advice::{confirmation, related};
pub(crate) use self::callers::Callers;
pub(crate) use self::connection::{
    PROPERTIES, as_connection, channel_of, describe, is_connection, normalize,
};
pub(crate) use self::prospects::{Blocker, Credential};
pub(crate) use self::record::{ADMINISTRATORS, Demand, List, Mapping, RecordKey, Selector, Source};
pub(crate) use self::regions::{SHAPE, regions, shape};
use self::script::Records;
pub(crate) use self::script::Script;
use crate::model::{Setting, Settings};
use crate::source::{Diagnostics, Span};

pub(crate) const EARLY_ADOPT: Setting = Setting {
    key: "mq.early-adopt",
    choices: &["yes", "no"],
};
pub(crate) const IGNORE_USER_CASE: Setting = Setting {
    key: "mq.chlauth-ignore-user-case",
    choices: &["no", "yes"],
};
pub(crate) const STOCK_RECORDS: Setting = Setting {
    key: "mq.stock-records",
    choices: &["auto", "yes", "no"],
};
pub(crate) const UNDEFINED_CHANNEL: Setting = Setting {
    key: "mq.undefined-channel",
    choices: &["auto", "deny", "assume"],
};

/// The channel authentication records, and the settings that bear on them.
#[derive(Debug)]
pub(crate) struct Channels {
    records: Records,
    /// `None` if nobody said. A new queue manager adopts early.
    early_adopt: Option<bool>,
    /// `None` leaves it to whether the files define any channel.
    assumes_undefined: Option<bool>,
}

impl Channels {
    pub fn new(script: Script, settings: &Settings, diagnostics: &mut Diagnostics) -> Self {
        let ignores_user_case = settings.get(IGNORE_USER_CASE.key) == Some("yes");
        let undefined = settings
            .get(UNDEFINED_CHANNEL.key)
            .filter(|choice| *choice != "auto");
        Self {
            records: script.apply(settings, ignores_user_case, diagnostics),
            early_adopt: settings.get(EARLY_ADOPT.key).map(|choice| choice == "yes"),
            assumes_undefined: undefined.map(|choice| choice == "assume"),
        }
    }

    fn adopts_early(&self) -> bool {
        self.early_adopt.unwrap_or(true)
    }

    /// The mapping records that rest on no doubt, the most specific first.
    pub fn mappings(&self) -> impl Iterator<Item = (&RecordKey, &Mapping)> {
        let records = self.records.mappings.rows().iter().map(|row| &row.value);
        records.filter_map(|record| Some((&record.key, record.history.settled()?)))
    }

    /// The BLOCKUSER records that rest on no doubt, the most specific first.
    pub fn user_lists(&self) -> impl Iterator<Item = (&RecordKey, &List)> {
        let records = self
            .records
            .blocked_users
            .rows()
            .iter()
            .map(|row| &row.value);
        records.filter_map(|record| Some((&record.key, record.history.settled()?)))
    }

    /// The command that left no BLOCKUSER record on `*`.
    pub fn general_list_removal(&self) -> Option<Span> {
        self.records.general_list_removal
    }

    pub fn blocked_addresses(&self) -> Option<&List> {
        self.records.blocked_addresses.settled()
    }
}
