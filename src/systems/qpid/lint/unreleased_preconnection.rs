use super::qpid;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::ConnectionModel;

pub(super) const UNRELEASED_PRECONNECTION: Rule = Rule {
    name: "unreleased-preconnection",
    severity: Severity::Warning,
    summary: "a `preconnection` rule, which no released broker reads",
    reason: "`preconnection` comes from the proposal QPID-6279, which was never implemented. A real \
        broker reports an unknown object and does not start. If the file is a what-if, say so with \
        `--connection-model phased`.",
    bad: Example::new(&[("broker.acl", TEXT)]),
    good: Example::new(&[("broker.acl", TEXT)]).options(&["--connection-model", "phased"]),
    check,
};

const TEXT: &str = "acl deny all create preconnection host=10.0.0.5\nacl allow all all\n";

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(qpid) = qpid(context) else { return };
    let socket_rules = qpid.connections.socket.rows().iter();
    if context.policy.settings.connection_model != ConnectionModel::Phased
        && let Some(first) = socket_rules.filter_map(|row| row.origin).min()
    {
        let message = "no released broker reads `preconnection`, and each would refuse this file";
        let help = "write `connection` rules, or give `--connection-model phased` for a what-if";
        findings.push(Finding::new(first, message).help(help));
    }
}
