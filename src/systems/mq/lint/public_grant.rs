use super::{example_of, settled_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::accounts::{Entity, EntityKind};
use crate::systems::objects::Authorities;

pub(super) const PUBLIC_GRANT: Rule = Rule {
    name: "public-grant",
    severity: Severity::Warning,
    summary: "a grant to the group nobody, which every user is in",
    reason: "On Linux and Unix, MQ counts every user as a member of `nobody`. Such a grant also \
        revives each channel that was shut with `MCAUSER('nobody')`. Grant to a group of your \
        own.",
    bad: Example::new(&[("grants.sh", "setmqaut -m QM1 -t qmgr -g nobody +connect\n")]),
    good: Example::new(&[("grants.sh", "setmqaut -m QM1 -t qmgr -g apps +connect\n")]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = context.system::<Mq>() else {
        return;
    };
    let anyone = Entity::new(EntityKind::Everyone, "");
    for (object_type, profile, record) in settled_records(mq) {
        let held = record.possible();
        let is_public =
            record.entity.kind == EntityKind::Group && mq.oam.accounts.is_public(&record.entity);
        let Some(authority) = held.each().next().filter(|_| is_public) else {
            continue;
        };
        let name = example_of(profile);
        let node = mq
            .oam
            .topics
            .node(&name)
            .filter(|_| authority.any(Authorities::WALKED));
        let name = node.map_or(name.as_str(), |node| {
            if node.string.is_empty() {
                "any/topic"
            } else {
                &node.string
            }
        });
        if let Some(witness) =
            context.witness(anyone.asking(authority, object_type, name), Decision::Allow)
        {
            let message = format!("every user is in `nobody`, and so gets `{held}` here");
            let finding = Finding::new(record.granted_at(held), message);
            findings.push(
                finding
                    .help("grant to a group of your own")
                    .witness(witness),
            );
        }
    }
}
