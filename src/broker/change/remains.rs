//! Whom else a change touches, and what it leaves to the asker.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Change, Direction, Extent, Gap, Gaps, what_can};
use crate::broker::Policy;
use crate::broker::fix::Fix;
use crate::model::{Decision, Field, Name, Pattern, Request, Via};

/// The other members of a group that gains or loses something.
pub(crate) struct Bystanders {
    pub group: Name,
    pub direction: Direction,
    /// No member of it is known.
    pub is_unlisted: bool,
    /// The evaluator gives each of them another verdict.
    pub touched: BTreeSet<Name>,
    /// The request that was tried stays as it is for them, but the change covers others too.
    pub perhaps: BTreeSet<Name>,
}

impl Bystanders {
    pub(super) fn of(before: &Policy, fix: &Fix, askers: &[&Name]) -> Vec<Self> {
        let askers = BTreeSet::from_iter(askers.iter().map(|name| name.to_lowercase()));
        let mut by_group: BTreeMap<_, Self> = BTreeMap::new();
        // A change for one user, if in some group, is none for that group.
        let is_for_groups = |change: &&Change| {
            let mut subject = change.extent.scope.subject();
            subject.all(|it| !matches!(it.pattern, Pattern::Exact(_)))
        };
        for change in fix.diff.changes.iter().filter(is_for_groups) {
            for condition in change.extent.scope.subject() {
                let Pattern::Member(group) = &condition.pattern else {
                    continue;
                };
                let key = (group.name.clone(), change.direction);
                let found = by_group.entry(key).or_insert_with(|| Self {
                    group: group.name.clone(),
                    direction: change.direction,
                    is_unlisted: group.members.is_empty(),
                    touched: BTreeSet::new(),
                    perhaps: BTreeSet::new(),
                });
                for member in &group.members {
                    let mut subject = change.extent.scope.subject();
                    let is_meant = subject.all(|it| {
                        it.field != Field::User || it.pattern.matches_text(Field::User, member)
                    });
                    if is_meant
                        && !found.touched.contains(member)
                        && !askers.contains(&member.to_lowercase())
                    {
                        found.try_member(member, change, [before, &fix.after]);
                    }
                }
            }
        }
        let is_worth_a_word =
            |it: &Self| it.is_unlisted || !it.touched.is_empty() || !it.perhaps.is_empty();
        by_group.into_values().filter(is_worth_a_word).collect()
    }

    fn try_member(&mut self, member: &Name, change: &Change, policies: [&Policy; 2]) {
        let request = Request {
            user: member.clone(),
            groups: None,
            uid: None,
            ..change.extent.witness.clone()
        };
        let [before, after] = policies.map(|policy| policy.verdict_as_read(&request));
        let mut names = change.extent.scope.within.iter();
        let is_one_object = request.name.is_empty()
            || names.any(|it| it.field == Field::Name && matches!(it.pattern, Pattern::Exact(_)));
        if before != after {
            self.perhaps.remove(member);
            self.touched.insert(member.clone());
        } else if !is_one_object {
            self.perhaps.insert(member.clone());
        }
    }
}

/// What the asker may still do after a revocation.
#[derive(Default)]
pub(crate) struct Kept {
    /// Each with the asker's groups that give it.
    pub access: Vec<(Extent, Vec<Name>)>,
    /// Other requests on the same objects, and those that lead to them.
    pub requests: Vec<(Request, Option<Via>, Vec<Name>)>,
    /// Why there may be more.
    pub gaps: Gaps,
}

impl Kept {
    /// All that is left.
    pub(super) fn by(policy: &Policy, asker: &Request) -> Self {
        let mut kept = Self::default();
        match what_can(policy.evaluator(), asker) {
            Ok(found) => {
                let with_groups = |extent: Extent| {
                    let groups = through(policy, asker, &extent.witness);
                    (extent, groups)
                };
                let extents = found.grants.into_iter().map(|grant| grant.extent);
                (kept.access, kept.gaps) = (extents.map(with_groups).collect(), found.gaps);
            }
            Err(error) => kept.gaps.list.push(Gap::Illegal(error)),
        }
        kept
    }

    /// What is left on the objects of `revoked`.
    pub(super) fn beside(policy: &Policy, revoked: &[Request]) -> Self {
        let (system, mut kept) = (policy.system(), Self::default());
        let shapes = system.shapes();
        for request in revoked {
            let of_type = shapes
                .iter()
                .filter(|it| it.object_type == request.object_type);
            let others = of_type.flat_map(|shape| &shape.actions).map(|action| {
                let action = (*action).into();
                let request = request.clone();
                (Request { action, ..request }, None)
            });
            let approaches = system.approaches(request, &|name| name == request.name);
            let routes = approaches
                .iter()
                .filter(|it| it.via != Via::Ancestor)
                .map(|it| {
                    let other = request.asking(&it.action, it.object_type, &it.name);
                    (other, Some(it.via))
                });
            for (other, via) in others.chain(routes) {
                let is_new = kept.requests.iter().all(|(known, ..)| *known != other);
                let is_allowed = policy.verdict_as_read(&other) == Decision::Allow;
                if is_new && is_allowed && !revoked.contains(&other) {
                    let groups = through(policy, request, &other);
                    kept.requests.push((other, via, groups));
                }
            }
        }
        kept
    }
}

/// Those of the asker's groups whose membership is enough for `allowed`. None, if anybody may.
fn through(policy: &Policy, asker: &Request, allowed: &Request) -> Vec<Name> {
    let allows = |groups: &[Name]| {
        let member = Request {
            user: Name::default(),
            groups: Some(groups.to_vec()),
            uid: None,
            ..allowed.clone()
        };
        policy.verdict_as_read(&member) == Decision::Allow
    };
    if allows(&[]) {
        return Vec::new();
    }
    let mut groups = policy.broker.groups_of(asker);
    groups.retain(|group| allows(std::slice::from_ref(group)));
    groups
}
