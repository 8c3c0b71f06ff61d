use crate::broker::lint::{Example, Rule, Severity};

pub(super) const UNQUOTED_WILDCARD: Rule = Rule {
    name: "unquoted-wildcard",
    severity: Severity::Warning,
    summary: "a generic profile that the shell may expand",
    reason: "A shell replaces an unquoted `*` or `?` with the names of matching files in the \
        working directory. The command then fails or names another profile, on some machines \
        only. `authz` reads the profile as it is written.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n APP.** -g apps +put\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n 'APP.**' -g apps +put\n",
    )]),
    check: |context, findings| findings.extend(context.remarks(UNQUOTED_WILDCARD.name)),
};
