use crate::broker::lint::{Example, Rule, Severity};

pub(crate) const REPLACED_RULE_SET: Rule = Rule {
    name: "replaced-rule-set",
    severity: Severity::Warning,
    summary: "an ACF2 rule set that replaces an earlier one of the same key",
    reason: "Storing a rule set replaces the whole set of that key and type. Entries that only the \
        earlier text had are lost.",
    bad: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(FIN) ALLOW\n$KEY(MQP1) TYPE(MQQ)\n HR.- UID(HR) ALLOW\n",
    )]),
    good: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(FIN) ALLOW\n HR.- UID(HR) ALLOW\n",
    )]),
    check: |context, findings| findings.extend(context.remarks(REPLACED_RULE_SET.name)),
};
