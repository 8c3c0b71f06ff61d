//! The names that are the asker's own, although the question does not hold them.

use std::collections::BTreeSet;

use crate::broker::Policy;
use crate::model::{Field, Name, Pattern, Request, patterns_on};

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
