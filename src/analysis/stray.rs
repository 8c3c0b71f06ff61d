//! Whether one request fares, in a state between two policies, as it does in one of them.

use super::{Evaluator, Gaps};
use crate::model::{Decision, Detail, Name, Outcome, Request, Varying};

/// A request that fares as it does at neither end.
#[derive(Clone, Debug)]
pub(crate) struct Stray {
    pub witness: Request,
    pub how: Straying,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Straying {
    Allowed,
    Denied,
    RunsAs(Name),
}

#[derive(Clone, Copy)]
pub(super) struct Three<'a> {
    pub ends: [Evaluator<'a>; 2],
    pub state: Evaluator<'a>,
}

pub(super) enum Judgement {
    /// With the verdict of the state.
    AsAtAnEnd(Decision),
    Strays(Straying),
    Unsettled,
}

impl Three<'_> {
    pub fn judge(&self, request: &Request) -> Judgement {
        let settled = |policy: Evaluator<'_>| {
            let outcome = policy.decide(request, Detail::Verdict);
            outcome.filter(|outcome| outcome.decision != Decision::Unknown)
        };
        let Some(now) = settled(self.state) else {
            return Judgement::Unsettled;
        };
        let is_like = |end: &Outcome| (end.decision, &end.runs_as) == (now.decision, &now.runs_as);
        let mut ends = Vec::new();
        for end in self.ends.into_iter().filter_map(settled) {
            if is_like(&end) {
                return Judgement::AsAtAnEnd(now.decision);
            }
            ends.push(end.decision);
        }
        Judgement::Strays(match (now.decision, now.runs_as) {
            _ if ends.len() < self.ends.len() => return Judgement::Unsettled,
            (Decision::Allow, Some(id)) if ends.contains(&Decision::Allow) => Straying::RunsAs(id),
            (Decision::Allow, _) => Straying::Allowed,
            _ => Straying::Denied,
        })
    }

    /// Whether the state agrees with an end under every answer to the doubts that the three raise.
    pub fn agree_in_every_case(&self, request: &Request) -> bool {
        let [start, end] = self.ends;
        let asked = [start, self.state, end]
            .map(|it| Some((it.system, it.system.normalize(request).ok()?)));
        let [Some(start), Some(state), Some(end)] = asked else {
            return false;
        };
        let cases = Varying::of(|run| {
            let [start, now, end] = [&start, &state, &end].map(|(system, request)| {
                let verdict = system.decide(request, run);
                verdict.allow.then_some(verdict.runs_as)
            });
            now == start || now == end
        });
        cases.is_some_and(|cases| cases.known() == Some(&true))
    }

    /// Notes why the request is [`Judgement::Unsettled`].
    pub fn mind_unsettled(&self, request: &Request, gaps: &mut Gaps) {
        let mut all = [self.state].into_iter().chain(self.ends);
        all.try_for_each(|policy| policy.settled(request, gaps).map(drop));
    }
}
