//! What of a policy is the asker's own, and what is somebody else's.

use std::collections::{BTreeMap, BTreeSet};

use crate::broker::Policy;
use crate::model::{Field, Name, Pattern, Request, failing, patterns_on};
use crate::source::Span;

/// The groups that the policy or its members put these askers in.
pub(super) fn own_groups(policy: &Policy, requests: &[&Request]) -> BTreeSet<Name> {
    let users = BTreeSet::from_iter(requests.iter().map(|request| request.user.as_str()));
    let is_asker = |user: &Name| users.iter().any(|it| it.eq_ignore_ascii_case(user));
    let members = policy.settings.members.iter();
    let listed = members.filter(|(user, _)| is_asker(user));
    let mut groups = BTreeSet::from_iter(listed.flat_map(|(_, groups)| groups).cloned());
    let mut shapes = policy.system().shapes();
    shapes.retain(|shape| requests.iter().any(|request| shape.admits(request)));
    for region in shapes.iter().flat_map(|it| policy.system().regions(it)) {
        for pattern in patterns_on(Field::User, region.tests.iter()) {
            if let Pattern::Member(group) = pattern
                && users.iter().any(|user| group.members.contains(*user))
            {
                groups.insert(group.name.clone());
            }
        }
    }
    groups
}

/// The rules that are only for other users, groups or hosts than those of a normalized request.
pub(super) fn rules_of_others(policy: &Policy, request: &Request) -> BTreeSet<Span> {
    // A channel shows only the records that match its caller, and then those of the id that it gives.
    if request.channel.is_some() || (request.object_type == "channel" && request.action == "connect") {
        return BTreeSet::new();
    }
    let mut shapes = policy.system().shapes();
    shapes.retain(|shape| shape.admits(request));
    let mut is_foreign = BTreeMap::new();
    for region in shapes.iter().flat_map(|it| policy.system().regions(it)) {
        let mut failed = failing(&region.tests, request);
        let is_for_others = failed.any(|(field, _)| field.is_subject() || *field == Field::Host);
        if let Some(rule) = region.rule {
            *is_foreign.entry(rule).or_insert(true) &= is_for_others;
        }
    }
    is_foreign.retain(|_, is_foreign| *is_foreign);
    is_foreign.into_keys().collect()
}
