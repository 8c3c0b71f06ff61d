//! A plan as a script: its commands, and all else in comments.

use serde::Serialize;

use super::diff::{self, Comparison};
use super::script::Script;
use super::{command, gaps, layout};
use crate::analysis::Straying;
use crate::broker::Policy;
use crate::broker::plan::{Flaw, Plan};

/// Past these, the rest of a list waits for `-v`.
const MOST_LISTED: usize = 25;

pub(crate) struct Planned<'a> {
    pub live: &'a Policy,
    pub wanted: &'a Policy,
    pub plan: &'a Plan,
    pub verbose: bool,
}

impl Planned<'_> {
    pub fn script(&self) -> String {
        let (plan, mut script) = (self.plan, Script::new(self.plan.dialect));
        script.comment(&self.headline());
        for caution in self.cautions() {
            script.gap();
            script.comment(&caution);
        }
        let mut list = |title: &str, items: Vec<String>| {
            script.list(
                title,
                &layout::first_lines(items, MOST_LISTED, self.verbose),
            );
        };
        list("Not proven", self.not_proven());
        list("Still differs from WANTED, where", self.rest());
        list("What changes", self.changes());
        list("Left as it is", plan.left.clone());
        list("Left out, since it changes no access", plan.idle.clone());
        for (number, step) in (1..).zip(&plan.steps) {
            script.gap();
            script.comment(&format!("Step {number}: {}", step.summary));
            (step.commands.iter()).for_each(|(dialect, text)| script.command(*dialect, text));
        }
        if !plan.activation.is_empty() {
            script.gap();
            script.comment("Then put it into effect");
            (plan.activation.iter()).for_each(|(dialect, text)| script.command(*dialect, text));
        }
        script.finish()
    }

    pub fn headline(&self) -> String {
        let steps = layout::count(self.plan.steps.len(), "step");
        match (self.plan.steps.len(), self.plan.arrives(), &self.plan.flaw) {
            (0, true, _) => "NOTHING TO DO: LIVE gives the same access as WANTED.".to_owned(),
            (0, false, _) => {
                "NOT PROVEN: no commands, but LIVE is not shown to give the access of WANTED."
                    .to_owned()
            }
            (_, false, _) => {
                format!("NOT PROVEN: {steps}, not shown to give LIVE the access of WANTED.")
            }
            (_, true, Some(_)) => {
                format!(
                    "NOT PROVEN: {steps} to the access of WANTED, in an order not shown to be safe."
                )
            }
            (1, true, None) => format!("PROVEN: {steps} to the access of WANTED."),
            (_, true, None) => format!("PROVEN: {steps} to the access of WANTED, in a safe order."),
        }
    }

    fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::from_iter(self.plan.goal.iter().map(|goal| {
            format!("WANTED is silent on {}, so it is judged with those of LIVE. They stay as they are, and nothing is proven of them.", goal.borrowed)
        }));
        cautions.extend(self.plan.cautions.iter().cloned());
        if let (Some(ours), Some(theirs)) = (self.live.qmgr(), self.wanted.qmgr())
            && ours != theirs
        {
            cautions.push(format!(
                "LIVE is queue manager {ours}, but WANTED is written for {theirs}. This plan is for {ours}."
            ));
        }
        if self.plan.steps.len() > 1 && !self.plan.changes.redeclared.routes.is_empty() {
            let routes = "Routes change too. The order is checked for verdicts, not for where a message goes between two steps.";
            cautions.push(routes.to_owned());
        }
        cautions
    }

    fn comparisons(&self) -> [Comparison<'_>; 2] {
        let after = &self.plan.after.as_ref().unwrap_or(self.live).sources;
        let wanted = self
            .plan
            .goal
            .as_ref()
            .map_or(self.wanted, |goal| &goal.policy);
        let sides = [
            (&self.live.sources, after, &self.plan.changes),
            (after, &wanted.sources, &self.plan.rest),
        ];
        sides.map(|(old, new, diff)| Comparison {
            old,
            new,
            diff,
            verbose: self.verbose,
        })
    }

    fn changes(&self) -> Vec<String> {
        let [changes, _] = self.comparisons();
        let mut clauses = [diff::clauses(changes.diff, self.verbose), changes.routes()].concat();
        let unseen = gaps::reasons(&changes.diff.gaps).into_iter().next();
        clauses.extend(
            unseen.map(|reason| format!("perhaps more, which could not be compared: {reason}")),
        );
        clauses
    }

    fn rest(&self) -> Vec<String> {
        let [_, rest] = self.comparisons();
        [diff::clauses(rest.diff, self.verbose), rest.routes()].concat()
    }

    fn not_proven(&self) -> Vec<String> {
        let [_, rest] = self.comparisons();
        let order = self.plan.flaw.iter().flat_map(flaw).collect();
        [order, self.plan.unsure.clone(), rest.not_compared()].concat()
    }

    pub fn json(&self) -> PlanJson<'_> {
        let plan = self.plan;
        let steps = plan.steps.iter().map(|step| StepJson {
            summary: &step.summary,
            commands: texts(&step.commands),
        });
        PlanJson {
            proven: plan.is_proven(),
            steps: steps.collect(),
            activation: texts(&plan.activation),
            changes: self.changes(),
            remaining: self.rest(),
            left: &plan.left,
            idle: &plan.idle,
            cautions: self.cautions(),
            gaps: self.not_proven(),
        }
    }
}

fn flaw(flaw: &Flaw) -> Vec<String> {
    match flaw {
        Flaw::Unsafe { step, stray } => {
            let how = match &stray.how {
                Straying::Allowed => "is allowed, although it is denied before and after the plan",
                Straying::Denied => "is denied, although it is allowed before and after the plan",
                Straying::RunsAs(id) => {
                    &format!("runs as {id}, as it does neither before nor after the plan")
                }
            };
            let request = command::request(&stray.witness);
            vec![format!(
                "No safe order was found. After step {step}, `{request}` {how}. Run step {step} and those after it at a quiet time."
            )]
        }
        Flaw::Unchecked { step } => vec![format!(
            "The order was not checked from step {step} on. A state between those steps may allow or deny what neither end does."
        )],
        Flaw::Undecided(found) => (gaps::reasons(found).iter())
            .map(|reason| format!("The order was not checked for every request: {reason}"))
            .collect(),
    }
}

fn texts<D>(commands: &[(D, String)]) -> Vec<&str> {
    commands.iter().map(|(_, text)| text.as_str()).collect()
}

#[derive(Serialize)]
pub(crate) struct PlanJson<'a> {
    proven: bool,
    steps: Vec<StepJson<'a>>,
    activation: Vec<&'a str>,
    changes: Vec<String>,
    remaining: Vec<String>,
    left: &'a [String],
    idle: &'a [String],
    cautions: Vec<String>,
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    summary: &'a str,
    commands: Vec<&'a str>,
}
