//! State that turns on a script's conditions.

use super::{Doubt, Run};

/// The tests that a command sits under, each with the answer that it needs.
pub(crate) type Conditions<'a> = &'a [(Doubt, bool)];

/// A value, or one for each answer to a doubt.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Varying<T> {
    Known(T),
    Depends(Box<Fork<T>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fork<T> {
    doubt: Doubt,
    yes: Varying<T>,
    no: Varying<T>,
}

impl<T: Default> Default for Varying<T> {
    fn default() -> Self {
        Self::Known(T::default())
    }
}

impl<T> Varying<T> {
    /// The value in this run.
    pub fn get(&self, run: &mut Run<'_>) -> &T {
        match self {
            Self::Known(value) => value,
            Self::Depends(fork) if run.suppose(&fork.doubt) => fork.yes.get(run),
            Self::Depends(fork) => fork.no.get(run),
        }
    }

    /// The value, if no condition bears on it.
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            Self::Depends(_) => None,
        }
    }

    /// Every value that it may have.
    pub fn possible(&self) -> impl Iterator<Item = &T> {
        let mut pending = smallvec::SmallVec::<[&Self; 4]>::from_iter([self]);
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Known(value) => return Some(value),
                    Self::Depends(fork) => pending.extend([&fork.no, &fork.yes]),
                }
            }
        })
    }
}

impl<T: Clone + PartialEq> Varying<T> {
    fn fork(doubt: &Doubt, yes: Self, no: Self) -> Self {
        if yes == no {
            return yes;
        }
        let doubt = doubt.clone();
        Self::Depends(Box::new(Fork { doubt, yes, no }))
    }

    pub fn map<U: Clone + PartialEq>(&self, change: &mut impl FnMut(&T) -> U) -> Varying<U> {
        self.and_then(&mut |value| Varying::Known(change(value)))
    }

    pub fn and_then<U: Clone + PartialEq>(
        &self,
        change: &mut impl FnMut(&T) -> Varying<U>,
    ) -> Varying<U> {
        match self {
            Self::Known(value) => change(value),
            Self::Depends(fork) => Varying::fork(
                &fork.doubt,
                fork.yes.and_then(change).given(&fork.doubt, true),
                fork.no.and_then(change).given(&fork.doubt, false),
            ),
        }
    }

    fn given(self, doubt: &Doubt, answer: bool) -> Self {
        match self {
            Self::Known(_) => self,
            Self::Depends(fork) if fork.doubt == *doubt => match answer {
                true => fork.yes,
                false => fork.no,
            },
            Self::Depends(fork) => Self::fork(
                &fork.doubt,
                fork.yes.given(doubt, answer),
                fork.no.given(doubt, answer),
            ),
        }
    }

    /// The state after a command that makes `change` where its conditions hold.
    pub fn after(&self, conditions: Conditions<'_>, change: &mut impl FnMut(&T) -> Self) -> Self {
        let Some(((doubt, needed), rest)) = conditions.split_first() else {
            return self.and_then(change);
        };
        let met = self.clone().given(doubt, *needed).after(rest, change);
        let met = met.given(doubt, *needed);
        let unmet = self.clone().given(doubt, !needed);
        match needed {
            true => Self::fork(doubt, met, unmet),
            false => Self::fork(doubt, unmet, met),
        }
    }
}
