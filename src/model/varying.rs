//! A value for each answer to the doubts that it turns on.

use std::hash::Hash;

use super::run::MOST_DOUBTS;
use super::{Doubt, Guard, Run, fingerprint};

/// Each independent doubt can double the states.
const MOST_STATES: usize = 256;
/// Several cases may come to one state.
const MOST_CASES: usize = 16 * MOST_STATES;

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

    /// A [`fingerprint`] of what `aspect` makes of it in each case, and of the doubts that this turns on.
    pub fn meaning<H: Hash>(&self, aspect: &impl Fn(&T) -> H) -> u64 {
        match self {
            Self::Known(value) => fingerprint(aspect(value)),
            Self::Depends(fork) => match (fork.yes.meaning(aspect), fork.no.meaning(aspect)) {
                (yes, no) if yes == no => yes,
                branches => fingerprint((fork.doubt.meaning(), branches)),
            },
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

impl<T: PartialEq> Varying<T> {
    /// What `body` gives in each case, or `None` if that is more than 256 states.
    pub fn of(mut body: impl FnMut(&mut Run<'_>) -> T) -> Option<Self> {
        let varying = Self::explore(&mut body, &mut Vec::new(), 0, &mut { MOST_CASES })?;
        let is_small = varying.possible().nth(MOST_STATES).is_none();
        is_small.then_some(varying)
    }

    /// The cases in which `supposed` hold, and the other ones among the first `answered` doubts do not.
    fn explore(
        body: &mut impl FnMut(&mut Run<'_>) -> T,
        supposed: &mut Vec<Doubt>,
        answered: usize,
        cases_left: &mut usize,
    ) -> Option<Self> {
        *cases_left = cases_left.checked_sub(1)?;
        let mut run = Run::supposing(supposed);
        let mut no = Self::Known(body(&mut run));
        let met = run.met;
        if met.len() > MOST_DOUBTS {
            return None;
        }
        for (at, doubt) in met.into_iter().enumerate().skip(answered).rev() {
            supposed.push(doubt.clone());
            let yes = Self::explore(body, supposed, at + 1, cases_left)?;
            supposed.pop();
            if yes != no {
                no = Self::Depends(Box::new(Fork { doubt, yes, no }));
            }
        }
        Some(no)
    }
}

impl<T: Clone + PartialEq> Varying<T> {
    /// The state after a statement that makes `change` if it runs. `None` as for [`Self::of`].
    pub fn after(
        &self,
        guard: &Guard,
        mut change: impl FnMut(&T, &mut Run<'_>) -> T,
    ) -> Option<Self> {
        Self::of(|run| match guard.holds(run) {
            true => change(self.get(run), run),
            false => self.get(run).clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn under(conditions: &[(&str, bool)]) -> Guard {
        let and = |guard: Guard, &(group, answer)| guard.and(Doubt::membership("u", group), answer);
        conditions.iter().fold(Guard::default(), and)
    }

    fn add(sum: &Varying<u32>, guard: &Guard, more: u32) -> Option<Varying<u32>> {
        sum.after(guard, |sum, _| sum + more)
    }

    #[test]
    fn each_case_has_the_statements_that_run_in_it() {
        let sum = add(&Varying::Known(0), &under(&[("a", true)]), 1).unwrap();
        let sum = add(&sum, &under(&[("a", false), ("b", true)]), 10).unwrap();
        let sum = add(&sum, &under(&[]), 100).unwrap();
        for (groups, expected) in [
            (&[][..], 100),
            (&["a"], 101),
            (&["b"], 110),
            (&["a", "b"], 101),
        ] {
            let supposed: Vec<_> = groups
                .iter()
                .map(|group| Doubt::membership("u", group))
                .collect();
            assert_eq!(*sum.get(&mut Run::supposing(&supposed)), expected);
        }
        assert_eq!(sum.possible().count(), 3);
    }

    #[test]
    fn branches_that_agree_leave_no_doubt() {
        let sum = add(&Varying::Known(0), &under(&[("a", true)]), 1).unwrap();
        let sum = add(&sum, &under(&[("a", false)]), 1).unwrap();
        assert_eq!(sum.known(), Some(&1));
    }

    #[test]
    fn too_many_states_are_refused_and_not_cut_short() {
        let doubled = |count: u32| {
            (0..count).try_fold(Varying::Known(0), |sum, bit| {
                add(&sum, &under(&[(&bit.to_string(), true)]), 1 << bit)
            })
        };
        assert_eq!(doubled(8).unwrap().possible().count(), 256);
        assert_eq!(doubled(9), None);
    }
}
