use crate::broker::lint::{Context, Example, Finding, Rule, Severity};

pub(super) const MISREAD_MASK: Rule = Rule {
    name: "misread-mask",
    severity: Severity::Warning,
    summary: "an ACF2 mask that is written as RACF or a shell would read it",
    reason: "In ACF2 an asterisk stands for one character, so `PAY.*` matches `PAY.A` and not \
        `PAY.IN`. Any rest is a dash, but only in an entry: in a `$KEY` a dash is a dash.",
    bad: Example::new(&[(
        "mqp1.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY.** UID(FIN) ALLOW\n",
    )]),
    good: Example::new(&[("mqp1.acf2", "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(FIN) ALLOW\n")]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    for typed in super::rule_sets(context) {
        let head = &typed.set.head;
        let key = head
            .key
            .as_ref()
            .filter(|key| !typed.siblings.targets.contains_key(*key));
        if let Some(key) = key.filter(|key| key.ends_with('-')) {
            let message = format!(
                "a dash in a key is no mask, so this set is only for the very name `{key}`"
            );
            findings.push(
                Finding::new(head.span, message)
                    .help("use the first qualifier as the key, and put the rest in the entries"),
            );
        }
    }
    for (_, entry) in super::entries(context) {
        let Some(mask) = &entry.mask else { continue };
        let start = mask.text.trim_end_matches('*');
        let most = match mask.text.len() - start.len() {
            _ if !start.is_empty() && !start.ends_with('.') => continue,
            1 => "one character",
            2 => "two characters",
            _ => continue,
        };
        let message = format!(
            "the last qualifier of `{}` matches at most {most}",
            mask.text
        );
        findings
            .push(Finding::new(mask.span, message).help(format!("for any rest, write `{start}-`")));
    }
}
