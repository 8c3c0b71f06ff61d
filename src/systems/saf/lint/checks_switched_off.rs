use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::saf::Zos;
use crate::systems::saf::switches::Switch;

pub(super) const CHECKS_SWITCHED_OFF: Rule = Rule {
    name: "checks-switched-off",
    severity: Severity::Warning,
    summary: "a switch profile that turns MQ's checks off",
    reason: "If a profile such as `MQP1.NO.QUEUE.CHECKS` exists, MQ makes none of those checks, and \
        the rules for them do nothing. Who has access to the profile plays no part. Under ACF2 a \
        `SAFDEF` record makes it exist. Delete it once the rules are in place. The switches for \
        processes, namelists and command resources give only a note, as many sites set them.",
    bad: Example::new(&[(
        "mqp1.racf",
        "RDEFINE MQADMIN MQP1.NO.QUEUE.CHECKS UACC(NONE)\nRDEFINE MQQUEUE MQP1.** UACC(NONE)\n",
    )]),
    good: Example::new(&[("mqp1.racf", "RDEFINE MQQUEUE MQP1.** UACC(NONE)\n")]),
    check: |context, findings| context.with(check, findings),
};

fn check(context: &Context<'_>, zos: &Zos, findings: &mut Vec<Finding>) {
    for off in zos.switches.all_off() {
        let Some(origin) = off.origin else { continue };
        let stranger = |action, kind, name| Request::new("ANYONE", action, kind, name);
        let request = match off.switch {
            // These only choose between the queue manager's profiles and its group's.
            Switch::QueueManager | Switch::Group => continue,
            Switch::Subsystem | Switch::Queue => stranger("put", "queue", "ANY.QUEUE"),
            Switch::Connection => stranger("connect", "qmgr", ""),
            Switch::Topic => stranger("sub", "topic", "any/topic"),
            Switch::Process => stranger("inq", "process", "ANY.PROCESS"),
            Switch::Namelist => stranger("inq", "namelist", "ANY.NAMELIST"),
            Switch::Context => stranger("setall", "queue", "ANY.QUEUE"),
            Switch::AlternateUser => stranger("altusr", "qmgr", "").property("altuser", "OTHER"),
            Switch::Command => stranger("chg", "qmgr", ""),
            Switch::CommandResources => stranger("dlt", "queue", "ANY.QUEUE"),
        };
        let severity = match off.switch {
            Switch::Process | Switch::Namelist | Switch::CommandResources => Severity::Note,
            _ => Severity::Warning,
        };
        let finding = Finding::new(origin, off.to_string())
            .help("undo this, then run `REFRESH SECURITY(*)`")
            .witness(context.witness(request, Decision::Allow));
        findings.push(finding.severity(severity));
    }
}
