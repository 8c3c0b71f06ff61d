use super::objects::{Rivals, Suspect, search};
use super::{name_reaching, settled_records};
use crate::analysis::Answer;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{Change, EntityKind, Record, Shelf, profile};
use crate::systems::objects::{Authorities, ObjectType};

pub(super) const INEFFECTIVE_DENIAL: Rule = Rule {
    name: "ineffective-denial",
    severity: Severity::Warning,
    summary: "an empty record that is meant to deny, and cannot",
    reason: "MQ has no deny records. An empty record only hides less specific profiles of the same \
        user or group, and a user holds the sum of what each of their groups holds. Put the \
        empty record on the group that has the grant, or narrow that grant.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n '**' -g staff +inq\n\
         setmqaut -m QM1 -t queue -n 'PAY.**' -g temps +none\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n '**' -g staff +inq\n\
         setmqaut -m QM1 -t queue -n 'PAY.**' -g staff +none\n",
    )]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    let denials = settled_records(mq).filter(|(object_type, _, record)| {
        *object_type != ObjectType::Qmgr && record.changes().all(only_says_no)
    });
    let hides_grant = |denial: &Suspect<'_>, object: &str| {
        let mut matching = mq
            .oam
            .records
            .matching(Shelf::objects(denial.object_type), object);
        (matching.profiles).retain(|other| profile::outranks(&denial.profile.name, &other.name));
        matching
            .offer(&denial.record.entity, Authorities::ALL)
            .map(drop)
    };
    let hiding = search(
        mq,
        denials.map(Suspect::new),
        Rivals::SameEntity,
        hides_grant,
    );
    let idle = hiding
        .into_iter()
        .filter(|(_, hides)| !matches!(hides, Answer::Found(())));
    let probe = |denial: &Suspect<'_>, object: &str| kept_by_another(context, mq, denial, object);
    for (denial, answer) in search(mq, idle.map(|(it, _)| it), Rivals::Unprivileged, probe) {
        findings.extend(answer.finding(denial.record.span, "this denies nothing", |found| found));
    }
}

/// The finding, if a group still gives on this object what the record is meant to deny.
fn kept_by_another(
    context: &Context<'_>,
    mq: &Mq,
    denial: &Suspect<'_>,
    object: &str,
) -> Option<Finding> {
    let (accounts, record, entity) = (&mq.oam.accounts, denial.record, &denial.record.entity);
    let matching = mq
        .oam
        .records
        .matching(Shelf::objects(denial.object_type), object);
    if matching.offer(entity, Authorities::ALL).is_some() {
        return None;
    }
    let mut removals = record.changes().map(Change::removed);
    let revoked = removals.find(|removed| !removed.is_empty());
    let finding = |other: &Record, authority: Authorities| {
        let keeper = &other.entity;
        let name = name_reaching(mq, object, authority)?;
        let mut request = entity.asking(authority, denial.object_type, name);
        if !accounts.is_public(keeper) {
            request.add_group(&keeper.name);
        } else if authority.any(Authorities::WALKED) {
            // That is an overridden topic denial.
            return None;
        }
        let witness = context.witness(request, Decision::Allow)?;
        let message =
            format!("this denies nothing: {entity} has no less specific profile for it to hide");
        let finding = Finding::new(record.span, message)
            .label(
                other.granted_at(authority),
                format!("{keeper} keeps `{authority}`"),
            )
            .help("authorities add up over a user's groups; narrow the grant itself");
        Some(finding.witness(witness).claiming_absence())
    };
    let mut keepers = matching.records().filter(|other| {
        other.entity.kind != EntityKind::Principal && !accounts.is_privileged(&other.entity)
    });
    keepers.find_map(|other| {
        let kept = other.known()? & revoked.unwrap_or(Authorities::ALL);
        kept.each().find_map(|authority| finding(other, authority))
    })
}

/// `+none`, or `-put` where nothing was granted. `-all` is how scripts clear what may be there.
fn only_says_no(change: Change) -> bool {
    change == Change::NOTHING || (change.added().is_empty() && change.removed().is_single())
}
