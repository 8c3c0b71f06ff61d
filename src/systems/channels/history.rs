//! What ADD, REPLACE and REMOVE make of one record, when some of them may not have run.

use std::borrow::Cow;

use super::record::{List, Mapping};
use crate::model::{Guard, Run};

#[derive(Clone, Debug)]
pub(super) enum Edit<T> {
    Add(T),
    Replace(T),
    /// Takes entries out of a list.
    Subtract(T),
    Delete,
}

/// Why a well-formed command has no effect.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum TurnedDown {
    Exists,
    NotFound,
}

pub(super) trait Content: Clone {
    fn add(&mut self, more: &Self) -> Result<(), TurnedDown>;
    fn subtract(&mut self, less: &Self) -> Result<(), TurnedDown>;
    fn is_empty(&self) -> bool;
}

impl Content for Mapping {
    fn add(&mut self, _: &Self) -> Result<(), TurnedDown> {
        Err(TurnedDown::Exists)
    }

    fn subtract(&mut self, _: &Self) -> Result<(), TurnedDown> {
        Err(TurnedDown::NotFound)
    }

    fn is_empty(&self) -> bool {
        false
    }
}

impl Content for List {
    fn add(&mut self, more: &Self) -> Result<(), TurnedDown> {
        for entry in &more.entries {
            if !self.has(&entry.given.text) {
                self.entries.push(entry.clone());
            }
        }
        (self.warn, self.origin) = (more.warn, more.origin);
        Ok(())
    }

    fn subtract(&mut self, less: &Self) -> Result<(), TurnedDown> {
        let before = self.entries.len();
        self.entries.retain(|entry| !less.has(&entry.given.text));
        if self.entries.len() == before {
            return Err(TurnedDown::NotFound);
        }
        self.origin = less.origin;
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<T: Content> Edit<T> {
    fn apply(&self, record: &mut Option<T>) -> Result<(), TurnedDown> {
        match (self, record.as_mut()) {
            (Self::Add(more), Some(old)) => old.add(more)?,
            (Self::Add(new) | Self::Replace(new), _) => *record = Some(new.clone()),
            (Self::Subtract(less), Some(old)) => old.subtract(less)?,
            (Self::Delete, Some(_)) => *record = None,
            (Self::Subtract(_) | Self::Delete, None) => return Err(TurnedDown::NotFound),
        }
        record.take_if(|record| record.is_empty());
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub(super) struct History<T> {
    /// The record as it stood before the first command that may not have run.
    base: Option<T>,
    pending: Vec<(Guard, Edit<T>)>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            base: None,
            pending: Vec::new(),
        }
    }
}

impl<T: Content> History<T> {
    /// An error means that the command is turned down whatever else has run.
    pub fn push(&mut self, guard: Guard, edit: Edit<T>) -> Result<(), TurnedDown> {
        if guard.is_certain()
            && matches!(edit, Edit::Replace(_) | Edit::Delete)
            && !self.is_settled()
        {
            self.pending.clear();
            return edit.apply(&mut self.base).or(Ok(()));
        }
        if self.is_settled() {
            if guard.is_certain() {
                return edit.apply(&mut self.base);
            }
            edit.apply(&mut self.base.clone())?;
        }
        self.pending.push((guard, edit));
        Ok(())
    }

    pub fn resolve(&self, run: &mut Run<'_>) -> Option<Cow<'_, T>> {
        if self.is_settled() {
            return self.base.as_ref().map(Cow::Borrowed);
        }
        let mut record = self.base.clone();
        for (guard, edit) in &self.pending {
            if guard.holds(run) {
                // A command that is turned down leaves the record as it was.
                edit.apply(&mut record).ok();
            }
        }
        record.map(Cow::Owned)
    }

    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// The record, if it exists and rests on no doubt.
    pub fn settled(&self) -> Option<&T> {
        self.base.as_ref().filter(|_| self.is_settled())
    }

    /// Everything that has gone into the record, or may have. Empty if there is no record.
    pub fn versions(&self) -> impl Iterator<Item = &T> {
        let given = self.pending.iter().filter_map(|(_, edit)| match edit {
            Edit::Add(given) | Edit::Replace(given) | Edit::Subtract(given) => Some(given),
            Edit::Delete => None,
        });
        self.base.iter().chain(given)
    }
}
