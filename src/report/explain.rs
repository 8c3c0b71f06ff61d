//! The verdict with its reasons.

use serde::Serialize;

use super::fix::{self, FixJson};
use super::verdict::{self, StepJson, VerdictJson};
use super::{escape, layout, scope};
use crate::analysis::NearMiss;
use crate::broker::Policy;
use crate::broker::fix::{Fix, NoFix};
use crate::model::{Miss, Outcome, Related, Request, Step};
use crate::source::{Place, Sources, Span};

/// Rows of one table past which the rest wait for `-v`.
const MOST_STEPS: usize = 16;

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
    fn claim(&self, policy: &Policy) -> String {
        verdict::claim(policy.system(), &self.request, &self.outcome)
    }

    fn related_lines(&self, policy: &Policy) -> Vec<String> {
        let line = |(related, outcome): &(Related, Outcome)| {
            let what = policy.system().describe(&related.request);
            format!("{}: {what} ({})", outcome.decision, related.why)
        };
        self.related.iter().map(line).collect()
    }

    fn miss_lines(&self, sources: &Sources) -> Vec<String> {
        let line = |near: &NearMiss| {
            let (place, text) = (
                layout::short_place(sources, near.rule),
                layout::rule_text(sources, near.rule),
            );
            format!("{place} {}: `{text}`", miss(near))
        };
        // Where the steps have named a rule, it is repeated only if there is more to say of it.
        let is_told = |near: &&NearMiss| {
            matches!(near.miss, Miss::Detail | Miss::OtherUser)
                && names(&self.outcome.story.steps, near.rule)
        };
        self.near_misses
            .iter()
            .filter(|near| !is_told(near))
            .map(line)
            .collect()
    }

    pub fn text(&self, policy: &Policy, verbose: bool) -> String {
        let story = &self.outcome.story;
        let mut text = verdict::line(self.outcome.decision, &self.claim(policy));
        text += &layout::paragraph("", &layout::sentence(&story.reason));
        text += &steps(&policy.sources, &story.steps, verbose);
        if !story.notes.is_empty() {
            text.push('\n');
            text.extend(story.notes.iter().map(|note| layout::paragraph("", note)));
        }
        text += &layout::list("Nearest misses", &self.miss_lines(&policy.sources));
        text.extend(self.fix.iter().map(|own| fix::text(policy, own, verbose)));
        text += &layout::list(
            "The same operation may also need",
            &self.related_lines(policy),
        );
        text + &layout::list("Assumed", &story.assumptions)
    }

    pub fn markdown(&self, policy: &Policy, verbose: bool) -> String {
        let story = &self.outcome.story;
        let word = self.outcome.decision.to_string().to_uppercase();
        let mut text = format!("### {word}: {}\n\n", escape::markdown(&self.claim(policy)));
        text += &format!("{}\n", escape::markdown(&layout::sentence(&story.reason)));
        let tables = steps(&policy.sources, &story.steps, verbose);
        if !tables.is_empty() {
            let plain = anstream::adapter::strip_str(&tables).to_string();
            text += &format!(
                "\n{}",
                escape::markdown_block("text", plain.trim_start_matches('\n'))
            );
        }
        text.extend(
            story
                .notes
                .iter()
                .map(|note| format!("\n{}\n", escape::markdown(note))),
        );
        text += &layout::markdown_list("Nearest misses", &self.miss_lines(&policy.sources));
        text.extend(
            self.fix
                .iter()
                .map(|own| fix::markdown(policy, own, verbose)),
        );
        text += &layout::markdown_list(
            "The same operation may also need",
            &self.related_lines(policy),
        );
        text += &layout::markdown_list("Assumed", &story.assumptions);
        if let Some(command) = policy.system().confirmation(&self.request) {
            text += "\n**To confirm on the live system**\n\n";
            text += &escape::markdown_block("text", &command);
        }
        text
    }

    pub fn json<'a>(&'a self, policy: &Policy) -> ExplanationJson<'a> {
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
        ExplanationJson {
            verdict: VerdictJson::new(&policy.sources, &self.outcome),
            request: &self.request,
            steps: StepJson::tree(&policy.sources, &self.outcome.story.steps),
            notes: &self.outcome.story.notes,
            related: self.related.iter().map(related).collect(),
            near_misses: self.near_misses.iter().map(near_miss).collect(),
            fix: self
                .fix
                .iter()
                .flatten()
                .map(|own| FixJson::new(policy, own))
                .next(),
            no_fix: self
                .fix
                .as_ref()
                .and_then(|own| own.as_ref().err())
                .map(|NoFix(reason)| reason.as_str()),
            confirm: policy.system().confirmation(&self.request),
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
    related: Vec<RelatedJson<'a>>,
    near_misses: Vec<NearMissJson>,
    fix: Option<FixJson<'a>>,
    no_fix: Option<&'a str>,
    confirm: Option<String>,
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

fn names(steps: &[Step], rule: Span) -> bool {
    steps
        .iter()
        .any(|step| step.rule == Some(rule) || names(&step.steps, rule))
}

/// What follows the place of a rule that nearly matched.
fn miss(near: &NearMiss) -> String {
    let field = if near.wanted.is_group() {
        "group"
    } else {
        near.wanted.field.label()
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
        Miss::Group => format!("is for group `{wanted}`, which the user is not in"),
        _ => format!("is for {field} `{wanted}`"),
    }
}

/// A table under a heading for each step that has steps. The others share a table.
fn steps(sources: &Sources, steps: &[Step], verbose: bool) -> String {
    let sections = steps.chunk_by(|a, b| a.steps.is_empty() && b.steps.is_empty());
    let section = |section: &[Step]| match section {
        [step] if !step.steps.is_empty() => {
            layout::heading(&step.target) + &step_table(sources, &step.steps, verbose)
        }
        _ => format!("\n{}", step_table(sources, section, verbose)),
    };
    sections.map(section).collect()
}

fn step_table(sources: &Sources, steps: &[Step], verbose: bool) -> String {
    fn flatten<'a>(steps: &'a [Step], depth: usize, rows: &mut Vec<(usize, &'a Step)>) {
        for step in steps {
            rows.push((depth, step));
            flatten(&step.steps, depth + 1, rows);
        }
    }
    let mut all = Vec::new();
    flatten(steps, 0, &mut all);
    let row = |&(depth, step): &(usize, &Step)| {
        let rule = step.rule.map(|rule| scope::rule(sources, rule));
        let target = format!("{}{}", "  ".repeat(depth), step.target);
        vec![target, step.outcome.clone(), rule.unwrap_or_default()]
    };
    if verbose || all.len() <= MOST_STEPS + 1 {
        return layout::table(&[], all.iter().map(row));
    }
    // A search decides at its start and a walk at its end, so both are kept.
    let (head, tail) = (
        all.iter().take(MOST_STEPS / 2),
        all.iter().skip(all.len() - MOST_STEPS / 2),
    );
    let gap = vec![format!("({} more with -v)", all.len() - MOST_STEPS)];
    layout::table(&[], head.map(row).chain([gap]).chain(tail.map(row)))
}
