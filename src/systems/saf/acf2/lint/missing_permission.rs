use crate::broker::lint::{Context, Example, Finding, Rule, Severity};

pub(crate) const MISSING_PERMISSION: Rule = Rule {
    name: "missing-permission",
    severity: Severity::Warning,
    summary: "an ACF2 entry without ALLOW, LOG or PREVENT",
    reason: "An entry that names no permission prevents. One that lists users and services was \
        most likely meant to allow them.",
    bad: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQK)\n BATCH UID(OPS) SERVICE(READ)\n",
    )]),
    good: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQK)\n BATCH UID(OPS) SERVICE(READ) ALLOW\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let entries = super::types(context).flat_map(|sets| sets.entries());
    let silent = entries.filter(|entry| entry.permission.is_none() && entry.nextkey.is_none());
    findings.extend(silent.map(|entry| {
        Finding::new(
            entry.span,
            "this entry names no permission, which ACF2 reads as `PREVENT`",
        )
        .help("add `ALLOW`, or `PREVENT` if that is meant")
    }));
}
