use super::{
    CHANNELS_TRIED, admitted, as_mqm, is_authenticated, passwords_off, runs_as, switched_off,
};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::Callers;

pub(super) const CHANNEL_CHECKS_OFF: Rule = Rule {
    name: "channel-checks-off",
    severity: Severity::Warning,
    summary: "CHLAUTH or CONNAUTH is switched off",
    reason: "`CHLAUTH(DISABLED)` makes MQ ignore every record, those that shut the `SYSTEM.*` channels \
        and keep administrators out among them. With CONNAUTH off as well, any client can claim to \
        be `mqm`, and so run programs on the host; that is an error. CONNAUTH off by itself is a \
        note, since certificates can stand in for passwords. Leave both on, and add a record for \
        each client that must get in.",
    bad: Example::new(&[("qm1.mqsc", "ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')\n")]),
    good: Example::new(&[(
        "qm1.mqsc",
        "ALTER QMGR CHLAUTH(ENABLED) CONNAUTH(SYSTEM.DEFAULT.AUTHINFO.IDPWOS)\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq(context) else { return };
    let Some(switch) = switched_off(mq, |qmgr| &qmgr.channel_records) else {
        let finding = |span| Finding::new(span, "MQ checks no passwords").severity(Severity::Note);
        findings.extend(passwords_off(mq).map(finding));
        return;
    };
    let callers = Callers::new(mq);
    let channels = || {
        let own = callers
            .channels
            .iter()
            .filter(|own| !own.name.starts_with("SYSTEM."));
        let stock = callers
            .channels
            .iter()
            .filter(|own| own.name.starts_with("SYSTEM.DEF."));
        own.take(CHANNELS_TRIED).chain(stock)
    };
    let clients = channels().filter(|own| own.is_client);
    let intruder = clients
        .filter_map(|channel| admitted(context, [as_mqm(channel.stranger())]))
        .find(|witness| runs_as(witness) == "mqm" && !is_authenticated(witness));
    let mut finding = match intruder {
        Some(witness) => Finding::new(
            switch,
            "with CHLAUTH off and no password demanded, any client can run as `mqm`",
        )
        .severity(Severity::Error)
        .witness(witness),
        None => Finding::new(switch, "MQ ignores every channel authentication record").witness(
            admitted(context, channels().map(|channel| channel.stranger())),
        ),
    };
    finding.labels.extend(
        passwords_off(mq).map(|span| (span, "passwords are not checked either".to_owned())),
    );
    findings
        .push(finding.help("leave CHLAUTH on, and add a record for each client that must get in"));
}
