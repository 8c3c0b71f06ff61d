use foldhash::HashSet;

use super::{example_of, holders, is_for_administrators};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{POWERS, Shelf, profile};
use crate::systems::objects::ObjectType;
use crate::systems::objects::queue::CLUSTER_XMITQ;

pub(super) const ADMINISTRATIVE_AUTHORITY: Rule = Rule {
    name: "administrative-authority",
    severity: Severity::Warning,
    summary: "authority that amounts to administration of the queue manager",
    reason: "Some authorities lead to all the others: `set`, `chg` or `altusr` on the queue manager \
        (`+allmqi` holds two of them), defining queues, channels, services or processes, and \
        writing to the queues that hold MQ's own state, which `**` matches. Give an \
        application `+connect +inq` on the queue manager, and named authorities on its own \
        objects. For a user or group with `adm` in its name this is only a note.",
    bad: Example::new(&[("grants.sh", "setmqaut -m QM1 -t qmgr -g apps +allmqi\n")]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t qmgr -g apps +connect +inq\n",
    )]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    // An entity that is an administrator in several ways is told so once.
    let mut reported = HashSet::default();
    for power in &POWERS {
        for &authority in power.authorities {
            let object_type = power.object_type;
            let shelf = Shelf::of(object_type, authority);
            let records = match power.object {
                Some(name) => holders(mq, object_type, name, authority),
                None => mq.oam.records.on(shelf).collect(),
            };
            for (profile, record) in records {
                let entity = &record.entity;
                if !record.possible().any(authority)
                    || mq.oam.accounts.is_privileged(entity)
                    || reported.contains(entity)
                {
                    continue;
                }
                let (name, object) = match power.object {
                    _ if object_type == ObjectType::Qmgr => {
                        (String::new(), "the queue manager".to_owned())
                    }
                    _ if shelf.class => (String::new(), format!("type {object_type}")),
                    Some(name) => (name.to_owned(), name.to_owned()),
                    None => (
                        example_of(profile),
                        format!("{object_type} `{}`", profile.name),
                    ),
                };
                let request = entity.asking(authority, object_type, &name);
                let Some(witness) = context.witness(request, Decision::Allow) else {
                    continue;
                };
                reported.insert(entity);
                let is_by_wildcard = power.object.is_some() && profile::is_generic(&profile.name);
                let help = match is_by_wildcard {
                    true => {
                        "narrow the profile, or hide MQ's own queues with an empty record on `SYSTEM.**`"
                    }
                    false => "grant only the single authorities that are needed",
                };
                let message = format!(
                    "{entity} gets `{authority}` on {object}, which {}",
                    power.danger
                );
                let finding = Finding::new(record.granted_at(authority), message)
                    .help(help)
                    .witness(witness);
                // By default there is no other way to let an application put to a cluster queue.
                let is_meant = is_for_administrators(&entity.name) || profile.name == CLUSTER_XMITQ;
                findings.push(match is_meant {
                    true => finding.severity(Severity::Note),
                    false => finding,
                });
            }
        }
    }
}
