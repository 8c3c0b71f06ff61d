use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::source::closest;
use crate::systems::saf::classes::Protects;
use crate::systems::saf::racf::{Racf, is_generic};
use crate::systems::saf::switches::SWITCHES;

pub(super) const INEFFECTIVE_SWITCH: Rule = Rule {
    name: "ineffective-switch",
    severity: Severity::Warning,
    summary: "a rule that looks like a switch profile, and is none",
    reason: "MQ asks only whether a profile of exactly the switch's name exists. A misspelt name is \
        no switch, and under ACF2 no rule entry is one: there the answer comes from a `SAFDEF` \
        record. The checks stay on, whatever the author believed.",
    bad: Example::new(&[("mqp1.racf", "RDEFINE MQADMIN MQP1.NO.NAMELIST.CHECKS\n")]),
    good: Example::new(&[("mqp1.racf", "RDEFINE MQADMIN MQP1.NO.NLIST.CHECKS\n")]),
    check,
};

/// What follows `NO.`, if the name is meant for one switch.
fn ending(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("NO.")?;
    (!is_generic(rest) && !rest.ends_with('-')).then_some(rest)
}

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(zos) = super::zos(context) else {
        return;
    };
    let space = zos.space(Protects::Administration);
    for (_, entry) in super::entries(context).filter(|(typed, _)| typed.code == space) {
        if let Some(mask) = entry
            .mask
            .as_ref()
            .filter(|mask| ending(&mask.text).is_some())
        {
            let message = format!("an entry for `{}` sets no switch", mask.text);
            findings.push(
                Finding::new(mask.span, message)
                    .help("remove it; under ACF2, only a `SAFDEF` record turns checks off"),
            );
        }
    }
    let profiles = zos.under::<Racf>().into_iter().flat_map(Racf::all_profiles);
    let endings = SWITCHES.map(|(_, ending, _)| ending);
    for (_, profile, _) in profiles.filter(|(class, ..)| *class == space) {
        let own = profile
            .name
            .split_once('.')
            .and_then(|(_, rest)| ending(rest));
        if let Some((own, span)) = own.filter(|own| !endings.contains(own)).zip(profile.span()) {
            let help = match closest(own, endings) {
                Some(near) => format!("the nearest switch is `NO.{near}`"),
                None => format!("the switches end in {}", endings.join(", ")),
            };
            findings
                .push(Finding::new(span, format!("`{}` is no switch", profile.name)).help(help));
        }
    }
}
