use std::collections::BTreeMap;

use super::settled_records;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::systems::mq::Mq;
use crate::systems::oam::profile;
use crate::systems::objects::Authorities;

pub(super) const SINGLE_STAR_PROFILE: Rule = Rule {
    name: "single-star-profile",
    severity: Severity::Warning,
    summary: "a profile with `*` where `**` was meant",
    reason: "In an authority profile `*` never crosses a period, unlike the `*` of `DISPLAY` and of \
        CHLAUTH. So `*` misses `APP.IN`, and `SYSTEM.*` misses nearly every queue of MQ's own. \
        `**` stands for any number of qualifiers.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n 'SYSTEM.*' -g monitor +dsp\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n 'SYSTEM.**' -g monitor +dsp\n",
    )]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, mq: &Mq, findings: &mut Vec<Finding>) {
    let mut defined = BTreeMap::new();
    for (object_type, profile, record) in settled_records(mq) {
        let stem = match profile.name.strip_suffix('*') {
            Some(stem) if !profile::is_generic(stem) => stem,
            _ => continue,
        };
        let names = defined
            .entry(object_type)
            .or_insert_with(|| mq.objects.names(object_type));
        let first = names.partition_point(|name| name.as_str() < stem);
        let later = names.iter().skip(first).map(|name| name.as_str());
        let mut rests = later.clone().map_while(|name| name.strip_prefix(stem));
        let nearest = later.take_while(|name| name.starts_with(stem)).next();
        let missed = match (stem, nearest) {
            ("", _) => "APP.IN",
            ("SYSTEM" | "SYSTEM.", name) => name.unwrap_or("SYSTEM.DEFAULT.X"),
            // Nothing follows from the objects of a fragment: others may match.
            (_, Some(name)) if !context.is_fragment() && rests.all(|rest| rest.contains('.')) => {
                name
            }
            _ => continue,
        };
        let authority = (record.possible() - Authorities::WALKED).each().next();
        let request = authority.map(|held| record.entity.asking(held, object_type, missed));
        let witness = request.and_then(|request| context.witness(request, Decision::Deny));
        if authority.is_some() && witness.is_none() {
            continue;
        }
        let wider = match stem.is_empty() || stem.ends_with('.') {
            true => format!("{stem}**"),
            false => format!("{stem}*.**"),
        };
        let message = format!(
            "`{}` does not match `{missed}`: `*` stops at a period",
            profile.name
        );
        let finding = Finding::new(record.span, message).witness(witness);
        findings.push(finding.help(format!("write `{wider}`")));
    }
}
