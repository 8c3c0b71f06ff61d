//! Holds a plan to what it claims, one state after another and with no help from its ties.

use super::{Flaw, Plan, plan};
use crate::analysis::Between;
use crate::analysis::testing::stray_by_brute_force;
use crate::broker::Policy;
use crate::broker::fix::with_commands;

impl Plan {
    pub fn commands(&self) -> Vec<&str> {
        let commands = self.steps.iter().flat_map(|step| &step.commands);
        let all = commands.chain(&self.activation);
        all.map(|(_, text)| text.as_str()).collect()
    }

    fn state(&self, live: &Policy, steps: usize) -> Policy {
        let commands = self.steps[..steps].iter().flat_map(|step| &step.commands);
        let commands = Vec::from_iter(commands.chain(&self.activation).cloned());
        live.with_files(with_commands(live, &commands)).unwrap()
    }
}

/// The plan. Panics unless it leads to the wanted access, leaves nothing for a second plan, and is
/// as safe as it says.
#[track_caller]
pub(crate) fn arriving(live: &Policy, wanted: &Policy) -> Plan {
    let found = plan(live, wanted).unwrap();
    let (commands, after) = (found.commands(), found.state(live, found.steps.len()));
    let rest = after.diff(wanted);
    assert!(rest.is_same(), "{commands:#?} leave {rest:#?}");
    assert!(found.arrives(), "{commands:#?}: {:#?}", found.unsure);
    let second = plan(&after, wanted).unwrap();
    assert_eq!(second.commands(), [""; 0], "after {commands:#?}");
    assert_order(live, &found);
    found
}

/// Panics if the search or brute force finds a state unsafe that the plan calls safe, or the reverse.
#[track_caller]
pub(crate) fn assert_order(live: &Policy, plan: &Plan) {
    let (commands, end) = (plan.commands(), plan.state(live, plan.steps.len()));
    let claimed = match &plan.flaw {
        Some(Flaw::Unsafe { step, .. } | Flaw::Unchecked { step }) => *step,
        Some(Flaw::Undecided(_)) | None => plan.steps.len(),
    };
    for steps in 1..claimed {
        let state = plan.state(live, steps);
        let found = Between::new(live.evaluator(), end.evaluator()).check(state.evaluator());
        let found = found.err().map(|stray| stray.witness);
        let stray = found.or_else(|| stray_by_brute_force([live, &end], &state));
        assert_eq!(stray, None, "after step {steps} of {commands:#?}");
    }
    if let Some(Flaw::Unsafe { step, stray }) = &plan.flaw {
        let answer = |policy: &Policy| {
            let outcome = policy.decide_as_read(&stray.witness, crate::model::Detail::Verdict);
            outcome.map(|it| (it.decision, it.runs_as)).unwrap()
        };
        let now = answer(&plan.state(live, *step));
        let strays = now != answer(live) && now != answer(&end);
        assert!(strays, "{stray:?} after step {step} of {commands:#?}");
    }
}
