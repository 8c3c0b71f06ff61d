//! One `reach` or `administer`: its verdict, its route hop by hop, and where to cut that.

use serde::Serialize;

use super::{LegJson, place, table};
use crate::broker::Policy;
use crate::broker::estate::{Answer, Cut, Estate, Standing};
use crate::model::{Decision, Request};
use crate::report::across::Named;
use crate::report::fix::{self, FixJson};
use crate::report::layout::{self, Markup};
use crate::report::{command, verdict};
use crate::source::Place;

/// Past these, the rest wait for `-v`.
const MOST_ROWS: usize = 40;

/// The keys of `check --format json`, and the id in the message.
#[derive(Serialize)]
pub(crate) struct AnswerJson<'a> {
    decision: Decision,
    rule: Option<Place>,
    logged: bool,
    runs_as: Option<&'a str>,
    carries: Option<&'a str>,
    reason: &'a str,
    assumptions: &'a [String],
}

impl<'a> AnswerJson<'a> {
    pub fn new(estate: &Estate, answer: &'a Answer) -> Self {
        let route = Some(&answer.route).filter(|_| answer.decision == Decision::Allow);
        Self {
            decision: answer.decision,
            rule: answer.rule().and_then(|rule| place(estate, rule)),
            logged: false,
            runs_as: route.and_then(|it| it.runs_as.as_deref()),
            carries: route.and_then(|it| it.carries.as_deref()),
            reason: &answer.reason,
            assumptions: &answer.assumptions,
        }
    }
}

pub(crate) fn line(answer: &Answer) -> String {
    verdict::line(
        answer.decision,
        &format!("{}: {}", answer.claim, answer.reason),
    )
}

/// The answers for several queue managers.
pub(crate) struct Several<'a> {
    pub estate: &'a Estate,
    pub answers: &'a [Answer],
    /// The strongest of them, since one route is enough.
    pub decision: Decision,
}

#[derive(Serialize)]
pub(crate) struct SeveralJson<'a> {
    decision: Decision,
    results: Vec<Named<'a, AnswerJson<'a>>>,
    complete: bool,
    gaps: Vec<String>,
}

impl<'a> Several<'a> {
    pub fn text(&self, verbose: bool) -> String {
        let count = |decision| {
            self.answers
                .iter()
                .filter(|it| it.decision == decision)
                .count()
        };
        let mut answers = Vec::from_iter(self.answers);
        answers.sort_by_key(|it| {
            (
                it.decision != Decision::Allow,
                it.decision == Decision::Deny,
            )
        });
        let mut rows = Vec::from_iter(answers.iter().map(|answer| {
            let qmgr = answer.request.qmgr.as_deref().unwrap_or_default();
            vec![
                qmgr.to_owned(),
                answer.decision.to_string(),
                answer.reason.clone(),
            ]
        }));
        let hidden = layout::cut(&mut rows, MOST_ROWS, verbose);
        let total = layout::count(self.answers.len(), "queue manager");
        let (who, what) =
            self.answers
                .first()
                .map(|it| &it.request)
                .map_or(Default::default(), |request| {
                    let words = [&request.action, &request.object_type, &request.name];
                    (
                        request.who(),
                        layout::joined(words.map(|it| it.as_str()), " "),
                    )
                });
        let mut claim = format!(
            "{who} can {} on {} of {total}",
            what.trim_end(),
            count(Decision::Allow)
        );
        let open = Some(count(Decision::Unknown)).filter(|open| *open > 0);
        claim.extend(open.map(|open| format!("; not settled on {open}")));
        let mut text = verdict::line(self.decision, &claim);
        text += &format!("\n{}", layout::table(&["qmgr", "result", "why"], rows));
        text.extend(hidden.map(|hidden| format!("  {hidden} more; `-v` shows them all\n")));
        text
    }

    pub fn json(&self) -> SeveralJson<'a> {
        let results = self.answers.iter().map(|answer| Named {
            qmgr: answer.request.qmgr.as_deref(),
            item: AnswerJson::new(self.estate, answer),
        });
        SeveralJson {
            decision: self.decision,
            results: results.collect(),
            complete: self.estate.unusable.is_empty(),
            gaps: self
                .estate
                .unusable
                .iter()
                .map(ToString::to_string)
                .collect(),
        }
    }
}

pub(crate) struct Explanation<'a> {
    pub estate: &'a Estate,
    pub answer: &'a Answer,
    pub cut: Option<Cut>,
}

#[derive(Serialize)]
pub(crate) struct ExplanationJson<'a> {
    #[serde(flatten)]
    verdict: AnswerJson<'a>,
    request: &'a Request,
    steps: Vec<LegJson<'a>>,
    notes: &'a [String],
    cut: Option<CutJson<'a>>,
}

#[derive(Serialize)]
struct CutJson<'a> {
    /// Its position among the steps, from 0.
    step: usize,
    qmgr: Option<&'a str>,
    /// The verdict with the change made.
    leaves: Decision,
    #[serde(flatten)]
    fix: FixJson<'a>,
}

impl Explanation<'_> {
    /// The cut, and the policy that it changes.
    pub fn cut(&self) -> Option<(&Cut, &Policy)> {
        let cut = self.cut.as_ref()?;
        Some((cut, &self.estate.members.get(cut.member)?.policy))
    }

    pub fn render(&self, markup: Markup, verbose: bool) -> String {
        let answer = self.answer;
        let mut text = verdict::heading(markup, answer.decision, &answer.claim);
        // The table says why a route is sure.
        if answer.decision != Decision::Allow {
            text += &markup.paragraph(&layout::sentence(&answer.reason));
        }
        text += &markup.tables(&table(self.estate, &answer.route));
        text += &markup.section(&answer.notes);
        text += &markup.section(self.advice().as_slice());
        if let Some((cut, policy)) = self.cut() {
            text += &fix::render(policy, &cut.fix, markup, verbose);
        }
        text + &markup.list("Assumed", &answer.assumptions)
    }

    /// Names the step to cut, or the one to ask about.
    pub fn advice(&self) -> Option<String> {
        let (answer, legs) = (self.answer, &self.answer.route.legs);
        let Some(cut) = &self.cut else {
            let refused = legs.iter().find(|leg| leg.standing == Standing::Refused);
            return match (
                answer.decision,
                refused.and_then(|leg| leg.witness.as_ref()),
            ) {
                (Decision::Deny, Some(witness)) => Some(format!(
                    "To see what would let the first refused step pass, explain `{}`.",
                    command::request(witness)
                )),
                (Decision::Allow, _) => {
                    Some("No step of this route can be cut by a change of one record.".to_owned())
                }
                _ => None,
            };
        };
        let leg = legs.get(cut.leg)?;
        let on = if leg.on.is_empty() {
            String::new()
        } else {
            format!(" on {}", leg.on)
        };
        let shared = match answer
            .request
            .from
            .as_ref()
            .is_some_and(|from| *from != leg.on)
        {
            true => " It also stops everybody else whose messages take that step.",
            false => "",
        };
        let left = match cut.after.decision {
            Decision::Deny => "No other route is left then.".to_owned(),
            Decision::Allow => format!(
                "Another route is left then, by {}.",
                cut.after.route.summary
            ),
            Decision::Unknown => format!(
                "Only a route that the files do not settle is left then, by {}.",
                cut.after.route.summary
            ),
        };
        Some(format!(
            "The cheapest step to cut is \"{}\"{on}. {left}{shared}",
            leg.step
        ))
    }

    pub fn json(&self) -> ExplanationJson<'_> {
        let answer = self.answer;
        ExplanationJson {
            verdict: AnswerJson::new(self.estate, answer),
            request: &answer.request,
            steps: LegJson::all(self.estate, &answer.route),
            notes: &answer.notes,
            cut: self.cut().map(|(cut, policy)| CutJson {
                step: cut.leg,
                qmgr: policy.qmgr(),
                leaves: cut.after.decision,
                fix: FixJson::new(policy, &cut.fix),
            }),
        }
    }
}
