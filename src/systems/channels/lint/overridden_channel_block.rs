use std::collections::BTreeMap;

use super::callers::Callers;
use super::{admitted, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::Platform;
use crate::systems::channels::record::{Selector, Source};

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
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
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    let callers = Callers::new(platform);
    // A record that admits only some callers is an exception that somebody meant.
    let open: BTreeMap<_, _> = records
        .known_mappings()
        .filter(|(key, mapping)| key.is_catch_all() && mapping.source.admits())
        .filter_map(|(key, mapping)| Some((mapping.origin?, &key.profile)))
        .collect();
    for (key, mapping) in records.known_mappings() {
        let is_wide = key.profile.contains('*') && !key.is_back_stop();
        if mapping.source != Source::NoAccess || !is_wide || open.is_empty() {
            continue;
        }
        let overridden = callers.matching(key).find_map(|caller| {
            let witness = match key.selector {
                Selector::ClientUser(_) => admitted(context, callers.in_each_group(&caller)),
                _ => admitted(context, callers.by_each_user(&caller)),
            }?;
            let winner = witness.outcome().rule?;
            (*open.get(&winner)? != key.profile).then_some((winner, witness))
        });
        if let (Some(span), Some((winner, witness))) = (mapping.origin, overridden) {
            let channel = &witness.request().name;
            let message = format!("this block does not hold on channel `{channel}`");
            let finding = Finding::new(span, message)
                .label(winner, "this wins, because its profile is more specific")
                .help("repeat the block on that profile");
            findings.push(finding.witness(witness).explains(span));
        }
    }
}
