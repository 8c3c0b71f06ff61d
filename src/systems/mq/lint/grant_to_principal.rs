use super::settled_records;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::mq::Mq;
use crate::systems::oam::{EntityKind, SecurityPolicy};

pub(super) const GRANT_TO_PRINCIPAL: Rule = Rule {
    name: "grant-to-principal",
    severity: Severity::Note,
    summary: "a grant to a user, which Unix may store for a whole group",
    reason: "Unless `qm.ini` says `SecurityPolicy=user` or `UserExternal`, a queue manager on Linux \
        or Unix stores a grant to a user for that user's primary group, which may be `users` \
        or `staff`. Grant to groups, or state the policy with `--set mq.security-policy`.",
    bad: Example::new(&[("grants.sh", "setmqaut -m QM1 -t qmgr -p alice +connect\n")]),
    good: Example::new(&[("grants.sh", "setmqaut -m QM1 -t qmgr -g payers +connect\n")]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    if context.is_fragment() || mq.oam.accounts.security_policy != SecurityPolicy::Unstated {
        return;
    }
    let records = settled_records(mq).map(|(_, _, record)| record);
    let grants = records.filter(|record| {
        record.entity.kind == EntityKind::Principal && !record.possible().is_empty()
    });
    if let Some(first) = grants.min_by_key(|record| record.span) {
        let user = &first.entity;
        let message = format!("by default, Unix gives this to the whole primary group of {user}");
        let help = "grant to a group, or state the policy with `--set mq.security-policy`";
        findings.push(Finding::new(first.span, message).help(help));
    }
}
