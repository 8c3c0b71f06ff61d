use std::collections::BTreeSet;

use super::callers::Callers;
use super::{passwords_off, with_password, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Detail, Request};
use crate::systems::channels::Platform;
use crate::systems::channels::admission::as_admitted;
use crate::systems::channels::record::{Demand, Source};

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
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
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    let callers = Callers::new(platform);
    let refused = |request| context.witness(request, Decision::Deny);
    // Left without groups, an id is denied only if no group that it might be in would help.
    let cannot_connect = |id| {
        let connect = Request::new(id, "connect", "qmgr", "");
        let outcome = context.policy.decide(&connect, Detail::Verdict);
        outcome.is_ok_and(|outcome| outcome.decision == Decision::Deny)
    };
    let mut told = BTreeSet::new();
    for (key, mapping) in records.known_mappings() {
        let Some(span) = mapping.origin else { continue };
        if mapping.source.demand() == Demand::Everyone
            && let Some(switch) = passwords_off(platform.objects())
        {
            let requests = callers.matching(key).map(|request| with_password(&request));
            let mut witnesses = requests.filter_map(refused);
            if let Some(witness) = witnesses.find(|witness| witness.outcome().rule == Some(span)) {
                let message =
                    "this record demands a password that MQ cannot check, so it admits nobody";
                let finding = Finding::new(span, message).label(switch, "passwords are off");
                let help = "switch CONNAUTH on, or take `CHCKCLNT` out";
                findings.push(finding.help(help).witness(witness));
            }
        } else if let Source::Map(id, _) = &mapping.source
            && !context.is_fragment()
            && callers.has_users()
            && told.insert(&id.text)
            && cannot_connect(&id.text)
        {
            let requests = callers.matching(key);
            let mut requests =
                requests.flat_map(|request| [request.clone(), with_password(&request)]);
            let is_mapped = |request: &Request| {
                as_admitted(platform, request).is_some_and(|asked| asked.user == id.text)
            };
            if let Some(witness) = requests.find(is_mapped).and_then(refused) {
                let message = format!("this record maps to `{}`, who may not connect", id.text);
                let help = "grant the id `connect`, or say `USERSRC(NOACCESS)`";
                findings.push(Finding::new(span, message).help(help).witness(witness));
            }
        }
    }
}
