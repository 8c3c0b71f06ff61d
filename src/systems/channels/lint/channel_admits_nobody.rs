use std::collections::BTreeSet;

use super::{CHANNELS_TRIED, passwords_off, with_password};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::channels::{self, Callers, Demand, Source};

pub(super) const CHANNEL_ADMITS_NOBODY: Rule = Rule {
    name: "channel-admits-nobody",
    severity: Severity::Warning,
    summary: "a record admits callers that are then all refused",
    reason: "A record that demands a password shuts its channel while CONNAUTH checks none. One that \
        maps to an id without `connect` on the queue manager lets the channel start, and each caller \
        then gets 2035. Switch CONNAUTH on, or grant the id `connect`. If the aim is to keep callers \
        out, say `USERSRC(NOACCESS)`.",
    bad: Example::new(&[(
        "qm1.mqsc",
        "ALTER QMGR CONNAUTH(' ')\n\
         DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
         SET CHLAUTH(APP.IN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)\n",
    )]),
    good: Example::new(&[(
        "qm1.mqsc",
        "ALTER QMGR CONNAUTH(SYSTEM.DEFAULT.AUTHINFO.IDPWOS)\n\
         DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
         SET CHLAUTH(APP.IN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context) else {
        return;
    };
    let callers = Callers::new(mq);
    let mut told = BTreeSet::new();
    for (key, mapping) in mq.channels.mappings() {
        let Some(span) = mapping.origin else { continue };
        let requests = || {
            let channels = callers
                .under(&key.profile)
                .0
                .into_iter()
                .filter(|own| own.can_match(key));
            channels.take(CHANNELS_TRIED).map(|own| own.caller_for(key))
        };
        if let Some(switch) =
            passwords_off(mq).filter(|_| mapping.source.demand() == Demand::Everyone)
        {
            let mut refused =
                requests().filter_map(|own| context.witness(with_password(own), Decision::Deny));
            findings.extend(refused.find(|own| own.outcome().rule == Some(span)).map(|witness| {
                Finding::new(span, "this record demands a password that MQ cannot check, so it admits nobody")
                    .label(switch, "passwords are off")
                    .help("switch CONNAUTH on, or take `CHCKCLNT` out")
                    .witness(witness)
            }));
        } else if let Source::Map(id, _) = &mapping.source
            && !context.is_fragment()
            && callers.has_users()
            && told.insert(&id.text)
        {
            // Left without groups, the id is denied only if no group that it might be in would help.
            let connect = context.policy.decide(
                &Request::new(&id.text, "connect", "qmgr", ""),
                crate::model::Detail::Verdict,
            );
            if connect.is_ok_and(|own| own.decision == Decision::Deny) {
                let mut mapped = requests().flat_map(|own| [own.clone(), with_password(own)]);
                let request = mapped.find(|own| {
                    channels::as_admitted(mq, own).is_some_and(|own| own.user == id.text)
                });
                findings.extend(
                    request
                        .and_then(|own| context.witness(own, Decision::Deny))
                        .map(|witness| {
                            Finding::new(
                                span,
                                format!("this record maps to `{}`, who may not connect", id.text),
                            )
                            .help("grant the id `connect`, or say `USERSRC(NOACCESS)`")
                            .witness(witness)
                        }),
                );
            }
        }
    }
}
