use std::collections::BTreeSet;

use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Pattern};

pub(super) const RESLEVEL_BYPASS: Rule = Rule {
    name: "reslevel-bypass",
    severity: Severity::Warning,
    summary: "access to RESLEVEL that exempts a user from all API checks",
    reason: "With CONTROL or ALTER on `MQP1.RESLEVEL` (under ACF2, `DELETE` or `ADD`), a batch job \
        opens every queue and topic unchecked. A catch-all in the administration class covers \
        that name too. Give RESLEVEL a rule of its own. A rule that names it for particular users \
        gives only a note.",
    bad: Example::new(&[("mqp1.acf2", "$KEY(MQP1) TYPE(MQA)\n - UID(MQADM) ALLOW\n")]),
    good: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQA)\n RESLEVEL UID(*) PREVENT\n - UID(MQADM) ALLOW\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let grants = super::zos(context).map(|zos| zos.reslevel_grants());
    let mut reported = BTreeSet::new();
    for guard in grants.into_iter().flatten() {
        let is_named = matches!(guard.resources, Some(Pattern::Exact(_)))
            || guard
                .resources
                .as_ref()
                .is_some_and(|names| names.prefix().ends_with(".RESLEVEL"));
        let witness = context.witness(
            guard.asker().asking("put", "queue", "ANY.QUEUE"),
            Decision::Allow,
        );
        let witness = witness.filter(|witness| witness.outcome().rule == guard.rule);
        // A fragment's catch-all may be mended by a rule for RESLEVEL in another file.
        let Some(rule) = guard.rule.filter(|rule| {
            witness.is_some() && (is_named || !context.is_fragment()) && reported.insert(*rule)
        }) else {
            continue;
        };
        let finding = match is_named {
            true => Finding::new(rule, "this exempts its holders from all API checks")
                .help("READ is enough to have one id checked"),
            false => Finding::new(
                rule,
                "this covers RESLEVEL too, and so exempts its holders from all API checks",
            )
            .help("add a rule for RESLEVEL that gives no access"),
        };
        let is_meant = is_named
            && !guard
                .tests
                .iter()
                .all(|(field, _)| *field == crate::model::Field::Action);
        findings.push(finding.witness(witness).severity(if is_meant {
            Severity::Note
        } else {
            Severity::Warning
        }));
    }
}
