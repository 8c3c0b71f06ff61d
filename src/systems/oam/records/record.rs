//! One entity's record on one profile, as the commands that made it.

use smallvec::SmallVec;

use crate::model::{Guard, Run};
use crate::source::Span;
use crate::systems::oam::accounts::Entity;
use crate::systems::oam::edit::Change;
use crate::systems::objects::Authorities;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub change: Change,
    pub span: Span,
    /// The command's position among all that edit records.
    pub(super) serial: usize,
    pub guard: Guard,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub entity: Entity,
    /// In order, from the last command that is certain to have found no record.
    pub history: SmallVec<[Entry; 1]>,
    /// What it holds if every command was run.
    held: Authorities,
    /// What it holds under some answers to a script's conditions, and perhaps more.
    possible: Authorities,
    certain: bool,
}

/// What a record says about the authorities that are wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading<'a> {
    pub grants: bool,
    /// The last command that names them, or else the last of all.
    pub entry: &'a Entry,
}

impl Record {
    pub(super) fn new(entity: Entity) -> Self {
        Self {
            entity,
            history: SmallVec::new(),
            held: Authorities::NONE,
            possible: Authorities::NONE,
            certain: true,
        }
    }

    pub(super) fn push(&mut self, entry: Entry) {
        let (added, removed) = (entry.change.added(), entry.change.removed());
        self.held = (self.held - removed) | added;
        self.possible = match entry.guard.is_certain() {
            false => self.possible | added,
            true => (self.possible - removed) | added,
        };
        self.certain &= entry.guard.is_certain();
        self.history.push(entry);
    }

    /// What it holds, unless that turns on a script's conditions.
    pub fn known(&self) -> Option<Authorities> {
        self.certain.then_some(self.held)
    }

    pub fn possible(&self) -> Authorities {
        self.possible
    }

    /// The last command that edits it.
    pub fn span(&self) -> Span {
        self.history
            .last()
            .map(|last| last.span)
            .unwrap_or_default()
    }

    /// The last command that grants one of `authorities`, or else the last of all.
    pub fn granted_at(&self, authorities: Authorities) -> Span {
        let mut backwards = self.history.iter().rev();
        let found = backwards.find(|entry| entry.change.added().any(authorities));
        found.map_or(self.span(), |entry| entry.span)
    }

    /// Whether it holds any of `wanted` in this run. `None` if the record does not exist in it.
    ///
    /// Going backwards, a condition is asked about only if its command could matter.
    pub fn read(&self, wanted: Authorities, run: &mut Run<'_>) -> Option<Reading<'_>> {
        let mut open = wanted;
        let mut last: Option<&Entry> = None;
        let mut revocation = None;
        let is_stored = self
            .history
            .first()
            .is_some_and(|first| first.guard.is_certain())
            && (self.certain || self.history.iter().all(|own| own.change != Change::Remove));
        for entry in self.history.iter().rev() {
            let (added, removed) = (entry.change.added(), entry.change.removed());
            let settles_existence = last.is_none() && (!is_stored || entry.guard.is_certain());
            if !((added | removed).any(open) || settles_existence) || !entry.guard.holds(run) {
                continue;
            }
            if entry.change == Change::Remove {
                break;
            }
            if added.any(open) {
                return Some(Reading {
                    grants: true,
                    entry,
                });
            }
            last = last.or(Some(entry));
            revocation = revocation.or(removed.any(open).then_some(entry));
            open = open - removed;
            if open.is_empty() {
                break;
            }
        }
        let entry = revocation.or(last)?;
        Some(Reading {
            grants: false,
            entry,
        })
    }

    /// Whether it is there to say no: it is empty, or a command singles out one of `wanted`.
    pub fn withholds(&self, wanted: Authorities, all: Authorities) -> bool {
        let singles_out = |entry: &Entry| {
            let (added, removed) = (entry.change.added(), entry.change.removed());
            // `-all +put` only says what the record is to hold.
            removed.any(wanted)
                && (removed.is_single() || !(all - Authorities::CRT - added - removed).is_empty())
        };
        self.possible.is_empty() || self.history.iter().any(singles_out)
    }
}
