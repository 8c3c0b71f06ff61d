use crate::broker::lint::{Context, Example, Finding, Rule, Severity};

pub(crate) const MISREAD_MASK: Rule = Rule {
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
    for sets in super::types(context) {
        for set in sets.iter() {
            if let Some(key) = &set.head.key
                && key.ends_with('-')
                && !sets.targets.contains_key(key)
            {
                let message = format!(
                    "a dash in a key is no mask, so this set is only for the very name `{key}`"
                );
                let help = "use the first qualifier as the key, and put the rest in the entries";
                findings.push(
                    Finding::new(set.head.span, message)
                        .case("dash in a key")
                        .help(help),
                );
            }
        }
    }
    for entry in super::types(context).flat_map(|sets| sets.entries()) {
        let Some(mask) = &entry.mask else { continue };
        let (text, start) = (&mask.text, mask.text.trim_end_matches('*'));
        let most = match text.len() - start.len() {
            _ if !start.is_empty() && !start.ends_with('.') => continue,
            1 => "one character",
            2 => "two characters",
            _ => continue,
        };
        let message = format!("the last qualifier of `{text}` matches at most {most}");
        let help = format!("for any rest, write `{start}-`");
        findings.push(Finding::new(mask.span, message).help(help));
    }
}
