//! The explanation of a redacted question, without what tells of other people's access.

use std::collections::BTreeSet;

use similar::TextDiff;

use super::Redaction;
use super::question::{Line, line_of};
use crate::broker::Policy;
use crate::broker::fix::Fix;
use crate::model::{Decision, Request, RequestError, Step};
use crate::report::explain::Explanation;
use crate::source::Span;

const RENAMED_FIX: &str = "The fix holds replaced names, so it cannot be applied as it stands. \
    Whoever keeps the rules gets the real one without `--redact`.";
const NO_FIX: &str = "No fix is shown, since replacing names changes what it would do. \
    Whoever keeps the rules gets the real answer without `--redact`.";

impl Redaction<'_> {
    /// `request` is one of the redacted question.
    pub fn explain(
        &self,
        request: &Request,
        wanted: Decision,
    ) -> Result<Explanation, RequestError> {
        let mut pairs = self.question.requests.iter().zip(&self.asked.requests);
        let Some((_, asked)) = pairs.find(|(redacted, _)| *redacted == request) else {
            return Err(RequestError(super::Unfaithful.to_string()));
        };
        let real = Explanation::without_near_misses(self.original, asked, wanted)?;
        let mut reply = Explanation::without_near_misses(&self.policy, request, wanted)?;
        let mut own = BTreeSet::new();
        collect_rules(&real.outcome.story.steps, &mut own);
        let own = &own - &BTreeSet::from_iter(real.outcome.story.for_others);
        let own = own.into_iter().chain(real.outcome.rule);
        let own = BTreeSet::from_iter(own.map(|rule| line_of(self.original, rule)));
        keep_only(&mut reply.outcome.story.steps, &own, &self.policy);
        let note = match (&real.fix, &reply.fix) {
            (Some(Ok(real)), Some(Ok(fix))) if reach(real) == reach(fix) => {
                let is_usable = change(self.original, real) == change(&self.policy, fix);
                (!is_usable).then_some(RENAMED_FIX)
            }
            (None, None) | (Some(Err(_)), Some(Err(_))) => None,
            _ => {
                reply.fix = None;
                Some(NO_FIX)
            }
        };
        reply.outcome.story.notes.extend(note.map(str::to_owned));
        Ok(reply)
    }
}

fn collect_rules(steps: &[Step], rules: &mut BTreeSet<Span>) {
    for step in steps {
        rules.extend(step.rule);
        collect_rules(&step.steps, rules);
    }
}

fn keep_only(steps: &mut Vec<Step>, rules: &BTreeSet<Line>, policy: &Policy) {
    steps.retain_mut(|step| {
        keep_only(&mut step.steps, rules, policy);
        let is_own = |rule| rules.contains(&line_of(policy, rule));
        step.rule.is_none_or(is_own) || !step.steps.is_empty()
    });
}

/// How much a fix changes, and how well that is proven.
fn reach(fix: &Fix) -> (usize, bool, usize) {
    let Fix { diff, caveats, .. } = fix;
    (diff.changes.len(), diff.gaps.is_empty(), caveats.len())
}

/// All that somebody would type: the commands, the steps after them, and each line that differs.
fn change(before: &Policy, fix: &Fix) -> Vec<String> {
    let mut typed = [fix.commands(), fix.activation()].concat();
    for (old, new) in before.files.iter().zip(&fix.after.files) {
        let diff = TextDiff::from_lines(&old.source.text, &new.source.text);
        typed.push(diff.unified_diff().context_radius(0).to_string());
    }
    typed
}
