use std::collections::BTreeSet;

use super::askers::Who;
use super::callers::{Callers, Proof, Sought};
use super::{passwords_off, with_records};
use crate::broker::lint::{Example, Finding, Rule, Severity, Witness};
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
        check: |context, findings| with_records(context, findings, check::<P>),
    }
}

fn check<P: Platform>(callers: &Callers<'_, P>, findings: &mut Vec<Finding>) {
    let (context, platform) = (callers.context, callers.platform);
    // Left without groups, an id is denied only if no group that it might be in would help. Nearly
    // every id may be in one, so only a statement that may or may not help makes this undecided.
    let may_lack_connect = |id| {
        let connect = Request::new(id, "connect", "qmgr", "");
        let outcome = context.policy.decide_as_read(&connect, Detail::Verdict);
        outcome.is_ok_and(|outcome| {
            outcome.decision != Decision::Allow
                && outcome.doubts.iter().all(|it| it.origin.is_some())
        })
    };
    let mut told = BTreeSet::new();
    for row in callers.records.mappings.rows() {
        let Some(mapping) = row.value.states.known() else {
            continue;
        };
        let Some(span) = mapping.origin else { continue };
        let channels = || callers.channels_of(&row.value);
        let (answer, finding) = if mapping.source.demand() == Demand::Everyone
            && let Some(switch) = passwords_off(platform.objects())
        {
            let sought = Sought::new(Who::Stranger, Proof::Password).within(&row.tests);
            let probe = |request| context.possible(request, |it| it.is_by(Decision::Deny, span));
            let message =
                "this record demands a password that MQ cannot check, so it admits nobody";
            let finding = Finding::new(span, message)
                .case("passwords off")
                .label(switch, "passwords are off")
                .help("switch CONNAUTH on, or take `CHCKCLNT` out");
            (callers.find(channels(), sought, probe), finding)
        } else if let Source::Map(id, _) = &mapping.source
            && id.hole.is_none()
            && !context.is_fragment()
            && told.insert(&id.text)
            && may_lack_connect(&id.text)
            && callers.has_holders()
        {
            let probe = |request: Request| {
                as_admitted(platform, &request).filter(|asked| asked.user == id.text)?;
                context.possible(request, |it| it.is(Decision::Deny))
            };
            let message = format!("this record maps to `{}`, who may not connect", id.text);
            let help = "grant the id `connect`, or say `USERSRC(NOACCESS)`";
            let answer = callers.find_weakest(channels, (Who::Stranger, &row.tests), probe);
            (answer, Finding::new(span, message).help(help))
        } else {
            continue;
        };
        let describe = |witness: Witness| finding.witness(witness).claiming_absence();
        findings.extend(answer.finding(span, "this record admits nobody", describe));
    }
}
