use super::{example_of, name_reaching, settled_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{Change, EntityKind, Record, Shelf};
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

/// Keeps the work for one record small where many groups share a profile.
const MOST_TRIED: usize = 16;

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    let accounts = &mq.oam.accounts;
    for (object_type, profile, record) in settled_records(mq) {
        if object_type == ObjectType::Qmgr || !record.changes().all(only_says_no) {
            continue;
        }
        let (entity, name) = (&record.entity, example_of(profile));
        let matching = mq.oam.records.matching(Shelf::objects(object_type), &name);
        if matching.offer(entity, Authorities::ALL).is_some() {
            continue;
        }
        let mut removals = record.changes().map(Change::removed);
        let revoked = removals.find(|removed| !removed.is_empty());
        let finding = |other: &Record| {
            let keeper = &other.entity;
            if keeper.kind == EntityKind::Principal || accounts.is_privileged(keeper) {
                return None;
            }
            let kept = other.known()? & revoked.unwrap_or(Authorities::ALL);
            let authority = kept.each().next()?;
            let name = name_reaching(mq, &name, authority)?;
            let mut request = entity.asking(authority, object_type, name);
            if !accounts.is_public(keeper) {
                request.add_group(&keeper.name);
            } else if authority.any(Authorities::WALKED) {
                // That is an overridden topic denial.
                return None;
            }
            let witness = context.witness(request, Decision::Allow)?;
            let message =
                format!("this denies nothing: {entity} has no wider grant for it to hide");
            let label = format!("{keeper} keeps `{authority}`");
            let finding = Finding::new(record.span, message)
                .label(other.granted_at(authority), label)
                .help("authorities add up over a user's groups; narrow the grant itself");
            Some(finding.witness(witness))
        };
        findings.extend(matching.records().take(MOST_TRIED).find_map(finding));
    }
}

/// `+none`, or `-put` where nothing was granted. `-all` is how scripts clear what may be there.
fn only_says_no(change: Change) -> bool {
    change == Change::NOTHING || (change.added().is_empty() && change.removed().is_single())
}
