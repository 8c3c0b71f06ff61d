use std::collections::BTreeSet;

use super::{CHANNELS_TRIED, admitted, is_authenticated, runs_as};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity, Witness};
use crate::source::Span;
use crate::systems::channels::{Callers, Source};

pub(super) const PRIVILEGED_CHANNEL_ID: Rule = Rule {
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
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = super::mq_with_records(context) else {
        return;
    };
    let callers = Callers::new(mq);
    let is_privileged = |id: &str| {
        mq.oam
            .accounts
            .asker(id, None)
            .entities
            .iter()
            .any(|own| mq.oam.accounts.is_privileged(own))
    };
    let maps = mq
        .channels
        .mappings()
        .filter(|(_, own)| matches!(own.source, Source::Map(..)));
    let maps: BTreeSet<Span> = maps.filter_map(|(_, own)| own.origin).collect();
    for channel in &callers.channels {
        let Some(definition) = channel.definition else {
            continue;
        };
        let mca_user = Some(&definition.mca_user).filter(|id| !id.text().is_empty());
        let (id, span) = match mca_user {
            Some(id) => (id.text(), id.parameter()),
            // A mapping record for it may be in another file.
            None if channel.is_client || context.is_fragment() => continue,
            None => ("mqm", definition.span),
        };
        let witness = is_privileged(id)
            .then(|| admitted(context, [channel.stranger()]))
            .flatten();
        // Where a record chose the id, the finding is the record's.
        let is_mapped = |own: &Witness| own.outcome().rule.is_some_and(|rule| maps.contains(&rule));
        let witness = witness.filter(|own| runs_as(own) == id && !is_mapped(own));
        if let (Some(span), Some(witness)) = (span, witness) {
            let mut found = finding(span, witness, "whoever starts it");
            if mca_user.is_none() {
                found.message += ", since it has no MCAUSER";
                found.severity.get_or_insert(Severity::Warning);
            }
            findings.push(found);
        }
    }
    for (key, mapping) in mq.channels.mappings() {
        let (Source::Map(id, _), Some(span)) = (&mapping.source, mapping.origin) else {
            continue;
        };
        if is_privileged(&id.text) {
            let channels = callers
                .under(&key.profile)
                .0
                .into_iter()
                .take(CHANNELS_TRIED);
            let mut witnesses =
                channels.filter_map(|channel| admitted(context, [channel.caller_for(key)]));
            let witness = witnesses.find(|own| own.outcome().rule == Some(span));
            findings.extend(
                witness.map(|witness| finding(span, witness, "whoever matches this record")),
            );
        }
    }
}

fn finding(span: Span, witness: Witness, whom: &str) -> Finding {
    let (channel, id) = (&witness.request().name, runs_as(&witness));
    let mut finding = Finding::new(
        span,
        format!("channel `{channel}` runs {whom} as the administrator `{id}`"),
    );
    finding.severity = is_authenticated(&witness).then_some(Severity::Note);
    finding
        .help("use an id that holds only what the caller needs")
        .witness(witness)
}
