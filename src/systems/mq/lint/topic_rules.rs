//! The authority records, as the rules that both platforms share see them.

use foldhash::HashMap;

use super::{holders, settled_records};
use crate::model::Name;
use crate::systems::mq::Mq;
use crate::systems::oam::{Record, Shelf, profile};
use crate::systems::objects::lint::{Astray, Intent, StrayGrant, TopicRules};
use crate::systems::objects::topic::{ROOT, TEMPLATE};
use crate::systems::objects::{Authorities, ObjectType};

impl TopicRules for Mq {
    const ROOT_GRANT_MUST_DECIDE: bool = false;

    fn topic_denials(&self) -> Vec<Intent> {
        let shelf = Shelf::objects(ObjectType::Topic);
        let (records, topics) = (&self.oam.records, &self.oam.topics);
        let mut denying: HashMap<&Name, Vec<&Record>> = HashMap::default();
        for (profile, record) in records.on(shelf) {
            if withheld(record).next().is_some() {
                denying.entry(&profile.name).or_default().push(record);
            }
        }
        let mut denials = Vec::new();
        for node in topics.nodes().iter().filter(|node| !node.string.is_empty()) {
            let matching = records.matching(shelf, &node.name);
            let profiles = matching.profiles.iter();
            for &record in profiles
                .filter_map(|profile| denying.get(&profile.name))
                .flatten()
            {
                let (entity, rule) = (&record.entity, record.span);
                let winner = matching.most_specific(entity);
                if winner.is_some_and(|(_, winner)| std::ptr::eq(winner, record)) {
                    let asking =
                        |authority| entity.asking(authority, ObjectType::Topic, &node.string);
                    let requests = withheld(record).map(asking);
                    denials.extend(requests.map(|request| Intent { rule, request }));
                }
            }
        }
        denials
    }

    fn root_grants(&self) -> Vec<Intent> {
        let wanted = Authorities::PUB | Authorities::SUB;
        let holders = holders(self, ObjectType::Topic, ROOT, wanted).into_iter();
        holders
            .map(|(_, record)| intent(record, "any/topic"))
            .collect()
    }

    fn stray_grants(&self, is_fragment: bool) -> Vec<StrayGrant> {
        let knows_all =
            !is_fragment && !self.oam.topics.assumes() && self.objects.topics.unnamed().is_empty();
        let mut grants = Vec::new();
        for (object_type, profile, record) in settled_records(self) {
            let (name, held) = (profile.name.as_str(), record.possible());
            if object_type != ObjectType::Topic
                || !held.any(Authorities::PUB | Authorities::SUB)
                || profile::is_generic(name)
            {
                continue;
            }
            let cause = match name {
                // Whoever creates an object gets every authority on it, and dumps show that.
                TEMPLATE if !held.any(Authorities::CHG) => Astray::Template,
                _ if knows_all && !self.objects.topics.may_exist(name) => Astray::Undefined,
                _ => continue,
            };
            let meant = self.oam.topics.path(name).find(|node| node.string == name);
            grants.push(StrayGrant {
                intent: intent(record, name),
                cause,
                meant: meant.map(|node| node.name.clone()),
            });
        }
        grants
    }
}

/// Which of `sub` and `pub` the record is there to refuse.
fn withheld(record: &Record) -> impl Iterator<Item = Authorities> {
    let both = [Authorities::SUB, Authorities::PUB].into_iter();
    both.filter(|&authority| {
        record.known().is_some_and(|held| !held.any(authority))
            && record.withholds(authority, ObjectType::Topic.authorities())
    })
}

/// The record's grant of `pub` or `sub`, tried on this topic string.
fn intent(record: &Record, string: &str) -> Intent {
    let held = record.possible() & (Authorities::PUB | Authorities::SUB);
    Intent {
        rule: record.granted_at(held),
        request: record.entity.asking(held, ObjectType::Topic, string),
    }
}
