//! The cheapest way to cut a route.

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::network::Network;
use crate::broker::estate::{Answer, Cut, Standing};
use crate::broker::fix::{self, Fix};
use crate::model::{Decision, Detail, Request};

impl Network<'_> {
    /// The change to one step that leaves no route, or else the fewest, and takes least away.
    ///
    /// Among equals it is the step nearest to the subject, which the fewest others share.
    pub fn cheapest_cut(&self, answer: &Answer) -> Option<Cut> {
        let legs = answer.route.legs.par_iter().enumerate();
        let cuts = legs
            .filter(|(_, leg)| leg.standing == Standing::Sure)
            .filter_map(|(leg, step)| {
                let member = self.site(&step.on).ok()??.at;
                let fix = self.refusing(member, step.witness.as_ref()?)?;
                let mut members = self.members.clone();
                members.get_mut(member)?.1 = &fix.after;
                let after = Network::of(members, self.unusable)
                    .answer(&answer.request, Detail::Reason)
                    .ok()?;
                Some(Cut {
                    leg,
                    member,
                    fix,
                    after,
                })
            });
        cuts.min_by_key(|cut| {
            let left = [Decision::Deny, Decision::Unknown]
                .iter()
                .position(|it| *it == cut.after.decision);
            // To keep somebody out altogether takes more than its one change shows.
            let is_shut_out = answer
                .route
                .legs
                .get(cut.leg)
                .and_then(|it| it.witness.as_ref())
                .is_some_and(|it| it.action == "connect");
            (
                left.unwrap_or(2),
                is_shut_out,
                cut.fix.diff.changes.len(),
                cut.leg,
            )
        })
    }

    fn refusing(&self, member: usize, witness: &Request) -> Option<Fix> {
        let (_, policy) = self.members.get(member)?;
        let witness = Request {
            qmgr: None,
            ..witness.clone()
        };
        let request = &*policy.system().normalize(&witness).ok()?;
        let outcome = &policy.decide(request, Detail::Trace).ok()?;
        fix::fix(&fix::Goal::new(policy, request, outcome, Decision::Deny))?.ok()
    }
}
