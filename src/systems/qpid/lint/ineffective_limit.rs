use super::qpid;
use super::requests::{ruled, suspect};
use crate::broker::lint::{Asker, Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Request, Row};
use crate::source::Span;
use crate::systems::qpid::rules::{Bound, Effect, Limit};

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

const COUNT: &str = "maxqueuecount";

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(filed) = qpid(context).and_then(|qpid| qpid.rules.filed_under("create", "queue"))
    else {
        return;
    };
    let caps_count =
        |limit: &Limit| limit.property == COUNT && matches!(limit.bound, Bound::AtMost(_));
    let limiting =
        filed.table.rows().iter().filter(|row| {
            (row.value.limits.iter()).any(|limit| !row.allows() || caps_count(limit))
        });
    let probe = |&(span, row): &(Span, &Row<Effect>), request| match row.allows() {
        true => skipped(context, span, request),
        false => on_deny(context, span, &row.value.limits, request),
    };
    let suspects = limiting.filter_map(|row| suspect(filed.lookup, row));
    for ((span, _), answer) in context.search(suspects, Asker::Anyone, probe) {
        findings.extend(answer.finding(span, "this limit does not hold", |found| found));
    }
}

/// The proof is a request that keeps the limit and is denied all the same.
fn on_deny(
    context: &Context<'_>,
    span: Span,
    limits: &[Limit],
    mut request: Request,
) -> Option<Finding> {
    let property = limits.first()?.property;
    for limit in limits {
        let (Bound::AtLeast(number) | Bound::AtMost(number)) = limit.bound;
        request.set_prop(limit.property, &number.to_string());
    }
    let (rule, witness) = ruled(context, request, Decision::Deny)?;
    let message = format!("this denies every `{property}`, whatever the limit");
    let help = "put the limit on an allow rule: that denies what breaks it";
    (rule == span).then(|| {
        Finding::new(rule, message)
            .case("on a deny")
            .help(help)
            .witness(witness)
    })
}

fn skipped(context: &Context<'_>, span: Span, mut request: Request) -> Option<Finding> {
    request.props.retain(|(key, _)| key != COUNT);
    let (allow, witness) = ruled(context, request, Decision::Allow)?;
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
