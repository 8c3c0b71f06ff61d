use crate::lint::{Context, Example, Finding, Rule, Severity};

pub(super) const LOAD_WARNING: Rule = Rule {
    name: "load-warning",
    severity: Severity::Warning,
    summary: "text that loads, but not as its author would think",
    reason: "The real system reads the file, yet something in it has no effect or another one than \
        it seems to have: a definition that is turned down as a duplicate, a dump that was cut \
        off, a file without a statement. The message says which.",
    bad: Example::new(&[("broker.acl", "# acl deny all all\n")]),
    good: Example::new(&[("broker.acl", "acl deny all all\n")]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let all = context.policy.diagnostics.list.iter();
    findings.extend(
        all.filter(|found| found.kind.is_warning())
            .map(Finding::from),
    );
    // What a reader has weighed and found harmless.
    findings.extend(context.remarks(LOAD_WARNING.name).map(|remark| Finding {
        is_withdrawn: true,
        ..remark
    }));
}
