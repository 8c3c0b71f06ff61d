//! The policy without its unused grants, and the proof of it.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::marks::Standing;
use super::survey::Survey;
use crate::analysis::Direction;
use crate::broker::Policy;
use crate::broker::fix::{Fix, Medium, NoFix, carry_out};
use crate::model::{Decision, Detail, Request};

/// `None` if there is nothing to take away. `media` are tried in order.
pub(crate) fn tighter(
    policy: &Policy,
    survey: &Survey<'_>,
    media: &[Medium],
) -> Option<Result<Fix, NoFix>> {
    let all = survey.grants.iter().enumerate();
    let unused = all.filter(|(_, (_, standing))| *standing == Standing::Unused);
    let unused = Vec::from_iter(unused.map(|(grant, _)| grant));
    (!unused.is_empty()).then(|| prove(policy, survey, &unused, media))
}

fn prove(
    policy: &Policy,
    survey: &Survey<'_>,
    unused: &[usize],
    media: &[Medium],
) -> Result<Fix, NoFix> {
    let refuse = |why: &str| NoFix(format!("to take them away {why}"));
    let change = survey.system.without(unused)?;
    let mut made = Err("would need a file that can take it");
    for medium in media {
        made = made.or_else(|_| {
            let after = carry_out(policy, &change, *medium)?;
            // A script may end before the lines that were added, or share a rule among several.
            let left = after.grants().map(|grants| grants.list().len());
            match left == Ok(survey.grants.len() - unused.len()) {
                true => Ok((after, *medium)),
                false => Err("would not leave exactly the other grants"),
            }
        });
    }
    let (after, medium) = made.map_err(refuse)?;
    let asked = survey
        .uses
        .par_iter()
        .flat_map_iter(|entry| entry.requests());
    if let Some(lost) = asked.find_first(|request| fares_worse(policy, &after, request)) {
        let (who, what) = (lost.who(), policy.system().describe(lost));
        return Err(refuse(&format!("could stop {who} from a use: {what}")));
    }
    let diff = policy.diff(&after);
    if let Some(gain) = diff
        .changes
        .iter()
        .find(|it| it.direction != Direction::Lost)
    {
        let witness = &gain.extent.witness;
        let (who, what) = (witness.who(), policy.system().describe(witness));
        return Err(refuse(&format!("would let {who} {what}")));
    }
    Ok(Fix {
        caveats: survey.system.caveats(unused),
        change,
        medium,
        after,
        diff,
    })
}

/// A request that names no object has no verdict. Every grant that it could have used is kept.
fn fares_worse(before: &Policy, after: &Policy, request: &Request) -> bool {
    let decision = |policy: &Policy| Some(policy.decide(request, Detail::Verdict).ok()?.decision);
    match decision(after) {
        None | Some(Decision::Allow) => false,
        Some(Decision::Unknown) => decision(before) == Some(Decision::Allow),
        Some(Decision::Deny) => decision(before) != Some(Decision::Deny),
    }
}
