//! The kinds of request about objects, and what the definitions of queues add to the regions of records.

use std::collections::{BTreeMap, BTreeSet};

use super::Mq;
use crate::model::{
    Dimension, Domain, Field, Name, Pattern, Region, Shape, Test, Varying, Wildcards, fingerprint,
};
use crate::systems::oam::{Demand, Gatherer, acting, profile};
use crate::systems::objects::resolve::{Check, Operation, Resolution};
use crate::systems::objects::{Authorities, ObjectType, is_name_char, topics};

pub(super) const USERS: Domain = Domain::Text {
    is_legal: |c| !c.is_control(),
    longest: 1024,
    may_be_empty: false,
    example: "someone",
    wildcards: &Wildcards::PLAIN,
};

fn shape(
    label: &'static str,
    object_type: ObjectType,
    actions: Authorities,
    identities: usize,
) -> Shape {
    let is_walked = actions.any(Authorities::WALKED);
    let names = Domain::Text {
        is_legal: is_name_char,
        longest: object_type.longest_name(),
        may_be_empty: false,
        example: "ANY",
        wildcards: &profile::WILDCARDS,
    };
    let mut dimensions = vec![Dimension::required(Field::User, USERS)];
    if object_type != ObjectType::Qmgr {
        let names = if is_walked { topics::STRINGS } else { names };
        dimensions.push(Dimension::required(Field::Name, names));
    }
    let actions: Vec<_> = actions.words().collect();
    Shape {
        open_groups: true,
        identities,
        tree: is_walked.then_some('/'),
        ..Shape::new(label, object_type.word(), actions, dimensions)
    }
}

impl Mq {
    pub(super) fn object_shapes(&self) -> Vec<Shape> {
        let (walked, context) = (Authorities::WALKED, self.context_authorities());
        let mut shapes = Vec::new();
        for object_type in ObjectType::ALL {
            let all = object_type.authorities();
            match object_type {
                // Where two checks must pass, each may do so through another group.
                ObjectType::Queue => {
                    let checks = self.most_checks_of_a_put();
                    shapes.push(shape("queue", object_type, all - context, checks));
                    shapes.push(shape("queue context", object_type, context, 2));
                }
                ObjectType::Topic => {
                    shapes.push(shape("topic", object_type, walked, 1));
                    shapes.push(shape("topic object", object_type, all - walked, 1));
                }
                ObjectType::Channel => shapes.push(shape("channel object", object_type, all, 1)),
                _ => shapes.push(shape(object_type.word(), object_type, all, 1)),
            }
        }
        shapes
    }

    fn most_checks_of_a_put(&self) -> usize {
        let queues = &self.objects.queues;
        let unnamed = queues.unnamed().iter().map(|unnamed| &unnamed.name.text);
        let most = |name: &Name| {
            let put = Operation::on_queue(Authorities::PUT, name);
            let cases = Varying::of(|run| self.resolver().resolve(put, run).checks.len());
            cases?.possible().copied().max()
        };
        let names = queues.names().into_iter().chain(unnamed);
        names.filter_map(most).fold(1, usize::max)
    }

    pub(super) fn object_regions(&self, shape: &Shape) -> Vec<Region<'static>> {
        let Some(object_type) = ObjectType::parse(shape.object_type) else {
            return Vec::new();
        };
        let actions = Authorities::of_shape(shape);
        let mut gatherer = Gatherer::new(&self.oam, actions);
        match actions.any(Authorities::WALKED) {
            true => gatherer.topic_tree(),
            false => gatherer.named_objects(object_type),
        }
        if object_type == ObjectType::Queue {
            if actions.any(self.context_authorities()) {
                gatherer.named_objects(ObjectType::Qmgr);
            }
            self.gather_queues(&mut gatherer);
        }
        gatherer.regions
    }

    /// Each queue that the files or the settings speak of.
    fn gather_queues(&self, gatherer: &mut Gatherer<'_>) {
        let defined = self.objects.queues.names().into_iter();
        let names: BTreeSet<&Name> = defined.chain(&self.routing.remote_cluster_queues).collect();
        for name in names {
            let tests = [(Field::Name, Pattern::Exact(name.clone()))];
            self.gather_queue(name, &tests, true, gatherer);
        }
        // Such a queue is resolved under its expression, which is one of the names that it may have.
        for unnamed in self.objects.queues.unnamed() {
            let tests = profile::reach(&unnamed.name.hole);
            self.gather_queue(&unnamed.name.text, &tests, false, gatherer);
        }
    }

    /// The regions of one queue, for the requests that pass `tests`.
    fn gather_queue(
        &self,
        name: &str,
        tests: &[Test],
        is_named: bool,
        gatherer: &mut Gatherer<'_>,
    ) {
        // Actions that fare alike share a region. Each is open if it does not hold in every case.
        let mut inhibitions = BTreeMap::new();
        let mut checks: Vec<(Check<'_>, bool, Authorities)> = Vec::new();
        for action in gatherer.asked.each() {
            let Some(cases) = self.resolver().cases(action, name) else {
                return gatherer.add(None, tests, fingerprint("too many cases"), None, true);
            };
            let is_open = |holds: &dyn Fn(&Resolution<'_>) -> bool| {
                !is_named
                    || !cases
                        .possible()
                        .all(|case| case.as_ref().is_some_and(holds))
            };
            for case in cases.possible().flatten() {
                if let Some(inhibition) = case.inhibition {
                    let key = (inhibition.rule, is_open(&|case| case.inhibition.is_some()));
                    let actions: &mut Authorities = inhibitions.entry(key).or_default();
                    *actions = *actions | action;
                }
                for check in case
                    .checks
                    .iter()
                    .filter(|check| **check != Check::Object(ObjectType::Queue, name))
                {
                    let is_open = is_open(&|case| case.checks.contains(check));
                    match checks
                        .iter_mut()
                        .find(|known| (&known.0, known.1) == (check, is_open))
                    {
                        Some((.., actions)) => *actions = *actions | action,
                        None => checks.push((check.clone(), is_open, action)),
                    }
                }
            }
        }
        let doing = |actions| [tests, &[acting(actions)]].concat();
        for ((rule, is_open), actions) in inhibitions {
            let meaning = fingerprint(("inhibited", is_open));
            gatherer.add(None, &doing(actions), meaning, rule, is_open);
        }
        let rule = self
            .objects
            .queues
            .possible(name)
            .find_map(|queue| queue.span);
        for (check, is_open, asked) in checks {
            match check {
                Check::Object(object_type, checked) => {
                    let (role, tests) =
                        (fingerprint(("checked as", checked, is_open)), &doing(asked));
                    gatherer.add(None, tests, role, None, is_open);
                    gatherer.object(object_type, checked, Demand { tests, asked, role });
                }
                Check::AliasTopic(topic) => {
                    gatherer.publication(topic, &doing(asked), rule, is_open)
                }
                Check::UnknownAliasTopic(topic, _) => {
                    gatherer.publication(&topic.text, &doing(asked), rule, true)
                }
                // Neither turns on the queue.
                Check::Context | Check::Topic(_) => {}
            }
        }
    }
}
