use super::name_reaching;
use super::objects::{Rivals, Suspect, search};
use crate::analysis::Answer;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::{Entity, EntityKind, profile};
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
    let is_nobody = |it: &Entity| it.kind == EntityKind::Group && mq.oam.accounts.is_public(it);
    let message = |held| format!("every user is in `nobody`, and so gets `{held}` here");
    let help = "grant to a group of your own";
    // Without the object's name there is no request to show.
    for (entity, held, span) in mq.oam.records.on_unknown_profiles() {
        if is_nobody(entity) && !held.is_empty() {
            findings.push(Finding::new(span, message(held)).help(help));
        }
    }
    let grants = mq.oam.records.iter().filter(|(_, profile, record)| {
        is_nobody(&record.entity) && profile.name != profile::CLASS && !record.possible().is_empty()
    });
    let probe = |suspect: &Suspect<'_>, object: &str| {
        let allowed = |authority: Authorities| {
            let name = match name_reaching(mq, object, authority) {
                Some("") if authority.any(Authorities::WALKED) => "any/topic",
                name => name.unwrap_or(object),
            };
            let request = anyone.asking(authority, suspect.object_type, name);
            context
                .possible(request, |it| it.is(Decision::Allow))
                .into()
        };
        let counts = object == suspect.likely || suspect.counts_on(mq, object);
        Answer::among(suspect.record.possible().each().filter(|_| counts), allowed).found()
    };
    for (suspect, answer) in search(mq, grants.map(Suspect::new), Rivals::SameEntity, probe) {
        let held = suspect.record.possible();
        let span = suspect.record.granted_at(held);
        let message = message(held);
        findings.extend(answer.finding(span, &message, |witness| {
            let finding = Finding::new(span, &message).witness(witness).help(help);
            finding.case(suspect.object_type.word())
        }));
    }
}
