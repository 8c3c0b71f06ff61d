//! An order of the steps in which each request always fares as it does before or after them all.
//!
//! Steps that cannot clash make a run, in which no verdict changes twice. Each state within a run
//! is then safe if the two at its ends are, and only those are loaded and searched.

use super::states::States;
use crate::analysis::{Between, Gaps, Stray};
use crate::broker::Policy;
use crate::model::{Shape, Test};

/// All states that are checked may come to this much text, but no plan gets fewer than the second.
const MOST_BYTES: usize = 100_000_000;
const FEWEST_STATES: usize = 100;

/// Why an order is not proven. Steps are counted from 1, as they are printed.
pub(crate) enum Flaw {
    /// No safe order was found. This step is the first to leave a state that is not safe.
    Unsafe { step: usize, stray: Box<Stray> },
    /// No state is known to be unsafe, but from this step on none was checked.
    Unchecked { step: usize },
    /// Each state was searched, but not every request could be decided.
    Undecided(Gaps),
}

pub(super) struct Order {
    pub steps: Vec<usize>,
    pub flaw: Option<Flaw>,
}

enum Halt {
    OutOfBudget,
    /// One of the commands is refused at this point, or a verdict is open.
    Unclear,
    Strays(Box<Stray>),
}

struct Ordering<'a> {
    states: &'a States<'a>,
    deferral: Deferral,
    between: Between<'a>,
    checks_left: usize,
    gaps: Gaps,
    /// Each state up to the last of these is safe.
    done: Vec<usize>,
    total: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Deferral {
    /// No step is put off: the order is only checked.
    None,
    /// A step is put off while the state after it is not safe.
    Unsafe,
    /// Also while a verdict in that state is open.
    Unsure,
}

/// `end` is the state after all of `steps`.
pub(super) fn order(
    states: &States<'_>,
    steps: &[usize],
    end: &Policy,
    may_reorder: bool,
) -> Order {
    if !may_reorder {
        return attempt(states, steps, end, Deferral::None);
    }
    let found = attempt(states, steps, end, Deferral::Unsafe);
    // A second attempt is a luxury that a large policy cannot afford.
    let is_worth_it =
        matches!(found.flaw, Some(Flaw::Undecided(_))) && states.within(MOST_BYTES) > FEWEST_STATES;
    let second = is_worth_it.then(|| attempt(states, &found.steps, end, Deferral::Unsure));
    second
        .filter(|second| second.flaw.is_none())
        .unwrap_or(found)
}

fn attempt(states: &States<'_>, steps: &[usize], end: &Policy, deferral: Deferral) -> Order {
    let may_reorder = deferral != Deferral::None;
    let mut ordering = Ordering {
        states,
        deferral,
        between: Between::new(states.live.evaluator(), end.evaluator()),
        checks_left: states.within(MOST_BYTES).max(FEWEST_STATES),
        gaps: Gaps::default(),
        done: Vec::new(),
        total: steps.len(),
    };
    let mut pending = steps.to_vec();
    let halt = loop {
        let before = pending.len();
        match ordering.pass(&mut pending) {
            Some(Halt::OutOfBudget) => break Some(Halt::OutOfBudget),
            Some(_) if may_reorder && pending.len() < before => {}
            halt => break halt,
        }
    };
    let step = ordering.done.len() + 1;
    Order {
        steps: [ordering.done, pending].concat(),
        flaw: match halt {
            Some(Halt::Strays(stray)) => Some(Flaw::Unsafe { step, stray }),
            Some(Halt::OutOfBudget | Halt::Unclear) => Some(Flaw::Unchecked { step }),
            None if ordering.gaps.is_empty() => None,
            None => Some(Flaw::Undecided(ordering.gaps)),
        },
    }
}

impl Ordering<'_> {
    /// Takes each step that is safe when its turn comes, and tells what held up the first of the others.
    fn pass(&mut self, pending: &mut Vec<usize>) -> Option<Halt> {
        let mut first = None;
        // Those before this position are put off.
        let mut at = 0;
        while let Some((put_off, rest @ [_, ..])) = pending.split_at_checked(at) {
            let run = self.run(put_off, rest);
            let (taken, halt) = self.take(run);
            let is_waiting = run.is_empty();
            pending.drain(at..at + taken);
            match halt {
                Some(Halt::OutOfBudget) => return halt,
                Some(_) if self.deferral == Deferral::None => return halt,
                Some(halt) => (first, at) = (first.or(Some(halt)), at + 1),
                None => at += usize::from(is_waiting),
            }
        }
        first
    }

    /// The longest start of `steps` in which none may clash with another, or waits for one that is put off.
    fn run<'s>(&self, put_off: &[usize], steps: &'s [usize]) -> &'s [usize] {
        let ties = |step: &usize| self.states.draft.ties.get(*step);
        let fits = |(at, step): &(usize, &usize)| {
            let mut earlier = steps.iter().take(*at).filter_map(ties);
            ties(step).is_some_and(|own| {
                !own.needs.iter().any(|needed| put_off.contains(needed))
                    && !earlier.any(|other| own.may_clash(other))
            })
        };
        let length = steps.iter().enumerate().take_while(fits).count();
        steps.split_at(length).0
    }

    /// Takes the longest safe start of a run, and tells what is wrong with the step after that.
    fn take(&mut self, run: &[usize]) -> (usize, Option<Halt>) {
        // What strays within a run stays so to its end, so halving finds the first such state.
        let (mut safe, mut unsafe_from, mut halt) = (0, run.len() + 1, None);
        let mut length = run.len();
        while length > safe {
            match self.check(run.split_at(length).0) {
                Ok(()) => safe = length,
                Err(Halt::OutOfBudget) => (unsafe_from, halt) = (safe, Some(Halt::OutOfBudget)),
                Err(found) => (unsafe_from, halt) = (length, Some(found)),
            }
            // The line most likely runs beside a step that bears on the stray request.
            let mut likely = Vec::from_iter(self.suspects(run, &halt).flat_map(|at| [at, at + 1]));
            likely.retain(|length| (safe + 1..unsafe_from).contains(length));
            let middle = likely.get(likely.len().saturating_sub(1) / 2).copied();
            length = middle.unwrap_or(safe.midpoint(unsafe_from));
        }
        self.done.extend(run.iter().take(safe));
        (safe, halt)
    }

    /// The positions in `run` of the steps that may be the cause.
    fn suspects(&self, run: &[usize], halt: &Option<Halt>) -> impl Iterator<Item = usize> {
        let is_suspect = move |step: usize| match (halt, self.states.draft.ties.get(step)) {
            (Some(Halt::Strays(stray)), Some(ties)) => ties.seems_to_reach(&stray.witness),
            _ => false,
        };
        (run.iter().enumerate()).filter_map(move |(at, &step)| is_suspect(step).then_some(at))
    }

    fn check(&mut self, next: &[usize]) -> Result<(), Halt> {
        let steps = [&self.done, next].concat();
        if steps.len() == self.total {
            return Ok(());
        }
        self.checks_left = self.checks_left.checked_sub(1).ok_or(Halt::OutOfBudget)?;
        let state = self.states.after(&steps).ok_or(Halt::Unclear)?;
        // The state before them is safe, so only what they reach can stray.
        let ties = Vec::from_iter(
            next.iter()
                .filter_map(|&step| self.states.draft.ties.get(step)),
        );
        let is_reached =
            |shape: &Shape, tests: &[Test]| ties.iter().any(|it| it.may_reach(shape, tests));
        let gaps = self.between.check_where(state.evaluator(), &is_reached);
        let gaps = gaps.map_err(Halt::Strays)?;
        if gaps.is_out_of_budget() {
            return Err(Halt::OutOfBudget);
        }
        if self.deferral == Deferral::Unsure && !gaps.is_empty() {
            return Err(Halt::Unclear);
        }
        if self.gaps.is_empty() {
            self.gaps = gaps;
        }
        Ok(())
    }
}
