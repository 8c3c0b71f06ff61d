//! From one ACF2 database to another.

mod entries;
mod records;
mod sets;
mod switches;

use std::collections::BTreeSet;

use super::Acf2;
use super::rule_set::RuleSet;
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::model::Name;
use crate::systems::saf::Zos;
use crate::systems::saf::classes::Class;
use crate::systems::saf::names::split_first;
use crate::systems::saf::planning::{Remit, Shifts, Work};

struct Planner<'a> {
    zos: &'a Zos,
    live: &'a Acf2,
    wanted: &'a Acf2,
    remit: Remit,
    work: Work,
    shifts: Shifts<'a>,
}

/// `None` unless both sides are under ACF2.
pub(in crate::systems::saf) fn plan(
    sides: [&Zos; 2],
    policy: &Policy,
) -> Option<Result<Work, NoFix>> {
    let [zos, other] = sides;
    let (live, wanted) = (zos.under::<Acf2>()?, other.under::<Acf2>()?);
    let mut sets = wanted.types.values().flat_map(|sets| sets.iter());
    if live.has_bare_entries {
        let why = "LIVE has entries without a `$KEY`, so it does not show what is stored; give the output of `DECOMP`";
        return Some(Err(NoFix(why.to_owned())));
    } else if !wanted.guessed.is_empty() || sets.any(|set| set.head.key.is_none()) {
        let why = "WANTED has entries of no known rule set; put a line such as `$KEY(MQP1) TYPE(MQQ)` above them";
        return Some(Err(NoFix(why.to_owned())));
    }
    let mut planner = Planner {
        zos,
        live,
        wanted,
        remit: Remit::new(sides, policy, [live, wanted].map(qualifiers)),
        work: Work::default(),
        shifts: Shifts::default(),
    };
    planner.rule_sets();
    planner.records();
    planner.switches();
    Some(Ok(planner.work))
}

fn qualifiers(acf2: &Acf2) -> BTreeSet<Name> {
    let codes = Class::all().map(|class| acf2.options.type_code(class.0));
    let types = BTreeSet::from_iter(codes)
        .into_iter()
        .filter_map(|code| acf2.types.get(code));
    let own = types.flat_map(|sets| {
        let is_passed_to = |set: &RuleSet| sets.targets.contains_key(key(set));
        sets.iter()
            .filter(move |set| set.head.prefix.is_some() || !is_passed_to(set))
    });
    own.map(|set| qualifier(set).into()).collect()
}

fn key(set: &RuleSet) -> &str {
    set.head.key.as_deref().unwrap_or_default()
}

/// The first qualifier of the names that a set is for.
fn qualifier(set: &RuleSet) -> &str {
    split_first(set.head.prefix.as_deref().unwrap_or(key(set))).0
}
