//! Every distinction that the records make among requests.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::Oam;
use super::accounts::{Entity, EntityKind};
use super::authorize::sufficient;
use super::records::{Open, Profile, Record, Revision, Shelf, rows};
use crate::model::{Field, Name, Pattern, Region, Test, Value, fingerprint};
use crate::source::Span;
use crate::systems::objects::topics::Node;
use crate::systems::objects::{Authorities, ObjectType};

pub(crate) fn acting(authorities: Authorities) -> Test {
    let words = authorities.words().map(Name::from);
    (Field::Action, Pattern::OneOf(words.collect()))
}

/// Some requests, and what they ask of the records.
#[derive(Clone, Copy)]
pub(crate) struct Demand<'a> {
    /// What the requests pass, whoever makes them.
    pub tests: &'a [Test],
    pub asked: Authorities,
    /// Tells apart the uses of one record, such as on its own queue and for an alias.
    pub role: u64,
}

/// The regions of one shape, as they are gathered.
pub(crate) struct Gatherer<'a> {
    oam: &'a Oam,
    /// No verdict turns on their records, of which a dump has one for each object.
    administrators: HashSet<Entity>,
    /// The authorities that the shape's actions turn on.
    pub asked: Authorities,
    pub regions: Vec<Region<'static>>,
}

impl<'a> Gatherer<'a> {
    /// Starts with the privileged entities.
    pub fn new(oam: &'a Oam, actions: Authorities) -> Self {
        let is_open = oam.accounts.privilege_is_open();
        let privileged = oam.accounts.privileged.iter().filter(|_| !is_open);
        let groups = privileged.clone().filter(|it| it.kind == EntityKind::Group);
        let members = groups.flat_map(|group| oam.accounts.members_of(&group.name));
        let members = members.map(|name| Entity::new(EntityKind::Principal, name.clone()));
        let mut gatherer = Self {
            oam,
            administrators: privileged.cloned().chain(members).collect(),
            asked: actions.each().map(sufficient).collect(),
            regions: Vec::new(),
        };
        let meaning = fingerprint(("privileged", is_open));
        for entity in &oam.accounts.privileged {
            gatherer.add(Some(entity), &[], meaning, None, is_open);
        }
        gatherer
    }

    /// Without an entity, the region is for everybody.
    pub fn add(
        &mut self,
        entity: Option<&Entity>,
        tests: &[Test],
        meaning: u64,
        rule: Option<Span>,
        approximate: bool,
    ) {
        let subject = entity.and_then(|entity| self.oam.accounts.test(entity));
        let tests: Vec<Test> = subject.into_iter().chain(tests.iter().cloned()).collect();
        let region = Region::new(tests, meaning, rule);
        self.regions.push(region.approximate_if(approximate));
    }

    fn record(&mut self, profile: &Profile, record: &Record, demand: Demand<'_>) {
        let (entity, held) = (&record.entity, record.possible() & demand.asked);
        if self.administrators.contains(entity) {
            return;
        }
        let is_open = record.known().is_none();
        let meaning = |revision: &Revision| (revision.change, revision.guard.meaning());
        let history = is_open.then(|| record.history.iter().map(meaning).collect::<Vec<_>>());
        let meaning = fingerprint((demand.role, &profile.name, entity, held, history));
        // A verdict names the command that granted its own authority, so each such command has a region.
        let granted_at = |authority| record.granted_at(authority);
        let mut rules: Vec<Span> = held.each().map(granted_at).collect();
        rules.extend(held.is_empty().then_some(record.span));
        rules.sort_unstable();
        rules.dedup();
        for rule in rules {
            self.add(Some(entity), demand.tests, meaning, Some(rule), is_open);
        }
    }

    fn open(&mut self, open: &Open, tests: &[Test], role: u64) {
        let target = (&open.profile, &open.entity, &open.unknown.text);
        let effect = (open.may_add, open.may_remove);
        let meaning = fingerprint((role, target, effect, open.may_store, open.may_delete));
        self.add(open.known_entity(), tests, meaning, Some(open.span), true);
        // Whether a request states any group at all can matter to a command for an unknown one.
        if open.known_entity().is_none() && open.entity.kind == EntityKind::Group {
            self.add(Some(&open.entity), tests, meaning, Some(open.span), true);
        }
    }

    /// For requests that are checked on the object of this type that they name.
    pub fn named_objects(&mut self, object_type: ObjectType) {
        self.shelf(Shelf::objects(object_type), &[]);
        if self.asked.any(Authorities::CRT) {
            let class = Shelf::class(object_type);
            for shelf in [class].into_iter().chain(class.wider()) {
                self.shelf(shelf, &[acting(Authorities::CRT)]);
            }
        }
    }

    /// Each record of each entity that holds anything that is asked. The others cannot matter.
    fn shelf(&mut self, shelf: Shelf, also: &[Test]) {
        let (records, asked, role) = (&self.oam.records, self.asked, fingerprint(shelf));
        let holding = records
            .on(shelf)
            .filter(|(_, record)| record.possible().any(asked));
        let holders: HashSet<&Entity> = holding.map(|(_, record)| &record.entity).collect();
        let has_open = records.open(shelf).next().is_some();
        for row in rows(&records.profiles, shelf) {
            let tests = &[&row.tests, also].concat();
            for record in &row.value.records {
                if has_open || holders.contains(&record.entity) {
                    self.record(&row.value, record, Demand { tests, asked, role });
                }
            }
        }
        for row in rows(&records.open, shelf) {
            self.open(&row.value, &[&row.tests, also].concat(), role);
        }
    }

    /// What each entity holds on one object, for requests that are checked there.
    pub fn object(&mut self, object_type: ObjectType, name: &str, demand: Demand<'_>) {
        let matching = self.oam.records.matching(Shelf::objects(object_type), name);
        let matters =
            |record: &&Record| !matching.open.is_empty() || record.possible().any(demand.asked);
        let holding = matching.records().filter(matters);
        let holders: BTreeSet<&Entity> = holding.map(|record| &record.entity).collect();
        for entity in holders {
            if !matching.is_settled_for(entity) {
                for (profile, record) in matching.records_of(entity) {
                    self.record(profile, record, demand);
                }
            } else if let Some((profile, record)) = matching.most_specific(entity) {
                self.record(profile, record, demand);
            }
        }
        for open in &matching.open {
            self.open(open, demand.tests, demand.role);
        }
    }

    fn topic_node(&mut self, node: &Node, tests: &[Test], asked: Authorities) {
        let (before, role) = (self.regions.len(), fingerprint(("topic", node.uncertain)));
        self.object(ObjectType::Topic, &node.name, Demand { tests, asked, role });
        for region in self.regions.iter_mut().skip(before) {
            region.approximate |= node.uncertain;
        }
    }

    /// Grants on topic objects whose strings are not known.
    fn loose_grants(&mut self, tests: &[Test]) {
        for (entity, grants) in &self.oam.loose_topic_grants {
            for (authority, grant) in grants {
                let meaning = fingerprint(("loose", authority));
                self.add(entity.as_ref(), tests, meaning, grant.rule, true);
            }
        }
    }

    /// For requests that name a topic string.
    pub fn topic_tree(&mut self) {
        for node in self.oam.topics.nodes() {
            self.topic_node(node, &[(Field::Name, node.subtree())], self.asked);
        }
        self.regions.extend(self.oam.topics.regions());
        self.loose_grants(&[]);
    }

    /// For requests that name a topic object or, below a defined one, a topic string.
    pub fn topic_strings(&mut self, asked: Authorities) {
        let (nodes, acts) = (self.oam.topics.nodes(), acting(asked));
        if nodes.iter().all(|node| node.span.is_none()) {
            return;
        }
        for node in nodes {
            let object = [
                (Field::Name, Pattern::Exact(node.name.clone())),
                acts.clone(),
            ];
            self.add(None, &object, fingerprint("an object"), None, false);
            let below = [(Field::Name, node.subtree()), acts.clone()];
            let meaning = fingerprint(("a string", node.span.is_some()));
            self.add(None, &below, meaning, None, node.uncertain);
            self.topic_node(node, &below, asked);
        }
        self.loose_grants(&[acts]);
    }

    /// For the requests that pass `tests`, which `rule` turns into publications on a topic object.
    pub fn publication(&mut self, object: &str, tests: &[Test], rule: Option<Span>, is_open: bool) {
        let (topics, asked) = (&self.oam.topics, Authorities::PUB);
        let string = topics.string_of_object(object);
        // An object without a string is taken to lie at the root.
        let key = [(Field::Name, Value::Text(string.unwrap_or_default()))];
        let passes = |(field, pattern): &Test| pattern.matches(*field, &key) == Some(true);
        let mut above = topics.regions();
        above.retain(|region| region.tests.iter().all(passes));
        let switches: Vec<u64> = above.iter().map(|region| region.meaning).collect();
        let is_open = is_open || above.iter().any(|region| region.approximate);
        let role = fingerprint(("publishes", object, string, switches, is_open));
        self.add(None, tests, role, rule, is_open);
        for node in string.into_iter().flat_map(|string| topics.path(string)) {
            self.topic_node(node, tests, asked);
        }
        if topics.assumes() && topics.node(object).is_none() {
            self.object(ObjectType::Topic, object, Demand { tests, asked, role });
        }
        self.loose_grants(tests);
    }
}
