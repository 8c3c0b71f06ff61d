//! The commands for authority records.

use super::holdings::{Edit, Effect, Held, Holdings, Pair};
use super::moves::{Move, Moves, Phase};
use super::sides::Sides;
use super::targets::targets;
use crate::analysis::may_overlap;
use crate::broker::plan::{Reach, Way};
use crate::model::{Decision, Field, Name};
use crate::systems::oam::{Change, Entity, EntityKind, Line, SecurityPolicy, Shelf, profile};
use crate::systems::objects::inventory::Key;
use crate::systems::objects::{Authorities, ObjectType};

/// An edit of the record of an entity, as a command must name it.
struct Due {
    shelf: Shelf,
    entity: Entity,
    edit: Edit,
}

pub(super) fn draft(sides: &Sides<'_>, moves: &mut Moves) {
    let mut all = Vec::new();
    for ((shelf, entity), records) in targets(sides, moves) {
        let due = |edit| Due {
            shelf,
            entity: entity.clone(),
            edit,
        };
        all.extend(Holdings::new(shelf, records).edits().into_iter().map(due));
    }
    mind_primary_groups(sides, &all, moves);
    mind_dynamic_queues(sides, &all, moves);
    let split = to_split(sides, &all);
    for (due, interim) in all.iter().zip(split) {
        due.draft(sides, interim, moves);
    }
}

/// For each edit, what its record is to hold in between. Where two entities swap rights, a user in
/// both would lack one for a while, unless one of the two edits is made in halves.
fn to_split(sides: &Sides<'_>, all: &[Due]) -> Vec<Option<Authorities>> {
    let reach = |due: &Due| {
        let Effect { gains, losses } = due.edit.effect;
        let is_mixed = !gains.is_empty() && !losses.is_empty();
        is_mixed.then(|| [gains, losses].map(|changed| due.reach(sides, changed, Way::Either)))
    };
    let meet = |ours: &[Reach], theirs: &[Reach]| {
        let meets = |a: &Reach, b: &Reach| {
            a.object_type == b.object_type && may_overlap(&a.tests, &b.tests)
        };
        ours.iter().any(|a| theirs.iter().any(|b| meets(a, b)))
    };
    let mut mixed = Vec::from_iter(
        all.iter()
            .enumerate()
            .filter_map(|(at, due)| Some((at, due, reach(due)?))),
    );
    let mut interims = vec![None; all.len()];
    for (at, interim) in interims.iter_mut().enumerate() {
        let Some((_, due, [gains, losses])) = mixed.iter().find(|(own, ..)| *own == at) else {
            continue;
        };
        let others = || {
            mixed
                .iter()
                .filter(|(_, other, _)| other.entity != due.entity)
        };
        if others().any(|(.., [theirs, _])| meet(losses, theirs))
            && others().any(|(.., [_, theirs])| meet(gains, theirs))
        {
            *interim = due.edit.interim;
        }
        mixed.retain(|(own, ..)| *own != at || interim.is_none());
    }
    interims
}

/// By default, Unix stores what a command says of a user in the record of the user's primary group.
fn mind_primary_groups(sides: &Sides<'_>, all: &[Due], moves: &mut Moves) {
    let live = &sides.live;
    let is_user = |entity: &Entity| entity.kind == EntityKind::Principal;
    let mut records = live.mq.oam.records.iter();
    let lists_users = live.shown.is_listed && records.any(|(.., record)| is_user(&record.entity));
    let for_users = || all.iter().filter(|due| is_user(&due.entity));
    if live.mq.oam.accounts.security_policy != SecurityPolicy::Unstated
        || lists_users
        || for_users().next().is_none()
    {
        return;
    }
    let sentence = "A command for a PRINCIPAL is taken to edit that user's own record. By default, Unix edits that of the user's primary group; say which with `--set mq.security-policy=user` or `group`".to_owned();
    // The record that is to go may be the very one that the command for the user made.
    let may_be_undone = |user: &Due| {
        let mut groups = all.iter().filter(|due| !is_user(&due.entity));
        groups.any(|it| {
            (it.shelf, &it.edit.profile) == (user.shelf, &user.edit.profile)
                && !it.edit.effect.losses.is_empty()
        })
    };
    match live.shown.is_listed && for_users().any(may_be_undone) {
        true => moves.unsure(sentence),
        false => moves.caution(sentence + "."),
    }
}

/// MQ gives a dynamic queue's creator a record on it, which no script can name in advance.
fn mind_dynamic_queues(sides: &Sides<'_>, all: &[Due], moves: &mut Moves) {
    let is_dynamic = |(of, name): Key| of == Some(ObjectType::Queue) && name.starts_with("AMQ.");
    let mut deleted = all.iter().filter(|due| due.edit.pair.wanted.is_none());
    if sides.live.shown.is_listed && deleted.any(|due| due.object().is_some_and(is_dynamic)) {
        moves.caution("Records on queues named AMQ.* are deleted. MQ makes one for the creator of a dynamic queue, who may still need it to open or delete that queue.".to_owned());
    }
}

impl Due {
    fn reach(&self, sides: &Sides<'_>, changed: Authorities, way: Way) -> Vec<Reach> {
        (sides.reaches).of_record(self.shelf, &self.edit.profile, changed, way)
    }

    /// The object that the profile names, if it names one.
    fn object(&self) -> Option<Key> {
        let profile = &self.edit.profile;
        let is_specific = self.shelf.sole_profile().is_none() && !profile::is_generic(profile);
        is_specific.then(|| (Some(self.shelf.object_type), profile.clone()))
    }

    fn draft(&self, sides: &Sides<'_>, interim: Option<Authorities>, moves: &mut Moves) {
        let Edit {
            pair,
            effect,
            bounds,
            ..
        } = self.edit;
        let object = self.object();
        let definition = object
            .as_ref()
            .and_then(|key| moves.defined.get(key))
            .copied();
        // Only on these types does MQ keep a record for an object that does not exist.
        let is_lenient = matches!(
            self.shelf.object_type,
            ObjectType::Queue | ObjectType::Topic | ObjectType::Rqmname
        );
        let is_refused = object
            .as_ref()
            .is_some_and(|key| !sides.live.inventory.may_have(key))
            && sides.live.shown.dumps_objects()
            && definition.is_none()
            && !is_lenient;
        if is_refused && pair.wanted.is_some() {
            let (summary, _) = self.change(pair);
            return moves.leave(format!(
                "No command can {summary}, since LIVE has no such object"
            ));
        }
        // MQ would refuse the first half, which sets the record.
        let interim = interim.filter(|_| !is_refused);
        let halves = match interim {
            Some(interim) => vec![
                Pair {
                    wanted: Some(interim),
                    ..pair
                },
                Pair {
                    live: Some(interim),
                    ..pair
                },
            ],
            None => vec![pair],
        };
        let may_be_idle = !self.is_surely_needed(sides);
        let mut needs = Vec::from_iter(definition);
        for (nth, half) in halves.into_iter().enumerate() {
            let (summary, change) = self.change(half);
            let line = Line {
                object_type: self.shelf.object_type,
                profile: self.edit.profile.to_string(),
                entity: self.entity.clone(),
                change: self.assured(sides, half.live, change),
            };
            let words = Vec::from_iter(
                [line.mqsc()]
                    .into_iter()
                    .chain(is_refused.then(|| "IGNSTATE(YES)".to_owned())),
            );
            let reach = match (half.live, half.wanted) {
                (Some(before), Some(after)) => [after - before, before - after],
                // What it holds in between may differ from what lies below it.
                _ if let Some(interim) = interim => {
                    [bounds.gains | interim, bounds.losses | interim]
                }
                _ => [bounds.gains, bounds.losses],
            };
            let [gains, losses] = reach;
            let reach = [
                self.reach(sides, gains, Way::Opens),
                self.reach(sides, losses, Way::Closes),
            ];
            let phase = match (interim, effect.gains.is_empty(), effect.losses.is_empty()) {
                (Some(_), ..) if nth == 0 => Phase::Gains,
                (None, _, true) if half.wanted.is_some() || !effect.gains.is_empty() => {
                    Phase::Gains
                }
                (None, false, false) => Phase::Exchanges,
                (None, ..) if self.is_on_rerouted(moves) => Phase::LossesBeforeRerouting,
                _ => Phase::Losses,
            };
            let is_on_new_channel =
                definition.is_some() && self.shelf.object_type == ObjectType::Channel;
            let phase = if is_on_new_channel {
                phase.max(Phase::NewChannels)
            } else {
                phase
            };
            let mut step = Move::new(phase, summary, &words, Some(reach.concat()));
            (step.ties.needs, step.ties.may_be_idle) = (needs, may_be_idle);
            needs = vec![moves.push(step)];
            if let Some(key) = &object {
                moves
                    .on_object
                    .entry(key.clone())
                    .or_default()
                    .extend(&needs);
            }
        }
    }

    fn is_on_rerouted(&self, moves: &Moves) -> bool {
        let pattern = profile::pattern(&self.edit.profile);
        self.shelf == Shelf::objects(ObjectType::Queue)
            && (moves.rerouted.iter()).any(|name| pattern.matches_text(Field::Name, name))
    }

    /// A record that a part of a dump does not show may exist, and hold more.
    fn assured(&self, sides: &Sides<'_>, live: Held, change: Change) -> Change {
        match change {
            Change::Set { add, .. }
                if live.is_none() && !self.shelf.class && !sides.live.shown.has_all_records() =>
            {
                Change::Set {
                    add,
                    remove: self.shelf.object_type.authorities() - Authorities::CRT - add,
                }
            }
            _ => change,
        }
    }

    /// With its summary.
    fn change(&self, Pair { live, wanted }: Pair) -> (String, Change) {
        let (entity, of) = (&self.entity, self.shelf.object_type);
        let place = match self.shelf.sole_profile() {
            Some(_) if self.shelf.class => format!("the class {of}"),
            Some(_) => "the queue manager".to_owned(),
            None => format!("{of} {}", self.edit.profile),
        };
        // To delete the record of a class would be no clearer, and dumps are full of empty ones.
        let Some(wanted) = wanted.or(self.shelf.class.then_some(Authorities::NONE)) else {
            return (
                format!("delete the record of {entity} on {place}"),
                Change::Remove,
            );
        };
        let live = live.unwrap_or_default();
        let (add, remove) = (wanted - live, live - wanted);
        let [given, taken] = [add, remove].map(|it| Vec::from_iter(it.words()).join(", "));
        let summary = match (add.is_empty(), remove.is_empty()) {
            (true, true) => format!("give {entity} an empty record on {place}"),
            (false, true) => format!("grant {given} on {place} to {entity}"),
            (true, false) => format!("take {taken} on {place} from {entity}"),
            (false, false) => format!("grant {given} on {place} to {entity}, in place of {taken}"),
        };
        (summary, Change::Set { add, remove })
    }

    /// Whether a request shows the difference, which spares the proof a trial without this edit.
    fn is_surely_needed(&self, sides: &Sides<'_>) -> bool {
        let (of, Effect { gains, losses }) = (self.shelf.object_type, self.edit.effect);
        let differs = |name: &Name, authority: Authorities| {
            let string = sides.wanted.mq.oam.topics.string_of_object(name);
            let name = match self.shelf.sole_profile() {
                _ if of == ObjectType::Qmgr => "",
                Some(_) => "ANY",
                None if authority.any(Authorities::WALKED) => string.unwrap_or(name),
                None => name,
            };
            let mut request = self.entity.asking(authority, of, name);
            request.groups.get_or_insert_default();
            let found =
                [sides.live.policy, sides.wanted.policy].map(|it| it.verdict_as_read(&request));
            found.contains(&Decision::Allow) && found.contains(&Decision::Deny)
        };
        let changed = gains | losses;
        (self.edit.names.iter()).any(|name| changed.each().any(|it| differs(name, it)))
    }
}
