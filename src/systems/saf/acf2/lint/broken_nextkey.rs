use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::syntax::zos::is_open;
use crate::systems::saf::Zos;
use crate::systems::saf::acf2::Acf2;
use crate::systems::saf::acf2::rule_set::RuleSet;

pub(crate) const BROKEN_NEXTKEY: Rule = Rule {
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
    let Some(acf2) = context.system().and_then(Zos::under::<Acf2>) else {
        return;
    };
    for (code, sets) in super::coded_types(acf2) {
        for entry in sets.entries() {
            let Some(key) = &entry.nextkey else { continue };
            let finding = |message: String| Finding::new(entry.span, message);
            findings.push(match sets.with_key(key) {
                _ if entry.allows() => {
                    let message =
                        format!("this entry allows, so `NEXTKEY({key})` is never followed");
                    finding(message)
                        .case("never followed")
                        .help("remove the permission, or the `NEXTKEY`")
                }
                _ if sets.targets.get(key) != Some(&entry.span) || context.is_fragment() => {
                    continue;
                }
                None => {
                    let message = format!(
                        "no rule set of this type has the key `{key}`, so this entry allows nobody"
                    );
                    let finding = finding(message).help("add that set, or mend the key");
                    // No request shows a missing set, so the evaluator cannot tell what might hold it.
                    let unread = acf2.unread_sets.iter().find(|set| set.may_be(code, key));
                    let own = is_open(key).then_some(entry.span);
                    Finding {
                        supplier: own.or(unread.map(|set| set.origin)),
                        ..finding.claiming_absence()
                    }
                }
                Some(next) if lacks_prefix(next) => {
                    let message = format!(
                        "rule set `{key}` has no `$PREFIX`, so its masks match nothing from here"
                    );
                    let label =
                        "add `$PREFIX` here, with the qualifiers that come before the masks";
                    finding(message)
                        .case("no prefix")
                        .label(next.head.span, label)
                }
                Some(_) => continue,
            });
        }
    }
}

fn lacks_prefix(set: &RuleSet) -> bool {
    let mut masks = set.entries().filter_map(|entry| entry.mask());
    set.head.prefix.is_none() && masks.any(|mask| mask != "-")
}
