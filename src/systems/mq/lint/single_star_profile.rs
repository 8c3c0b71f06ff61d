use std::collections::BTreeMap;

use super::objects::{Rivals, Suspect, search};
use super::settled_records;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Field};
use crate::systems::mq::Mq;
use crate::systems::oam::{POWERS, Shelf, profile};
use crate::systems::objects::topic::ROOT;
use crate::systems::objects::{Authorities, ObjectType};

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
    let (mut defined, mut wide) = (BTreeMap::new(), Vec::new());
    for found @ (object_type, profile, _) in settled_records(mq) {
        let stem = match profile.name.strip_suffix('*') {
            Some(stem) if !profile::is_generic(stem) => stem,
            _ => continue,
        };
        let names = defined
            .entry(object_type)
            .or_insert_with(|| mq.objects.names(object_type));
        let first = names.partition_point(|name| name.as_str() < stem);
        let later = names.iter().skip(first).map(|name| name.as_str());
        let mut near = later.take_while(|name| name.starts_with(stem));
        let mut suspect = Suspect::new(found);
        suspect.within = match stem.is_empty() || stem.ends_with('.') {
            true => format!("{stem}**"),
            false => format!("{stem}*.**"),
        };
        let mut rests = near.clone().filter_map(|name| name.strip_prefix(stem));
        suspect.likely = match stem {
            "" => "APP.IN".to_owned(),
            "SYSTEM" | "SYSTEM." => near.next().unwrap_or("SYSTEM.DEFAULT.X").to_owned(),
            // Nothing follows from the objects of a fragment: others may match.
            _ if !context.is_fragment() && rests.all(|rest| rest.contains('.')) => {
                let finding = near.find_map(|name| missing(context, &suspect, name));
                findings.extend(finding.map(Finding::claiming_absence));
                continue;
            }
            _ => continue,
        };
        wide.push(suspect);
    }
    let probe = |suspect: &Suspect<'_>, name: &str| {
        // A record of its own on the object shows that the object was thought of.
        let matching = mq
            .oam
            .records
            .matching(Shelf::objects(suspect.object_type), name);
        let is_forgotten = matching.most_specific(&suspect.record.entity).is_none();
        (name == suspect.likely || (is_forgotten && name.contains('.')))
            .then(|| missing(context, suspect, name))?
    };
    for (suspect, answer) in search(mq, wide, Rivals::SameEntity, probe) {
        let sought = "this profile misses objects: `*` stops at a period";
        findings.extend(answer.finding(suspect.record.span, sought, |found| found));
    }
}

/// The finding, unless the record's entity gets at this object all the same.
fn missing(context: &Context<'_>, suspect: &Suspect<'_>, name: &str) -> Option<Finding> {
    let record = suspect.record;
    let witness = match (record.possible() - Authorities::WALKED).each().next() {
        Some(held) => {
            let request = record.entity.asking(held, suspect.object_type, name);
            Some(context.witness(request, Decision::Deny)?)
        }
        None => None,
    };
    let message = format!(
        "`{}` does not match `{name}`: `*` stops at a period",
        suspect.profile.name
    );
    let finding = Finding::new(record.span, message).witness(witness);
    let wider = &suspect.within;
    Some(match opened_by_widening(suspect) {
        Some(object) => finding.case("too wide to mend").help(format!(
            "name the objects that are meant: `{wider}` would grant on {object} too"
        )),
        None => finding.help(format!("write `{wider}`")),
    })
}

/// An object of MQ's own on which the wider profile would be a fault by another rule.
fn opened_by_widening(suspect: &Suspect<'_>) -> Option<&'static str> {
    let wider = (profile::WILDCARDS.parse)(&suspect.within).ok()?;
    let root = (ObjectType::Topic, ROOT, Authorities::PUB | Authorities::SUB);
    let powers = POWERS.iter().filter_map(|power| {
        let authorities = power.authorities.iter().copied().collect();
        Some((power.object_type, power.object?, authorities))
    });
    let mut guarded = powers.chain([root]);
    let opened = guarded.find(|&(object_type, object, authorities)| {
        object_type == suspect.object_type
            && suspect.record.possible().any(authorities)
            && wider.matches_text(Field::Name, object)
    });
    opened.map(|(_, object, _)| object)
}
