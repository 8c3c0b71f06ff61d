//! The smallest change that gives a request another verdict, and its proof.
//!
//! Each system proposes edits in its own language. None is offered until `proof` has applied it,
//! asked the evaluator again, and compared all access before and after.

mod edit;
mod proof;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use edit::{Edit, apply};
pub(crate) use proof::{Fix, fix};

use super::Policy;
use crate::analysis::Diff;
use crate::model::{Decision, Outcome, Request};

pub(crate) trait Fixes {
    /// The likeliest first.
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix>;

    /// What else follows from a proven change on the live system.
    fn caveats(&self, _diff: &Diff) -> Vec<String> {
        Vec::new()
    }
}

pub(crate) struct Goal<'a> {
    pub policy: &'a Policy,
    /// Normalized.
    pub request: &'a Request,
    /// Today's answer, with its trace.
    pub outcome: &'a Outcome,
    /// Allow or deny.
    pub wanted: Decision,
}

#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    /// A clause in the imperative: "grant put on PAY.IN to group apps".
    pub summary: String,
    /// They do not overlap. Insertions at one place are made in this order.
    pub edits: Vec<Edit>,
}

impl Candidate {
    pub fn and(self, other: Self) -> Self {
        Self {
            summary: format!("{}, and {}", self.summary, other.summary),
            edits: [self.edits, other.edits].concat(),
        }
    }
}

/// Why no change is safe to advise, as a clause.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct NoFix(pub String);
