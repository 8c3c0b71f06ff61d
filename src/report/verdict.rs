//! The answer to one request: a line for people, an object for scripts.

use serde::Serialize;

use super::escape;
use super::layout::{self, Markup};
use crate::model::{Aim, Decision, Outcome, Request, Step, System};
use crate::source::{Place, Sources};

/// "alice may not put to queue PAY.IN", for a request that has been normalized.
pub(crate) fn claim(system: &dyn System, request: &Request, outcome: &Outcome) -> String {
    let (who, what) = (request.who(), system.describe(request));
    match (outcome.decision, &outcome.runs_as) {
        (Decision::Allow, None) => format!("{who} may {what}"),
        (Decision::Allow, Some(id)) => format!("{who} may {what}, running as {id}"),
        (Decision::Deny, _) => format!("{who} may not {what}"),
        (Decision::Unknown, _) => format!("the files do not settle whether {who} may {what}"),
    }
}

/// The decision in capitals, and then `text`.
pub(crate) fn line(decision: Decision, text: &str) -> String {
    let style = layout::decision_style(decision);
    let word = decision.to_string().to_uppercase();
    format!("{style}{word}{style:#}  {}\n", escape::terminal(text))
}

/// The decision with `claim`, and the reason as a sentence below them.
pub(super) fn with_reason(markup: Markup, outcome: &Outcome, claim: &str) -> String {
    heading(markup, outcome.decision, claim)
        + &markup.paragraph(&layout::sentence(&outcome.story.reason))
}

pub(super) fn heading(markup: Markup, decision: Decision, claim: &str) -> String {
    let word = decision.to_string().to_uppercase();
    match markup {
        Markup::Text => line(decision, claim),
        Markup::Markdown => format!("### {word}: {}\n", escape::markdown(claim)),
    }
}

/// The sentences that call a denial deliberate, if someone wrote it so.
pub(crate) fn on_purpose(sources: &Sources, outcome: &Outcome) -> Option<String> {
    let refusal = outcome.refusal()?;
    let by = match refusal.rule {
        Some(rule) => format!("{} ({})", refusal.what, layout::short_place(sources, rule)),
        None => refusal.what.clone(),
    };
    Some(match refusal.aim {
        Aim::Particular => {
            format!("Denied on purpose, by {by}. Find out why before you change or override it.")
        }
        Aim::CatchAll => format!(
            "Denied on purpose, by {by}. That is a catch-all, which is not aimed at this \
             request: it refuses whatever no stronger rule allows."
        ),
    })
}

/// The keys of `check --format json`, which `explain` and `simulate` share.
#[derive(Serialize)]
pub(crate) struct VerdictJson<'a> {
    decision: Decision,
    rule: Option<Place>,
    logged: bool,
    runs_as: Option<&'a str>,
    reason: &'a str,
    assumptions: &'a [String],
}

impl<'a> VerdictJson<'a> {
    pub fn new(sources: &Sources, outcome: &'a Outcome) -> Self {
        Self {
            decision: outcome.decision,
            rule: outcome.rule.map(|rule| sources.place(rule)),
            logged: outcome.logged,
            runs_as: outcome.runs_as.as_deref(),
            reason: &outcome.story.reason,
            assumptions: &outcome.story.assumptions,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct StepJson<'a> {
    stage: &'a str,
    target: &'a str,
    outcome: &'a str,
    rule: Option<Place>,
    steps: Vec<StepJson<'a>>,
}

impl<'a> StepJson<'a> {
    pub fn tree(sources: &Sources, steps: &'a [Step]) -> Vec<Self> {
        let convert = |step: &'a Step| Self {
            stage: step.stage,
            target: &step.target,
            outcome: &step.outcome,
            rule: step.rule.map(|rule| sources.place(rule)),
            steps: Self::tree(sources, &step.steps),
        };
        steps.iter().map(convert).collect()
    }
}
