//! Rules for Apache Qpid ACL files.

mod connection_deny_bypassed;
mod ignored_rule;
mod ineffective_limit;
mod key_deny_bypassed;
mod literal_value;
mod misread_host;
mod misread_mode;
mod open_management;
mod quota_locks_out;
mod requests;
mod subject_matches_nobody;
mod unchecked_publish;
mod unreleased_preconnection;
mod unrestricted_connections;

use super::Qpid;
use crate::broker::lint::{Context, Rule};
use crate::source::Kind;

pub(super) const RULES: &[&Rule] = &[
    &connection_deny_bypassed::CONNECTION_DENY_BYPASSED,
    &unrestricted_connections::UNRESTRICTED_CONNECTIONS,
    &unreleased_preconnection::UNRELEASED_PRECONNECTION,
    &misread_host::MISREAD_HOST,
    &unchecked_publish::UNCHECKED_PUBLISH,
    &key_deny_bypassed::KEY_DENY_BYPASSED,
    &ignored_rule::IGNORED_RULE,
    &subject_matches_nobody::SUBJECT_MATCHES_NOBODY,
    &literal_value::LITERAL_VALUE,
    &misread_mode::MISREAD_MODE,
    &ineffective_limit::INEFFECTIVE_LIMIT,
    &quota_locks_out::QUOTA_LOCKS_OUT,
    &open_management::OPEN_MANAGEMENT,
];

/// The policy, if something follows from what it lacks: it is no fragment, and no line was left out.
fn whole<'a>(context: &Context<'a>) -> Option<&'a Qpid> {
    if context.is_fragment() || context.diagnostics(Kind::Wrong).next().is_some() {
        return None;
    }
    context.system()
}

fn qpid<'a>(context: &Context<'a>) -> Option<&'a Qpid> {
    context.system()
}
