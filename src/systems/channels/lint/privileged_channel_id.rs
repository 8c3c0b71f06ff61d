use std::collections::BTreeSet;

use super::callers::Callers;
use super::{admitted, is_authenticated, runs_as, with_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity, Witness};
use crate::model::Run;
use crate::source::Span;
use crate::systems::channels::Platform;
use crate::systems::channels::record::Source;

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
        name: "privileged-channel-id",
        severity: Severity::Error,
        summary: "a channel runs its callers as an administrator",
        reason: "Whoever gets a channel to run as `mqm`, or as a member of that group, can administer the \
            queue manager and run programs on its host. A receiver with no MCAUSER and no mapping \
            record does just that, and BLOCKUSER does not apply to it; this is a warning. Where the \
            caller needs a certificate, the finding is a note. Give each channel an id of its own, \
            with only the authority that it needs.",
        bad: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(FROM.DEPOT) CHLTYPE(RCVR) MCAUSER('mqm')\n",
        )]),
        good: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(FROM.DEPOT) CHLTYPE(RCVR) MCAUSER('depot')\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('depot') AUTHADD(CONNECT,INQ,SETALL)\n",
        )]),
        check: check::<P>,
    }
}

fn check<P: Platform>(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((platform, records)) = with_records::<P>(context) else {
        return;
    };
    let callers = Callers::new(platform);
    let is_privileged = |id| platform.is_privileged(&platform.account(id, None), &mut Run::quiet());
    let mut maps = Vec::new();
    for (key, mapping) in records.known_mappings() {
        if let (Source::Map(id, _), Some(span)) = (&mapping.source, mapping.origin) {
            maps.push((key, &id.text, span));
        }
    }
    let map_commands = BTreeSet::from_iter(maps.iter().map(|(.., span)| Some(*span)));
    for channel in &callers.channels {
        let Some(definition) = channel.definition else {
            continue;
        };
        let mca_user = &definition.mca_user;
        let (id, span) = match mca_user.text() {
            // A mapping record for it may be in another file.
            "" if channel.is_client || context.is_fragment() => continue,
            "" => (P::LISTENER, definition.span),
            id => (id, mca_user.parameter()),
        };
        if let Some(span) = span
            && is_privileged(id)
            && let Some(witness) = admitted(context, [channel.stranger()])
            && runs_as(&witness) == id
            // Where a record chose the id, the finding is the record's.
            && !map_commands.contains(&witness.outcome().rule)
        {
            let mut found = finding(span, witness, "whoever starts it");
            if mca_user.text().is_empty() {
                found.message += ", since it has no MCAUSER";
                found.severity.get_or_insert(Severity::Warning);
            }
            findings.push(found);
        }
    }
    for (key, _, span) in maps.into_iter().filter(|(_, id, _)| is_privileged(id)) {
        let witness = callers
            .tried(&key.profile, |_| true)
            .filter_map(|channel| admitted(context, [channel.caller_for(key)]))
            .find(|witness| witness.outcome().rule == Some(span));
        let whom = "whoever matches this record";
        findings.extend(witness.map(|witness| finding(span, witness, whom)));
    }
}

fn finding(span: Span, witness: Witness, whom: &str) -> Finding {
    let (channel, id) = (&witness.request().name, runs_as(&witness));
    let message = format!("channel `{channel}` runs {whom} as the administrator `{id}`");
    let help = "use an id that holds only what the caller needs";
    let mut finding = Finding::new(span, message).help(help);
    finding.severity = is_authenticated(&witness).then_some(Severity::Note);
    finding.witness(witness)
}
