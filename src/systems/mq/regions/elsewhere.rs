//! Requests that name a queue manager beside the queue, as a reply does.

use super::{ListedQueue, Mq, shape};
use crate::model::{
    Dimension, Domain, Field, Name, Pattern, Region, Run, Shape, Test, Varying, fingerprint,
};
use crate::systems::oam::{Demand, Gatherer, acting, profile};
use crate::systems::objects::resolve::{AT_QMGR, Check, Operation, Resolution};
use crate::systems::objects::{Authorities, ObjectType, is_name_char};

const QMGR: Field = Field::Property(AT_QMGR);

/// No object has these names, so the resolver treats them as it does every name that no file gives.
/// One of MQ's own queues is never looked for in a cluster.
const ANY_QUEUE: &str = "SYSTEM.(queue)";
const ANY_CLUSTER_QUEUE: &str = "(queue)";
const ANY_QMGR: &str = "(queue manager)";

fn open_at(authority: Authorities, qmgr: &str) -> Operation<'_> {
    Operation {
        at_qmgr: Some(qmgr),
        ..Operation::on_queue(authority, ANY_QUEUE)
    }
}

impl Mq {
    /// For the actions whose checks the resolver makes turn on the queue manager that is named.
    pub(super) fn shapes_elsewhere(&self) -> impl Iterator<Item = Shape> {
        let checks = |open| self.resolver().resolve(open, &mut Run::quiet()).checks;
        let heeds_qmgr = |action: &Authorities| {
            checks(open_at(*action, ANY_QMGR)) != checks(Operation::on_queue(*action, ANY_QUEUE))
        };
        let all = ObjectType::Queue.authorities().each();
        let all: Authorities = all.filter(heeds_qmgr).collect();
        let context = self.context_authorities();
        let names = Domain::Text {
            is_legal: is_name_char,
            longest: ObjectType::Rqmname.longest_name(),
            may_be_empty: false,
            example: "OTHER.QMGR",
            wildcards: &profile::WILDCARDS,
        };
        let kinds = [
            (
                "queue elsewhere",
                all - context,
                self.most_checks_of_a_put(),
            ),
            ("queue context elsewhere", all & context, 2),
        ];
        kinds.into_iter().map(move |(label, actions, identities)| {
            let mut shape = shape(label, ObjectType::Queue, actions, identities);
            shape.dimensions.insert(1, Dimension::required(QMGR, names));
            (shape.addressed_by, shape.secondary) = (Some(AT_QMGR), true);
            shape
        })
    }

    /// Whether the name is that of this queue manager, or of an alias for it.
    pub(super) fn is_surely_this(&self, qmgr: &str) -> bool {
        let here = Check::Object(ObjectType::Queue, ANY_QUEUE);
        let is_here = Varying::of(|run| {
            let resolution = self
                .resolver()
                .resolve(open_at(Authorities::PUT, qmgr), run);
            resolution.checks.contains(&here)
        });
        is_here.is_some_and(|is_here| is_here.known() == Some(&true))
    }

    /// Whether a queue that this queue manager lacks is looked for in a cluster.
    fn asks_cluster(&self, qmgr: &str) -> bool {
        let hosted = self.routing.remote_cluster_queues.iter().map(Name::as_str);
        hosted.chain([ANY_CLUSTER_QUEUE]).any(|name| {
            let open = Operation {
                name,
                ..open_at(Authorities::PUT, qmgr)
            };
            let checks = self.resolver().resolve(open, &mut Run::quiet()).checks;
            !checks.contains(&Check::Object(ObjectType::Queue, name))
        })
    }

    /// This queue manager's own name and its stock alias are left out, as they repeat other shapes.
    pub(super) fn regions_elsewhere(&self, shape: &Shape) -> Vec<Region<'static>> {
        let actions = Authorities::of_shape(shape);
        let mut gatherer = Gatherer::new(&self.oam, actions);
        if actions.any(self.context_authorities()) {
            gatherer.named_objects(ObjectType::Qmgr);
        }
        let queues = self.listed_queues();
        for action in actions.each() {
            let usual = self.resolver().cases(ANY_QMGR, None, |resolver, run| {
                resolver.resolve(open_at(action, ANY_QMGR), run)
            });
            self.gather_way(
                usual.as_ref(),
                ANY_QMGR,
                &[acting(action)],
                action,
                &mut gatherer,
            );
            for member in &self.routing.cluster_members {
                let cases = self.resolver().cases(member, None, |resolver, run| {
                    resolver.resolve(open_at(action, member), run)
                });
                let tests = [(QMGR, Pattern::Exact(member.clone())), acting(action)];
                self.gather_way(cases.as_ref(), member, &tests, action, &mut gatherer);
            }
            for queue in &queues {
                let ListedQueue { name, object, .. } = *queue;
                let cases = self.resolver().cases(name, object, |resolver, run| {
                    resolver.resolve(open_at(action, name), run)
                });
                let undefined = self.resolver().cases(name, None, |resolver, run| {
                    resolver.resolve(open_at(action, name), run)
                });
                let is_a_way = match (&cases, &undefined) {
                    (Some(cases), Some(undefined)) => cases
                        .possible()
                        .any(|case| undefined.possible().all(|it| it != case)),
                    _ => true,
                };
                let is_stock = || {
                    self.objects
                        .queues
                        .known(name)
                        .is_some_and(|it| it.span.is_none())
                };
                if is_a_way && !(is_stock() && self.is_surely_this(name)) {
                    let names = queue.tests().into_iter().map(|(_, names)| (QMGR, names));
                    let tests = Vec::from_iter(names.chain([acting(action)]));
                    self.gather_way(cases.as_ref(), name, &tests, action, &mut gatherer);
                }
            }
        }
        gatherer.regions
    }

    /// For the requests that pass `tests`, of which one that names `qmgr` is resolved to `cases`.
    fn gather_way(
        &self,
        cases: Option<&Varying<Resolution<'_>>>,
        qmgr: &str,
        tests: &[Test],
        asked: Authorities,
        gatherer: &mut Gatherer<'_>,
    ) {
        let Some(cases) = cases else {
            return gatherer
                .regions
                .push(Region::never_the_same(tests.to_vec()));
        };
        let way = |case: &Resolution<'_>| {
            let objects = case.checks.iter().filter_map(|check| match *check {
                Check::Object(object_type, name) => Some((object_type, name)),
                _ => None,
            });
            fingerprint((Vec::from_iter(objects), case.inhibition.is_some()))
        };
        let role = fingerprint((cases.meaning(&way), self.asks_cluster(qmgr)));
        let inhibition = cases.possible().find_map(|case| case.inhibition?.rule);
        let definition = self.objects.queues.possible(qmgr).find_map(|it| it.span);
        // The usual way changes little by itself, and a region for it would hold every request.
        if qmgr != ANY_QMGR || cases.possible().any(|case| case.inhibition.is_some()) {
            gatherer.add(
                None,
                tests,
                role,
                inhibition.or(definition),
                cases.known().is_none(),
            );
        }
        for check in cases.possible().flat_map(|case| &case.checks) {
            let regions = match *check {
                Check::Object(ObjectType::Queue, ANY_QUEUE) => {
                    self.regions_of(ObjectType::Queue, asked)
                }
                Check::Object(object_type, ANY_QMGR) => {
                    let regions = self.regions_of(object_type, asked).into_iter();
                    regions
                        .map(|region| region.moved(Field::Name, QMGR))
                        .collect()
                }
                Check::Object(object_type, name) => {
                    gatherer.object(object_type, name, Demand { tests, asked, role });
                    continue;
                }
                _ => continue,
            };
            // The privileged have their regions already.
            let of_rules = regions.into_iter().filter(|region| {
                region.rule.is_some() || region.tests.iter().any(|(field, _)| !field.is_subject())
            });
            gatherer.regions.extend(of_rules.map(|region| Region {
                meaning: fingerprint((region.meaning, role)),
                ..region.with_tests([&region.tests, tests].concat())
            }));
        }
    }
}
