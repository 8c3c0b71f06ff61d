//! What each authority record is to hold. One about which the files leave a doubt stays as it is.

use std::collections::BTreeMap;

use super::holdings::{Held, Pair};
use super::moves::Moves;
use super::sides::Sides;
use crate::analysis::may_overlap;
use crate::model::{Field, Name};
use crate::systems::oam::{Entity, EntityKind, Oam, Record, SecurityPolicy, Shelf, profile};
use crate::systems::objects::{Authorities, ObjectType};

/// By profile, the record of each side.
type Records<'a> = BTreeMap<&'a Name, [Option<&'a Record>; 2]>;

/// By shelf and entity, as a command must name it, the records of those for whom any differs.
pub(super) fn targets(
    sides: &Sides<'_>,
    moves: &mut Moves,
) -> Vec<((Shelf, Entity), BTreeMap<Name, Pair>)> {
    let mut all = Vec::new();
    let shelves = ObjectType::ALL
        .into_iter()
        .flat_map(|of| [Shelf::objects(of), Shelf::of(of, Authorities::CRT)]);
    for shelf in shelves {
        for (entity, records) in matched(sides, shelf).into_values() {
            let target = |(profile, records): (&Name, _)| {
                let pair = Target {
                    sides,
                    shelf,
                    entity: &entity,
                    profile,
                }
                .pair(records, moves);
                (profile.clone(), pair)
            };
            if !has_every_right(&sides.live.mq.oam, &entity) {
                let pairs = BTreeMap::from_iter(records.into_iter().map(target));
                if pairs.values().any(|pair| pair.live != pair.wanted) {
                    all.push(((shelf, entity), pairs));
                }
            }
        }
    }
    all
}

/// By the entity as LIVE compares names: its fullest name, and its records.
fn matched<'a>(sides: &Sides<'a>, shelf: Shelf) -> BTreeMap<Entity, (Entity, Records<'a>)> {
    let (live, wanted) = (&sides.live.mq.oam, &sides.wanted.mq.oam);
    let mut all: BTreeMap<Entity, (Entity, Records<'a>)> = BTreeMap::new();
    for (side, oam) in [live, wanted].into_iter().enumerate() {
        for (profile, record) in oam.records.on(shelf) {
            let written = oam.as_written(&record.entity);
            let entity = as_compared(live, &written);
            let fullest = || {
                let ours = live.as_written(&entity);
                let is_fuller = ours.name.len() >= written.name.len() && ours != entity;
                (if is_fuller { ours } else { written }, Records::new())
            };
            let (_, records) = all.entry(entity.clone()).or_insert_with(fullest);
            if let Some(slot) = records.entry(&profile.name).or_default().get_mut(side) {
                *slot = Some(record);
            }
        }
    }
    all
}

fn as_compared(oam: &Oam, Entity { kind, name }: &Entity) -> Entity {
    Entity::new(*kind, oam.accounts.canonical(*kind, name))
}

/// Its records have no effect.
fn has_every_right(oam: &Oam, entity: &Entity) -> bool {
    let accounts = &oam.accounts;
    match entity.kind {
        EntityKind::Principal => accounts
            .privileged_entity(&accounts.asker(&entity.name, None))
            .is_some(),
        _ => accounts.is_privileged(&as_compared(oam, entity)),
    }
}

/// In any spelling, and also where it is not privileged, as under LDAP.
fn is_mqm(entity: &Entity) -> bool {
    let mut parts = entity.name.split(['@', '\\', '=', ',']);
    parts
        .by_ref()
        .take(2)
        .any(|part| part.eq_ignore_ascii_case("mqm"))
}

struct Target<'a> {
    sides: &'a Sides<'a>,
    shelf: Shelf,
    entity: &'a Entity,
    profile: &'a Name,
}

impl Target<'_> {
    fn pair(&self, records: [Option<&Record>; 2], moves: &mut Moves) -> Pair {
        let [live, stated] = records.map(|record| record.map(Record::possible));
        let is_settled = records.into_iter().flatten().all(|it| it.known().is_some());
        let policy = self.sides.live.mq.oam.accounts.security_policy;
        let (wanted, why) = match self.entity.kind {
            EntityKind::Everyone => (live, "no command can name it; say which group is meant"),
            EntityKind::Principal if policy == SecurityPolicy::Group => (
                live,
                "the user's primary group is not known; give `--set mq.primary-group.USER=GROUP`",
            ),
            _ if !is_settled => (live, "it turns on a condition that the files do not settle"),
            _ if is_mqm(self.entity) && live.is_some() => (
                Some(live.into_iter().chain(stated).collect()),
                "a plan takes nothing from mqm",
            ),
            _ => (
                self.within_leeway(live, stated),
                "WANTED has a command that may be about it, and that the files do not give in full",
            ),
        };
        let is_told = self.may_be_elsewhere();
        let is_empty = [live, stated].iter().flatten().all(|it| it.is_empty());
        if wanted != stated && !is_told && !(is_empty && self.shelf.sole_profile().is_some()) {
            let (entity, of, profile) = (self.entity, self.shelf.object_type, self.profile);
            moves.leave(format!(
                "The record of {entity} on {of} {profile}, since {why}"
            ));
        }
        Pair { live, wanted }
    }

    /// Whether it means nothing that WANTED lacks a record.
    fn may_be_elsewhere(&self) -> bool {
        let wanted = &self.sides.wanted;
        wanted.is_undermined() || !wanted.shown.has_all_records() || self.sides.leaves_records
    }

    /// What WANTED states, but as it is wherever that may not be its last word.
    fn within_leeway(&self, live: Held, stated: Held) -> Held {
        let wanted = &self.sides.wanted;
        let oam = &wanted.mq.oam;
        let own = Vec::from_iter(
            self.shelf
                .sole_profile()
                .is_none()
                .then(|| (Field::Name, profile::pattern(self.profile))),
        );
        let mut leeway = oam.leeway(self.shelf, &as_compared(oam, self.entity), |tests| {
            may_overlap(&own, tests)
        });
        if wanted.is_undermined() {
            leeway.may_add = Authorities::ALL | Authorities::CRT;
        }
        leeway.may_store |= self.may_be_elsewhere();
        let held = live.unwrap_or_default();
        match stated {
            None if leeway.may_store => live,
            None => None,
            Some(_) if leeway.may_delete => live,
            Some(stated) => Some((stated - leeway.may_remove) | (held & (stated | leeway.may_add))),
        }
    }
}
