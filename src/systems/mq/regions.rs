//! The kinds of request about objects, and every distinction that `decide` makes among them.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::accounts::{Entity, EntityKind};
use super::queue_access::{self, CLUSTER_XMITQ};
use super::records::{Matching, Open, Profile, Record, Shelf};
use super::topic_access::{WALKED, sufficient};
use super::{Mq, profile};
use crate::model::{
    Dimension, Domain, Field, Name, Pattern, Region, Shape, Test, Wildcards, fingerprint,
};
use crate::source::Span;
use crate::systems::objects::Definition;
use crate::systems::objects::topics;
use crate::systems::objects::{Authorities, ObjectType, is_name_char};

const TOPIC_STRINGS: &str = "topic";
const TOPIC_OBJECTS: &str = "topic object";
const QUEUE_CONTEXT: &str = "queue context";

pub(crate) const USERS: Domain = Domain::Text {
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
    let names = Domain::Text {
        is_legal: is_name_char,
        longest: object_type.longest_name(),
        may_be_empty: false,
        example: "ANY",
        wildcards: &profile::WILDCARDS,
    };
    let mut dimensions = vec![Dimension::required(Field::User, USERS)];
    match label {
        _ if object_type == ObjectType::Qmgr => {}
        TOPIC_STRINGS => dimensions.push(Dimension::required(Field::Name, topics::STRINGS)),
        _ => dimensions.push(Dimension::required(Field::Name, names)),
    }
    Shape {
        open_groups: true,
        identities,
        tree: (label == TOPIC_STRINGS).then_some('/'),
        ..Shape::new(
            label,
            object_type.word(),
            actions.words().collect::<Vec<_>>(),
            dimensions,
        )
    }
}

fn named(name: &str) -> Test {
    (Field::Name, Pattern::Exact(name.into()))
}

fn acting(authorities: Authorities) -> Test {
    (
        Field::Action,
        Pattern::OneOf(authorities.words().map(Name::from).collect()),
    )
}

/// The regions of one shape, as they are gathered.
struct Gatherer<'a> {
    mq: &'a Mq,
    /// The authorities that the shape's actions turn on.
    asked: Authorities,
    regions: Vec<Region<'static>>,
}

impl Mq {
    pub(super) fn object_shapes(&self) -> Vec<Shape> {
        let walked = WALKED
            .into_iter()
            .fold(Authorities::NONE, |all, own| all | own);
        let context = Authorities::SETID | Authorities::SETALL;
        let mut shapes = Vec::new();
        for object_type in ObjectType::ALL {
            let all = object_type.authorities();
            match object_type {
                // Where two checks must pass, each may do so through another group.
                ObjectType::Queue => {
                    let mut queues = self.queues();
                    let checks = 1 + usize::from(queues.any(|(_, own, _)| may_publish(own)));
                    shapes.push(shape("queue", object_type, all - context, checks));
                    shapes.push(shape(QUEUE_CONTEXT, object_type, context, 2));
                }
                ObjectType::Topic => {
                    shapes.push(shape(TOPIC_STRINGS, object_type, walked, 1));
                    shapes.push(shape(TOPIC_OBJECTS, object_type, all - walked, 1));
                }
                ObjectType::Channel => shapes.push(shape("channel object", object_type, all, 1)),
                _ => shapes.push(shape(object_type.word(), object_type, all, 1)),
            }
        }
        shapes
    }

    pub fn object_regions(&self, shape: &Shape) -> Vec<Region<'static>> {
        let Some(object_type) = ObjectType::parse(shape.object_type) else {
            return Vec::new();
        };
        let actions = shape
            .actions
            .iter()
            .filter_map(|word| Authorities::parse(word));
        let mut gatherer = Gatherer {
            mq: self,
            asked: actions.fold(Authorities::NONE, |all, own| all | sufficient(own)),
            regions: Vec::new(),
        };
        gatherer.privileges();
        if shape.label == TOPIC_STRINGS {
            gatherer.topic_tree();
            return gatherer.regions;
        }
        gatherer.shelf(Shelf::objects(object_type), &[]);
        if gatherer.asked.any(Authorities::CRT) {
            let creating = [acting(Authorities::CRT)];
            gatherer.shelf(Shelf::class(object_type), &creating);
            if object_type != ObjectType::Qmgr {
                gatherer.shelf(Shelf::class(ObjectType::Qmgr), &creating);
            }
        }
        if shape.label == QUEUE_CONTEXT {
            gatherer.shelf(Shelf::objects(ObjectType::Qmgr), &[]);
        }
        if object_type == ObjectType::Queue {
            gatherer.cluster_queues();
            gatherer.queue_definitions();
        }
        gatherer.regions
    }

    /// Each state that each queue may be in, and whether it is the only one.
    fn queues(&self) -> impl Iterator<Item = (&Name, &Definition, bool)> {
        let all = self.objects.of_type(ObjectType::Queue).into_iter();
        all.flat_map(|(name, object)| {
            let states = object.possible().flatten();
            states.map(move |own| (name, own, object.known().is_some()))
        })
    }

    /// Each alias queue, with the queue that it stands for.
    pub(super) fn alias_queues(&self) -> Vec<(Name, Name)> {
        let aliases = self.queues().filter(|(_, own, _)| {
            own.noun == "QALIAS" && !may_publish(own) && !own.text("TARGET").is_empty()
        });
        aliases
            .map(|(name, own, _)| (name.clone(), own.text("TARGET").into()))
            .collect()
    }
}

fn may_publish(queue: &Definition) -> bool {
    queue.noun == "QALIAS" && queue.may_have("TARGTYPE", "TOPIC")
}

impl Gatherer<'_> {
    fn add(
        &mut self,
        entity: Option<&Entity>,
        tests: &[Test],
        meaning: u64,
        rule: Option<Span>,
        approximate: bool,
    ) {
        let subject = entity.and_then(|entity| self.mq.accounts.test(entity));
        let tests: Vec<Test> = subject.into_iter().chain(tests.iter().cloned()).collect();
        self.regions
            .push(Region::new(tests, meaning, rule).approximate_if(approximate));
    }

    fn privileges(&mut self) {
        let is_open = self.mq.accounts.privilege_is_open();
        for entity in self.mq.accounts.privileged_entities() {
            self.add(
                Some(&entity),
                &[],
                fingerprint(("privileged", is_open)),
                None,
                is_open,
            );
        }
    }

    /// `role` tells apart the uses of one record, such as on its own queue and for an alias.
    fn record(
        &mut self,
        role: u64,
        profile: &Profile,
        record: &Record,
        tests: &[Test],
        asked: Authorities,
    ) {
        let held = record.possible() & asked;
        let history = record.known().is_none().then(|| {
            let changes: Vec<_> = record
                .history
                .iter()
                .map(|own| (own.change, own.conditions()))
                .collect();
            fingerprint(changes)
        });
        let meaning = fingerprint((role, &profile.name, &record.entity, held, history));
        // A verdict names the command that granted its own authority, so each such command has a region.
        let mut rules: Vec<Span> = held.each().map(|own| record.granted_at(own)).collect();
        rules.extend(held.is_empty().then(|| record.span()));
        rules.sort_unstable();
        rules.dedup();
        for rule in rules {
            self.add(
                Some(&record.entity),
                tests,
                meaning,
                Some(rule),
                history.is_some(),
            );
        }
    }

    fn open(&mut self, role: u64, open: &Open, tests: &[Test]) {
        let effect = (
            open.may_add,
            open.may_remove,
            open.may_store,
            open.may_delete,
        );
        let meaning = fingerprint((
            role,
            &open.profile,
            open.kind,
            &open.name.text,
            &open.unknown,
            effect,
        ));
        let entity = open.entity();
        self.add(entity.as_ref(), tests, meaning, Some(open.span), true);
        // Whether a request states any group at all can matter to a command for an unknown one.
        if entity.is_none() && open.kind == EntityKind::Group {
            let stand_in = Entity::new(open.kind, open.name.text.clone());
            self.add(Some(&stand_in), tests, meaning, Some(open.span), true);
        }
    }

    /// Each record of each entity that holds anything that is asked. The others cannot matter.
    fn shelf(&mut self, shelf: Shelf, also: &[Test]) {
        let records = &self.mq.records;
        let holding = records
            .on(shelf)
            .filter(|(_, own)| own.possible().any(self.asked));
        let holders: HashSet<&Entity> = holding.map(|(_, own)| &own.entity).collect();
        let has_open = !records.open(shelf).is_empty();
        let role = fingerprint(shelf);
        for row in records.rows(shelf) {
            let tests = [&row.tests, also].concat();
            for record in &row.value.records {
                if has_open || holders.contains(&record.entity) {
                    self.record(role, &row.value, record, &tests, self.asked);
                }
            }
        }
        for row in records.open(shelf) {
            self.open(role, &row.value, &[&row.tests, also].concat());
        }
    }

    /// What each entity holds on one object, for the requests that pass `tests` and are checked there.
    fn object(&mut self, role: u64, matching: &Matching<'_>, tests: &[Test], asked: Authorities) {
        let records = matching
            .profiles
            .iter()
            .flat_map(|profile| &profile.records);
        let holding = records.filter(|own| !matching.open.is_empty() || own.possible().any(asked));
        let holders: BTreeSet<&Entity> = holding.map(|own| &own.entity).collect();
        for entity in holders {
            if !matching.is_settled_for(entity) {
                for (profile, record) in matching.records_of(entity) {
                    self.record(role, profile, record, tests, asked);
                }
            } else if let Some((profile, record)) = matching.most_specific(entity) {
                self.record(role, profile, record, tests, asked);
            }
        }
        matching
            .open
            .iter()
            .for_each(|open| self.open(role, open, tests));
    }

    fn topic_node(&mut self, node: &topics::Node, tests: &[Test], asked: Authorities) {
        let matching = self
            .mq
            .records
            .matching(Shelf::objects(ObjectType::Topic), &node.name);
        let before = self.regions.len();
        self.object(
            fingerprint(("topic", node.uncertain)),
            &matching,
            tests,
            asked,
        );
        for region in self.regions.iter_mut().skip(before) {
            region.approximate |= node.uncertain;
        }
    }

    /// Grants on topic objects whose strings are not known.
    fn loose_grants(&mut self, tests: &[Test]) {
        for (entity, grants) in &self.mq.loose_topic_grants {
            for grant in grants {
                let meaning = fingerprint(("loose", grant.authority));
                self.add(entity.as_ref(), tests, meaning, Some(grant.span), true);
            }
        }
    }

    fn topic_tree(&mut self) {
        for node in self.mq.topics.nodes() {
            self.topic_node(node, &[(Field::Name, node.subtree())], self.asked);
        }
        self.regions.extend(self.mq.topics.regions());
        self.loose_grants(&[]);
    }

    fn cluster_queues(&mut self) {
        let mq = self.mq;
        let matching = mq
            .records
            .matching(Shelf::objects(ObjectType::Queue), CLUSTER_XMITQ);
        for name in mq
            .remote_cluster_queues
            .iter()
            .filter(|_| mq.checks_cluster_xmitq())
        {
            if mq.objects.known(ObjectType::Queue, name).is_none() {
                let may_be_local = mq
                    .objects
                    .possible(ObjectType::Queue, name)
                    .next()
                    .is_some();
                let (role, tests) = (fingerprint(("cluster", may_be_local)), [named(name)]);
                self.add(None, &tests, role, None, may_be_local);
                self.object(role, &matching, &tests, self.asked);
            }
        }
    }

    /// The switches of queues, and the aliases that publish.
    fn queue_definitions(&mut self) {
        let mq = self.mq;
        if !self.asked.any(Authorities::PUT) {
            return;
        }
        for (name, queue, is_certain) in mq.queues() {
            self.switches(&[named(name)], queue, is_certain);
            let target = queue.text("TARGET");
            if may_publish(queue) {
                self.topic_alias(name, queue, is_certain);
            }
            if queue.noun == "QALIAS" && queue.may_have("TARGTYPE", "QUEUE") {
                let is_certain =
                    is_certain && mq.objects.known(ObjectType::Queue, target).is_some();
                for base in mq.objects.possible(ObjectType::Queue, target) {
                    self.switches(&[named(name)], base, is_certain);
                }
            }
        }
        for unnamed in mq.objects.unnamed(ObjectType::Queue) {
            let tests = profile::reach(&unnamed.name);
            for queue in unnamed.object.possible().flatten() {
                self.switches(&tests, queue, false);
                if may_publish(queue) {
                    self.add(
                        None,
                        &tests,
                        fingerprint(queue.text("TARGET")),
                        queue.span,
                        true,
                    );
                }
            }
        }
    }

    fn switches(&mut self, tests: &[Test], queue: &Definition, is_certain: bool) {
        for actions in [Authorities::PUT, Authorities::GET | Authorities::BROWSE] {
            let switch = queue_access::switch(actions - Authorities::BROWSE);
            if let Some((keyword, _)) = switch.filter(|(own, _)| queue.may_have(own, "DISABLED")) {
                let is_open = !is_certain || queue.is_unknown(keyword);
                let rule = queue.attribute(keyword).and_then(|own| own.command);
                let tests = [tests, &[acting(actions)]].concat();
                self.add(
                    None,
                    &tests,
                    fingerprint(("inhibited", is_open)),
                    rule,
                    is_open,
                );
            }
        }
    }

    fn topic_alias(&mut self, name: &str, alias: &Definition, is_certain: bool) {
        let mq = self.mq;
        let target = alias.text("TARGET");
        let tests = [named(name), acting(Authorities::PUT)];
        let string = mq.topics.string_of_object(target);
        let is_open = !is_certain || alias.is_unknown("TARGET") || alias.is_unknown("TARGTYPE");
        let key = [(
            Field::Name,
            crate::model::Value::Text(string.unwrap_or_default()),
        )];
        let mut above = mq.topics.regions();
        above.retain(|own| {
            own.tests
                .iter()
                .all(|(field, test)| test.matches(*field, &key) == Some(true))
        });
        let switches: Vec<u64> = above.iter().map(|own| own.meaning).collect();
        let is_open = is_open || above.iter().any(|own| own.approximate);
        let meaning = fingerprint(("publishes", target, string, switches, is_open));
        self.add(None, &tests, meaning, alias.span, is_open);
        for node in string.into_iter().flat_map(|string| mq.topics.path(string)) {
            self.topic_node(node, &tests, Authorities::PUB);
        }
        if mq.topics.assumes() && mq.topics.node(target).is_none() {
            let matching = mq
                .records
                .matching(Shelf::objects(ObjectType::Topic), target);
            self.object(meaning, &matching, &tests, Authorities::PUB);
        }
        self.loose_grants(&tests);
    }
}
