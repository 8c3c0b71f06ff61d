//! ACF2's entries as sets of full resource names.

use std::collections::BTreeMap;

use super::rule_set::{Compiled, RECORD};
use super::{Acf2, RuleSet, RuleSets, VOCABULARY, masks};
use crate::model::{Field, Glob, Name, Pattern, Row, Test, fingerprint};
use crate::syntax::zos::acf2::Who;
use crate::systems::saf::manager::{Guard, Purpose, Survey};
use crate::systems::saf::matches;

/// A way for a name to come to a rule set.
#[derive(Hash)]
enum Route {
    /// These qualifiers are taken off the name, and the masks match the rest.
    After(Glob),
    /// The key takes the whole name, and leaves nothing for the masks.
    Whole(Pattern),
    /// By `NEXTKEY` without a `$PREFIX`, which leaves nothing either.
    PassedOn,
}

impl Route {
    fn all(set: &RuleSet, sets: &RuleSets) -> Vec<Self> {
        let Some(key) = &set.head.key else {
            return vec![Self::After(masks::any_leading())];
        };
        if let Some(prefix) = &set.head.prefix {
            return vec![Self::After(masks::leading(prefix))];
        }
        let first = (!key.contains('.')).then(|| Self::After(masks::leading(key)));
        let whole = key
            .contains(['.', '*'])
            .then(|| Self::Whole(masks::key(key)));
        let passed_on = sets.targets.contains_key(key).then_some(Self::PassedOn);
        [first, whole, passed_on].into_iter().flatten().collect()
    }

    /// `None` if the mask matches nothing that comes this way.
    fn names(&self, mask: Option<&str>) -> Option<Option<Pattern>> {
        let rest = masks::rest(mask);
        match self {
            Self::After(start) => Some(Some(
                Glob::new([start.atoms(), rest.atoms()].concat()).into(),
            )),
            _ if !matches(&Pattern::Glob(rest), "") => None,
            Self::Whole(names) => Some(Some(names.clone())),
            Self::PassedOn => Some(None),
        }
    }
}

pub(super) fn survey(acf2: &Acf2, survey: Survey<'_>, each: &mut dyn FnMut(Guard)) {
    for (user, privilege) in acf2
        .options
        .privileged
        .iter()
        .filter(|_| survey.purpose != Purpose::Reslevel)
    {
        let tests = vec![(Field::User, Pattern::Exact(user.clone()))];
        each(Guard::new(
            None,
            tests,
            fingerprint("privileged"),
            privilege.origin,
        ));
    }
    let Some(sets) = acf2.sets(survey.space, survey.purpose) else {
        return;
    };
    let holders = role_guards(acf2, sets, each);
    for set in sets.iter() {
        let head = &set.head;
        // A key takes its names away from every less specific one, whatever its entries say.
        if let Some(key) = &head.key {
            let first =
                (!key.contains('.')).then(|| Route::After(masks::leading(key)).names(Some("-")));
            let whole = key.contains(['.', '*']).then(|| masks::key(key));
            for names in first.flatten().flatten().into_iter().chain(whole) {
                each(Guard::new(
                    Some(names),
                    Vec::new(),
                    fingerprint(("key", key)),
                    None,
                ));
            }
        }
        for route in Route::all(set, sets) {
            let table = fingerprint((&head.key, &route));
            for row in set.table.rows() {
                let Some(guard) = entry_guard(row, &route, table, survey) else {
                    continue;
                };
                match &row.value.entry.who {
                    Who::Role(role) if role != "-" => {
                        for_holders(guard, holders.get(role), acf2, each)
                    }
                    _ => each(guard),
                }
            }
        }
    }
}

fn entry_guard(
    row: &Row<Compiled>,
    route: &Route,
    table: u64,
    survey: Survey<'_>,
) -> Option<Guard> {
    let entry = &row.value.entry;
    let served = survey
        .needs
        .iter()
        .filter(|(_, level)| entry.serves(VOCABULARY.word(*level)));
    let served: Vec<_> = served.collect();
    if served.is_empty() || row.tests.iter().any(|(field, _)| *field == RECORD) {
        return None;
    }
    let resources = route.names(entry.mask())?;
    let askers = row
        .tests
        .iter()
        .filter(|(field, _)| !matches!(field, Field::Name | Field::Action));
    let mut tests: Vec<Test> = askers.cloned().collect();
    if served.len() < survey.needs.len() {
        let mut actions: Vec<Name> = served
            .iter()
            .map(|(action, _)| Name::const_new(action))
            .collect();
        actions.dedup();
        tests.push((Field::Action, Pattern::OneOf(actions.into())));
    }
    let nextkey = entry.nextkey.as_ref().filter(|_| !entry.allows());
    let meaning = fingerprint((
        table,
        masks::subject(&entry.who),
        entry.allows(),
        nextkey,
        served,
    ));
    Some(Guard {
        may_allow: entry.allows() || nextkey.is_some(),
        rank: Some((table, entry.allows())),
        ..Guard::new(resources, tests, meaning, row.origin)
    })
}

/// A `ROLE` entry hides later entries only in its own role's pass, so only the bare role is ranked.
fn for_holders(
    guard: Guard,
    holders: Option<&Vec<Pattern>>,
    acf2: &Acf2,
    each: &mut dyn FnMut(Guard),
) {
    let is_bare = |users: &&Pattern| {
        matches!(users, Pattern::Member(group) if group.members.is_empty())
            && guard.tests.iter().any(|(_, own)| own == *users)
    };
    for users in holders
        .into_iter()
        .flatten()
        .filter(|users| !is_bare(users))
    {
        let others = guard
            .tests
            .iter()
            .filter(|(field, _)| *field != Field::User)
            .cloned();
        each(Guard {
            tests: others.chain([(Field::User, users.clone())]).collect(),
            meaning: fingerprint((guard.meaning, acf2.roles.fingerprint)),
            rank: None,
            ..guard.clone()
        });
    }
    each(guard);
}

/// Gives the guards that tell the holders of roles apart, and returns who holds each role.
fn role_guards(
    acf2: &Acf2,
    sets: &RuleSets,
    each: &mut dyn FnMut(Guard),
) -> BTreeMap<Name, Vec<Pattern>> {
    let entries = || {
        sets.iter()
            .filter(|set| set.head.roleset)
            .flat_map(RuleSet::entries)
    };
    if entries().next().is_none() {
        return BTreeMap::new();
    }
    let named = entries().filter_map(|entry| match &entry.who {
        Who::Role(role) if role != "-" => Some(role),
        _ => None,
    });
    let holders = acf2.roles.holders(named);
    // Any further role is a further pass, which matters once a pass can end in someone's own denial.
    let passes_matter =
        entries().any(|entry| !entry.allows() && masks::subject(&entry.who) != (3, ""));
    let all = holders.values().flatten().filter(|_| passes_matter);
    for users in all.chain(acf2.roles.exclusions()) {
        each(Guard::new(
            None,
            vec![(Field::User, users.clone())],
            acf2.roles.fingerprint,
            None,
        ));
    }
    holders
}
