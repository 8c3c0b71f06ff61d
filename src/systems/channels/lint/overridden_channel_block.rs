use std::collections::BTreeMap;

use super::{CHANNELS_TRIED, admitted};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::{Callers, Selector, Source};

pub(super) const OVERRIDDEN_CHANNEL_BLOCK: Rule = Rule {
    name: "overridden-channel-block",
    severity: Severity::Warning,
    summary: "a record for one channel cancels a block on a wider profile",
    reason: "MQ picks one mapping record, and compares channel profiles before anything else. NOACCESS has \
        no priority of its own. So a record that admits every address to one channel cancels, on that \
        channel, each block of a user, a certificate or an address on `*`. Repeat the block on the \
        channel's own profile, or use BLOCKUSER or BLOCKADDR, which are checked apart.",
    bad: Example::new(&[(
        "qm1.mqsc",
        "DEFINE CHANNEL(PAY.IN) CHLTYPE(SVRCONN)\n\
         SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('198.51.100.*') USERSRC(NOACCESS)\n\
         SET CHLAUTH(PAY.IN) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('pay')\n\
         SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('pay') AUTHADD(CONNECT)\n",
    )]),
    good: Example::new(&[(
        "qm1.mqsc",
        "DEFINE CHANNEL(PAY.IN) CHLTYPE(SVRCONN)\n\
         SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('198.51.100.*')\n\
         SET CHLAUTH(PAY.IN) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('pay')\n\
         SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('pay') AUTHADD(CONNECT)\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context) else {
        return;
    };
    let callers = Callers::new(mq);
    // A record that admits only some callers is an exception that somebody meant.
    let open = mq
        .channels
        .mappings()
        .filter(|(key, mapping)| key.is_catch_all() && mapping.source.admits());
    let open: BTreeMap<_, _> = open
        .filter_map(|(key, mapping)| Some((mapping.origin?, &key.profile)))
        .collect();
    let blocks = mq.channels.mappings().filter(|(key, mapping)| {
        mapping.source == Source::NoAccess && key.profile.contains('*') && !key.is_back_stop()
    });
    for (key, mapping) in blocks.filter(|_| !open.is_empty()) {
        let channels = callers
            .under(&key.profile)
            .0
            .into_iter()
            .filter(|own| own.can_match(key));
        let overridden = channels.take(CHANNELS_TRIED).find_map(|channel| {
            let caller = channel.caller_for(key);
            let witness = match key.selector {
                Selector::ClientUser(_) => admitted(context, callers.in_each_group(&caller)),
                _ => admitted(context, callers.by_each_user(&caller)),
            }?;
            let winner = witness.outcome().rule?;
            (*open.get(&winner)? != key.profile).then_some((winner, witness))
        });
        if let (Some(span), Some((winner, witness))) = (mapping.origin, overridden) {
            let message = format!(
                "this block does not hold on channel `{}`",
                witness.request().name
            );
            findings.push(
                Finding::new(span, message)
                    .label(winner, "this wins, because its profile is more specific")
                    .help("repeat the block on that profile")
                    .witness(witness)
                    .explains(span),
            );
        }
    }
}
