//! Everyone who can do one thing.

use std::collections::{BTreeMap, BTreeSet};

use super::budget::{Budget, Flow};
use super::cells::{Cell, Search};
use super::changed::groups_in;
use super::overlap::Overlaps;
use super::question::Question;
use super::{Evaluator, Extent, Gaps, Grant};
use crate::model::{Field, Name, Pattern, Region, Request, RequestError, Shape, Test};

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Subject {
    Everyone,
    Group(Name),
    /// Whoever fits a mask, or several conditions at once.
    Matching(String),
    User(Name),
}

#[derive(Clone, Debug)]
pub(crate) struct Holder {
    pub subject: Subject,
    /// For a person, the group that gives the right.
    pub through: Option<Name>,
    /// The other name by which the object is reached.
    pub alias: Option<Name>,
    pub grant: Grant,
}

#[derive(Debug, Default)]
pub(crate) struct Holders {
    /// Each request in the system's words, to follow "may".
    pub questions: Vec<String>,
    /// Ways in which the question may not be the one that was meant.
    pub notes: BTreeSet<String>,
    pub holders: Vec<Holder>,
    /// The known members of each group that the rules name.
    pub members: BTreeMap<Name, BTreeSet<Name>>,
    /// Empty if nobody else can.
    pub gaps: Gaps,
}

/// Who can do any of `requests`. A name may be a pattern, and a field that is left out may have any value.
pub(crate) fn who_can(
    policy: Evaluator<'_>,
    requests: &[Request],
) -> Result<Holders, RequestError> {
    let mut all = Holders::default();
    let budget = Budget::whole_policy();
    let questions = requests
        .iter()
        .map(|request| Question::of(policy.system, request));
    for question in questions
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
    {
        all.questions.push(question.describe(policy.system));
        all.questions.dedup();
        all.notes.extend(question.misreading());
        if holders_of(policy, &question, &budget, &mut all).is_err() {
            all.gaps.out_of_budget();
        }
    }
    Ok(all)
}

fn holders_of(
    policy: Evaluator<'_>,
    question: &Question,
    budget: &Budget,
    all: &mut Holders,
) -> Flow {
    let shape = &question.shape;
    let regions = policy.system.regions(shape);
    for (name, group) in groups_in(&regions) {
        all.members
            .entry(name.clone())
            .or_insert_with(|| group.members.clone());
    }
    let mut routes = vec![(None, question.within.clone())];
    for (alias, object) in policy.system.aliases(shape.object_type) {
        if question.names(&object) && !question.names(&alias) {
            routes.push((Some(alias.clone()), question.with_name(alias)));
        }
    }
    let tests: Vec<&[Test]> = regions.iter().map(|region| &*region.tests).collect();
    let overlaps = Overlaps::new(&tests, routes.len());
    for (alias, within) in routes {
        let near = overlaps.with(&within, tests.len(), budget)?;
        let mut near: Vec<&Region<'_>> = near.iter().filter_map(|&at| regions.get(at)).collect();
        let listed_before = all.holders.len();
        let guessed = keyword_users(&near, &within);
        near.extend(&guessed);
        let tests: Vec<&[Test]> = near.iter().map(|region| &*region.tests).collect();
        let Holders { holders, gaps, .. } = all;
        let mut find = |cell: &Cell<'_>, witness: &mut Request| {
            question.complete(witness);
            policy.allowed(cell, witness, &near, gaps)
        };
        let people = people_in(&near);
        let search = Search {
            each_user: true,
            ..Search::new(shape, &within, &tests, budget)
        };
        search.survey(&mut find, &mut |mut extent, allowed, covered| {
            // The day is the one that was asked about.
            extent.scope.within.retain(|own| own.field != Field::Date);
            let subject = subject_of(shape, &extent);
            let grant = policy.grant(extent, allowed);
            // One who would have to name the group is no known member of it.
            let is_known = |own: &&Request| {
                people.contains(own.user.as_str()) && own.groups.iter().all(Vec::is_empty)
            };
            let witnesses = covered
                .iter()
                .rev()
                .map(|found| &found.witness)
                .filter(is_known);
            let members: BTreeMap<&Name, &Request> =
                witnesses.map(|own| (&own.user, own)).collect();
            holders.push(Holder {
                subject: subject.clone(),
                through: None,
                alias: alias.clone(),
                grant: grant.clone(),
            });
            let Subject::Group(group) = subject else {
                return;
            };
            for (user, witness) in members {
                let extent = Extent {
                    scope: grant.extent.scope.for_user(user),
                    witness: witness.clone(),
                    ..grant.extent
                };
                let grant = Grant {
                    extent,
                    reason: grant.reason.clone(),
                    ..grant
                };
                let (subject, through) = (Subject::User(user.clone()), Some(group.clone()));
                holders.push(Holder {
                    subject,
                    through,
                    alias: alias.clone(),
                    grant,
                });
            }
        })?;
        // A rule that has a row speaks for all whom it lets in. Another may let in some who were not tried.
        let rules: BTreeSet<_> = all
            .holders
            .iter()
            .skip(listed_before)
            .map(|own| own.grant.rule)
            .collect();
        for region in near
            .iter()
            .filter(|own| own.rank.is_none_or(|rank| rank.allows) && !rules.contains(&own.rule))
        {
            all.gaps
                .mind_keyword(policy.sources, region, &within, shape);
        }
    }
    Ok(())
}

fn people_in<'a>(regions: &[&'a Region<'_>]) -> BTreeSet<&'a str> {
    let tests = regions.iter().flat_map(|region| region.tests.iter());
    let mut seen = foldhash::HashSet::default();
    let on_users = tests.filter(|(field, pattern)| *field == Field::User && seen.insert(pattern));
    on_users.flat_map(|(_, pattern)| pattern.listed()).collect()
}

/// Users for whom a keyword would stand for a part of the name that is asked about.
fn keyword_users(regions: &[&Region<'_>], within: &[Test]) -> Vec<Region<'static>> {
    const LONGEST_USER: usize = 128;
    let mut users = BTreeSet::new();
    for (field, pattern) in regions
        .iter()
        .flat_map(|region| region.tests.iter())
        .filter(|own| own.1.has_keyword())
    {
        for text in within
            .iter()
            .filter(|own| own.0 == *field)
            .flat_map(|(_, pattern)| pattern.listed())
        {
            let rest = text.strip_prefix(pattern.prefix()).unwrap_or_default();
            let mut starts = (1..=LONGEST_USER).filter_map(|length| rest.get(..length));
            users.extend(
                starts.find(
                    |user| matches!(pattern, Pattern::Glob(glob) if glob.matches(text, user)),
                ),
            );
        }
    }
    users.into_iter().map(Region::of_user).collect()
}

fn subject_of(shape: &Shape, extent: &Extent) -> Subject {
    let conditions: Vec<_> = extent.scope.subject().collect();
    let is_named = |field| field == Field::User || shape.dimension(Field::User).is_none();
    let within = &extent.scope.within;
    let is_fixed = |field| {
        within
            .iter()
            .any(|own| own.field == field && matches!(own.pattern, Pattern::Exact(_)))
    };
    let keyword = within
        .iter()
        .find(|own| own.pattern.has_keyword() && is_fixed(own.field));
    match conditions.as_slice() {
        [] => keyword.map_or(Subject::Everyone, |own| {
            Subject::Matching(format!("whoever fits {}", own.spelling))
        }),
        [only] if only.is_group() => Subject::Group(only.spelling.as_str().into()),
        [only] if is_named(only.field) && matches!(only.pattern, Pattern::Exact(_)) => {
            Subject::User(only.spelling.as_str().into())
        }
        _ => Subject::Matching(
            conditions
                .iter()
                .map(|own| own.spelling.as_str())
                .collect::<Vec<_>>()
                .join(" and "),
        ),
    }
}
