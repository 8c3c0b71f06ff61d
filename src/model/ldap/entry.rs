//! The entries of an export, and what it leaves out.

use std::collections::BTreeMap;

use crate::model::Name;
use crate::source::Place;

/// Something that may bear on membership, and that the export does not give.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Omission {
    pub place: Place,
    /// As much of the line as is sure to hold no password.
    pub shown: String,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// As the file spells it.
    pub dn: Name,
    pub place: Place,
    /// Each value, after the name of its attribute in lower case.
    pub values: Vec<(Name, Name)>,
    /// The attributes of which some values are not given.
    pub omitted: Vec<(Name, Omission)>,
}

impl Entry {
    pub(super) fn all<'e>(&'e self, attribute: &str) -> impl Iterator<Item = &'e Name> {
        let values = self.values.iter();
        values.filter_map(move |(name, value)| (name == attribute).then_some(value))
    }

    pub(super) fn omits(&self, attribute: &str) -> Option<&Omission> {
        let mut omitted = self.omitted.iter();
        omitted.find_map(|(name, omission)| (name == attribute).then_some(omission))
    }

    pub(super) fn omission(&self, reason: String) -> Omission {
        Omission {
            place: self.place.clone(),
            shown: format!("dn: {}", self.dn),
            reason,
        }
    }
}

/// All LDIF files of `--members`, as one directory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Export {
    /// By the normal form of their names.
    pub entries: BTreeMap<Name, Entry>,
    /// Because of these, any entry may be missing.
    pub omissions: Vec<Omission>,
}

impl Export {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.omissions.is_empty()
    }
}
