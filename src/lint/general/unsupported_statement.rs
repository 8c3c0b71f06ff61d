use crate::lint::{Example, Rule, Severity};
use crate::source::Kind;

pub(super) const UNSUPPORTED_STATEMENT: Rule = Rule {
    name: "unsupported-statement",
    severity: Severity::Error,
    summary: "a statement that authz cannot read or does not model",
    reason: "The real system may accept it, but it is past a limit, in another encoding, or uses a \
        feature that is not modelled. No verdict is given for such a policy, and the other \
        rules have not seen the statement.",
    bad: Example::new(&[(
        "broker.acl",
        "acl allow j\u{fffd}rg@QPID consume queue\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl allow joerg@QPID consume queue\nacl allow all all\n",
    )]),
    check: |context, findings| findings.extend(context.diagnostics(Kind::Unsupported)),
};
