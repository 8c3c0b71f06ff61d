use super::callers::Callers;
use super::{switched_off, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::source::Span;
use crate::systems::channels::Platform;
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
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    let callers = Callers::new(platform);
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
            findings.push(finding.help("give an IP pattern").explains(span));
        } else if let Some(finding) = wrong_channel(context, &callers, key, span) {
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
            findings.push(Finding::new(span, message).help(help));
        }
    }
}

fn wrong_channel(
    context: &Context<'_>,
    callers: &Callers<'_>,
    key: &RecordKey,
    span: Span,
) -> Option<Finding> {
    let profile = &key.profile;
    let (channels, is_whole) = callers.under(profile);
    // Another file may define more channels for a generic profile.
    let may_be_more = !is_whole || (context.is_fragment() && profile.contains('*'));
    let mut all = channels.iter();
    if may_be_more || all.any(|channel| channel.definition.is_none() || channel.can_match(key)) {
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
    let finding = Finding::new(span, message).help(help);
    Some(match channels.first()?.definition?.span {
        Some(definition) => finding.label(definition, "defined here"),
        None => finding,
    })
}
