//! The order and the groups in which people read findings.

use std::cmp::Reverse;

use crate::analysis;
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
    let alike = analysis::grouped(worst_first(report), |&found| {
        (found.rule.name, found.severity, &found.finding.cause)
    });
    let groups = alike.into_iter().map(|(first, mut all)| Group {
        first,
        others: all.split_off(1),
    });
    groups.collect()
}
