//! The requests that a change can bear on, which spares the proof most states in between.

use crate::analysis::{Diff, may_overlap};
use crate::broker::plan::{Reach, Way};
use crate::model::{Field, Pattern};
use crate::systems::objects::ObjectType;
use crate::systems::saf::classes::Protects;
use crate::systems::saf::manager::Clause;
use crate::systems::saf::planning::{Change, Stage};
use crate::systems::saf::{RESOURCE, Zos};

/// Known only for the rules of queues: most are, and each request asks for one queue, by its own name.
pub(super) fn of(zos: &Zos, change: &Change) -> Option<Vec<Reach>> {
    let (space, resources) = (change.space.as_ref()?, change.resources.as_ref()?);
    let protected = Protects::ALL
        .into_iter()
        .filter(|it| zos.space(*it) == space);
    if !matches!(change.stage, Stage::Rules(_)) || !protected.eq([Protects::Queues]) {
        return None;
    }
    let reach = |object_type, names| Reach {
        object_type,
        tests: vec![(Field::Name, names)],
        way: Way::Either,
    };
    // A switch can put either name in use.
    let owners = [&zos.site.qmgr].into_iter().chain(&zos.site.group);
    let mut all = Vec::new();
    for names in resources {
        let clause = Clause::new(Some(names.clone()), Vec::new(), 0, None);
        let queues = owners
            .clone()
            .flat_map(|owner| clause.after(&format!("{owner}.")));
        all.extend(queues.map(|names| reach(ObjectType::Queue.word(), names)));
        all.push(reach(RESOURCE, names.clone()));
    }
    Some(all)
}

/// Whether a difference is known there, so that it is not worth trying to do without the change.
pub(super) fn holds_any(reach: &[Reach], differences: &Diff) -> bool {
    differences.changes.iter().any(|change| {
        let witness = &change.extent.witness;
        let name = [(Field::Name, Pattern::Exact(witness.name.clone()))];
        let holds =
            |it: &Reach| it.object_type == witness.object_type && may_overlap(&it.tests, &name);
        reach.iter().any(holds)
    })
}
