use std::collections::BTreeSet;

use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Name, Request};
use crate::systems::saf::Zos;
use crate::systems::saf::names::specimens;
use crate::systems::saf::racf::{Racf, generic};
use crate::systems::saf::request::RESOURCE;

pub(in crate::systems::saf) const WARNING_MODE: Rule = Rule {
    name: "warning-mode",
    severity: Severity::Warning,
    summary: "a RACF profile in WARNING mode, which stops nobody",
    reason: "In WARNING mode RACF logs a request that the access list refuses, and lets it through. \
        That serves while a profile is tried out. Left on, it gives everyone ALTER.",
    bad: Example::new(&[(
        "mqp1.racf",
        "RDEFINE MQQUEUE MQP1.PAY.** UACC(NONE) WARNING\n",
    )]),
    good: Example::new(&[("mqp1.racf", "RDEFINE MQQUEUE MQP1.PAY.** UACC(NONE)\n")]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(racf) = context.system().and_then(Zos::under::<Racf>) else {
        return;
    };
    let mut reported = BTreeSet::new();
    for (class, table) in &racf.classes {
        for profile in table.rows().iter().map(|row| &row.value) {
            let Some(warning) = profile.warning() else {
                continue;
            };
            let let_through = |resource: &Name| {
                let request = Request::new("ANYONE", "alter", RESOURCE, resource);
                let witness = context.witness(request.property("class", class), Decision::Allow);
                witness.filter(|witness| witness.outcome().rule == Some(warning))
            };
            let name = &profile.name;
            if !reported.contains(&warning)
                && let Some(witness) = specimens(&generic::pattern(name))
                    .iter()
                    .find_map(let_through)
            {
                reported.insert(warning);
                let message = format!("profile {name} only warns, so everyone has all access");
                let help = "end the trial with `RALTER ... NOWARNING`";
                findings.push(Finding::new(warning, message).help(help).witness(witness));
            }
        }
    }
}
