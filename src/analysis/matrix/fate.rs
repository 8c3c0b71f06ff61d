//! What the search of a matrix finds in a cell.

use crate::analysis::cover::Finding;
use crate::model::{Decision, Name, Outcome, Region, Request};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Fate {
    pub allows: bool,
    pub rule: Option<Span>,
    pub runs_as: Option<Name>,
    /// The regions of that rule which hold the cell.
    pub regions: Vec<usize>,
    /// The entries of another subject say so already.
    pub is_told: bool,
    /// The cell is for users who have a search of their own.
    pub is_foreign: bool,
    /// The cell's point, if it is to have an entry that a twin can take over.
    pub point: Option<Box<Request>>,
}

impl Finding for Fate {
    fn is_like(&self, other: &Self) -> bool {
        self.rule == other.rule && self.agrees_with(other)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        other.is_foreign || (self.allows, &self.runs_as) == (other.allows, &other.runs_as)
    }

    fn rests_on(&self, region: usize) -> bool {
        self.regions.contains(&region)
    }

    fn is_told(&self) -> bool {
        self.is_told
    }
}

impl Fate {
    pub fn of(
        outcome: &Outcome,
        witness: &Request,
        regions: &[usize],
        near: &[&Region<'_>],
    ) -> Self {
        // Without a rule, it is who asks that counts, as for an administrator.
        let decides = |region: &&Region<'_>| {
            let is_personal = || region.tests.iter().all(|(field, _)| field.is_subject());
            region.rule == outcome.rule && (outcome.rule.is_some() || is_personal())
        };
        let regions = regions.iter().copied();
        Self {
            allows: outcome.decision == Decision::Allow,
            rule: outcome.rule,
            runs_as: other_id(outcome, witness).cloned(),
            regions: Vec::from_iter(regions.filter(|&at| near.get(at).is_some_and(decides))),
            ..Self::default()
        }
    }
}

/// The id that a channel runs as, unless it is the asker's own.
pub(super) fn other_id<'o>(outcome: &'o Outcome, asker: &Request) -> Option<&'o Name> {
    let id = outcome.runs_as.as_ref();
    id.filter(|id| !id.eq_ignore_ascii_case(&asker.user))
}
