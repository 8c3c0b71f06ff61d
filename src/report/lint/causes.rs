//! The order and the groups in which people read findings.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::lint::{Report, Reported};

/// Findings of one rule, level and cause, in any file.
pub(super) struct Group<'a> {
    pub first: &'a Reported,
    pub others: Vec<&'a Reported>,
}

/// Within a level, refused statements lead, since every other finding is about the policy without them.
pub(super) fn worst_first(report: &Report) -> Vec<&Reported> {
    let mut all = Vec::from_iter(&report.findings);
    all.sort_by_key(|it| (Reverse(it.severity), !it.finding.refused));
    all
}

pub(super) fn grouped(report: &Report) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    let mut positions = HashMap::default();
    for found in worst_first(report) {
        let key = (found.rule.name, found.severity, &found.finding.cause);
        let position = *positions.entry(key).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.others.push(found),
            None => groups.push(Group {
                first: found,
                others: Vec::new(),
            }),
        }
    }
    groups
}
