use super::{example_of, name_reaching, settled_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{Entity, EntityKind};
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
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    let anyone = Entity::new(EntityKind::Everyone, "");
    for (object_type, profile, record) in settled_records(mq) {
        let (entity, held) = (&record.entity, record.possible());
        if entity.kind != EntityKind::Group || !mq.oam.accounts.is_public(entity) {
            continue;
        }
        let Some(authority) = held.each().next() else {
            continue;
        };
        let object = example_of(profile);
        let name = match name_reaching(mq, &object, authority) {
            Some("") if authority.any(Authorities::WALKED) => "any/topic",
            name => name.unwrap_or(&object),
        };
        let request = anyone.asking(authority, object_type, name);
        if let Some(witness) = context.witness(request, Decision::Allow) {
            let message = format!("every user is in `nobody`, and so gets `{held}` here");
            let finding = Finding::new(record.granted_at(held), message).witness(witness);
            findings.push(finding.help("grant to a group of your own"));
        }
    }
}
