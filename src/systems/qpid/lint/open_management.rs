use super::qpid;
use super::requests::ruled;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::qpid::SOMEONE;
use crate::systems::qpid::operations::ADMINISTRATIVE_METHODS;

pub(super) const OPEN_MANAGEMENT: Rule = Rule {
    name: "open-management",
    severity: Severity::Warning,
    summary: "a rule that lets everyone call any management method",
    reason: "`access method` is the only check on several methods that administer the broker, \
        among them `reloadACLFile`, `connect`, which makes a federation link, and `shutdown`. \
        Name the methods that everyone needs, and keep the rest for administrators.",
    bad: Example::new(&[(
        "broker.acl",
        "acl allow all access method\n\
         acl allow all publish exchange name=qmf.default.direct\n\
         acl deny all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl allow all access method name=query\n\
         acl allow all publish exchange name=qmf.default.direct\n\
         acl deny all all\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    // A file that allows by default is open on purpose.
    let Some(qpid) = qpid(context).filter(|qpid| !qpid.rules.mode.permission.allows) else {
        return;
    };
    for method in &ADMINISTRATIVE_METHODS {
        let (request, method) = (method.call(SOMEONE), method.name);
        if let Some((rule, witness)) = ruled(context, request, Decision::Allow)
            && !qpid.rules.catch_alls.contains(&rule)
        {
            let finding = Finding::new(rule, format!("every user may call the method `{method}`"))
                .help("add `name=METHOD`, or give the rule to a group");
            return findings.push(finding.witness(witness));
        }
    }
}
