use std::collections::BTreeSet;

use super::{CHANNELS_TRIED, admitted};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::Callers;

pub(super) const MISSING_BACK_STOP: Rule = Rule {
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
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context).filter(|_| !context.is_fragment()) else {
        return;
    };
    let callers = Callers::new(mq);
    let records: BTreeSet<_> = mq
        .channels
        .mappings()
        .filter_map(|(_, mapping)| mapping.origin)
        .collect();
    let mut tried = BTreeSet::new();
    let selective = mq
        .channels
        .mappings()
        .filter(|(key, mapping)| mapping.source.admits() && !key.is_catch_all());
    let mut open = selective
        .filter(|(key, _)| tried.insert(&key.profile))
        .filter_map(|(key, mapping)| {
            let strangers = callers
                .under(&key.profile)
                .0
                .into_iter()
                .take(CHANNELS_TRIED)
                .map(|own| own.stranger());
            let witness = strangers
                .filter_map(|stranger| admitted(context, callers.by_each_user(&stranger)))
                .find(|own| {
                    own.outcome()
                        .rule
                        .is_none_or(|rule| !records.contains(&rule))
                })?;
            Some((mapping.origin?, witness))
        });
    // One back-stop mends them all.
    if let Some((span, witness)) = open.next() {
        let message = format!(
            "a caller that this record does not match gets in over `{}` too",
            witness.request().name
        );
        let help = "add `SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)`";
        findings.push(Finding::new(span, message).help(help).witness(witness));
    }
}
