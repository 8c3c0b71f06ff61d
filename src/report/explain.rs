//! The verdict with its reasons.

use serde::Serialize;

use super::escape;
use super::fix::{self, FixJson};
use super::layout::Markup;
use super::steps::Tables;
use super::verdict::{self, StepJson, VerdictJson};
use crate::analysis::{NearMiss, near_misses};
use crate::broker::Policy;
use crate::broker::fix::{Fix, Goal, NoFix};
use crate::model::{Aim, Decision, Detail, Miss, Outcome, Related, Request, RequestError, Unread};
use crate::source::Place;

pub(crate) struct Explanation {
    /// Normalized.
    pub request: Request,
    pub outcome: Outcome,
    /// The other checks of the same operation that would not pass.
    pub related: Vec<(Related, Outcome)>,
    pub near_misses: Vec<NearMiss>,
    /// `None` if the verdict is the wanted one, or unknown.
    pub fix: Option<Result<Fix, NoFix>>,
}

impl Explanation {
    /// All that there is to say about one request.
    pub fn new(policy: &Policy, request: &Request, wanted: Decision) -> Result<Self, RequestError> {
        let mut all = Self::without_near_misses(policy, request, wanted)?;
        if all.outcome.decision == Decision::Deny {
            all.near_misses = near_misses(policy.evaluator(), &all.request);
        }
        Ok(all)
    }

    /// Finding them takes a look at every rule.
    pub fn without_near_misses(
        policy: &Policy,
        request: &Request,
        wanted: Decision,
    ) -> Result<Self, RequestError> {
        let request = policy.system().normalize(request)?.into_owned();
        let outcome = policy.decide(&request, Detail::Trace)?;
        let related = policy.system().related(&request).into_iter();
        let related = related.filter_map(|related| {
            let outcome = policy.decide(&related.request, Detail::Reason).ok()?;
            (outcome.decision != Decision::Allow).then_some((related, outcome))
        });
        Ok(Self {
            near_misses: Vec::new(),
            fix: crate::broker::fix::fix(&Goal::new(policy, &request, &outcome, wanted)),
            related: related.collect(),
            request,
            outcome,
        })
    }

    /// The related checks that the fix, if there is one, leaves as they are.
    fn still_needed(&self, policy: &Policy, markup: Markup) -> String {
        let line = |(related, outcome): &(Related, Outcome)| {
            let what = policy.system().describe(&related.request);
            let verdict = match outcome.decision {
                Decision::Unknown => "the files do not settle",
                Decision::Allow | Decision::Deny => "is denied",
            };
            format!("to {what}, which {verdict} ({})", related.why)
        };
        let (title, mended) = match &self.fix {
            Some(Ok(fix)) if self.outcome.decision == Decision::Deny => (
                "Even with that fix, the program may fail, since it may also need",
                Some(&fix.after),
            ),
            _ => ("The same operation may also need", None),
        };
        let is_mended = |request| {
            let outcome = mended.and_then(|after| after.decide(request, Detail::Verdict).ok());
            outcome.is_some_and(|outcome| outcome.decision == Decision::Allow)
        };
        let left = (self.related.iter()).filter(|(related, _)| !is_mended(&related.request));
        markup.list(title, &Vec::from_iter(left.map(line)))
    }

    fn tables(&self, policy: &Policy, verbose: bool) -> String {
        let mut tables = Tables::new(policy, verbose);
        tables.add_steps(&self.outcome.story.steps);
        // Where the steps have named a rule, it is repeated only if there is more to say of it.
        let is_told = |near: &&NearMiss| {
            matches!(near.miss, Miss::Detail | Miss::OtherUser) && tables.cites(near.rule)
        };
        // Others' access is no way round a rule that was written to stop this.
        let is_aimed =
            (self.outcome.refusal()).is_some_and(|refusal| refusal.aim == Aim::Particular);
        let is_idle =
            |near: &NearMiss| is_aimed && matches!(near.miss, Miss::Group | Miss::OtherUser);
        let untold = (self.near_misses.iter()).filter(|near| !is_told(near) && !is_idle(near));
        let misses = untold.map(|near| (near.rule, miss(near))).collect();
        tables.add_rules("Nearest misses", "would allow it, but", misses);
        tables.finish()
    }

    pub fn render(&self, policy: &Policy, markup: Markup, verbose: bool) -> String {
        let (system, story) = (policy.system(), &self.outcome.story);
        let claim = verdict::claim(system, &self.request, &self.outcome);
        let mut text = verdict::with_reason(markup, &self.outcome, &claim);
        text += &markup.tables(&self.tables(policy, verbose));
        text += &markup.section(&story.notes);
        text += &markup.section(verdict::on_purpose(&policy.sources, &self.outcome).as_slice());
        match &self.fix {
            Some(Ok(fix)) => text += &fix::render(policy, fix, markup, verbose),
            Some(Err(refusal)) => text += &fix::refusal(refusal, markup),
            None => {}
        }
        text += &self.still_needed(policy, markup);
        text += &markup.list("Assumed", &story.assumptions);
        if markup == Markup::Markdown
            && let Some(command) = system.confirmation(&self.request)
        {
            text += "\n**To confirm on the live system**\n\n";
            text += &escape::markdown_block("text", &command);
        }
        text
    }

    pub fn json<'a>(&'a self, policy: &'a Policy) -> ExplanationJson<'a> {
        let related = |(related, outcome): &'a (Related, Outcome)| RelatedJson {
            request: &related.request,
            why: related.why,
            verdict: VerdictJson::new(&policy.sources, outcome),
        };
        let near_miss = |near: &NearMiss| NearMissJson {
            rule: policy.sources.place(near.rule),
            field: near.wanted.field.label(),
            reason: miss(near),
        };
        let (fix, no_fix) = match &self.fix {
            Some(Ok(fix)) => (Some(FixJson::new(policy, fix)), None),
            Some(Err(NoFix(reason))) => (None, Some(reason.as_str())),
            None => (None, None),
        };
        ExplanationJson {
            verdict: VerdictJson::new(&policy.sources, &self.outcome),
            request: &self.request,
            steps: StepJson::tree(&policy.sources, &self.outcome.story.steps),
            notes: &self.outcome.story.notes,
            on_purpose: verdict::on_purpose(&policy.sources, &self.outcome),
            related: self.related.iter().map(related).collect(),
            near_misses: self.near_misses.iter().map(near_miss).collect(),
            fix,
            no_fix,
            confirm: policy.system().confirmation(&self.request),
            unread: policy.unread.listed(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct ExplanationJson<'a> {
    #[serde(flatten)]
    verdict: VerdictJson<'a>,
    request: &'a Request,
    steps: Vec<StepJson<'a>>,
    notes: &'a [String],
    on_purpose: Option<String>,
    related: Vec<RelatedJson<'a>>,
    near_misses: Vec<NearMissJson>,
    fix: Option<FixJson<'a>>,
    no_fix: Option<&'a str>,
    confirm: Option<String>,
    unread: Vec<&'a Unread>,
}

#[derive(Serialize)]
struct NearMissJson {
    rule: Place,
    field: &'static str,
    reason: String,
}

#[derive(Serialize)]
struct RelatedJson<'a> {
    request: &'a Request,
    why: &'a str,
    #[serde(flatten)]
    verdict: VerdictJson<'a>,
}

/// What follows the place of a rule that nearly matched.
fn miss(near: &NearMiss) -> String {
    let field = match near.wanted.is_group() {
        true => "group",
        false => near.wanted.field.label(),
    };
    let wanted = &near.wanted.spelling;
    match near.miss {
        Miss::LetterCase => format!("is for {field} `{wanted}`, which differs in letter case"),
        Miss::Realm => format!("is for `{wanted}`, and the realm differs"),
        Miss::LastWordTooMany => {
            format!("is for `{wanted}`, and the {field} has one qualifier too many")
        }
        Miss::LastWordTooFew => {
            format!("is for `{wanted}`, and the {field} has one qualifier too few")
        }
        Miss::Spelling => format!("is for {field} `{wanted}`, which differs in one character"),
        Miss::Group if near.may_be_user => {
            format!("is for `{wanted}`, which is neither this user nor a group of theirs")
        }
        Miss::Group => format!("is for group `{wanted}`, which the user is not in"),
        _ => format!("is for {field} `{wanted}`"),
    }
}
