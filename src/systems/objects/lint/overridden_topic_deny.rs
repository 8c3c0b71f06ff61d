use std::collections::BTreeSet;

use super::{Intent, TopicRules};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity, Witness};
use crate::model::Decision;
use crate::source::Span;

pub(crate) const fn rule<P: TopicRules>() -> Rule {
    Rule {
        name: "overridden-topic-deny",
        severity: Severity::Error,
        summary: "a denial on a topic that a grant higher up overrides",
        reason: "MQ walks up the topic tree until one topic object grants, on every platform. A refusal \
        on the way does not stop it, so a grant on a parent topic or on `SYSTEM.BASE.TOPIC` \
        cannot be taken away below. Remove the higher grant, and grant each branch that is \
        needed.",
        bad: Example::new(&[(
            "grants.sh",
            "setmqaut -m QM1 -t topic -n SYSTEM.BASE.TOPIC -g apps +sub\n\
         setmqaut -m QM1 -t topic -n Price/Fruit -g apps +none\n",
        )]),
        good: Example::new(&[(
            "grants.sh",
            "setmqaut -m QM1 -t topic -n Price/Vegetables -g apps +sub\n",
        )]),
        check: |context, findings| context.with(check::<P>, findings),
    }
}

/// Each denial that does nothing, with the grant that overrides it and the proof.
pub(super) fn overridden(
    context: &Context<'_>,
    platform: &impl TopicRules,
) -> Vec<(Span, Span, Witness)> {
    let denials = platform.topic_denials();
    let mut reported = BTreeSet::new();
    let proven = denials.into_iter().filter_map(|Intent { rule, request }| {
        let witness = context.witness(request, Decision::Allow)?;
        let grant = witness.outcome().rule.filter(|grant| *grant != rule)?;
        reported.insert(rule).then_some((rule, grant, witness))
    });
    proven.collect()
}

fn check<P: TopicRules>(context: &Context<'_>, platform: &P, findings: &mut Vec<Finding>) {
    for (denial, grant, witness) in overridden(context, platform) {
        let message = format!("this does not protect topic `{}`", witness.request().name);
        findings.push(
            Finding::new(denial, message)
                .label(grant, "this grant covers it all the same")
                .help("remove that grant, and grant only the topics that are needed")
                .witness(witness),
        );
    }
}
