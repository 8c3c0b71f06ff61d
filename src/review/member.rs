//! What one policy shows on its own.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::powers;
use crate::analysis::{self, Entry};
use crate::broker::Policy;
use crate::broker::estate::Member;
use crate::model::Detail;
use crate::report::review::facts::{Administrator, Who};
use crate::report::review::rights::{self, Row};
use crate::report::{gaps, layout};
use crate::source::{Kind, Scope};

pub(super) struct Survey {
    pub administrators: Vec<Administrator>,
    pub entrances: Vec<Row<Vec<Who>>>,
    pub access: Vec<Row<Who>>,
    /// Each with its known members.
    pub groups: Vec<(String, Vec<String>)>,
    pub assumptions: BTreeSet<String>,
    pub gaps: Vec<String>,
}

pub(super) fn survey(member: &Member, day: Date) -> Survey {
    let policy = &member.policy;
    let matrix = analysis::matrix(policy.evaluator(), day);
    let mut gaps = Vec::from_iter(unread(policy));
    gaps.extend(gaps::reasons(&matrix.gaps));
    let administrators = powers::holders(member, day, &mut gaps);
    let assumptions = assumptions(policy, &matrix.entries);
    let is_entrance = |entry: &Entry| {
        let request = &entry.grant.extent.witness;
        (policy.product.review.entrances).contains(&(&request.action, &request.object_type))
    };
    let (entrances, access): (Vec<_>, Vec<_>) = matrix.entries.into_iter().partition(is_entrance);
    let groups = matrix.members.iter().map(|(group, members)| {
        let members = members.iter().map(ToString::to_string);
        (group.to_string(), members.collect())
    });
    Survey {
        administrators,
        entrances: rights::shared(&rights::rows(&entrances, &policy.sources, &member.name)),
        access: rights::rows(&access, &policy.sources, &member.name),
        groups: groups.collect(),
        assumptions,
        gaps,
    }
}

/// What is merely not modelled leaves a gap only where the search meets it.
fn unread(policy: &Policy) -> Option<String> {
    let pieces = policy.unread.all();
    let count = pieces.filter(|piece| piece.scope != Scope::Object).count();
    let effect = match policy.unread.undermines() {
        true => "so any row may be untrue",
        false => "so rows may be missing",
    };
    let pieces = layout::count(count, "piece");
    (count > 0).then(|| format!("{pieces} of the files went unread, {effect}"))
}

/// What the rows rest on, as `explain` would say for one request of each rule.
fn assumptions(policy: &Policy, entries: &[Entry]) -> BTreeSet<String> {
    let mut rules = BTreeSet::new();
    let grants = entries.iter().map(|entry| &entry.grant);
    let firsts = grants.filter(|it| rules.insert((it.rule, &it.extent.witness.object_type)));
    let outcomes = firsts.filter_map(|it| {
        let outcome = policy.decide_as_read(&it.extent.witness, Detail::Reason);
        outcome.ok()
    });
    let mut all = BTreeSet::from_iter(outcomes.flat_map(|outcome| outcome.story.assumptions));
    let mut found = policy.diagnostics.list.iter();
    if found.any(|found| found.kind == Kind::Wrong) {
        all.insert("commands that the real system would refuse have no effect".to_owned());
    }
    all
}
