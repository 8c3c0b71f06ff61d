use std::collections::BTreeMap;

use super::{holders, lacking, settled_records};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::source::Span;
use crate::systems::mq::Mq;
use crate::systems::oam::{Entity, EntityKind};
use crate::systems::objects::{Authorities, ObjectType};

pub(super) const MISSING_CONNECT: Rule = Rule {
    name: "missing-connect",
    severity: Severity::Warning,
    summary: "grants on objects to someone who cannot connect",
    reason: "An application must hold `connect` on the queue manager before any other authority is \
        of use; JMS needs `inq` there too. If another group supplies it, `--members` shows \
        that and ends the finding. Where the files have a group that could, or give nobody \
        `connect`, this is only a note.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t qmgr -g apps +connect +inq\n\
         setmqaut -m QM1 -t queue -n PAY.IN -g apps +put\n\
         setmqaut -m QM1 -t queue -n PAY.IN -g batch +get\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t qmgr -g apps -g batch +connect +inq\n\
         setmqaut -m QM1 -t queue -n PAY.IN -g apps +put\n\
         setmqaut -m QM1 -t queue -n PAY.IN -g batch +get\n",
    )]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    if context.is_fragment() {
        return;
    }
    let mut first_grants: BTreeMap<&Entity, Span> = BTreeMap::new();
    for (object_type, _, record) in settled_records(mq) {
        if object_type != ObjectType::Qmgr && record.possible().any(Authorities::ALLMQI) {
            let span = record.granted_at(Authorities::ALLMQI);
            let first = first_grants.entry(&record.entity).or_insert(span);
            *first = span.min(*first);
        }
    }
    let connecting = holders(mq, ObjectType::Qmgr, "", Authorities::CONNECT);
    let has_connect_group = connecting.iter().any(|(_, record)| {
        record.entity.kind == EntityKind::Group && !first_grants.contains_key(&record.entity)
    });
    first_grants.retain(|entity, _| entity.kind != EntityKind::Everyone);
    for (entity, span) in first_grants {
        let Some((witness, is_certain)) = lacking(context, mq, entity, Authorities::CONNECT) else {
            continue;
        };
        let message =
            format!("{entity} has authority on objects, but no `connect` on the queue manager");
        let mut finding = Finding::new(span, message)
            .help("grant `+connect +inq` with `-t qmgr`; if another group supplies it, give `--members`")
            .witness(witness).claiming_absence();
        // Users connect through their own groups, and `connect` for `nobody` would be a `public-grant`.
        finding.is_withdrawn = mq.oam.accounts.is_public(entity);
        let may_be_supplied =
            !is_certain && (has_connect_group || entity.kind == EntityKind::Principal);
        findings.push(match may_be_supplied || connecting.is_empty() {
            true => finding.severity(Severity::Note),
            false => finding,
        });
    }
}
