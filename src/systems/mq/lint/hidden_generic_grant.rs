use super::{example_of, name_reaching, settled_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{Change, Shelf, profile};
use crate::systems::objects::{Authorities, ObjectType};

pub(super) const HIDDEN_GENERIC_GRANT: Rule = Rule {
    name: "hidden-generic-grant",
    severity: Severity::Warning,
    summary: "a grant that takes away what a generic profile gave",
    reason: "For each user or group only the most specific matching profile counts, and it inherits \
        nothing. A record that is added to grant one more authority, or to revoke one, \
        therefore drops all the others there. Repeat them on the specific profile. If the loss \
        is meant, start the command with `-all`.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n '**' -g monitor +dsp +inq\n\
         setmqaut -m QM1 -t queue -n APP.EVENTS -g monitor +get\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n '**' -g monitor +dsp +inq\n\
         setmqaut -m QM1 -t queue -n APP.EVENTS -g monitor +get +dsp +inq\n",
    )]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    for (object_type, specific, record) in settled_records(mq) {
        if object_type == ObjectType::Qmgr {
            continue;
        }
        let (entity, name, held) = (&record.entity, example_of(specific), record.possible());
        let mut matching = mq.oam.records.matching(Shelf::objects(object_type), &name);
        let profiles = &mut matching.profiles;
        profiles.retain(|other| profile::outranks(&specific.name, &other.name));
        let Some((generic, hidden)) = matching.most_specific(entity) else {
            continue;
        };
        let Some(given) = hidden.known() else {
            continue;
        };
        let revoked: Authorities = record.changes().map(Change::removed).collect();
        let lost = given - held - revoked;
        // A record that holds a part of the generic one, and revokes nothing, is there to narrow it.
        if (held - given).is_empty() && revoked.is_empty() {
            continue;
        }
        let witness = lost.each().next().and_then(|authority| {
            let name = name_reaching(mq, &name, authority)?;
            context.witness(entity.asking(authority, object_type, name), Decision::Deny)
        });
        let Some(witness) = witness else {
            continue;
        };
        let name = &specific.name;
        let message = format!("with this record, {entity} loses `{lost}` on `{name}`");
        let label = format!("`{}` no longer counts there", generic.name);
        let help = "repeat those authorities here, or say with `-all` or `AUTHRMV(ALL)` that \
                    they are to go";
        let finding = Finding::new(record.span, message)
            .label(hidden.granted_at(lost), label)
            .help(help)
            .witness(witness);
        // One that repeats some of the generic authorities was probably written with the rule in mind.
        findings.push(match held.any(given) {
            true => finding.severity(Severity::Note),
            false => finding,
        });
    }
}
