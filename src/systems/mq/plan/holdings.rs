//! One entity's records on one shelf: which must change, and what each change can do.

use std::collections::BTreeMap;

use crate::analysis::{may_overlap, names_within};
use crate::model::{Dimension, Domain, Field, Name, Pattern};
use crate::systems::oam::{Shelf, profile};
use crate::systems::objects::{Authorities, is_name_char};

/// `None` where there is no record.
pub(super) type Held = Option<Authorities>;

/// What a record is, and is to be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    pub live: Held,
    pub wanted: Held,
}

/// Authorities that an entity may gain, and lose, on some object.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effect {
    pub gains: Authorities,
    pub losses: Authorities,
}

/// A record that must change.
pub(super) struct Edit {
    pub profile: Name,
    pub pair: Pair,
    /// If the edits are made in the order in which they are given.
    pub effect: Effect,
    /// If they are made in any order.
    pub bounds: Effect,
    /// What it can hold for a while, so that every gain comes before every loss.
    pub interim: Option<Authorities>,
    /// One name for each set of the entity's profiles that match together with this one.
    pub names: Vec<Name>,
}

pub(super) struct Holdings {
    shelf: Shelf,
    records: BTreeMap<Name, Pair>,
    generic: Vec<(Name, Pattern)>,
}

/// A name, and the profiles that match it, the most specific first.
type Sample = (Name, Vec<Name>);

impl Holdings {
    pub fn new(shelf: Shelf, records: BTreeMap<Name, Pair>) -> Self {
        let generic = records.keys().filter(|name| profile::is_generic(name));
        let generic = generic.map(|name| (name.clone(), profile::pattern(name)));
        Self {
            shelf,
            generic: generic.collect(),
            records,
        }
    }

    /// Records are set from the most specific to the least, and then deleted the other way round.
    /// Each object then goes from its old authorities to its new ones in one step.
    pub fn edits(mut self) -> Vec<Edit> {
        let differing = self.records.iter().filter(|(_, it)| it.live != it.wanted);
        let mut differing =
            Vec::from_iter(differing.map(|(name, _)| (name.clone(), self.samples(name))));
        differing.sort_by_cached_key(|(name, _)| profile::rank(name));
        // Once one record may stay as it is, another that would have replaced it is needless too.
        loop {
            let before = differing.len();
            differing
                .retain(|(name, samples)| !samples.as_ref().is_some_and(|it| self.spare(name, it)));
            if differing.len() == before {
                break;
            }
        }
        let (set, deleted): (Vec<_>, Vec<_>) =
            (differing.into_iter()).partition(|(name, _)| self.pair(name).wanted.is_some());
        let mut done = BTreeMap::new();
        let all = set.into_iter().chain(deleted.into_iter().rev());
        all.map(|(name, samples)| self.edit(name, samples, &mut done))
            .collect()
    }

    fn pair(&self, profile: &str) -> Pair {
        self.records.get(profile).copied().unwrap_or_default()
    }

    /// `None` if there are too many.
    fn samples(&self, profile: &Name) -> Option<Vec<Sample>> {
        if !profile::is_generic(profile) {
            return Some(vec![self.sample(profile.clone())]);
        }
        let names = Domain::Text {
            is_legal: is_name_char,
            longest: self.shelf.object_type.longest_name(),
            may_be_empty: false,
            example: "ANY",
            wildcards: &profile::WILDCARDS,
        };
        let test = |name: &Name| [(Field::Name, profile::pattern(name))];
        let own = test(profile);
        let others = self
            .records
            .keys()
            .filter(|other| *other != profile)
            .map(test);
        let others = Vec::from_iter(others.filter(|other| may_overlap(&own, other)));
        let others = Vec::from_iter(others.iter().map(|[(_, pattern)]| pattern));
        let [(_, within)] = &own;
        let names = names_within(&Dimension::required(Field::Name, names), within, &others)?;
        Some(names.into_iter().map(|name| self.sample(name)).collect())
    }

    fn sample(&self, name: Name) -> Sample {
        let exact = self.records.get_key_value(&name).map(|(name, _)| name);
        let generic = self.generic.iter();
        let generic = generic.filter(|(_, pattern)| pattern.matches_text(Field::Name, &name));
        let mut profiles = Vec::from_iter(generic.map(|(profile, _)| profile.clone()));
        profiles.sort_by_cached_key(|name| profile::rank(name));
        profiles.splice(..0, exact.cloned());
        (name, profiles)
    }

    /// Leaves the record as it is, if the entity then holds what it is to hold.
    fn spare(&mut self, profile: &Name, samples: &[Sample]) -> bool {
        let Pair { live, .. } = self.pair(profile);
        let wanted = |name: &Name| self.pair(name).wanted;
        let spared = |name: &Name| if name == profile { live } else { wanted(name) };
        let is_idle = (samples.iter()).all(|(_, all)| holds(all, wanted) == holds(all, spared));
        if is_idle {
            (self.records).insert(profile.clone(), Pair { live, wanted: live });
        }
        is_idle
    }

    /// `done` are the records that earlier edits have changed.
    fn edit(
        &self,
        profile: Name,
        samples: Option<Vec<Sample>>,
        done: &mut BTreeMap<Name, Held>,
    ) -> Edit {
        let pair = self.pair(&profile);
        let all = self.shelf.object_type.authorities();
        let anything = Effect {
            gains: all,
            losses: all,
        };
        let start = if samples.is_some() {
            Effect::default()
        } else {
            anything
        };
        let (mut effect, mut bounds, mut interims) = (start, start, Vec::new());
        let samples = samples.unwrap_or_default();
        let now = |name: &Name| done.get(name).copied().unwrap_or(self.pair(name).live);
        let next = |name: &Name| {
            if *name == profile {
                pair.wanted
            } else {
                now(name)
            }
        };
        for (_, profiles) in &samples {
            let is_always =
                |name: &&Name| self.pair(name).live.and(self.pair(name).wanted).is_some();
            if (profiles.iter().filter(is_always)).any(|it| profile::outranks(it, &profile)) {
                continue;
            }
            let (before, after) = (holds(profiles, now), holds(profiles, next));
            effect.take_in([before; 2], [after; 2]);
            let below = Vec::from_iter(
                profiles
                    .iter()
                    .filter(|it| profile::outranks(&profile, it))
                    .cloned(),
            );
            let range = |held: Held| held.map_or_else(|| self.range(&below), |held| [held; 2]);
            bounds.take_in(range(pair.live), range(pair.wanted));
            let end = |side: fn(Pair) -> Held| {
                side(pair).unwrap_or_else(|| holds(&below, |it| side(self.pair(it))))
            };
            interims.push(end(|it| it.live) | end(|it| it.wanted));
        }
        interims.dedup();
        done.insert(profile.clone(), pair.wanted);
        Edit {
            profile,
            pair,
            effect,
            bounds,
            interim: <[_; 1]>::try_from(interims).ok().map(|[only]| only),
            names: samples.into_iter().map(|(name, _)| name).collect(),
        }
    }

    /// The least and the most that these profiles, the most specific first, give at any time.
    fn range(&self, profiles: &[Name]) -> [Authorities; 2] {
        let is_always = |name: &&Name| self.pair(name).live.and(self.pair(name).wanted).is_some();
        let floor = best(profiles.iter().filter(is_always));
        let counts = |name: &&Name| floor.is_none_or(|floor| !profile::outranks(floor, name));
        let pairs = profiles.iter().filter(counts).map(|name| self.pair(name));
        let versions = Vec::from_iter(pairs.flat_map(|it| [it.live, it.wanted]).flatten());
        let least = versions.iter().copied().reduce(|a, b| a & b);
        [
            least.filter(|_| floor.is_some()).unwrap_or_default(),
            versions.into_iter().collect(),
        ]
    }
}

impl Effect {
    /// Each is the least and the most that may be held.
    fn take_in(&mut self, before: [Authorities; 2], after: [Authorities; 2]) {
        let ([had_surely, had], [has_surely, has]) = (before, after);
        self.gains = self.gains | (has - had_surely);
        self.losses = self.losses | (had - has_surely);
    }
}

fn best<'a>(profiles: impl Iterator<Item = &'a Name>) -> Option<&'a Name> {
    profiles.reduce(|best, next| {
        if profile::outranks(next, best) {
            next
        } else {
            best
        }
    })
}

/// What the most specific of the records that exist gives.
fn holds(profiles: &[Name], record: impl Fn(&Name) -> Held) -> Authorities {
    let winner = best(profiles.iter().filter(|name| record(name).is_some()));
    winner.and_then(&record).unwrap_or_default()
}
