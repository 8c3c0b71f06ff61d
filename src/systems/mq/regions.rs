//! The kinds of request about objects, and what the definitions of queues add to the regions of records.

use std::collections::BTreeSet;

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

/// What an open of a queue comes to in each case. `None` where another definition speaks for it.
type Cases<'a> = Varying<Option<Resolution<'a>>>;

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
            let cases = Varying::of(|run| self.resolve(put, run).checks.len());
            cases?.possible().copied().max()
        };
        let names = queues.names().into_iter().chain(unnamed);
        names.filter_map(most).fold(1, usize::max)
    }

    pub(super) fn object_regions(&self, shape: &Shape) -> Vec<Region<'static>> {
        let Some(object_type) = ObjectType::parse(shape.object_type) else {
            return Vec::new();
        };
        let words = shape.actions.iter().copied();
        let actions: Authorities = words.filter_map(Authorities::parse).collect();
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
        let (queues, asked) = (&self.objects.queues, gatherer.asked);
        // Where a queue with an unknown name takes its place, the regions of that one speak.
        let cases = |authority| {
            Cases::of(|run| {
                let is_replaced = is_named && queues.stand_in(name, run).is_some();
                (!is_replaced).then(|| self.resolve(Operation::on_queue(authority, name), run))
            })
        };
        let (Some(puts), Some(gets)) = (cases(Authorities::PUT), cases(Authorities::GET)) else {
            return gatherer.add(None, tests, fingerprint("too many cases"), None, true);
        };
        let always = |cases: &Cases<'_>, holds: &dyn Fn(&Resolution<'_>) -> bool| {
            let mut all = cases.possible();
            is_named && all.all(|case| case.as_ref().is_some_and(holds))
        };
        let doing = |actions| [tests, &[acting(actions)]].concat();
        let reading = Authorities::GET | Authorities::BROWSE;
        for (cases, actions) in [(&puts, Authorities::PUT), (&gets, reading)] {
            if !asked.any(actions) {
                continue;
            }
            let is_open = !always(cases, &|case| case.inhibition.is_some());
            let meaning = fingerprint(("inhibited", is_open));
            let possible = cases.possible().flatten();
            let rules = possible.filter_map(|case| Some(case.inhibition?.rule));
            for rule in BTreeSet::from_iter(rules) {
                gatherer.add(None, &doing(actions), meaning, rule, is_open);
            }
        }
        // No open needs a check that a put does not, but for the one of context.
        let mut seen = Vec::new();
        for check in puts.possible().flatten().flat_map(|case| &case.checks) {
            if *check == Check::Object(ObjectType::Queue, name) || seen.contains(&check) {
                continue;
            }
            seen.push(check);
            let is_open = !always(&puts, &|case| case.checks.contains(check));
            let (topic, is_open) = match check {
                Check::Object(object_type, checked) => {
                    let role = fingerprint(("checked as", checked, is_open));
                    gatherer.add(None, tests, role, None, is_open);
                    gatherer.object(*object_type, checked, Demand { tests, asked, role });
                    continue;
                }
                Check::AliasTopic(topic) => (*topic, is_open),
                Check::UnknownAliasTopic(topic, _) => (topic.text.as_str(), true),
                Check::Context | Check::Topic(_) => continue,
            };
            if asked.any(Authorities::PUT) {
                let rule = queues.possible(name).find_map(|alias| alias.span);
                gatherer.publication(topic, &doing(Authorities::PUT), rule, is_open);
            }
        }
    }
}
