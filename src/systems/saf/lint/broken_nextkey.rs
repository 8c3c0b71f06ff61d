use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::saf::acf2::RuleSet;

pub(super) const BROKEN_NEXTKEY: Rule = Rule {
    name: "broken-nextkey",
    severity: Severity::Warning,
    summary: "an ACF2 NEXTKEY that leads nowhere",
    reason: "`NEXTKEY` is followed only from an entry that prevents, and a key that no set has is a \
        denial. In the set that it leads to, a mask can match only if `$PREFIX` says which \
        qualifiers come before it.",
    bad: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(*) NEXTKEY(PAYQ)\n$KEY(PAYQ) TYPE(MQQ)\n IN UID(FIN) ALLOW\n",
    )]),
    good: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(*) NEXTKEY(PAYQ)\n$KEY(PAYQ) TYPE(MQQ)\n$PREFIX(MQP1.PAY)\n IN UID(FIN) ALLOW\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    for (typed, entry) in super::entries(context) {
        let Some(key) = &entry.nextkey else { continue };
        let is_first = typed.siblings.targets.get(key) == Some(&entry.span);
        let finding = |message: String| Finding::new(entry.span, message);
        findings.extend(match typed.siblings.with_key(key) {
            _ if entry.allows() => Some(
                finding(format!(
                    "this entry allows, so `NEXTKEY({key})` is never followed"
                ))
                .help("remove the permission, or the `NEXTKEY`"),
            ),
            _ if !is_first || context.is_fragment() => None,
            None => Some(
                finding(format!(
                    "no rule set of this type has the key `{key}`, so this entry denies"
                ))
                .help("add that set, or mend the key"),
            ),
            Some(next) => lacks_prefix(next).then(|| {
                finding(format!(
                    "rule set `{key}` has no `$PREFIX`, so its masks match nothing from here"
                ))
                .label(
                    next.head.span,
                    "add `$PREFIX` here, with the qualifiers that come before the masks",
                )
            }),
        });
    }
}

fn lacks_prefix(set: &RuleSet) -> bool {
    set.head.prefix.is_none()
        && set
            .entries()
            .any(|entry| entry.mask().is_some_and(|mask| mask != "-"))
}
