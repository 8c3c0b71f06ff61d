//! From one RACF database to another.

mod lists;
mod options;
mod pairs;
mod people;
mod profiles;

use std::collections::BTreeSet;

use super::Racf;
use super::profile::protected_class;
use crate::broker::Policy;
use crate::model::Name;
use crate::systems::saf::Zos;
use crate::systems::saf::classes::Class;
use crate::systems::saf::names::split_first;
use crate::systems::saf::planning::{Remit, Shifts, Work};

struct Planner<'a> {
    zos: &'a Zos,
    live: &'a Racf,
    wanted: &'a Racf,
    remit: Remit,
    work: Work,
    /// `*` stands for UACC too.
    shifts: Shifts<'a>,
    /// The profiles with conditional entries or labels, on either side.
    unmodelled: BTreeSet<String>,
}

/// `None` unless both sides are under RACF.
pub(in crate::systems::saf) fn plan(sides: [&Zos; 2], policy: &Policy) -> Option<Work> {
    let [zos, other] = sides;
    let (live, wanted) = (zos.under::<Racf>()?, other.under::<Racf>()?);
    let mut planner = Planner {
        zos,
        live,
        wanted,
        remit: Remit::new(sides, policy, [live, wanted].map(qualifiers)),
        work: Work::default(),
        shifts: Shifts::default(),
        unmodelled: BTreeSet::new(),
    };
    planner.profiles();
    planner.options();
    planner.people();
    Some(planner.work)
}

fn qualifiers(racf: &Racf) -> BTreeSet<Name> {
    let all = racf.definitions.iter();
    all.filter(|definition| Class::is_mq(protected_class(&definition.class)))
        .flat_map(|definition| definition.protected_names())
        .map(|name| split_first(name).0.into())
        .collect()
}
