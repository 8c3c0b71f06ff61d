use std::collections::BTreeMap;

use crate::broker::lint::{Context, Example, Finding, Rule, Severity};

pub(crate) const UNQUOTED_LOWER_CASE: Rule = Rule {
    name: "unquoted-lower-case",
    severity: Severity::Warning,
    summary: "an id or a topic string that MQSC folds to upper case",
    reason: "MQSC turns every value without quotes into upper case, and Unix ids and topic strings \
        are case-sensitive. The command then fails, or is about another name. In a script, see \
        that the shell does not eat the quotes.",
    bad: Example::new(&[(
        "grants.mqsc",
        "SET AUTHREC OBJTYPE(QMGR) GROUP(apps) AUTHADD(CONNECT)\n",
    )]),
    good: Example::new(&[(
        "grants.mqsc",
        "SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    // One name is one cause, however often it is written.
    let mut by_name: BTreeMap<String, (Finding, usize)> = BTreeMap::new();
    for finding in context.remarks(UNQUOTED_LOWER_CASE.name) {
        let name = context.policy.sources.quote(finding.span).to_uppercase();
        let finding = finding.case("folded");
        by_name.entry(name).or_insert((finding, 0)).1 += 1;
    }
    findings.extend(by_name.into_values().map(|(first, count)| {
        match (count, first.help.clone()) {
            (2.., Some(help)) => first.help(format!("{help}, in all {count} places")),
            _ => first,
        }
    }));
}
