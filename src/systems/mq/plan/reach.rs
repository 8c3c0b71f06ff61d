//! The requests whose verdicts turn on one record or one object.

use std::collections::{BTreeMap, BTreeSet};

use crate::broker::plan::{Reach, Way};
use crate::model::{Atom, Chars, Field, Glob, Name, Pattern};
use crate::systems::oam::{Shelf, profile};
use crate::systems::objects::inventory::{Inventory, Item};
use crate::systems::objects::queue::CLUSTER_XMITQ;
use crate::systems::objects::{Authorities, ObjectType};

/// What the objects of both sides make one name do for others.
pub(super) struct Reaches {
    /// The queues that may be checked or passed on the way to another queue manager.
    carriers: BTreeSet<Name>,
    /// By target.
    queue_aliases: BTreeMap<Name, Vec<Name>>,
    topic_aliases: Vec<Name>,
    /// An object turns on a condition or on an unknown value, so it may do anything.
    is_open: bool,
}

fn reach(of: ObjectType, action: Option<&str>, names: Option<Pattern>, way: Way) -> Reach {
    let action = action.map(|action| (Field::Action, Pattern::Exact(action.into())));
    let names = names.map(|names| (Field::Name, names));
    Reach {
        object_type: of.word(),
        tests: action.into_iter().chain(names).collect(),
        way,
    }
}

fn named(name: &Name) -> Option<Pattern> {
    Some(Pattern::Exact(name.clone()))
}

/// Connections to these channels, or to any.
pub(super) fn connections(channels: Option<Pattern>) -> Option<Vec<Reach>> {
    Some(vec![reach(
        ObjectType::Channel,
        Some("connect"),
        channels,
        Way::Either,
    )])
}

impl Reaches {
    pub fn new(sides: [&Inventory<'_>; 2]) -> Self {
        let mut all = Self {
            carriers: [CLUSTER_XMITQ.into()].into(),
            queue_aliases: BTreeMap::new(),
            topic_aliases: Vec::new(),
            is_open: false,
        };
        for ((of, name), item) in sides.into_iter().flat_map(Inventory::all) {
            if !matches!(of, Some(ObjectType::Queue | ObjectType::Qmgr)) {
                continue;
            }
            match item.filter(|it| it.settings.iter().all(|it| it.value.is_some())) {
                Some(item) => all.add(name, item),
                None => all.is_open = true,
            }
        }
        all
    }

    fn add(&mut self, name: &Name, item: &Item<'_>) {
        let is_qmgr_alias = item.noun == "QREMOTE" && item.text("RNAME").is_empty();
        if is_qmgr_alias || item.text("USAGE") == "XMITQ" {
            self.carriers.insert(name.clone());
        }
        let named = ["XMITQ", "DEFXMITQ"].map(|keyword| item.text(keyword));
        (self.carriers).extend(
            named
                .into_iter()
                .filter(|it| !it.is_empty())
                .map(Name::from),
        );
        match item.text("TARGTYPE") {
            "TOPIC" => self.topic_aliases.push(name.clone()),
            "QUEUE" => (self
                .queue_aliases
                .entry(item.text("TARGET").into())
                .or_default())
            .push(name.clone()),
            _ => {}
        }
    }

    /// For a record on `profile` through which some authorities may be gained, or lost.
    pub fn of_record(
        &self,
        shelf: Shelf,
        profile: &str,
        changed: Authorities,
        way: Way,
    ) -> Vec<Reach> {
        use ObjectType::{Channel, Qmgr, Queue, Rqmname, Topic};
        let (of, pattern) = (shelf.object_type, profile::pattern(profile));
        let is_carrier = of == Queue
            && (self.is_open
                || self
                    .carriers
                    .iter()
                    .any(|name| pattern.matches_text(Field::Name, name)));
        let mut all = Vec::new();
        for authority in changed.each() {
            let mut add = |of, names| all.push(reach(of, Some(authority.word()), names, way));
            let is_output = authority.any(Authorities::OUTPUT);
            match of {
                Qmgr if shelf.class => ObjectType::ALL.into_iter().for_each(|of| add(of, None)),
                Queue if is_carrier && is_output => add(of, None),
                Qmgr | Topic => add(of, None),
                _ => add(of, shelf.sole_profile().is_none().then(|| pattern.clone())),
            }
            match (of, authority) {
                (Qmgr, Authorities::CONNECT) => add(Channel, None),
                (Qmgr, Authorities::SETID | Authorities::SETALL) | (Rqmname, _) => add(Queue, None),
                (Topic, Authorities::SUB) => all.push(reach(Topic, Some("resume"), None, way)),
                (Topic, Authorities::PUB) => all.extend(self.publications(way)),
                _ => {}
            }
        }
        all
    }

    fn publications(&self, way: Way) -> Vec<Reach> {
        let put = |names| reach(ObjectType::Queue, Some("put"), names, way);
        match self.is_open {
            true => vec![put(None)],
            false => self.topic_aliases.iter().map(named).map(put).collect(),
        }
    }

    pub fn of_queue(&self, name: &Name) -> Option<Vec<Reach>> {
        let on = |names| reach(ObjectType::Queue, None, names, Way::Either);
        if self.is_open || self.carriers.contains(name) {
            return Some(vec![on(None)]);
        }
        let aliases = self.queue_aliases.get(name).into_iter().flatten();
        Some(aliases.chain([name]).map(named).map(on).collect())
    }

    pub fn of_topic(&self, name: &Name, string: &str) -> Option<Vec<Reach>> {
        let on = |names| reach(ObjectType::Topic, None, names, Way::Either);
        let stem = Atom::Text(string.trim_end_matches('/').into());
        let below = Glob::new([stem, Atom::Run(Chars::Any)]).into();
        Some(
            [
                vec![on(named(name)), on(Some(below))],
                self.publications(Way::Either),
            ]
            .concat(),
        )
    }
}
