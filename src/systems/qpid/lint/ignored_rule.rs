use std::collections::BTreeSet;

use super::qpid;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};

pub(super) const IGNORED_RULE: Rule = Rule {
    name: "ignored-rule",
    severity: Severity::Warning,
    summary: "a Qpid rule that fits none of the broker's checks",
    reason: "The broker asks only about certain pairs of action and object, each with certain \
        properties. A rule about anything else loads and is never consulted. That is an error for \
        a deny, since what it was to prevent stays possible.",
    bad: Example::new(&[(
        "broker.acl",
        "acl deny ben@QPID publish queue name=payments\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl deny ben@QPID publish exchange name=amq.default routingkey=payments\n\
         acl allow all all\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(qpid) = qpid(context) else { return };
    let denials = qpid.rules.ignored.iter().filter(|rule| !rule.allows);
    let denials: BTreeSet<_> = denials.map(|rule| rule.span).collect();
    findings.extend(context.remarks(IGNORED_RULE.name).map(|finding| {
        let before = denials.range(..finding.span).rev().take(1);
        let mut near = before.chain(denials.range(finding.span..).take(1));
        match near.any(|rule| rule.contains(finding.span)) {
            true => finding.severity(Severity::Error),
            false => finding,
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::findings;
    use crate::load::Options;

    #[test]
    fn each_cause_has_its_own_words() {
        let text = "acl deny a@Q publish queue\n\
            acl allow a@Q consume queue durable=true\n\
            acl deny a@Q all connection host=all\n\
            acl allow a@Q access exchange type=topic routingkey=a\n\
            acl deny a@Q create connection host=all durable=true\n\
            acl allow a@Q all all durable=true\n";
        let found = findings(&IGNORED_RULE, &[("a.acl", text)], &Options::default());
        let line = |(line, found): &(usize, Finding)| {
            format!("{line} {:?} {}\n", found.severity, found.message)
        };
        insta::assert_snapshot!(found.iter().map(line).collect::<String>());
    }
}
