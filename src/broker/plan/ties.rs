//! How the steps of a draft bear on each other.

use crate::analysis::may_overlap;
use crate::model::{Field, Name, Request, Shape, Test, patterns_on};

/// What a system knows of one step. The default claims nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ties {
    /// The positions in the draft of earlier steps that must stay before it.
    pub needs: Vec<usize>,
    /// All that it can do to verdicts, whichever other steps have run.
    pub reach: Option<Vec<Reach>>,
    /// It is left out if access is the same without it.
    pub may_be_idle: bool,
}

/// Requests whose verdict a step may change.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    pub object_type: &'static str,
    pub tests: Vec<Test>,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Way {
    /// From deny to allow, and no other change.
    Opens,
    Closes,
    Either,
}

impl Ties {
    /// False if the step changes no verdict on a request of `shape` that passes `tests`.
    pub(super) fn may_reach(&self, shape: &Shape, tests: &[Test]) -> bool {
        let is_met = |reach: &Reach| {
            let is_reached = |action: &&str| {
                let mut all = patterns_on(Field::Action, &reach.tests);
                all.all(|pattern| pattern.matches_text(Field::Action, action))
            };
            reach.object_type == shape.object_type
                && shape.actions.iter().any(is_reached)
                && may_overlap(&reach.tests, tests)
        };
        self.reach.as_ref().is_none_or(|all| all.iter().any(is_met))
    }

    /// Whether the step looks as if it bears on the request. That is a hint, and proves nothing.
    pub(super) fn seems_to_reach(&self, request: &Request) -> bool {
        let fields = [
            (Field::Action, &request.action),
            (Field::Name, &request.name),
        ];
        self.reach.iter().flatten().any(|reach| {
            let passes = |&(field, text): &(Field, &Name)| {
                patterns_on(field, &reach.tests).all(|it| it.matches_text(field, text))
            };
            reach.object_type == request.object_type && fields.iter().all(passes)
        })
    }

    /// False if no verdict that one of the two steps changes can be changed again by the other.
    pub fn may_clash(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.reach, &other.reach) else {
            return true;
        };
        let clash = |ours: &Reach, theirs: &Reach| {
            (ours.way != theirs.way || ours.way == Way::Either)
                && ours.object_type == theirs.object_type
                && may_overlap(&ours.tests, &theirs.tests)
        };
        (ours.iter()).any(|ours| theirs.iter().any(|theirs| clash(ours, theirs)))
    }
}
