use crate::analysis::{Reach, unreachable};
use crate::lint::{Context, Example, Finding, Rule, Severity};
use crate::source::Span;

pub(super) const UNREACHABLE_RULE: Rule = Rule {
    name: "unreachable-rule",
    severity: Severity::Warning,
    summary: "a rule that can decide no request, because others come first",
    reason: "In a Qpid file, an ACF2 rule set and MQ's channel records, the first rule that matches \
        decides. This rule is never the first: the rules that the finding names take all of its \
        requests between them. It is an error if one of them decides the other way, and a note if \
        the proof is undecided. Move the rule up or narrow the others. Before you remove it, run \
        `authz diff`, since a rule can matter by being there.",
    bad: Example::new(&[(
        "broker.acl",
        "acl allow all consume queue name=orders.*\nacl deny bob@QPID consume queue name=orders.eu\nacl deny all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl deny bob@QPID consume queue name=orders.eu\nacl allow all consume queue name=orders.*\nacl deny all all\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let dead = unreachable(context.policy.system()).into_iter();
    for dead in dead.filter(|dead| !context.explained.contains(&dead.rule)) {
        findings.push(match dead.reach {
            Reach::MatchesNothing => Finding::new(dead.rule, "no legal request matches this rule")
                .case("matches nothing"),
            Reach::Undecided => {
                let message = "it is undecided whether this rule can decide a request";
                Finding::new(dead.rule, message).severity(Severity::Note)
            }
            Reach::Covered {
                by,
                opposite,
                witness,
            } => covered(dead.rule, &by, opposite)
                .witness(context.ask(*witness))
                .claiming_absence(),
        });
    }
}

fn covered(rule: Span, by: &[Option<Span>], opposite: Option<Option<Span>>) -> Finding {
    let takers = match by {
        [None] => "a built-in rule takes".to_owned(),
        [_] => "another rule takes".to_owned(),
        _ => format!("{} other rules together take", by.len()),
    };
    let message = format!("this rule is unreachable: {takers} all of its requests");
    let mut finding = Finding::new(rule, message);
    for &taker in by.iter().flatten() {
        finding = match opposite == Some(Some(taker)) {
            true => finding.label(taker, "comes first, and decides the other way"),
            false => finding.label(taker, "comes first"),
        };
    }
    match opposite {
        Some(_) => finding
            .severity(Severity::Error)
            .help("give this rule precedence, or narrow what comes first"),
        None => finding
            .help("it repeats what comes first; remove it if `authz diff` then shows no change"),
    }
}
