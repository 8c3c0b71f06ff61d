//! Lint rules for what no single queue manager's files can show.

mod climbers;
mod inlet;
mod journey;
mod origins;
mod partner_becomes_administrator;
mod twins;
mod twins_granted_differently;
mod undeliverable_route;

use std::collections::BTreeMap;

use super::network::Network;
use super::topology::Topology;
use crate::broker::estate::Estate;
use crate::broker::lint::{Finding, Rule};

/// Their own `check` finds nothing, since it sees only one policy.
pub(crate) const RULES: &[&Rule] = &[
    &partner_becomes_administrator::RULE,
    &undeliverable_route::RULE,
    &twins_granted_differently::RULE,
];

/// Gives each finding with the position of the member that it stands in.
type Check = fn(&Topology<'_>) -> Vec<(usize, Finding)>;

const CHECKS: [Check; RULES.len()] = [
    partner_becomes_administrator::check,
    undeliverable_route::check,
    twins_granted_differently::check,
];

/// What the rules find, by the position of the member that it stands in.
pub(crate) fn findings(estate: &Estate) -> BTreeMap<usize, Vec<(&'static Rule, Finding)>> {
    let mut all: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    if estate.members.len() < 2 {
        return all;
    }
    let topology = &Network::new(estate).topology;
    for (&rule, check) in RULES.iter().zip(CHECKS) {
        let mut by_member: BTreeMap<usize, Vec<Finding>> = BTreeMap::new();
        for (at, finding) in check(topology) {
            by_member.entry(at).or_default().push(finding);
        }
        for (at, found) in by_member {
            let weighed = topology.site(at).map(|it| Rule::weigh(it.policy, found));
            let weighed = weighed.into_iter().flatten();
            (all.entry(at).or_default()).extend(weighed.map(|finding| (rule, finding)));
        }
    }
    all
}
