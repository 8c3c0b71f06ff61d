//! What ADD, REPLACE and REMOVE make of one record.

use std::borrow::Cow;
use std::mem::discriminant;

use super::record::{List, Mapping};
use crate::model::{Guard, Run, Varying, fingerprint};
use crate::source::Span;

#[derive(Debug)]
pub(super) enum Edit<T> {
    Add(T),
    Replace(T),
    /// Takes entries out of a list.
    Subtract(T),
    Delete,
}

/// Why a well-formed command has no effect. A span is that of the record in its way, unless it is a stock one.
pub(super) enum TurnedDown {
    Exists(Option<Span>),
    NotFound,
    Overlap(Option<Span>),
    ListFull,
}

/// What a record holds.
pub(super) trait Content: Clone + PartialEq {
    fn plus(&self, more: &Self) -> Result<Self, TurnedDown>;

    fn minus(&self, _less: &Self) -> Result<Self, TurnedDown> {
        Err(TurnedDown::NotFound)
    }

    /// Such a record ceases to exist.
    fn is_empty(&self) -> bool {
        false
    }
}

impl Content for Mapping {
    fn plus(&self, _: &Self) -> Result<Self, TurnedDown> {
        Err(TurnedDown::Exists(self.origin))
    }
}

impl Content for List {
    fn plus(&self, more: &Self) -> Result<Self, TurnedDown> {
        let mut entries = self.entries.clone();
        for listed in &more.entries {
            if entries
                .iter()
                .all(|old| old.given.text != listed.given.text)
            {
                entries.push(listed.clone());
            }
        }
        Ok(Self { entries, ..*more })
    }

    fn minus(&self, less: &Self) -> Result<Self, TurnedDown> {
        let mut rest = self.clone();
        rest.entries.retain(|listed| !less.has(&listed.given.text));
        rest.origin = less.origin;
        match rest.entries.len() < self.entries.len() {
            true => Ok(rest),
            false => Err(TurnedDown::NotFound),
        }
    }

    fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<T: Content> Edit<T> {
    fn apply(&self, old: Option<&T>) -> Result<Option<T>, TurnedDown> {
        let new = match (self, old) {
            (Self::Add(more), Some(old)) => old.plus(more)?,
            (Self::Add(new) | Self::Replace(new), _) => new.clone(),
            (Self::Subtract(less), Some(old)) => old.minus(less)?,
            (Self::Delete, Some(_)) => return Ok(None),
            (Self::Subtract(_) | Self::Delete, None) => return Err(TurnedDown::NotFound),
        };
        Ok((!new.is_empty()).then_some(new))
    }

    /// A command that is turned down leaves the record as it was.
    fn next_state(&self, old: Option<&T>) -> Option<T> {
        self.apply(old).unwrap_or_else(|_| old.cloned())
    }
}

/// A record in each case, which is `None` where it does not exist.
#[derive(Debug)]
pub(super) struct States<T> {
    varying: Varying<Option<T>>,
    /// A command that would make too many states, as the ninth conditional addition to a list does,
    /// and all that follow it. Each run carries them out for itself, so its verdict stays exact.
    overflow: Vec<(Guard, Edit<T>)>,
    /// While a condition bears on it: the record as it stood before, and what each command gave.
    versions: Vec<T>,
    /// A fingerprint of those commands: what each does, and under which conditions. Zero if there are none.
    pub conditions: u64,
}

impl<T> Default for States<T> {
    fn default() -> Self {
        Self {
            varying: Varying::default(),
            overflow: Vec::new(),
            versions: Vec::new(),
            conditions: 0,
        }
    }
}

impl<T: Content> States<T> {
    /// An error means that the command is turned down whatever else has run.
    pub fn edit(&mut self, guard: &Guard, edit: Edit<T>) -> Result<(), TurnedDown> {
        if let Some(old) = self.settled() {
            edit.apply(old)?;
        }
        if !guard.is_certain() || self.settled().is_none() {
            self.conditions = fingerprint((self.conditions, guard.meaning(), discriminant(&edit)));
            self.versions.extend(self.known().cloned());
            if let Edit::Add(given) | Edit::Replace(given) | Edit::Subtract(given) = &edit {
                self.versions.push(given.clone());
            }
        }
        if guard.is_certain() && matches!(edit, Edit::Replace(_) | Edit::Delete) {
            self.overflow.clear();
        }
        let change = |old: &Option<T>, _: &mut Run<'_>| edit.next_state(old.as_ref());
        if self.overflow.is_empty()
            && let Some(new) = self.varying.after(guard, change)
        {
            self.varying = new;
        } else {
            self.overflow.push((guard.clone(), edit));
        }
        if self.settled().is_some() {
            self.versions.clear();
            self.conditions = 0;
        }
        Ok(())
    }

    /// The record as it is in this run.
    pub fn get(&self, run: &mut Run<'_>) -> Option<Cow<'_, T>> {
        let mut state = self.varying.get(run).as_ref().map(Cow::Borrowed);
        for (guard, edit) in &self.overflow {
            if guard.holds(run) {
                state = edit.next_state(state.as_deref()).map(Cow::Owned);
            }
        }
        state
    }

    /// The one state, if no condition bears on it.
    pub fn settled(&self) -> Option<Option<&T>> {
        let state = self.varying.known()?;
        self.overflow.is_empty().then_some(state.as_ref())
    }

    /// The record, if it exists whatever a script's conditions.
    pub fn known(&self) -> Option<&T> {
        self.settled().flatten()
    }

    /// Everything that has gone into the record, or may have.
    ///
    /// Its states would not do for regions: they hold the same entries whether one may be removed or not.
    pub fn versions(&self) -> impl Iterator<Item = &T> {
        self.known().into_iter().chain(&self.versions)
    }
}
