use std::collections::{BTreeMap, BTreeSet};

use super::askers::Who;
use super::callers::{Callers, Proof, Sought};
use super::missing_back_stop::selective;
use super::missing_stock_block::speaks_for;
use super::{given_mappings, runs_as, surely_demands_passwords, with_records};
use crate::analysis::Evidence;
use crate::broker::lint::{Example, Finding, Rule, Severity, Witness};
use crate::model::{Field, Name, Pattern, Test};
use crate::source::Span;
use crate::systems::channels::definition::Inbound;
use crate::systems::channels::record::{Selector, Source};
use crate::systems::channels::{Platform, name_pattern};

pub(super) const fn rule<P: Platform>() -> Rule {
    Rule {
        name: "unauthenticated-channel",
        severity: Severity::Warning,
        summary: "a channel on which any client is whoever it claims to be",
        reason: "A client channel with no MCAUSER runs as the id that the client asserts, unless a record \
            maps it to another. If it also admits every address and demands no password or certificate, \
            anybody can take the authority of any id that may connect. A new queue manager demands a \
            password only of administrators. Say `CHCKCLNT(REQUIRED)`, on the record or for CONNAUTH, or \
            map certificates to ids. Where a record admits only some addresses, the finding is a note: \
            trusting those hosts is a common choice, but every user on them can claim any id.",
        bad: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH(APP.IN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL)\n\
             SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)\n",
        )]),
        good: Example::new(&[(
            "qm1.mqsc",
            "DEFINE CHANNEL(APP.IN) CHLTYPE(SVRCONN)\n\
             SET CHLAUTH(APP.IN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)\n\
             SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)\n",
        )]),
        check: |context, findings| with_records(context, findings, check::<P>),
    }
}

fn check<P: Platform>(callers: &Callers<'_, P>, findings: &mut Vec<Finding>) {
    // Another file may demand a password, or add a record.
    if callers.context.is_fragment() || surely_demands_passwords(callers.platform.objects()) {
        return;
    }
    // Whether each record leaves the id to the client, and singles out nobody.
    let records: BTreeMap<Span, bool> = given_mappings(callers.records)
        .map(|(row, mapping, span)| {
            let is_open = matches!(mapping.source, Source::Channel(_));
            (span, is_open && row.tests.iter().all(singles_out_nobody))
        })
        .collect();
    let record_of = |it: &Witness| it.outcome().rule.filter(|rule| records.contains_key(rule));
    let profiles = BTreeSet::from_iter(selective(callers.records).map(|(key, _)| &key.profile));
    let channels = profiles
        .into_iter()
        .flat_map(|it| callers.channels.under(it));
    let in_need_of_back_stop: BTreeSet<Name> = channels.flatten().map(|it| it.name).collect();
    let mut by_cause: BTreeMap<(Span, bool), (Finding, BTreeSet<&Name>)> = BTreeMap::new();
    for channel in callers.channels.defined.iter().filter(|it| it.is_client) {
        let Some(definition) = channel.definition else {
            continue;
        };
        if definition.mca_user.known().is_some() && !definition.mca_user.text().is_empty() {
            continue;
        }
        // Where no record matches, another rule may have told of that.
        let is_told = in_need_of_back_stop.contains(&channel.name)
            || speaks_for(callers.records, &channel.name);
        let is_wanted = |witness: &Witness| {
            let is_open = match record_of(witness) {
                Some(record) => records.get(&record) == Some(&true),
                None => !is_told,
            };
            is_open && runs_as_claimed(witness)
        };
        let answer = callers.find(
            [Some(channel.clone())].into_iter(),
            Sought::new(Who::Unmapped, Proof::Nothing),
            |request| callers.admitted(request, is_wanted),
        );
        let message = format!(
            "any client is whoever it claims to be on channel `{}`",
            channel.name
        );
        let catch_all = callers
            .catch_all(channel)
            .and_then(|(_, mapping)| mapping.origin);
        let Some(span) = definition.span.or(catch_all) else {
            continue;
        };
        let finding = answer.finding(span, &message, |witness| {
            let (span, help) = match record_of(&witness) {
                Some(record) => (
                    record,
                    "add `CHCKCLNT(REQUIRED)`, or map certificates instead",
                ),
                None => (
                    span,
                    "demand a password with `CHCKCLNT(REQUIRED)`, or map certificates to ids",
                ),
            };
            Finding::new(span, &message).help(help).witness(witness)
        });
        if let Some(finding) = finding.or_else(|| trusted_by_address(callers, channel)) {
            let cause = by_cause.entry((finding.span, finding.is_firm()));
            cause
                .or_insert((finding, BTreeSet::new()))
                .1
                .insert(&channel.name);
        }
    }
    for (mut finding, channels) in by_cause.into_values() {
        if let more @ 1.. = channels.len() - 1 {
            finding.message += &format!(", and on {more} more");
        }
        findings.push(finding);
    }
}

/// The note for a channel that takes the word of every client at some addresses.
fn trusted_by_address<'c, P: Platform>(
    callers: &Callers<'c, P>,
    channel: &Inbound<'c>,
) -> Option<Finding> {
    // With nothing for the other addresses, `missing-back-stop` has the graver story.
    callers.catch_all(channel)?;
    let by_address = callers.records.known_mappings().filter(|(key, mapping)| {
        key.selector == Selector::None
            && !key.is_for_any_address()
            && matches!(mapping.source, Source::Channel(_))
            && name_pattern::compile(&key.profile).matches_text(Field::Name, &channel.name)
    });
    let records = BTreeSet::from_iter(by_address.filter_map(|(_, mapping)| mapping.origin));
    records.first()?;
    let record_of = |it: &Witness| it.outcome().rule.filter(|rule| records.contains(rule));
    let answer = callers.find(
        [Some(channel.clone())].into_iter(),
        Sought::new(Who::Unmapped, Proof::Nothing),
        |request| callers.admitted(request, |it| record_of(it).is_some() && runs_as_claimed(it)),
    );
    let witness = answer.found().filter(Evidence::is_firm)?;
    let message = format!(
        "any client at these addresses is whoever it claims to be on channel `{}`",
        channel.name
    );
    let finding = Finding::new(record_of(&witness)?, message)
        .help("add `CHCKCLNT(REQUIRED)`, or map the addresses to an id with `MCAUSER`");
    Some(finding.severity(Severity::Note).witness(witness))
}

fn runs_as_claimed(witness: &Witness) -> bool {
    runs_as(witness).eq_ignore_ascii_case(&witness.request().user)
}

/// Whether any client can pass the test, as it can `ADDRESS('0-255.*')`.
fn singles_out_nobody((field, pattern): &Test) -> bool {
    match pattern {
        Pattern::Address(addresses) => addresses.blocks.iter().any(|block| {
            let top = if block.len() == 4 { 0xff } else { 0xffff };
            block.iter().all(|part| *part == (0..=top))
        }),
        _ => *field == Field::Name,
    }
}
