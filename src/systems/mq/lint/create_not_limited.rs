use crate::broker::lint::{Example, Rule, Severity};

pub(super) const CREATE_NOT_LIMITED: Rule = Rule {
    name: "create-not-limited",
    severity: Severity::Warning,
    summary: "`crt` on a profile, as though that limited it",
    reason: "Create authority belongs to a whole type of object. MQ stores it under the profile \
        `@class`, whichever profile the command names, so the holder may create an object of \
        any name.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n 'APP.**' -g appadm +crt +dsp\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n 'APP.**' -g appadm +dsp\n",
    )]),
    check: |context, findings| {
        let remarks = context.remarks(CREATE_NOT_LIMITED.name);
        findings.extend(remarks.map(|remark| remark.case("on a profile")));
    },
};
