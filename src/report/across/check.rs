//! The verdicts of all queue managers on one request.

use serde::Serialize;

use super::{Across, Named};
use crate::analysis::grouped;
use crate::broker::estate::Member;
use crate::model::{Decision, Outcome, Request};
use crate::report::layout;
use crate::report::verdict::{self, VerdictJson};

/// Past these, the rest wait for `-v`.
const MOST_ROWS: usize = 40;

pub(crate) struct Verdicts<'a> {
    /// As it was typed.
    pub request: &'a Request,
    /// The weakest of all.
    pub decision: Decision,
    /// For each queue manager, the action that speaks for all of them.
    pub across: &'a Across<'a, (Outcome, Request)>,
}

#[derive(Serialize)]
pub(crate) struct VerdictsJson<'a> {
    decision: Decision,
    results: Vec<Named<'a, VerdictJson<'a>>>,
    complete: bool,
    gaps: Vec<String>,
}

impl<'a> Verdicts<'a> {
    pub fn text(&self, verbose: bool) -> String {
        let across = self.across;
        let alike = grouped(&across.answers, |(member, (outcome, _))| {
            let reason = match verbose {
                true => outcome.story.reason.clone(),
                false => without_place(member, outcome),
            };
            (outcome.decision, &outcome.runs_as, reason)
        });
        let mut alike = Vec::from_iter(alike);
        // The exceptions are what the reader looks for.
        alike.sort_by_key(|((_, (outcome, _)), _)| self.count(outcome.decision));
        let mut rows = Vec::from_iter(alike.iter().map(|((_, (outcome, request)), same)| {
            let names = same.iter().map(|(member, _)| member.name.as_str());
            let mut result = outcome.decision.to_string();
            result.extend(outcome.runs_as.iter().map(|id| format!(", as {id}")));
            if outcome.decision != Decision::Allow && self.request.action.contains(',') {
                result += &format!(" ({})", request.action);
            }
            let reason = outcome.story.reason.clone();
            vec![across.names(names, verbose), result, reason]
        }));
        let hidden = layout::cut(&mut rows, MOST_ROWS, verbose);
        let mut text = verdict::line(self.decision, &self.claim());
        text += &format!("\n{}", layout::table(&["qmgr", "result", "why"], rows));
        text.extend(hidden.map(|hidden| format!("  {hidden} more; `-v` shows them all\n")));
        text + &super::list("No answer", across.missing(verbose), verbose)
    }

    fn count(&self, decision: Decision) -> usize {
        let all = self.across.answers.iter();
        all.filter(|(_, (it, _))| it.decision == decision).count()
    }

    fn claim(&self) -> String {
        let across = self.across;
        let Request {
            action,
            object_type,
            name,
            ..
        } = self.request;
        let what = match across.answers.first() {
            Some((member, (_, asked))) if !action.contains(',') => {
                member.policy.system().describe(asked)
            }
            _ => format!("{action} {object_type} {name}").trim().to_owned(),
        };
        let (who, total) = (self.request.who(), across.total());
        let silent = across.unasked.len() + across.estate.unusable.len();
        let (allow, deny) = (self.count(Decision::Allow), self.count(Decision::Deny));
        match (allow, deny, self.count(Decision::Unknown) + silent) {
            (_, 0, 0) => format!("{who} may {what} on each of {total}"),
            (0, _, 0) => format!("{who} may not {what} on any of {total}"),
            (_, _, 0) => format!("{who} may {what} on only {allow} of {total}"),
            (.., open) => {
                let counts = [(allow, "allow"), (deny, "deny"), (open, "not settled")];
                let counts = layout::tally(&counts);
                match deny {
                    0 => format!(
                        "the files do not settle whether {who} may {what} on each of {total}: {counts}"
                    ),
                    _ => format!("{who} may not {what} on some of {total}: {counts}"),
                }
            }
        }
    }

    pub fn json(&self) -> VerdictsJson<'a> {
        let across = self.across;
        let results = across.answers.iter().map(|(member, (outcome, _))| Named {
            qmgr: Some(&member.name),
            item: VerdictJson::new(&member.policy.sources, outcome),
        });
        VerdictsJson {
            decision: self.decision,
            results: results.collect(),
            complete: across.is_whole(),
            gaps: across.missing(true),
        }
    }
}

/// The reason, in a form that twin queue managers share.
fn without_place(member: &Member, outcome: &Outcome) -> String {
    let reason = &outcome.story.reason;
    match outcome.rule {
        Some(rule) => reason.replace(&member.policy.sources.place(rule).to_string(), ""),
        None => reason.clone(),
    }
}
