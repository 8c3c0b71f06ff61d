//! Questions about all requests, answered through the [`System`] trait alone.
//!
//! There is one search. It cuts the requests of a shape into *cells* that no region divides, and
//! makes a witness for each. The evaluator's verdict on the witness holds for the whole cell.

mod aliases;
mod automaton;
mod budget;
mod cells;
mod changed;
mod cover;
mod diff;
mod flip;
mod near_miss;
mod only;
mod overlap;
mod partition;
mod question;
mod scope;
mod survey;
#[cfg(test)]
pub(crate) mod testing;
mod tree;
mod unreachable;
mod what_can;
mod who_can;

pub(crate) use diff::{Change, Diff, Direction, Side, diff};
pub(crate) use near_miss::{NearMiss, near_misses};
pub(crate) use only::Only;
pub(crate) use scope::{Condition, Scope};
pub(crate) use survey::{Extent, Grant};
pub(crate) use tree::{Branch, Tree};
pub(crate) use unreachable::{Reach, unreachable};
pub(crate) use what_can::{Access, what_can};
pub(crate) use who_can::{Holder, Holders, Subject, who_can};

use crate::model::{
    Decision, Detail, Field, Outcome, Pattern, Region, Request, Shape, System, Test, evaluate,
};
use crate::source::Sources;

/// A policy, as far as analysis knows it.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub system: &'a dyn System,
    pub sources: &'a Sources,
}

impl Evaluator<'_> {
    /// `None` for a request that this policy cannot be asked.
    fn decide(&self, request: &Request, detail: Detail) -> Option<Outcome> {
        let request = self.system.normalize(request).ok()?;
        Some(evaluate(self.system, self.sources, &request, detail))
    }

    /// The verdict, if the files settle it. If they do not, `gaps` learns why.
    fn settled(&self, request: &Request, gaps: &mut Gaps) -> Option<Outcome> {
        match self.system.normalize(request) {
            Ok(request) => {
                let decide = |detail| evaluate(self.system, self.sources, &request, detail);
                let outcome = decide(Detail::Verdict);
                if outcome.decision != Decision::Unknown {
                    return Some(outcome);
                }
                gaps.add(|| {
                    let what = self.system.describe(&request);
                    format!("{what}: {}", decide(Detail::Reason).story.reason)
                });
            }
            Err(error) => gaps.add(|| error.to_string()),
        }
        None
    }
}

/// The first few reasons why an answer is not complete.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gaps {
    pub reasons: Vec<String>,
    asked: usize,
}

impl Gaps {
    fn add(&mut self, reason: impl FnOnce() -> String) {
        const MOST_REASONS: usize = 3;
        const MOST_TRIES: usize = 100;
        self.asked += 1;
        if self.reasons.len() < MOST_REASONS && self.asked <= MOST_TRIES {
            let reason = reason();
            // Many requests share one cause, which follows the request's own words.
            let cause = |text: &'_ str| text.split_once(": ").map(|(_, cause)| cause.to_owned());
            if !self
                .reasons
                .iter()
                .any(|known| cause(known) == cause(&reason))
            {
                self.reasons.push(reason);
            }
        }
    }

    /// Takes in what is missing from the policy itself.
    pub fn extend(&mut self, left_out: &[String]) {
        left_out
            .iter()
            .for_each(|reason| self.add(|| reason.clone()));
    }

    fn out_of_budget(&mut self) {
        const REASON: &str = "the analysis ran past its budget of steps";
        self.reasons.retain(|reason| reason != REASON);
        self.reasons.insert(0, REASON.to_owned());
    }

    /// Notes that `region` was searched only for some users, if it holds a keyword.
    fn mind_keyword(
        &mut self,
        sources: &Sources,
        region: &Region<'_>,
        within: &[Test],
        shape: &Shape,
    ) {
        let is_listed = |(field, pattern): &Test| match pattern {
            Pattern::Exact(_) | Pattern::OneOf(_) => *field == Field::User,
            Pattern::Member(_) => !shape.open_groups,
            _ => false,
        };
        let has_keyword = region
            .tests
            .iter()
            .any(|(_, pattern)| pattern.has_keyword());
        if has_keyword && !region.tests.iter().chain(within).any(is_listed) {
            let place = region
                .rule
                .map_or("a rule".to_owned(), |rule| sources.place(rule).to_string());
            self.add(|| {
                format!("{place}: a rule with a keyword was tried for some users, not for all")
            });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.reasons.is_empty()
    }
}

/// Visits a request from each of `count` regions, which `seed` picks.
#[cfg(fuzzing)]
pub(crate) fn each_sample(
    system: &dyn System,
    seed: usize,
    count: usize,
    visit: &mut dyn FnMut(&Request),
) {
    let shapes = system.shapes();
    let with_rules = shapes.iter().flat_map(|shape| {
        system
            .regions(shape)
            .into_iter()
            .map(move |region| (shape, region))
    });
    let regions: Vec<_> = with_rules
        .filter(|(_, region)| region.rule.is_some())
        .collect();
    for (shape, region) in regions
        .iter()
        .cycle()
        .skip(seed % regions.len().max(1))
        .take(count)
    {
        let _ = cells::Search::new(shape, &region.tests, &[], &budget::Budget::new(100_000))
            .each_cell(&mut |cell| {
                visit(&cells::witness(shape, cell.point));
                Err(budget::Stop::Found)
            });
    }
}
