//! The commands for channel authentication records.

use std::collections::BTreeMap;

use super::moves::{Move, Moves, Phase};
use super::reach::connections;
use super::sides::Sides;
use crate::analysis::may_overlap;
use crate::model::{Field, Pattern};
use crate::systems::channels::stated::{Body, Identity, Stated};

/// Records are set from the most specific to the least, and then removed the other way round. Each
/// caller then goes from its old record to its new one in one step.
pub(super) fn draft(sides: &Sides<'_>, moves: &mut Moves) {
    if sides.leaves_channel_records {
        return;
    }
    let (live, wanted) = (
        sides.live.mq.channels.stated(),
        sides.wanted.mq.channels.stated(),
    );
    let [has, wants] = [&live, &wanted]
        .map(|all| BTreeMap::from_iter(all.iter().map(|it| (&it.identity, it.body))));
    let open = sides.wanted.mq.channels.open_profiles();
    let mut removals = Vec::new();
    for Stated { identity, body } in in_rounds(&live).into_iter().rev() {
        if wants.contains_key(identity) || sides.wanted.is_undermined() {
            continue;
        }
        let is_covered =
            (sides.wanted.shown).covers_channel_record(identity.profile(), Some(identity.kind()));
        match body {
            Some(body) if is_covered && !is_within(identity, &open) => {
                let phase = if body.is_list() {
                    Phase::Unblocking
                } else {
                    Phase::Unmapping
                };
                let step = step(phase, "remove", identity, &identity.removal(*body));
                removals.push((identity, moves.push(step)));
            }
            _ => leave(identity, moves),
        }
    }
    for Stated { identity, body } in in_rounds(&wanted) {
        let old = has.get(identity).copied().flatten();
        let Some(body) = *body else {
            leave(identity, moves);
            continue;
        };
        if old.is_some_and(|old| old.is_like(body)) {
            continue;
        }
        let is_sure = !sides.wanted.is_undermined() && !is_within(identity, &open);
        if !is_sure && !is_safe_in_doubt(old, body) {
            leave(identity, moves);
            continue;
        }
        let phase = match old {
            _ if !body.is_list() => Phase::Mapping,
            Some(old) if !body.only_adds_to(old) => Phase::Unblocking,
            _ => Phase::Blocking,
        };
        let verb = if old.is_some() { "replace" } else { "add" };
        let mut step = step(phase, verb, identity, &identity.setting(body));
        let rivals = removals.iter().filter(|(other, _)| identity.crosses(other));
        // A warning changes no verdict, and is wanted for the log.
        step.ties.may_be_idle = !body.warns();
        step.ties.needs = rivals.map(|(_, removal)| *removal).collect();
        moves.push(step);
    }
}

/// Where another command may have the last word, it is no guess only to add what a command gives.
fn is_safe_in_doubt(old: Option<Body<'_>>, new: Body<'_>) -> bool {
    new.is_given() && old.is_none_or(|old| new.only_adds_to(old))
}

fn is_within(identity: &Identity, profiles: &[Pattern]) -> bool {
    let own = [(Field::Name, identity.channels())];
    (profiles.iter()).any(|other| may_overlap(&own, &[(Field::Name, other.clone())]))
}

/// The first record of each single channel, then the second, and so on, and then the generic ones.
/// Those of one round cannot clash, so the proof checks them together.
fn in_rounds<'r, 'a>(all: &'r [Stated<'a>]) -> Vec<&'r Stated<'a>> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let round = |record: &'r Stated<'a>| {
        let profile = record.identity.profile();
        let count = counts.entry(profile).or_default();
        *count += 1;
        (
            if profile.contains('*') {
                usize::MAX
            } else {
                *count
            },
            record,
        )
    };
    let mut rounds = Vec::from_iter(all.iter().map(round));
    rounds.sort_by_key(|(round, _)| *round);
    rounds.into_iter().map(|(_, record)| record).collect()
}

fn step(phase: Phase, verb: &str, identity: &Identity, words: &[String]) -> Move {
    let summary = format!(
        "{verb} the {} record on channel {}",
        identity.kind(),
        identity.profile()
    );
    Move::new(
        phase,
        summary,
        words,
        connections(Some(identity.channels())),
    )
}

fn leave(identity: &Identity, moves: &mut Moves) {
    let (kind, profile) = (identity.kind(), identity.profile());
    moves.leave(format!(
        "The {kind} record on channel {profile}, since the files do not settle what it is to be"
    ));
}
