use std::cell::Cell;

/// Why a search ended early.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Stop {
    /// It found what it was looking for.
    Found,
    OutOfBudget,
}

pub(super) type Flow = Result<(), Stop>;

/// Work that may still be done. It counts steps and not time, so an answer is the same everywhere.
pub(super) struct Budget {
    steps: Cell<usize>,
    /// A part of a search was left out, since it would have used up all steps.
    is_curtailed: Cell<bool>,
}

impl Budget {
    /// What making, deciding and keeping one witness costs, where looking at one pattern costs 1.
    pub const WITNESS: usize = 100;

    pub fn new(steps: usize) -> Self {
        Self {
            steps: Cell::new(steps),
            is_curtailed: Cell::new(false),
        }
    }

    /// For one question about a whole policy.
    pub fn whole_policy() -> Self {
        Self::new(200_000_000)
    }

    /// For what dated rules will change about an answer.
    pub fn outlook() -> Self {
        Self::new(50_000_000)
    }

    /// For a trial that may fail at no harm, such as that of a plan without one step.
    pub fn trial() -> Self {
        Self::new(15_000_000)
    }

    /// For a part of a summary, which may say that it is cut short.
    pub fn glance() -> Self {
        Self::new(5_000_000)
    }

    /// For a side question, such as whether one pattern implies another.
    pub fn small() -> Self {
        Self::new(100_000)
    }

    pub fn left(&self) -> usize {
        self.steps.get()
    }

    pub fn curtail(&self) {
        self.is_curtailed.set(true);
    }

    pub fn is_curtailed(&self) -> bool {
        self.is_curtailed.get()
    }

    pub fn spend(&self, steps: usize) -> Flow {
        let left = self.left().checked_sub(steps);
        self.steps.set(left.unwrap_or(0));
        left.map(drop).ok_or(Stop::OutOfBudget)
    }
}
