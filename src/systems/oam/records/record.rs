//! One entity's record on one profile, as the commands that made it.

use smallvec::SmallVec;

use crate::model::{Guard, Run};
use crate::source::Span;
use crate::systems::oam::accounts::Entity;
use crate::systems::oam::edit::Change;
use crate::systems::objects::Authorities;

/// What one command does to a record.
#[derive(Clone, Debug)]
pub(crate) struct Revision {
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
    pub history: SmallVec<[Revision; 1]>,
    /// The last command that edits it.
    pub span: Span,

    /// What it holds under some answers to a script's conditions, and perhaps more.
    possible: Authorities,
    certain: bool,
}

impl Record {
    pub(super) fn new(entity: Entity, span: Span) -> Self {
        Self {
            entity,
            span,
            history: SmallVec::new(),

            possible: Authorities::NONE,
            certain: true,
        }
    }

    pub(super) fn push(&mut self, revision: Revision) {
        let (added, removed) = (revision.change.added(), revision.change.removed());

        self.possible = match revision.guard.is_certain() {
            false => self.possible | added,
            true => (self.possible - removed) | added,
        };
        self.certain &= revision.guard.is_certain();
        self.span = revision.span;
        self.history.push(revision);
    }

    /// What it holds, unless that turns on a script's conditions.
    pub fn known(&self) -> Option<Authorities> {
        self.certain.then_some(self.possible)
    }

    pub fn possible(&self) -> Authorities {
        self.possible
    }

    /// The last command that grants one of `authorities`, or else the last of all.
    pub fn granted_at(&self, authorities: Authorities) -> Span {
        let mut backwards = self.history.iter().rev();
        let found = backwards.find(|revision| revision.change.added().any(authorities));
        found.map_or(self.span, |revision| revision.span)
    }

    /// The command that decides in this run: the last that names any of `wanted`, or else the last
    /// of all. `None` if the record does not exist in it.
    ///
    /// Going backwards, a condition is asked about only if its command could matter.
    pub(super) fn deciding(&self, wanted: Authorities, run: &mut Run<'_>) -> Option<&Revision> {
        let mut open = wanted;
        let mut last: Option<&Revision> = None;
        let mut revocation = None;
        let removes = |revision: &Revision| revision.change == Change::Remove;
        let is_stored = matches!(&*self.history, [first, ..] if first.guard.is_certain())
            && (self.certain || !self.history.iter().any(removes));
        for revision in self.history.iter().rev() {
            let (added, removed) = (revision.change.added(), revision.change.removed());
            let settles_existence = last.is_none() && (!is_stored || revision.guard.is_certain());
            if !((added | removed).any(open) || settles_existence) || !revision.guard.holds(run) {
                continue;
            }
            if removes(revision) {
                break;
            }
            if added.any(open) {
                return Some(revision);
            }
            last = last.or(Some(revision));
            revocation = revocation.or(removed.any(open).then_some(revision));
            open = open - removed;
            if open.is_empty() {
                break;
            }
        }
        revocation.or(last)
    }

    /// What each of its commands does, in order.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        self.history.iter().map(|revision| revision.change)
    }

    /// Whether it is there to say no: it is empty, or a command singles out one of `wanted`.
    pub fn withholds(&self, wanted: Authorities, all: Authorities) -> bool {
        let singles_out = |change: Change| {
            let (added, removed) = (change.added(), change.removed());
            // `-all +put` only says what the record is to hold.
            removed.any(wanted)
                && (removed.is_single() || !(all - Authorities::CRT - added - removed).is_empty())
        };
        self.possible.is_empty() || self.changes().any(singles_out)
    }
}
