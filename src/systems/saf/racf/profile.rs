//! Profiles and their access lists.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::model::Name;
use crate::source::Span;
use crate::syntax::zos::racf::Access;

/// The id that stands for every user whom RACF knows.
pub(crate) const EVERYONE: &str = "*";

/// A level of access, and the command that gave it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub access: Access,
    pub span: Span,
}

/// What one `RDEFINE` made, and later commands changed.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub class: Name,
    pub name: Name,
    pub span: Span,
    pub uacc: Entry,
    pub warning: Option<Span>,
    pub list: BTreeMap<Name, Entry>,
    /// In a grouping class, the resources that it protects.
    pub members: BTreeSet<Name>,
}

/// All that protects one name: its own definition, and those that have it as a member.
#[derive(Debug)]
pub(crate) struct Profile {
    pub name: Name,
    /// Never empty. Its own definition comes first.
    pub parts: SmallVec<[Arc<Definition>; 1]>,
}

impl Profile {
    pub fn span(&self) -> Option<Span> {
        self.parts.first().map(|part| part.span)
    }

    pub fn entry(&self, id: &str) -> Option<Entry> {
        let entries = self.parts.iter().filter_map(|part| part.list.get(id));
        entries.max_by_key(|entry| entry.access).copied()
    }

    /// Each id once, with its highest entry.
    pub fn entries(&self) -> impl Iterator<Item = (&Name, Entry)> {
        let all = self.parts.iter().flat_map(|part| &part.list);
        let counts = move |(id, entry): &(&Name, &Entry)| {
            self.parts.len() == 1
                || self
                    .entry(id)
                    .is_some_and(|highest| highest.span == entry.span)
        };
        all.filter(counts).map(|(id, entry)| (id, *entry))
    }

    pub fn uacc(&self) -> Option<Entry> {
        self.parts
            .iter()
            .map(|part| part.uacc)
            .min_by_key(|entry| entry.access)
    }

    pub fn warning(&self) -> Option<Span> {
        self.parts.iter().find_map(|part| part.warning)
    }
}
