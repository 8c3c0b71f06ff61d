//! The administrators of a system that names the plain requests which amount to administration.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::named;
use crate::analysis::{self, grouped};
use crate::broker::Policy;
use crate::broker::estate::Member;
use crate::broker::review::{Administration, Held, Power};
use crate::model::Request;
use crate::report::gaps;
use crate::report::review::facts::{Administrator, Kind, Standing, Step, Who};
use crate::report::review::rights;

/// A subject, and the group through which it holds a power.
type Holder = (Who, Option<String>);

pub(super) fn holders(member: &Member, day: Date, gaps: &mut Vec<String>) -> Vec<Administrator> {
    let Administration::ByPowers(powers) = member.policy.product.review.administration else {
        return Vec::new();
    };
    let mut all: BTreeMap<Holder, (Standing, Vec<Step>)> = BTreeMap::new();
    for power in powers(&member.policy) {
        for (holder, mut step) in holders_of(&power, &member.policy, day, gaps) {
            let (standing, steps) = (all.entry(holder)).or_insert((Standing::Indirect, Vec::new()));
            if power.is_direct {
                *standing = Standing::Direct;
            }
            step.qmgr = member.name.to_string();
            steps.push(step);
        }
    }
    let administrator = |((who, group), (standing, steps)): (Holder, _)| Administrator {
        who,
        condition: group.map(|group| format!("in group {group}")),
        standing,
        from: Vec::new(),
        qmgrs: named(&member.name).into_iter().collect(),
        steps,
    };
    all.into_iter().map(administrator).collect()
}

fn holders_of(
    power: &Power,
    policy: &Policy,
    day: Date,
    gaps: &mut Vec<String>,
) -> Vec<(Holder, Step)> {
    let step = |because: String, rule: Option<_>| Step {
        qmgr: String::new(),
        id: String::new(),
        step: format!("may {}", power.means),
        because,
        settled: true,
        rule: rule.map(|rule| policy.sources.place(rule)),
    };
    let requests = match &power.held {
        Held::Passing(requests) => requests.iter().cloned(),
        Held::ByAll(rule) => {
            let (kind, subject) = (Kind::Everyone, "everyone".to_owned());
            return vec![((Who { kind, subject }, None), step(String::new(), *rule))];
        }
    };
    let date = Some(day);
    let requests = Vec::from_iter(requests.map(|request| Request { date, ..request }));
    let found = match analysis::who_can(policy.evaluator(), &requests) {
        Ok(found) => found,
        Err(error) => {
            gaps.push(format!("administrators may be missing: {error}"));
            return Vec::new();
        }
    };
    gaps.extend(gaps::reasons(&found.gaps));
    let alike = grouped(&found.holders, |it| {
        (&it.subject, &it.through, it.grant.rule)
    });
    Vec::from_iter(alike.iter().map(|(first, same)| {
        let extents = Vec::from_iter(same.iter().map(|it| &it.grant.extent));
        let mut because = rights::requests(&extents);
        because.extend(first.grant.reason.clone());
        let who = rights::who(&first.subject, &first.grant.extent);
        let group = first.through.as_ref().map(ToString::to_string);
        ((who, group), step(because.join("; "), first.grant.rule))
    }))
}
