use super::qpid;
use super::requests::{request_for, ruled};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Row};
use crate::systems::qpid::rules::{Bound, Effect, Filed};

pub(super) const INEFFECTIVE_LIMIT: Rule = Rule {
    name: "ineffective-limit",
    severity: Severity::Warning,
    summary: "a queue limit that is no threshold, or that a client can skip",
    reason: "A limit does not select requests. On an allow rule it turns those that break it into \
        denials, and on a deny rule it changes nothing, so every size is denied. A rule with a \
        count limit does not match a client that asks for no count, and a later allow then gives \
        that client a queue without one. Put the limit on an allow rule, with a deny below it.",
    bad: Example::new(&[(
        "broker.acl",
        "acl deny all create queue queuemaxsizeupperlimit=1000000\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl allow all create queue queuemaxsizeupperlimit=1000000\nacl allow all all\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    if let Some(filed) = qpid(context).and_then(|qpid| qpid.rules.filed_under("create", "queue")) {
        let check_row = |row: &Row<Effect>| match row.allows() {
            true => skipped(context, filed, row),
            false => on_deny(context, filed, row),
        };
        findings.extend(filed.table.rows().iter().filter_map(check_row));
    }
}

/// The proof is a request that keeps the limit and is denied all the same.
fn on_deny(context: &Context<'_>, filed: &Filed, row: &Row<Effect>) -> Option<Finding> {
    let property = row.value.limits.first()?.property;
    let mut request = request_for(filed.lookup, &row.tests);
    for limit in &row.value.limits {
        let (Bound::AtLeast(number) | Bound::AtMost(number)) = limit.bound;
        request.set_prop(limit.property, &number.to_string());
    }
    let (rule, witness) = ruled(context, request, Decision::Deny)?;
    let message = format!("this denies every `{property}`, whatever the limit");
    let help = "put the limit on an allow rule: that denies what breaks it";
    (rule == row.origin?).then(|| Finding::new(rule, message).help(help).witness(witness))
}

fn skipped(context: &Context<'_>, filed: &Filed, row: &Row<Effect>) -> Option<Finding> {
    const COUNT: &str = "maxqueuecount";
    let mut limits = row.value.limits.iter();
    limits.find(|limit| limit.property == COUNT && matches!(limit.bound, Bound::AtMost(_)))?;
    let mut request = request_for(filed.lookup, &row.tests);
    request.props.retain(|(key, _)| key != COUNT);
    let (span, (allow, witness)) = (row.origin?, ruled(context, request, Decision::Allow)?);
    // A rule further up is an exception that the author made on purpose.
    (allow > span).then(|| {
        Finding::new(span, "a client that asks for no count escapes this limit")
            .label(allow, "this allows a queue without a count limit")
            .help("add a deny for the same queues right below this rule")
            .witness(witness)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    #[test]
    fn a_count_limit_needs_a_deny_below_it() {
        let limit = "acl allow all create queue maxqueuecount=50\n";
        let found = |rest| lines(&INEFFECTIVE_LIMIT, "a.acl", &format!("{limit}{rest}"));
        assert_eq!(found("acl allow all all"), [1]);
        assert_eq!(
            found("acl deny all create queue\nacl allow all all"),
            [0; 0]
        );
    }
}
