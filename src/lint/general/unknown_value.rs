use crate::lint::{Example, Rule, Severity};
use crate::source::Kind;

pub(super) const UNKNOWN_VALUE: Rule = Rule {
    name: "unknown-value",
    severity: Severity::Note,
    summary: "a value that the files do not give",
    reason: "An unset variable, a command substitution or a host name has its value only where the \
        file is applied. Verdicts that rest on it are `unknown`, and no finding that rests on \
        it is made. Give the value with `--var` or `--set`, or in `authz.toml`.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n PAY.IN -g $GROUP +put\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n PAY.IN -g $GROUP +put\n",
    )])
    .options(&["--var", "GROUP=apps"]),
    check: |context, findings| {
        let found = context.diagnostics(Kind::NotKnowable);
        findings.extend(found.map(|finding| finding.case("not given")));
    },
};
