use super::{CHANNELS_TRIED, admitted, as_mqm, is_authenticated, runs_as, with_password};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::{ADMINISTRATORS, Callers};

pub(super) const ADMINISTRATORS_UNBLOCKED: Rule = Rule {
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
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context) else {
        return;
    };
    let callers = Callers::new(mq);
    let mut told = std::collections::BTreeSet::new();
    let mut report = |span, profile: &str, cause: &str, help: &str| {
        let channels = callers.under(profile).0.into_iter();
        let channels = channels.filter(|own| own.is_client && !told.contains(&own.name));
        let requests: Vec<_> = channels
            .take(CHANNELS_TRIED)
            .map(|own| as_mqm(own.stranger()))
            .collect();
        told.extend(requests.iter().map(|request| request.name.clone()));
        let all = requests
            .iter()
            .cloned()
            .chain(requests.iter().cloned().map(with_password));
        let witnesses = all.filter_map(|request| admitted(context, [request]));
        let Some(witness) = witnesses
            .filter(|own| runs_as(own) == "mqm")
            .min_by_key(is_authenticated)
        else {
            return;
        };
        let channel = &witness.request().name;
        let (proof, severity) = match is_authenticated(&witness) {
            true => ("", Severity::Note),
            false => (" without a password", Severity::Error),
        };
        let finding = Finding::new(
            span,
            format!("{cause}, so `mqm` gets in over `{channel}`{proof}"),
        );
        findings.push(finding.severity(severity).help(help).witness(witness));
    };
    for (key, list) in mq.channels.user_lists() {
        match list.origin {
            Some(span) if list.warn => {
                report(span, &key.profile, "this list only warns", "say `WARN(NO)`")
            }
            Some(span) if !list.has(ADMINISTRATORS) => {
                let help = "lists are not merged; add `'*MQADMIN'` to this one";
                report(span, &key.profile, "this list lacks `*MQADMIN`", help);
            }
            _ => {}
        }
    }
    if let Some(span) = mq.channels.general_list_removal() {
        let help = "keep it, and give the administrators' own channel a list of its own";
        report(span, "*", "this removes the block on `*MQADMIN`", help);
    }
}
