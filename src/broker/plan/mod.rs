//! The commands that take a live system to the access that other files give.
//!
//! A system drafts them. `proof` applies the very commands, drops those without effect, finds an
//! order in which every state is safe, and compares the last with what is wanted.

mod goal;
mod order;
mod proof;
mod states;
#[cfg(test)]
pub(crate) mod testing;
mod ties;

pub(crate) use self::order::Flaw;
pub(crate) use self::proof::{Plan, plan};
pub(crate) use self::ties::{Reach, Ties, Way};
use super::Policy;
use super::fix::NoFix;
use crate::syntax::language::Dialect;

pub(crate) trait Plans {
    /// `self` is the system of `live`, and `wanted` has one of the same kind.
    fn draft(&self, _live: &Policy, _wanted: &Policy) -> Result<Draft, NoFix> {
        let why = "this broker has no commands that change its rules; replace its file, and see what that changes with `authz diff`";
        Err(NoFix(why.to_owned()))
    }
}

/// A plan that is not proven yet.
pub(crate) struct Draft {
    /// The language that it is printed in.
    pub dialect: Dialect,
    /// In the order that the system holds to be safe.
    pub steps: Vec<Step>,
    /// One for each step.
    pub ties: Vec<Ties>,
    /// What makes the live system take up the steps. It follows them all.
    pub activation: Vec<(Dialect, String)>,
    /// A sentence for each difference that the plan leaves, with the reason.
    pub left: Vec<String>,
    /// A sentence for each reason why the plan is not proven, whatever the comparison finds.
    pub unsure: Vec<String>,
    /// Sentences to read before it is run.
    pub cautions: Vec<String>,
    /// What WANTED is silent on, as "users and groups", if it is to be judged with those of LIVE.
    pub borrowed: Option<&'static str>,
}

/// Commands that take effect together.
pub(crate) struct Step {
    /// A clause in the imperative: "take get on PAY.IN from group apps".
    pub summary: String,
    pub commands: Vec<(Dialect, String)>,
}
