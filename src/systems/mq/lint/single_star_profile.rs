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
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(mq) = context.system::<Mq>() else {
        return;
    };
    let mut defined = BTreeMap::new();
    for (object_type, profile, record) in settled_records(mq) {
        let Some(stem) = profile
            .name
            .strip_suffix('*')
            .filter(|stem| !profile::is_generic(stem))
        else {
            continue;
        };
        let names = defined
            .entry(object_type)
            .or_insert_with(|| mq.objects.names(object_type));
        let first = names.partition_point(|name| name.as_str() < stem);
        let mut near = names
            .iter()
            .skip(first)
            .map_while(|name| Some((name, name.strip_prefix(stem)?)))
            .peekable();
        let missed = match (stem, near.peek().map(|(name, _)| name.to_string())) {
            ("", _) => Some("APP.IN".to_owned()),
            ("SYSTEM" | "SYSTEM.", name) => name.or(Some("SYSTEM.DEFAULT.X".to_owned())),
            // Nothing follows from the objects of a fragment: others may match.
            (_, name) => {
                name.filter(|_| !context.is_fragment() && near.all(|(_, rest)| rest.contains('.')))
            }
        };
        let Some(missed) = missed else { continue };
        let authority = record
            .possible()
            .each()
            .find(|own| !own.any(Authorities::WALKED));
        let request = authority.map(|own| record.entity.asking(own, object_type, &missed));
        let witness = request.and_then(|own| context.witness(own, Decision::Deny));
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
        findings.push(
            Finding::new(record.span(), message)
                .help(format!("write `{wider}`"))
                .witness(witness),
        );
    }
}
