use std::collections::BTreeSet;

use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::saf::racf::Racf;
use crate::systems::saf::{RESOURCE, Zos, specimens};

pub(super) const WARNING_MODE: Rule = Rule {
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
    let profiles = super::zos(context)
        .and_then(Zos::under::<Racf>)
        .into_iter()
        .flat_map(Racf::all_profiles);
    let mut reported = BTreeSet::new();
    for (class, profile, names) in profiles {
        let Some(warning) = profile.warning().filter(|own| !reported.contains(own)) else {
            continue;
        };
        let witness = specimens(names).iter().find_map(|name| {
            let request = Request::new("ANYONE", "alter", RESOURCE, name).property("class", class);
            context
                .witness(request, Decision::Allow)
                .filter(|own| own.outcome().rule == Some(warning))
        });
        if witness.is_some() {
            reported.insert(warning);
            let message = format!(
                "profile {} only warns, so everyone has all access",
                profile.name
            );
            findings.push(
                Finding::new(warning, message)
                    .help("end the trial with `RALTER ... NOWARNING`")
                    .witness(witness),
            );
        }
    }
}
