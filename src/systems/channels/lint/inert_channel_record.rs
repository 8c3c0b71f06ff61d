use super::switched_off;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::channels::{ADMINISTRATORS, Callers, RecordKey, Selector, Source};

pub(super) const INERT_CHANNEL_RECORD: Rule = Rule {
    name: "inert-channel-record",
    severity: Severity::Warning,
    summary: "a channel authentication record that can have no effect",
    reason: "MQ takes a record without checking that it can ever apply. A certificate record needs a \
        channel with SSLCIPH, USERMAP a client channel, QMGRMAP a message channel, and a host name \
        `REVDNS(ENABLED)`. A BLOCKUSER list has no wildcards but `*MQADMIN`. A block with `WARN(YES)` \
        blocks nobody; that is a note, since it is how a new block is tried out.",
    bad: Example::new(&[(
        "qm1.mqsc",
        "DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
         SET CHLAUTH(APP.IN) TYPE(SSLPEERMAP) SSLPEER('CN=retired') USERSRC(NOACCESS)\n",
    )]),
    good: Example::new(&[(
        "qm1.mqsc",
        "DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN) SSLCIPH(ANY_TLS12_OR_HIGHER)\n\
         SET CHLAUTH(APP.IN) TYPE(SSLPEERMAP) SSLPEER('CN=retired') USERSRC(NOACCESS)\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context) else {
        return;
    };
    let callers = Callers::new(mq);
    let only_warns =
        |span| Finding::new(span, "with `WARN(YES)` this blocks nobody").severity(Severity::Note);
    for (key, mapping) in mq.channels.mappings() {
        let Some(span) = mapping.origin else { continue };
        if let Some(switch) =
            switched_off(mq, |qmgr| &qmgr.reverse_lookup).filter(|_| key.has_host_name())
        {
            let finding = Finding::new(
                span,
                "a host name never matches while reverse look-up is off",
            );
            findings.push(
                finding
                    .label(switch, "switched off here")
                    .help("give an IP pattern")
                    .explains(span),
            );
        } else if let Some(finding) = wrong_channel(context, &callers, key, span) {
            findings.push(finding.explains(span));
        } else if mapping.source == Source::Warn {
            findings.push(only_warns(span));
        }
    }
    findings.extend(
        mq.channels
            .blocked_addresses()
            .filter(|list| list.warn)
            .and_then(|list| list.origin)
            .map(only_warns),
    );
    for given in mq
        .channels
        .user_lists()
        .flat_map(|(_, list)| &list.entries)
        .map(|entry| &entry.given)
    {
        let is_hopeful =
            given.text.contains('*') && given.text != ADMINISTRATORS && given.remedy.is_none();
        if let Some(span) = given.origin.filter(|_| is_hopeful) {
            let finding = Finding::new(
                span,
                format!("`{}` is taken literally, and blocks nobody", given.text),
            );
            findings.push(finding.help("list each id; only `*MQADMIN` stands for several"));
        }
    }
}

fn wrong_channel(
    context: &Context<'_>,
    callers: &Callers<'_>,
    key: &RecordKey,
    span: crate::source::Span,
) -> Option<Finding> {
    let (channels, is_whole) = callers.under(&key.profile);
    // Another file may define more channels for a generic profile.
    let is_settled = is_whole && !(context.is_fragment() && key.profile.contains('*'));
    let is_unfit = channels
        .iter()
        .all(|own| own.definition.is_some() && !own.can_match(key));
    let first = channels.first().filter(|_| is_settled && is_unfit)?;
    let (lack, help) = match key.selector {
        Selector::Certificate { .. } => (
            "has SSLCIPH, so none sees a certificate",
            "give the channel an SSLCIPH",
        ),
        Selector::ClientUser(_) => (
            "is a client channel",
            "use `TYPE(QMGRMAP)` for a message channel",
        ),
        _ => (
            "is a message channel",
            "use `TYPE(USERMAP)` for a client channel",
        ),
    };
    let mut finding = Finding::new(
        span,
        format!(
            "this record never matches: no channel that fits `{}` {lack}",
            key.profile
        ),
    );
    finding.labels.extend(
        first
            .definition?
            .span
            .map(|span| (span, "defined here".to_owned())),
    );
    Some(finding.help(help))
}
