use super::qpid;
use super::requests::{request_for, ruled};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Row, failing};
use crate::systems::qpid::patterns::ROUTING_KEY;
use crate::systems::qpid::rules::{Effect, Filed};

pub(super) const KEY_DENY_BYPASSED: Rule = Rule {
    name: "key-deny-bypassed",
    severity: Severity::Warning,
    summary: "a deny by routing key that another key gets round",
    reason: "A binding key is compared as plain text, so `#` does not match a deny of `secret.#`, \
        and the queue then receives those messages with all the others. A published key that \
        spells out `${user}` makes the broker skip every rule with a `routingkey`, denies too. \
        Allow the keys that are needed, and deny the exchange as a whole.",
    bad: Example::new(&[(
        "broker.acl",
        "acl deny all bind exchange name=events routingkey=secret.#\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl allow all bind exchange name=events routingkey=public.#\n\
         acl deny all bind exchange name=events\n\
         acl allow all all\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(qpid) = qpid(context) else { return };
    for action in ["bind", "publish"] {
        if let Some(filed) = qpid.rules.filed_under(action, "exchange") {
            let denials = filed.table.rows().iter().filter(|row| !row.allows());
            findings.extend(denials.filter_map(|row| bypass(context, filed, row)));
        }
    }
}

fn bypass(context: &Context<'_>, filed: &Filed, denial: &Row<Effect>) -> Option<Finding> {
    if !denial.reads(ROUTING_KEY) {
        return None;
    }
    let denied = request_for(filed.lookup, &denial.tests);
    let key = denied.prop("routingkey")?;
    // Only a topic exchange gives `#` a meaning, and these are of other types.
    if ["amq.direct", "amq.fanout", "amq.match", ""].contains(&denied.name.as_str()) {
        return None;
    }
    let mut other = denied.clone();
    let message = if filed.lookup.action == "bind" {
        other.set_prop("routingkey", "#");
        "a queue that is bound with `#` gets these messages all the same"
    } else {
        other.set_prop(
            "routingkey",
            &format!("{}${{user}}", key.strip_suffix('x')?),
        );
        if failing(&denial.tests, &other).next().is_some() {
            return None;
        }
        "a key that spells out `${user}` gets past this rule"
    };
    let witness = context.witness(other, Decision::Allow)?;
    let (rule, _) = ruled(context, denied, Decision::Deny)?;
    let mut finding = Finding::new(denial.origin.filter(|origin| *origin == rule)?, message);
    if let Some(allow) = witness.outcome().rule {
        finding = finding.label(allow, "this allows it");
    }
    let help = "allow the keys that are needed, and then deny the exchange without a `routingkey`";
    Some(finding.help(help).witness(witness))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    fn found(rule: &str) -> Vec<usize> {
        lines(
            &KEY_DENY_BYPASSED,
            "a.acl",
            &format!("acl deny all {rule}\nacl allow all all"),
        )
    }

    #[test]
    fn a_keyword_gets_past_only_where_a_wildcard_takes_it() {
        assert_eq!(found("publish exchange routingkey=secret.#"), [1]);
        assert_eq!(found("publish exchange routingkey=tax"), [0; 0]);
    }

    #[test]
    fn a_direct_exchange_has_no_wildcards_to_abuse() {
        assert_eq!(
            found("bind exchange name=amq.direct routingkey=secret"),
            [0; 0]
        );
        assert_eq!(
            found("publish exchange name=amq.default routingkey=pay.#"),
            [0; 0]
        );
    }
}
