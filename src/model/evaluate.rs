//! The one evaluator. Every verdict comes from here, and `unknown` from nowhere else.

use std::collections::VecDeque;
use std::fmt;

use serde::Serialize;

use super::run::MOST_RUNS;
use super::{Detail, Doubt, Name, Refusal, Request, Run, Story, System, Verdict};
use crate::source::{Sources, Span};

/// The answer to a request.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// The real system would let it through.
    Allow,
    /// The real system would refuse it.
    Deny,
    /// It turns on something that the files do not say.
    Unknown,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Allow => "allow",
            Self::Deny => "deny",
            Self::Unknown => "unknown",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub decision: Decision,
    pub logged: bool,
    pub rule: Option<Span>,
    pub runs_as: Option<Name>,
    /// What an unknown verdict turns on.
    pub doubts: Vec<Doubt>,
    pub story: Story,
}

impl Outcome {
    /// The rule that denies it on purpose, if one does. Only a traced outcome knows.
    pub fn refusal(&self) -> Option<&Refusal> {
        let mut refusals = self.story.refusals.iter();
        refusals.rfind(|refusal| self.decision == Decision::Deny && refusal.rule == self.rule)
    }

    /// What is left of it under a doubt that could change any verdict.
    pub fn undermined_by(mut self, doubt: &Doubt, sources: &Sources, detail: Detail) -> Self {
        if detail >= Detail::Reason {
            let as_read = match self.decision {
                Decision::Allow => "allowed by what was read",
                Decision::Deny => "denied by what was read",
                Decision::Unknown => "not settled by what was read",
            };
            let (condition, remedy) = (condition(sources, doubt), doubt.claim().remedy());
            self.story.reason = format!("{as_read}, unless {condition}; {remedy}");
        }
        self.doubts.insert(0, doubt.clone());
        Self::unknown(self.doubts, self.story)
    }

    /// The answer where there is no policy to ask.
    pub fn unasked(reason: String) -> Self {
        Self::unknown(
            Vec::new(),
            Story {
                reason,
                ..Story::default()
            },
        )
    }

    fn unknown(doubts: Vec<Doubt>, mut story: Story) -> Self {
        // The notes were written for a verdict that does not stand.
        story.notes.clear();
        Self {
            decision: Decision::Unknown,
            logged: false,
            rule: None,
            runs_as: None,
            doubts,
            story,
        }
    }
}

/// Decides a request that [`System::normalize`] has passed.
pub(crate) fn evaluate(
    system: &dyn System,
    sources: &Sources,
    request: &Request,
    detail: Detail,
) -> Outcome {
    let mut run = Run::new(sources, detail, &[]);
    let verdict = system.decide(request, &mut run);
    let (met, mut story) = (run.met, run.narrator.story);
    let Some((doubts, other)) = dissent(system, sources, request, &verdict, &met) else {
        let decision = if verdict.allow {
            Decision::Allow
        } else {
            Decision::Deny
        };

        return Outcome {
            decision,
            logged: verdict.logged,
            rule: verdict.rule,
            runs_as: if verdict.allow { verdict.runs_as } else { None },
            doubts: Vec::new(),
            story,
        };
    };
    if detail >= Detail::Reason {
        story.reason = unsettled(sources, &doubts, other.as_ref(), &verdict);
    }
    Outcome::unknown(doubts, story)
}

/// The fewest doubts that, if true, give another verdict. No verdict if the runs gave out first.
fn dissent(
    system: &dyn System,
    sources: &Sources,
    request: &Request,
    first: &Verdict,
    met: &[Doubt],
) -> Option<(Vec<Doubt>, Option<Verdict>)> {
    met.first()?;
    let mut pending: VecDeque<Vec<Doubt>> = met.iter().map(|doubt| vec![doubt.clone()]).collect();
    for _ in 1..MOST_RUNS {
        let supposed = pending.pop_front()?;
        let mut run = Run::new(sources, Detail::Verdict, &supposed);
        let verdict = system.decide(request, &mut run);
        let met = run.met;
        if verdict.allow != first.allow || (verdict.allow && verdict.runs_as != first.runs_as) {
            return Some((supposed, Some(verdict)));
        }
        // Doubts met before the newest supposition have had their turn in another branch.
        let later = met
            .into_iter()
            .skip_while(|doubt| Some(doubt) != supposed.last())
            .skip(1);
        pending.extend(later.map(|doubt| [supposed.as_slice(), &[doubt]].concat()));
    }
    pending.pop_front().map(|doubts| (doubts, None))
}

fn condition(sources: &Sources, doubt: &Doubt) -> String {
    match doubt.origin {
        Some(origin) => format!("{} ({})", doubt.claim().whether(), sources.place(origin)),
        None => doubt.claim().whether(),
    }
}

fn unsettled(
    sources: &Sources,
    doubts: &[Doubt],
    other: Option<&Verdict>,
    first: &Verdict,
) -> String {
    let conditions = doubts
        .iter()
        .map(|doubt| condition(sources, doubt))
        .collect::<Vec<_>>()
        .join(" and ");
    let mut remedies: Vec<String> = doubts.iter().map(|doubt| doubt.claim().remedy()).collect();
    remedies.dedup();
    let claim = match other {
        None => format!("too much is open to try every case, such as whether {conditions}"),
        Some(other) if other.allow == first.allow => {
            format!("allowed, but the id that it runs as depends on whether {conditions}")
        }
        Some(other) if other.allow => format!("allowed if {conditions}"),
        Some(_) => format!("denied if {conditions}"),
    };
    format!("{claim}; {}", remedies.join("; "))
}
