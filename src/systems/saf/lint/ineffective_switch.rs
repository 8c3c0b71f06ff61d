use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::saf::Zos;
use crate::systems::saf::classes::Protects;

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

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    if let Some(zos) = context.system::<Zos>() {
        let space = zos.space(Protects::Administration);
        findings.extend(zos.manager.false_switches(space));
    }
}
