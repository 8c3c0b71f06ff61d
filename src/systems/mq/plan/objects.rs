//! The commands for the objects that WANTED has, and for the queue manager's own attributes.

mod passwords;

use super::defining::{Definition, Reread, define, head};
use super::moves::{Move, Moves, Phase};
use super::reach::connections;
use super::sides::Sides;
use super::surplus::{delete_topic, title};
use crate::broker::plan::Reach;
use crate::model::Pattern;
use crate::systems::objects::ObjectType::{Authinfo, Channel, Qmgr, Queue, Topic};
use crate::systems::objects::inventory::{Item, Key, Setting};

/// No `ALTER` can change these.
const FIXED: [&str; 6] = [
    "CHLTYPE", "AUTHTYPE", "TOPICSTR", "TOPICOBJ", "WSCHEMA", "DESTCLAS",
];
const ROUTING: [&str; 6] = ["TARGET", "TARGTYPE", "RNAME", "RQMNAME", "XMITQ", "STREAMQ"];

pub(super) fn draft(sides: &Sides<'_>, moves: &mut Moves) {
    let (live, wanted) = (&sides.live.inventory, &sides.wanted.inventory);
    let mut drafter = Drafter {
        sides,
        moves,
        incomplete: Vec::new(),
    };
    let mut missing = Vec::new();
    for (key, item) in wanted.all() {
        match (item, live.get(key)) {
            (Some(new), Some(old)) if is_moved(key, old, new) => missing.push(key),
            (Some(new), Some(old)) => drafter.alter(key, old, new),
            (Some(new), None) if !live.may_have(key) => {
                missing.extend((!new.is_stock).then_some(key))
            }
            _ => drafter.leave(
                key,
                "it turns on a condition or a name that the files do not give",
            ),
        }
    }
    let reread = Reread::default();
    if let Some(spelt) = missing
        .first()
        .and_then(|_| reread.inventory(sides.wanted.policy))
    {
        // A queue may name a process or a namelist, and a subscription needs its queue and topic.
        missing.sort_by_key(|key| (key.0.is_none(), matches!(key.0, Some(Queue | Topic))));
        for (key, item) in missing
            .into_iter()
            .filter_map(|key| Some((key, spelt.get(key)?)))
        {
            drafter.define(key, item);
        }
    }
    drafter.passwords();
}

/// Whether a topic object is to mark another string.
fn is_moved(key: &Key, old: &Item<'_>, new: &Item<'_>) -> bool {
    let strings = [old, new].map(|it| {
        it.setting("TOPICSTR")
            .filter(|it| it.is_given)
            .and_then(|it| it.value.as_ref())
    });
    key.0 == Some(Topic) && matches!(strings, [Some(old), Some(new)] if old != new)
}

struct Drafter<'a> {
    sides: &'a Sides<'a>,
    moves: &'a mut Moves,
    /// The objects that are defined without a password, or not at all.
    incomplete: Vec<Key>,
}

impl Drafter<'_> {
    fn leave(&mut self, key: &Key, why: &str) {
        self.moves.leave(format!("The {}, since {why}", title(key)));
    }

    /// The attributes that are to change.
    fn differing<'i>(&mut self, key: &Key, old: &Item<'_>, new: &'i Item<'_>) -> Vec<&'i Setting> {
        let wanted = &self.sides.wanted;
        // Then an attribute that no command names need not have its default.
        let is_partial = new.is_partial
            || wanted.is_undermined()
            || (new.is_stock && !wanted.covers(key, new))
            || (self.sides.leaves_channels && matches!(key.0, Some(Qmgr | Authinfo | Channel)));
        let is_hidden = old.is_stock && !self.sides.live.covers(key, old);
        let mut differing = Vec::new();
        for setting in &new.settings {
            let had = old
                .setting(setting.keyword)
                .filter(|it| it.is_given || !is_hidden);
            let is_same = old
                .setting(setting.keyword)
                .is_some_and(|it| it.value == setting.value);
            match setting.value {
                _ if (is_partial || had.is_none()) && !setting.is_given => {}
                Some(_) if is_same && had.is_some() => {}
                Some(_) if is_same && FIXED.contains(&setting.keyword) => {}
                Some(_) if is_same => self.moves.unsure(format!(
                    "LIVE does not show {} of the {}",
                    setting.keyword,
                    title(key)
                )),
                Some(_) => differing.push(setting),
                None => self.leave(
                    key,
                    &format!("WANTED does not give its {}", setting.keyword),
                ),
            }
        }
        differing
    }

    fn alter(&mut self, key: &Key, old: &Item<'_>, new: &Item<'_>) {
        if old.noun != new.noun {
            let why = format!(
                "it is a {} and not a {}, and a plan never deletes a queue",
                old.noun, new.noun
            );
            return self.leave(key, &why);
        }
        if key.0 == Some(Authinfo) {
            return;
        }
        let mut differing = self.differing(key, old, new);
        if let Some(fixed) = differing.iter().find(|it| FIXED.contains(&it.keyword)) {
            let why = format!(
                "MQ cannot alter its {}; delete it, and plan again",
                fixed.keyword
            );
            return self.leave(key, &why);
        }
        if key.0 == Some(Qmgr) {
            differing.retain(|it| !["CONNAUTH", "SCYCASE"].contains(&it.keyword));
            for setting in differing {
                let is_for_channels = ["CHLAUTH", "REVDNS", "CHAD"].contains(&setting.keyword);
                let reach = connections(None).filter(|_| is_for_channels);
                self.moves
                    .push(altering(Phase::Channels, key, new, &[setting], reach));
            }
        } else if !differing.is_empty() {
            if key.0 == Some(Queue) && differing.iter().any(|it| ROUTING.contains(&it.keyword)) {
                self.moves.rerouted.push(key.1.clone());
            }
            let phase = if key.0 == Some(Channel) {
                Phase::Channels
            } else {
                Phase::Objects
            };
            let reach = self
                .reach(key, new)
                .filter(|_| self.reach(key, old).is_some());
            self.moves
                .push(altering(phase, key, new, &differing, reach));
        }
    }

    fn reach(&self, key: &Key, item: &Item<'_>) -> Option<Vec<Reach>> {
        let (name, reaches) = (&key.1, &self.sides.reaches);
        // The first topic object or channel ends the assumption that any exists.
        let is_first = !self.sides.live.defines(key.0);
        match key.0 {
            Some(Queue) => reaches.of_queue(name),
            Some(Topic) if !is_first => reaches.of_topic(name, item.text("TOPICSTR")),
            Some(Channel) if name.starts_with("SYSTEM.AUTO.") => connections(None),
            Some(Channel) if !is_first && item.text("CHLTYPE") != "CLUSRCVR" => {
                connections(Some(Pattern::Exact(name.clone())))
            }
            Some(Topic | Channel | Qmgr) => None,
            _ => Some(Vec::new()),
        }
    }

    fn define(&mut self, key: &Key, item: &Item<'_>) {
        let (sides, is_own) = (self.sides, key.1.starts_with("SYSTEM."));
        let defined = match sides.live.covers(key, item) {
            true => define(sides, key, item),
            false => Err("LIVE does not show whether it exists".to_owned()),
        };
        let Definition { words, passwords } = match defined {
            Ok(definition) => definition,
            Err(why) => {
                self.incomplete.push(key.clone());
                if !is_own {
                    self.moves
                        .unsure(format!("The {} is not defined, since {why}", title(key)));
                }
                return;
            }
        };
        if !passwords.is_empty() {
            let keywords = passwords.join(" and ");
            let sentence = format!(
                "The {} is defined without its {keywords}, since a plan prints no password. Set it by hand.",
                title(key)
            );
            self.moves.caution(sentence);
            self.incomplete.push(key.clone());
        }
        let phase = if key.0 == Some(Channel) {
            Phase::NewChannels
        } else {
            Phase::Objects
        };
        let mut step = Move::new(
            phase,
            format!("define the {}", title(key)),
            &words,
            self.reach(key, item),
        );
        step.ties.may_be_idle = is_own;
        if key.0 == Some(Topic) {
            // No two objects may have one name, or one string.
            let is_in_the_way = |(other, old): &(&Key, &Item<'_>)| {
                other.0 == key.0
                    && (*other == key
                        || (!old.text("TOPICSTR").is_empty()
                            && old.text("TOPICSTR") == item.text("TOPICSTR")))
            };
            let all = sides
                .live
                .inventory
                .all()
                .filter_map(|(key, old)| Some((key, old?)));
            for (other, old) in all.filter(is_in_the_way) {
                let is_unwanted = sides
                    .wanted
                    .inventory
                    .get(other)
                    .is_none_or(|new| is_moved(other, old, new));
                match is_unwanted.then(|| delete_topic(sides, other, old, self.moves)).flatten() {
                    Some(deletion) => step.ties.needs.push(deletion),
                    None => return self.moves.unsure(format!("The {} is not defined as WANTED has it, since the {} of LIVE is in its way", title(key), title(other))),
                }
            }
        } else if key.0.is_none() {
            let used = [(Queue, "DEST"), (Topic, "TOPICOBJ")]
                .map(|(of, keyword)| (Some(of), item.text(keyword).into()));
            step.ties
                .needs
                .extend(used.iter().filter_map(|key| self.moves.defined.get(key)));
        }
        let number = self.moves.push(step);
        self.moves.defined.insert(key.clone(), number);
    }
}

fn altering(
    phase: Phase,
    key: &Key,
    item: &Item<'_>,
    settings: &[&Setting],
    reach: Option<Vec<Reach>>,
) -> Move {
    let parameters = Vec::from_iter(settings.iter().filter_map(|it| it.parameter()));
    let mut summary = format!("give the {} {}", title(key), parameters.join(" "));
    let unnamed = Vec::from_iter(
        settings
            .iter()
            .filter(|it| !it.is_given)
            .map(|it| it.keyword),
    );
    if !unnamed.is_empty() {
        summary += &format!(" (WANTED leaves {} at the default)", unnamed.join(", "));
    }
    let words = [head("ALTER", key, item), parameters].concat();
    let mut step = Move::new(phase, summary, &words, reach);
    // An attribute does more than decide verdicts, so one that WANTED names is always set.
    step.ties.may_be_idle = unnamed.len() == settings.len();
    step
}
