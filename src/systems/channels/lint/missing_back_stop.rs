use std::collections::BTreeSet;

use super::callers::Callers;
use super::{admitted, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::Platform;

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
        name: "missing-back-stop",
        severity: Severity::Warning,
        summary: "a record admits some callers, and nothing blocks the rest",
        reason: "A connection that matches no mapping record goes on as if there were none. So a record for \
            one address, user or certificate keeps nobody else out. Add a back-stop: a record on `*` that \
            blocks every address, which each more specific record then overrides.",
        bad: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH(APP.IN) TYPE(ADDRESSMAP) ADDRESS('192.0.2.*') MCAUSER('app')\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)\n",
        )]),
        good: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
             SET CHLAUTH(APP.IN) TYPE(ADDRESSMAP) ADDRESS('192.0.2.*') MCAUSER('app')\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)\n",
        )]),
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    if context.is_fragment() {
        return;
    }
    let callers = Callers::new(platform);
    let mappings = || records.known_mappings();
    let commands = BTreeSet::from_iter(mappings().filter_map(|(_, mapping)| mapping.origin));
    let is_unmatched = |rule: Option<_>| rule.is_none_or(|rule| !commands.contains(&rule));
    let mut tried = BTreeSet::new();
    for (key, mapping) in mappings() {
        if !mapping.source.admits() || key.is_catch_all() || !tried.insert(&key.profile) {
            continue;
        }
        let witness = callers
            .tried(&key.profile, |_| true)
            .filter_map(|channel| admitted(context, callers.by_each_user(&channel.stranger())))
            .find(|witness| is_unmatched(witness.outcome().rule));
        if let (Some(span), Some(witness)) = (mapping.origin, witness) {
            let channel = &witness.request().name;
            let message =
                format!("a caller that this record does not match gets in over `{channel}` too");
            let help = "add `SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)`";
            findings.push(Finding::new(span, message).help(help).witness(witness));
            // One back-stop mends them all.
            return;
        }
    }
}
