use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::objects::{Rivals, Suspect, search};
use super::{holders, is_for_administrators};
use crate::analysis::Evidence;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{POWERS, Profile, Record, Shelf, profile};
use crate::systems::objects::queue::{CLUSTER_XMITQ, QueueKind};
use crate::systems::objects::{Authorities, ObjectType};

pub(super) const ADMINISTRATIVE_AUTHORITY: Rule = Rule {
    name: "administrative-authority",
    severity: Severity::Warning,
    summary: "authority that amounts to administration of the queue manager",
    reason: "Some authorities lead to all the others: `set`, `chg` or `altusr` on the queue manager \
        (`+allmqi` holds two of them), defining queues, channels, services or processes, and \
        writing to the queues that hold MQ's own state, which `**` matches. Give an \
        application `+connect +inq` on the queue manager, and named authorities on its own \
        objects. For a user or group with `adm` in its name this is only a note. Three \
        common grants are minor findings: `altusr` without `set`, since it has no narrower form; \
        `chg` on queues of which the files define none as an alias or a remote queue; and any to \
        `root`.",
    bad: Example::new(&[("grants.sh", "setmqaut -m QM1 -t qmgr -g apps +allmqi\n")]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t qmgr -g apps +connect +inq\n",
    )]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    // An entity that is an administrator in several ways is told so once.
    let mut reported: BTreeMap<_, Finding> = BTreeMap::new();
    let redirecting = LazyCell::new(|| redirecting_profiles(mq));
    for power in &POWERS {
        for &authority in power.authorities {
            let object_type = power.object_type;
            let changes_plain_queues = |profile: &Profile| {
                (object_type, authority) == (ObjectType::Queue, Authorities::CHG)
                    && mq.objects.queues.unnamed().is_empty()
                    && !redirecting.contains(profile.name.as_str())
            };
            let is_minor = |profile: &Profile, record: &Record| {
                // `+allmqi` and `+all` bring `set` along with `altusr`.
                let is_named = !record.possible().any(Authorities::SET);
                (authority == Authorities::ALTUSR && is_named)
                    || changes_plain_queues(profile)
                    || record.entity.name == "root"
            };
            let shelf = Shelf::of(object_type, authority);
            let mut records = match power.object {
                Some(name) => holders(mq, object_type, name, authority),
                None => mq.oam.records.on(shelf).collect(),
            };
            records.retain(|(profile, record)| {
                let is_told =
                    |old: &Finding| old.is_firm() && (!old.is_minor || is_minor(profile, record));
                record.possible().any(authority)
                    && !mq.oam.accounts.is_privileged(&record.entity)
                    && !reported.get(&record.entity).is_some_and(is_told)
            });
            let is_nameless = object_type == ObjectType::Qmgr || shelf.class;
            let suspects = records.into_iter().map(|(profile, record)| {
                let mut suspect = Suspect::new((object_type, profile, record));
                if let Some(name) = is_nameless.then_some("").or(power.object) {
                    (suspect.likely, suspect.within) = (name.to_owned(), name.to_owned());
                }
                suspect
            });
            let probe = |suspect: &Suspect<'_>, name: &str| {
                let request = suspect.record.entity.asking(authority, object_type, name);
                context.possible(request, |witness| witness.is(Decision::Allow))
            };
            for (suspect, answer) in search(mq, suspects, Rivals::SameEntity, probe) {
                let (profile, entity) = (suspect.profile, &suspect.record.entity);
                let object = match power.object {
                    _ if object_type == ObjectType::Qmgr => "the queue manager".to_owned(),
                    _ if shelf.class => format!("type {object_type}"),
                    Some(name) => name.to_owned(),
                    None => format!("{object_type} `{}`", profile.name),
                };
                let help = match power.object.is_some() && profile::is_generic(&profile.name) {
                    true => {
                        "narrow the profile, or hide MQ's own queues with an empty record on `SYSTEM.**`"
                    }
                    false => "grant only the single authorities that are needed",
                };
                let danger = match changes_plain_queues(profile) {
                    true => "would let it point an alias of such a name at any queue",
                    false => power.danger,
                };
                let message = format!("{entity} gets `{authority}` on {object}, which {danger}");
                // By default there is no other way to let an application put to a cluster queue.
                let is_meant = is_for_administrators(&entity.name) || profile.name == CLUSTER_XMITQ;
                let span = suspect.record.granted_at(authority);
                let finding = answer.finding(span, &message, |witness| {
                    let mut finding = Finding::new(span, &message).help(help).witness(witness);
                    finding.severity = is_meant.then_some(Severity::Note);
                    finding.is_minor = !is_meant && is_minor(profile, suspect.record);
                    finding.case(danger)
                });
                match (finding, reported.get_mut(entity)) {
                    (Some(finding), Some(old)) => join(old, finding),
                    (Some(finding), None) => drop(reported.insert(entity, finding)),
                    (None, _) => {}
                }
            }
        }
    }
    findings.extend(reported.into_values());
}

/// Makes one finding of two about the same entity.
fn join(first: &mut Finding, later: Finding) {
    if !later.is_firm() {
        return;
    }
    if !first.is_firm() {
        *first = later;
    } else if first.is_minor && !later.is_minor && later.severity.is_none() {
        // It stays on its statement, by which baselines and ignore comments know it.
        first.is_minor = false;
        first.message += &format!("; worse, {}", later.message);
        first.labels.push((later.span, later.message));
    }
}

/// The queue profiles that match an alias or a remote queue.
fn redirecting_profiles(mq: &Mq) -> BTreeSet<&str> {
    let queues = mq.objects.queues.states();
    let redirecting = queues
        .filter(|(_, queue)| matches!(queue.kind, QueueKind::Alias(_) | QueueKind::Remote(_)));
    let shelf = Shelf::objects(ObjectType::Queue);
    let profiles = redirecting.flat_map(|(name, _)| mq.oam.records.matching(shelf, name).profiles);
    profiles.map(|profile| profile.name.as_str()).collect()
}
