//! The kinds of request about objects, and every distinction that `decide` makes among them.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::Mq;
use crate::model::{
    Dimension, Domain, Field, Name, Pattern, Region, Shape, Test, Value, Varying, Wildcards,
    fingerprint,
};
use crate::source::Span;
use crate::systems::oam::accounts::{Entity, EntityKind};
use crate::systems::oam::profile;
use crate::systems::oam::records::{Matching, Open, Profile, Record, Shelf};
use crate::systems::oam::topic_access::sufficient;
use crate::systems::objects::resolve::{Check, Operation, Resolution};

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
        let (walked, context) = (Authorities::WALKED, Authorities::SET_CONTEXT);
        let mut shapes = Vec::new();
        for object_type in ObjectType::ALL {
            let all = object_type.authorities();
            match object_type {
                // Where two checks must pass, each may do so through another group.
                ObjectType::Queue => {
                    let checks = self.most_checks_of_a_put();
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
            gatherer.queues();
        }
        gatherer.regions
    }

    /// The name of each queue that the files or the settings speak of.
    fn queue_names(&self) -> BTreeSet<&Name> {
        let defined = self.objects.queues.names().into_iter();
        defined.chain(&self.routing.remote_cluster_queues).collect()
    }

    fn most_checks_of_a_put(&self) -> usize {
        let unnamed = self
            .objects
            .queues
            .unnamed()
            .iter()
            .map(|unnamed| &unnamed.name.text);
        let names = self.objects.queues.names().into_iter().chain(unnamed);
        let most = |name: &Name| {
            let cases = Varying::of(|run| {
                self.resolve(Operation::on_queue(Authorities::PUT, name), run)
                    .checks
                    .len()
            });
            cases?.possible().copied().max()
        };
        names.filter_map(most).fold(1, usize::max)
    }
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
        let subject = entity.and_then(|entity| self.mq.oam.accounts.test(entity));
        let tests: Vec<Test> = subject.into_iter().chain(tests.iter().cloned()).collect();
        self.regions
            .push(Region::new(tests, meaning, rule).approximate_if(approximate));
    }

    fn privileges(&mut self) {
        let is_open = self.mq.oam.accounts.privilege_is_open();
        for entity in self.mq.oam.accounts.privileged_entities() {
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
                .map(|own| (own.change, own.guard.meaning()))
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
        let records = &self.mq.oam.records;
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
            .oam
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
        for (entity, grants) in &self.mq.oam.loose_topic_grants {
            for grant in grants {
                let meaning = fingerprint(("loose", grant.authority));
                self.add(entity.as_ref(), tests, meaning, Some(grant.span), true);
            }
        }
    }

    fn topic_tree(&mut self) {
        for node in self.mq.oam.topics.nodes() {
            self.topic_node(node, &[(Field::Name, node.subtree())], self.asked);
        }
        self.regions.extend(self.mq.oam.topics.regions());
        self.loose_grants(&[]);
    }

    /// What the names and definitions of queues change.
    fn queues(&mut self) {
        let mq = self.mq;
        for name in mq.queue_names() {
            self.queue(name, &[named(name)], true);
        }
        // Such a queue is resolved under its expression, which is one of the names that it may have.
        for unnamed in mq.objects.queues.unnamed() {
            self.queue(
                &unnamed.name.text,
                &profile::reach(&unnamed.name.hole),
                false,
            );
        }
    }

    /// The regions of one queue, for the requests that pass `tests`.
    fn queue(&mut self, name: &str, tests: &[Test], is_named: bool) {
        let mq = self.mq;
        // Where a queue with an unknown name takes its place, the regions of that one speak.
        let cases = |authority| {
            Varying::of(|run| {
                let is_replaced = is_named && mq.objects.queues.stand_in(name, run).is_some();
                (!is_replaced).then(|| mq.resolve(Operation::on_queue(authority, name), run))
            })
        };
        let (Some(puts), Some(gets)) = (cases(Authorities::PUT), cases(Authorities::GET)) else {
            return self.add(None, tests, fingerprint("too many cases"), None, true);
        };
        let always = |cases: &Varying<Option<Resolution<'_>>>,
                      holds: &dyn Fn(&Resolution<'_>) -> bool| {
            is_named
                && cases
                    .possible()
                    .all(|case| case.as_ref().is_some_and(holds))
        };
        let doing = |actions| [tests, &[acting(actions)]].concat();
        for (cases, actions) in [
            (&puts, Authorities::PUT),
            (&gets, Authorities::GET | Authorities::BROWSE),
        ] {
            let inhibitions = cases
                .possible()
                .flatten()
                .filter_map(|case| case.inhibition);
            let rules: BTreeSet<_> = inhibitions.map(|inhibition| inhibition.rule).collect();
            let is_open = !always(cases, &|case| case.inhibition.is_some());
            if self.asked.any(actions) {
                for rule in rules {
                    self.add(
                        None,
                        &doing(actions),
                        fingerprint(("inhibited", is_open)),
                        rule,
                        is_open,
                    );
                }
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
            match check {
                Check::Object(object_type, checked) => {
                    let role = fingerprint(("checked as", checked, is_open));
                    self.add(None, tests, role, None, is_open);
                    let matching = mq
                        .oam
                        .records
                        .matching(Shelf::objects(*object_type), checked);
                    self.object(role, &matching, tests, self.asked);
                }
                _ if !self.asked.any(Authorities::PUT) => {}
                Check::AliasTopic(target) => {
                    self.topic_alias(name, &doing(Authorities::PUT), target, is_open)
                }
                Check::UnknownAliasTopic(target, _) => {
                    self.topic_alias(name, &doing(Authorities::PUT), &target.text, true)
                }
                Check::Context | Check::Topic(_) => {}
            }
        }
    }

    fn topic_alias(&mut self, alias: &str, tests: &[Test], target: &str, is_open: bool) {
        let mq = self.mq;
        let string = mq.oam.topics.string_of_object(target);
        // An object without a string is taken to lie at the root.
        let key = [(Field::Name, Value::Text(string.unwrap_or_default()))];
        let mut above = mq.oam.topics.regions();
        above.retain(|region| {
            region
                .tests
                .iter()
                .all(|(field, test)| test.matches(*field, &key) == Some(true))
        });
        let switches: Vec<u64> = above.iter().map(|region| region.meaning).collect();
        let is_open = is_open || above.iter().any(|region| region.approximate);
        let meaning = fingerprint(("publishes", target, string, switches, is_open));
        let rule = mq
            .objects
            .queues
            .possible(alias)
            .find_map(|alias| alias.span);
        self.add(None, tests, meaning, rule, is_open);
        for node in string
            .into_iter()
            .flat_map(|string| mq.oam.topics.path(string))
        {
            self.topic_node(node, tests, Authorities::PUB);
        }
        if mq.oam.topics.assumes() && mq.oam.topics.node(target).is_none() {
            let matching = mq
                .oam
                .records
                .matching(Shelf::objects(ObjectType::Topic), target);
            self.object(meaning, &matching, tests, Authorities::PUB);
        }
        self.loose_grants(tests);
    }
}
