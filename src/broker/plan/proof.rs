//! From a system's draft to a plan that says what is proven of it.

use foldhash::HashSet;

use super::goal::Goal;
use super::order::{Flaw, Order, order};
use super::states::States;
use super::{Draft, Step};
use crate::analysis::{Between, Diff, glance, is_plainly_same};
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::syntax::language::Dialect;

/// All states in which a step is tried to be left out may come to this much text.
const MOST_BYTES: usize = 20_000_000;
const FEWEST_TRIES: usize = 4;

pub(crate) struct Plan {
    pub dialect: Dialect,
    /// In the order in which they are to be run.
    pub steps: Vec<Step>,
    pub activation: Vec<(Dialect, String)>,
    /// The summaries of steps that were drafted, and would change no access.
    pub idle: Vec<String>,
    /// A sentence for each difference that it leaves on purpose.
    pub left: Vec<String>,
    /// A sentence for each reason why the system holds it not to be proven.
    pub unsure: Vec<String>,
    pub cautions: Vec<String>,
    /// The live policy with the commands, if there are any.
    pub after: Option<Policy>,
    /// From the live policy to that one.
    pub changes: Diff,
    /// It stands in for the wanted policy.
    pub goal: Option<Goal>,
    /// From there to the wanted policy.
    pub rest: Diff,
    pub flaw: Option<Flaw>,
}

impl Plan {
    /// Whether it leaves the very access that is wanted.
    pub fn arrives(&self) -> bool {
        self.rest.is_same() && self.unsure.is_empty()
    }

    pub fn is_proven(&self) -> bool {
        self.arrives() && self.flaw.is_none()
    }
}

/// Both policies are of one system.
pub(crate) fn plan(live: &Policy, wanted: &Policy) -> Result<Plan, NoFix> {
    let draft = live.broker.draft(live, wanted)?;
    let states = States {
        live,
        draft: &draft,
    };
    let (kept, mut after) = needed(&states)?;
    let mut found = Order {
        steps: Vec::new(),
        flaw: None,
    };
    if let Some(end) = &mut after {
        found = order(&states, &kept, end, true);
        if found.steps != kept {
            // Steps need not commute, and the proof is about the order that is printed.
            match (states.after(&found.steps)).filter(|other| end.is_read_like(other)) {
                Some(other) => *end = other,
                None => found = order(&states, &kept, end, false),
            }
        }
    }
    let Draft {
        dialect,
        steps,
        mut activation,
        left,
        unsure,
        cautions,
        borrowed,
        ..
    } = draft;
    let goal = borrowed.and_then(|borrowed| Goal::new(live, wanted, borrowed));
    let wanted = goal.as_ref().map_or(wanted, |goal| &goal.policy);
    activation.retain(|_| after.is_some());
    let mut drafted = Vec::from_iter(steps.into_iter().map(Some));
    let steps = (found.steps.iter()).filter_map(|&at| drafted.get_mut(at)?.take());
    Ok(Plan {
        dialect,
        steps: steps.collect(),
        activation,
        idle: (drafted.into_iter().flatten().map(|step| step.summary)).collect(),
        left,
        unsure,
        cautions,
        changes: (after.as_ref()).map_or_else(Diff::default, |after| {
            glance(live.evaluator(), after.evaluator())
        }),
        rest: after.as_ref().unwrap_or(live).diff(wanted),
        after,
        goal,
        flaw: found.flaw,
    })
}

/// The steps that are not shown to be idle, and the state after them if there are any.
fn needed(states: &States<'_>) -> Result<(Vec<usize>, Option<Policy>), NoFix> {
    let mut kept = Vec::from_iter(0..states.draft.steps.len());
    if kept.is_empty() {
        return Ok((kept, None));
    }
    let refused = "the commands that were drafted do not load after the live policy; please report this as a bug";
    let mut end = (states.after(&kept)).ok_or_else(|| NoFix(refused.to_owned()))?;
    let mut tries = 0..states.within(MOST_BYTES).max(FEWEST_TRIES);
    let ties = |step: &usize| states.draft.ties.get(*step);
    // To leave out one step can make another idle.
    loop {
        let before = kept.len();
        let may_be_idle = |step: &usize| ties(step).is_some_and(|it| it.may_be_idle);
        let mut suspects = vec![Vec::from_iter(kept.iter().copied().filter(may_be_idle))];
        // All at once, and then by halves, the later first.
        while let Some(mut group) = suspects.pop() {
            let others = |group: &[usize]| {
                Vec::from_iter(kept.iter().copied().filter(|it| !group.contains(it)))
            };
            loop {
                let needed = HashSet::from_iter(
                    others(&group)
                        .iter()
                        .filter_map(ties)
                        .flat_map(|it| &it.needs),
                );
                if group.extract_if(.., |step| needed.contains(step)).count() == 0 {
                    break;
                }
            }
            if group.is_empty() || tries.next().is_none() {
                continue;
            }
            let others = others(&group);
            match states.after(&others).filter(|it| it.is_read_like(&end)) {
                Some(state) => (kept, end) = (others, state),
                None if group.len() > 1 => {
                    let later = group.split_off(group.len() / 2);
                    suspects.extend([group, later]);
                }
                None => {}
            }
        }
        if kept.len() == before {
            let end = (!kept.is_empty()).then_some(end);
            return Ok((kept, end));
        }
    }
}

impl Policy {
    /// Whether what was read of the two is shown to give the same access and routes.
    fn is_read_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.evaluator(), other.evaluator());
        // That search stops at the first difference, where `diff` would go on to word them all.
        let found = Between::new(ours, ours).check(theirs);
        found.is_ok_and(|gaps| gaps.is_empty()) && is_plainly_same(ours, theirs)
    }
}
