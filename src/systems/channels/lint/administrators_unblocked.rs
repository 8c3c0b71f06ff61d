use std::collections::BTreeSet;

use super::callers::Callers;
use super::{is_authenticated, runs_as, with_password, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::channels::Platform;
use crate::systems::channels::record::ADMINISTRATORS;

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
        name: "administrators-unblocked",
        severity: Severity::Error,
        summary: "a BLOCKUSER list lets administrators in",
        reason: "Only the BLOCKUSER list with the most specific profile applies. A list for one channel, or \
            one that replaces the list on `*`, therefore drops the `*MQADMIN` that keeps privileged ids \
            out. Repeat `*MQADMIN` in the list. On a channel that is meant for administrators, demand a \
            password or a certificate; the finding is then a note.",
        bad: Example::new(&[(
            "qm1.mqsc",
            "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(OPTIONAL)\n\
             DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH(APP.IN) TYPE(BLOCKUSER) USERLIST('guest')\n",
        )]),
        good: Example::new(&[(
            "qm1.mqsc",
            "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(OPTIONAL)\n\
             DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH(APP.IN) TYPE(BLOCKUSER) USERLIST('guest','*MQADMIN')\n",
        )]),
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    let callers = Callers::new(platform);
    let (id, mut told) = (P::LISTENER, BTreeSet::new());
    let mut report = |span, profile: &str, cause: &str, help: &str| {
        let channels = callers.tried(profile, |channel| {
            channel.is_client && !told.contains(&channel.name)
        });
        let mut requests: Vec<_> = channels.map(|channel| channel.asserting(id)).collect();
        told.extend(requests.iter().map(|request| request.name.clone()));
        requests.append(&mut requests.iter().map(with_password).collect());
        let ask = |request| context.witness(request, Decision::Allow);
        let witnesses = requests.into_iter().filter_map(ask);
        let intruders = witnesses.filter(|witness| runs_as(witness) == id);
        if let Some(witness) = intruders.min_by_key(is_authenticated) {
            let channel = &witness.request().name;
            let (proof, severity) = match is_authenticated(&witness) {
                true => ("", Severity::Note),
                false => (" without a password", Severity::Error),
            };
            let message = format!("{cause}, so `{id}` gets in over `{channel}`{proof}");
            let finding = Finding::new(span, message).severity(severity);
            findings.push(finding.help(help).witness(witness));
        }
    };
    for (key, list) in records.known_user_lists() {
        let Some(span) = list.origin else { continue };
        if list.warn {
            report(span, &key.profile, "this list only warns", "say `WARN(NO)`");
        } else if !list.has(ADMINISTRATORS) {
            let help = "lists are not merged; add `'*MQADMIN'` to this one";
            report(span, &key.profile, "this list lacks `*MQADMIN`", help);
        }
    }
    if let Some(span) = records.general_list_removal {
        let help = "keep it, and give the administrators' own channel a list of its own";
        report(span, "*", "this removes the block on `*MQADMIN`", help);
    }
}
