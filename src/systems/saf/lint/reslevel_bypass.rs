use std::collections::BTreeSet;

use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Field, Pattern};
use crate::systems::saf::Zos;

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
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, zos: &Zos, findings: &mut Vec<Finding>) {
    let mut reported = BTreeSet::new();
    for clause in zos.reslevel_grants() {
        let is_named = clause.resources.as_ref().is_some_and(|names| {
            matches!(names, Pattern::Exact(_)) || names.prefix().ends_with(".RESLEVEL")
        });
        let request = clause.asker().asking("put", "queue", "ANY.QUEUE");
        // A fragment's catch-all may be mended by a rule for RESLEVEL in another file.
        if (is_named || !context.is_fragment())
            && let Some(rule) = clause.rule
            && let Some(witness) = context.witness(request, Decision::Allow)
            && witness.outcome().rule == clause.rule
            && reported.insert(rule)
        {
            let names_users = clause
                .tests
                .iter()
                .any(|(field, _)| *field != Field::Action);
            let exempts = "exempts its holders from all API checks";
            let finding = match is_named {
                true => Finding::new(rule, format!("this {exempts}"))
                    .help("READ is enough to have one id checked"),
                false => Finding::new(rule, format!("this covers RESLEVEL too, and so {exempts}"))
                    .help("add a rule for RESLEVEL that gives no access"),
            };
            let severity = match is_named && names_users {
                true => Severity::Note,
                false => Severity::Warning,
            };
            findings.push(finding.witness(witness).severity(severity));
        }
    }
}
