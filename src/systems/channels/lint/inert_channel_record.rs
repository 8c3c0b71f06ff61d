use super::callers::Callers;
use super::{switched_off, with_records};
use crate::broker::lint::{Example, Finding, Rule, Severity};
use crate::source::Span;
use crate::systems::channels::Platform;
use crate::systems::channels::definition::Inbound;
use crate::systems::channels::record::{ADMINISTRATORS, RecordKey, Selector, Source};

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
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
        check: |context, findings| with_records(context, findings, check::<P>),
    }
}

fn check<P: Platform>(callers: &Callers<'_, P>, findings: &mut Vec<Finding>) {
    let (platform, records) = (callers.platform, callers.records);
    let only_warns =
        |span| Finding::new(span, "with `WARN(YES)` this blocks nobody").severity(Severity::Note);
    let no_look_up = switched_off(platform.objects(), |qmgr| &qmgr.reverse_lookup);
    for (key, mapping) in records.known_mappings() {
        let Some(span) = mapping.origin else { continue };
        if key.has_host_name()
            && let Some(switch) = no_look_up
        {
            let message = "a host name never matches while reverse look-up is off";
            let finding = Finding::new(span, message).label(switch, "switched off here");
            findings.push(
                finding
                    .case("host name")
                    .help("give an IP pattern")
                    .explains(span),
            );
        } else if let Some(finding) = wrong_channel(callers, key, span) {
            findings.push(finding.explains(span));
        } else if mapping.source == Source::Warn {
            findings.push(only_warns(span));
        }
    }
    if let Some(list) = records.blocked_addresses.known().filter(|list| list.warn) {
        findings.extend(list.origin.map(only_warns));
    }
    let lists = records.known_user_lists();
    for id in lists.flat_map(|(_, list)| list.given()) {
        let Some(span) = id.origin else { continue };
        if id.text.contains('*') && id.text != ADMINISTRATORS && id.hole.is_none() {
            let message = format!("`{}` is taken literally, and blocks nobody", id.text);
            let help = "list each id; only `*MQADMIN` stands for several";
            findings.push(Finding::new(span, message).case("wildcard").help(help));
        }
    }
}

fn wrong_channel<P: Platform>(
    callers: &Callers<'_, P>,
    key: &RecordKey,
    span: Span,
) -> Option<Finding> {
    let profile = &key.profile;
    let channels = || callers.channels.under(profile);
    let cannot_match =
        |channel: Inbound<'_>| channel.definition.is_some() && !channel.can_match(key);
    // Another file may define more channels for a generic profile.
    if (callers.context.is_fragment() && profile.contains('*'))
        || !channels().all(|channel| channel.is_some_and(cannot_match))
    {
        return None;
    }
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
    let message = format!("this record never matches: no channel that fits `{profile}` {lack}");
    let finding = Finding::new(span, message).help(help).claiming_absence();
    Some(match channels().next()??.definition?.span {
        Some(definition) => finding.label(definition, "defined here"),
        None => finding,
    })
}
