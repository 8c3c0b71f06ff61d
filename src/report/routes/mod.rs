//! Routes between queue managers: the answers to `reach` and `administer`.

pub(crate) mod answer;
pub(crate) mod changes;
pub(crate) mod holders;
mod rows;

use std::path::Path;

use serde::Serialize;

use super::{layout, steps};
use crate::broker::estate::{Cited, Estate, Leg, Route, Standing};
use crate::model::Request;
use crate::source::Place;

fn place(estate: &Estate, rule: Cited) -> Option<Place> {
    Some(
        estate
            .members
            .get(rule.member)?
            .policy
            .sources
            .place(rule.span),
    )
}

/// Without its folders, where the name of the file still tells the queue manager.
pub(super) fn short_place(estate: &Estate, rule: Cited) -> String {
    let Some(member) = estate.members.get(rule.member) else {
        return String::new();
    };
    let sources = &member.policy.sources;
    let place = sources.place(rule.span);
    let is_own = Path::new(&place.file)
        .file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case(&*member.name));
    match is_own || estate.members.len() == 1 {
        true => layout::short_place(sources, rule.span),
        false => place.to_string(),
    }
}

/// A row for each step, and then the text of each rule once.
fn table(estate: &Estate, route: &Route) -> String {
    if route.legs.is_empty() {
        return String::new();
    }
    let is_named = route.legs.iter().any(|leg| !leg.on.is_empty());
    let row = |leg: &Leg| {
        let because = match leg.standing {
            Standing::Sure => leg.because.clone(),
            Standing::Open => format!("OPEN: {}", leg.because),
            Standing::Refused => format!("REFUSED: {}", leg.because),
        };
        let rule = leg
            .rule
            .map(|rule| short_place(estate, rule))
            .unwrap_or_default();
        let on = is_named.then(|| leg.on.to_string());
        Vec::from_iter(
            on.into_iter()
                .chain([leg.id.clone(), leg.step.clone(), because, rule]),
        )
    };
    let header = Vec::from_iter(is_named.then_some("on").into_iter().chain([
        "as",
        "step",
        "because",
        layout::RULE,
    ]));
    let mut cited = Vec::from_iter(route.legs.iter().filter_map(|leg| leg.rule));
    cited.sort();
    let lines = cited.into_iter().filter_map(|rule| {
        let policy = &estate.members.get(rule.member)?.policy;
        Some((
            short_place(estate, rule),
            steps::statement(policy, rule.span),
        ))
    });
    format!(
        "\n{}{}",
        layout::table(&header, route.legs.iter().map(row)),
        steps::rules(lines.collect())
    )
}

/// The keys that every step of `explain` has, and those of a route.
#[derive(Serialize)]
pub(super) struct LegJson<'a> {
    stage: &'a str,
    target: &'a str,
    outcome: &'static str,
    rule: Option<Place>,
    steps: [(); 0],
    qmgr: &'a str,
    id: Option<&'a str>,
    reason: &'a str,
    witness: Option<&'a Request>,
}

impl<'a> LegJson<'a> {
    pub fn all(estate: &Estate, route: &'a Route) -> Vec<Self> {
        let convert = |leg: &'a Leg| Self {
            stage: leg.stage,
            target: &leg.step,
            outcome: match leg.standing {
                Standing::Sure => "allow",
                Standing::Open => "unknown",
                Standing::Refused => "deny",
            },
            rule: leg.rule.and_then(|rule| place(estate, rule)),
            steps: [],
            qmgr: &leg.on,
            id: Some(leg.id.as_str()).filter(|id| !id.is_empty()),
            reason: &leg.because,
            witness: leg.witness.as_ref(),
        };
        route.legs.iter().map(convert).collect()
    }
}
