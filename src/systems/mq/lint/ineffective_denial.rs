use super::{example_of, settled_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::accounts::EntityKind;
use crate::systems::oam::edit::Change;
use crate::systems::oam::records::Record;
use crate::systems::oam::records::Shelf;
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
    check,
};

/// Keeps the work for one record small where many groups share a profile.
const MOST_TRIED: usize = 16;

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = context.system::<Mq>() else {
        return;
    };
    for (object_type, profile, record) in settled_records(mq) {
        if object_type == ObjectType::Qmgr || !only_says_no(record) {
            continue;
        }
        let (entity, name) = (&record.entity, example_of(profile));
        let matching = mq.oam.records.matching(Shelf::objects(object_type), &name);
        if matching.offer(entity, Authorities::ALL).is_some() {
            continue;
        }
        let revoked = record
            .history
            .iter()
            .map(|own| own.change.removed())
            .find(|own| !own.is_empty());
        let others = matching.profiles.iter().flat_map(|own| &own.records);
        let others = others
            .take(MOST_TRIED)
            .filter(|own| own.entity.kind != EntityKind::Principal);
        let mut proofs = others
            .filter(|own| !mq.oam.accounts.is_privileged(&own.entity))
            .filter_map(|other| {
                let authority = (other.known()? & revoked.unwrap_or(Authorities::ALL))
                    .each()
                    .next()?;
                let name = match authority.any(Authorities::WALKED) {
                    true => mq.oam.topics.node(&name)?.string.as_str(),
                    false => &name,
                };
                let mut request = entity.asking(authority, object_type, name);
                if !mq.oam.accounts.is_public(&other.entity) {
                    request
                        .groups
                        .get_or_insert_default()
                        .push(other.entity.name.clone());
                } else if authority.any(Authorities::WALKED) {
                    // That is an overridden topic denial.
                    return None;
                }
                Some((other, authority, context.witness(request, Decision::Allow)?))
            });
        if let Some((other, authority, witness)) = proofs.next() {
            let message =
                format!("this denies nothing: {entity} has no wider grant for it to hide");
            findings.push(
                Finding::new(record.span(), message)
                    .label(
                        other.granted_at(authority),
                        format!("{} keeps `{authority}`", other.entity),
                    )
                    .help("authorities add up over a user's groups; narrow the grant itself")
                    .witness(witness),
            );
        }
    }
}

/// `+none`, or `-put` where nothing was granted. `-all` is how scripts clear what may be there.
fn only_says_no(record: &Record) -> bool {
    record.history.iter().all(|entry| {
        entry.change == Change::NOTHING
            || (entry.change.added().is_empty() && entry.change.removed().is_single())
    })
}
