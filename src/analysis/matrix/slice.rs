//! The searches of one shape: for everyone, for each group, and for the users who differ from their groups.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use jiff::civil::Date;

use super::Entry;
use super::roll::Roll;
use crate::analysis::budget::{Budget, Flow, Stop};
use crate::analysis::cells::{Cell, Search, may_concern};
use crate::analysis::cover::Finding;
use crate::analysis::overlap::Overlaps;
use crate::analysis::who_can::subject_of;
use crate::analysis::{Evaluator, Extent, Gaps, Grant, Subject};
use crate::model::{Decision, Detail, Field, Name, Outcome, Pattern, Region, Request, Shape};
use crate::source::Span;

pub(super) struct Slices<'a> {
    pub policy: Evaluator<'a>,
    pub shape: &'a Shape,
    pub day: Option<Date>,
    pub roll: &'a Roll<'a>,
    pub budget: &'a Budget,
}

/// How a cell fares.
#[derive(Default)]
struct Fate {
    allows: bool,
    rule: Option<Span>,
    runs_as: Option<Name>,
    /// The regions of that rule which hold the cell.
    regions: Vec<usize>,
    /// The entries of another subject say so already.
    is_told: bool,
    /// The cell is for users who have a search of their own.
    is_foreign: bool,
}

impl Finding for Fate {
    fn is_like(&self, other: &Self) -> bool {
        self.rule == other.rule && self.agrees_with(other)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        other.is_foreign || (self.allows, &self.runs_as) == (other.allows, &other.runs_as)
    }

    fn rests_on(&self, region: usize) -> bool {
        self.regions.contains(&region)
    }

    fn is_told(&self) -> bool {
        self.is_told
    }
}

impl Fate {
    fn of(outcome: &Outcome, witness: &Request, cell: &Cell<'_>, near: &[&Region<'_>]) -> Self {
        // Without a rule, it is who asks that counts, as for an administrator.
        let decides = |region: &&Region<'_>| {
            let is_personal = || region.tests.iter().all(|(field, _)| field.is_subject());
            region.rule == outcome.rule && (outcome.rule.is_some() || is_personal())
        };
        let regions = cell.regions.iter().copied();
        Self {
            allows: outcome.decision == Decision::Allow,
            rule: outcome.rule,
            runs_as: other_id(outcome, witness).cloned(),
            regions: Vec::from_iter(regions.filter(|&at| near.get(at).is_some_and(decides))),
            ..Self::default()
        }
    }
}

fn other_id<'o>(outcome: &'o Outcome, asker: &Request) -> Option<&'o Name> {
    let id = outcome.runs_as.as_ref();
    id.filter(|id| !id.eq_ignore_ascii_case(&asker.user))
}

/// One group or user, and those whose entries a reader would take to speak for it.
struct Slice<'a> {
    subject: Subject,
    asker: Request,
    /// A stranger first, and then a stranger in each of a user's groups.
    models: Vec<Request>,
    /// Only here can it differ from them.
    own: Vec<&'a Region<'a>>,
    /// The other regions that name it.
    inherited: Vec<&'a Region<'a>>,
}

impl<'a> Slices<'a> {
    pub fn search(&self, entries: &mut Vec<Entry>, gaps: &mut Gaps) -> Flow {
        let (roll, shape) = (self.roll, self.shape);
        self.everyone(entries, gaps)?;
        let general = Overlaps::new(&roll.general, roll.groups.len() + roll.users.len());
        let stranger = roll.stranger(shape);
        for (&group, regions) in &roll.groups {
            let slice = Slice {
                subject: Subject::Group(group.clone()),
                asker: self.asker(&stranger, Some(group)),
                models: vec![self.asker(&stranger, None)],
                own: regions.clone(),
                inherited: Vec::new(),
            };
            self.one(&slice, &general, entries, gaps)?;
        }
        // Where the entries of the first user with these groups, and nothing else, stand.
        let mut alike: BTreeMap<&BTreeSet<&Name>, std::ops::Range<usize>> = BTreeMap::new();
        for (&name, user) in &roll.users {
            let is_ordered = shape.interplay.is_ordered;
            let combines = is_ordered || (shape.identities > 1 && user.groups.len() > 1);
            let is_plain = user.regions.is_empty() && !is_ordered && !roll.fits_a_mask(name);
            if is_plain && !combines {
                continue;
            }
            if let Some(same) = alike.get(&user.groups).filter(|_| is_plain) {
                let first = entries.len();
                entries.extend_from_within(same.clone());
                for entry in entries.iter_mut().skip(first) {
                    entry.subject = Subject::User(name.into());
                    entry.grant.extent.witness.user = name.into();
                }
                continue;
            }
            let groups = user.groups.iter().copied();
            let of_groups = groups.clone().filter_map(|group| roll.groups.get(group));
            let models = [None].into_iter().chain(groups.map(Some));
            let mut slice = Slice {
                subject: Subject::User(name.into()),
                asker: self.asker(name, None),
                models: models.map(|group| self.asker(&stranger, group)).collect(),
                own: user.regions.clone(),
                inherited: of_groups.flatten().copied().collect(),
            };
            if combines || slice.own.is_empty() {
                slice.own.append(&mut slice.inherited);
            }
            let first = entries.len();
            self.one(&slice, &general, entries, gaps)?;
            if is_plain {
                alike.insert(&user.groups, first..entries.len());
            }
        }
        Ok(())
    }

    fn asker(&self, user: &str, group: Option<&Name>) -> Request {
        Request {
            user: user.into(),
            groups: Some(group.into_iter().cloned().collect()),
            date: self.day,
            ..Request::default()
        }
    }

    fn everyone(&self, entries: &mut Vec<Entry>, gaps: &mut Gaps) -> Flow {
        let (roll, shape) = (self.roll, self.shape);
        // No witness may be a user whose regions are left out here.
        let known = Pattern::OneOf(roll.users.keys().map(Name::new).collect());
        let known = Region::new(vec![(Field::User, known)], (), None);
        let mut near = roll.general.clone();
        near.extend((!roll.users.is_empty()).then_some(&known));
        let mut find = |cell: &Cell<'_>, witness: &mut Request| {
            if cell.regions.last() == Some(&roll.general.len()) {
                return Some(Fate {
                    is_told: true,
                    is_foreign: true,
                    ..Fate::default()
                });
            }
            witness.date = self.day;
            let outcome = self.outcome(witness, gaps)?;
            (outcome.decision == Decision::Allow).then(|| Fate::of(&outcome, witness, cell, &near))
        };
        let first = entries.len();
        let search = Search::new(shape, &[], &near, self.budget);
        search.survey(&mut find, &mut |extent, fate, _| {
            entries.push(self.entry(subject_of(shape, &extent), extent, fate));
        })?;
        // A rule that has an entry speaks for all whom it lets in. Another may let in some who were not tried.
        let rules = HashSet::from_iter(entries.iter().skip(first).map(|entry| entry.grant.rule));
        for region in &roll.general {
            if region.rank.is_none_or(|rank| rank.allows) && !rules.contains(&region.rule) {
                gaps.mind_keyword(self.policy.sources, region, &[], shape);
            }
        }
        Ok(())
    }

    fn one(
        &self,
        slice: &Slice<'a>,
        general: &Overlaps<'_, &'a Region<'a>>,
        entries: &mut Vec<Entry>,
        gaps: &mut Gaps,
    ) -> Flow {
        let shape = self.shape;
        let near = self.near(slice, general)?;
        let concerns =
            |asker| Vec::from_iter(near.iter().map(|it| may_concern(shape, asker, &it.tests)));
        let (ours, theirs) = (concerns(&slice.asker), slice.models.iter().map(concerns));
        // By the first law a cell fares as a model's does, if both lie in the same regions.
        let modelled = if shape.interplay.is_ordered {
            0
        } else {
            usize::MAX
        };
        let theirs = Vec::from_iter(theirs.take(modelled));
        let is_alike = |cell: &Cell<'_>, model: &Vec<bool>| {
            cell.regions.iter().all(|&at| model.get(at) == ours.get(at))
        };
        let mut find = |cell: &Cell<'_>, witness: &mut Request| {
            // Beyond its own regions, not all the others are at hand.
            cell.regions.first().filter(|&&at| at < slice.own.len())?;
            let outcome = self.outcome(witness, gaps)?;
            let is_told = theirs.iter().any(|model| is_alike(cell, model))
                || self.is_told(slice, witness, &outcome);
            let fate = || Fate::of(&outcome, witness, cell, &near);
            (outcome.decision == Decision::Allow || !is_told).then(|| Fate { is_told, ..fate() })
        };
        let mut search = Search::new(shape, &[], &near, self.budget);
        search.asker = Some(&slice.asker);
        search.survey(&mut find, &mut |extent, fate, _| {
            entries.push(self.entry(slice.subject.clone(), extent, fate));
        })
    }

    /// Its own regions first, and then all that may overlap them.
    fn near(
        &self,
        slice: &Slice<'a>,
        general: &Overlaps<'_, &'a Region<'a>>,
    ) -> Result<Vec<&'a Region<'a>>, Stop> {
        let mut near = [&slice.own[..], &slice.inherited].concat();
        let (all, mut seen) = (self.roll.general.len(), HashSet::default());
        for own in &slice.own {
            if seen.len() < all {
                let found = general.with(&own.tests, all, self.budget)?.into_iter();
                near.extend(found.filter(|region| seen.insert(std::ptr::from_ref(**region))));
            }
        }
        Ok(near)
    }

    /// Whether the entries of the slice's models lead a reader to this outcome.
    fn is_told(&self, slice: &Slice<'_>, witness: &Request, outcome: &Outcome) -> bool {
        let mut request = witness.clone();
        let mut allowed = |model: &Request| {
            request.user.clone_from(&model.user);
            request.groups.clone_from(&model.groups);
            let theirs = self.policy.decide(&request, Detail::Verdict);
            theirs.filter(|theirs| theirs.decision == Decision::Allow)
        };
        let theirs = Vec::from_iter(slice.models.iter().map(|model| (model, allowed(model))));
        let Some(((_, stranger), in_groups)) = theirs.split_first() else {
            return false;
        };
        let nearest = if in_groups.is_empty() {
            &theirs
        } else {
            in_groups
        };
        if outcome.decision != Decision::Allow {
            // The entry of a mask may be taken for this user's.
            let overrules_a_mask = || {
                let is_own = slice.own.iter().any(|own| own.rule == outcome.rule);
                is_own && outcome.rule.is_some() && self.roll.fits_a_mask(&witness.user)
            };
            return nearest.iter().all(|(_, theirs)| theirs.is_none()) && !overrules_a_mask();
        }
        let is_same = |(model, theirs): &(&Request, Option<Outcome>)| {
            theirs.as_ref().is_some_and(|theirs| {
                let are_own = other_id(theirs, model)
                    .or(other_id(outcome, witness))
                    .is_none();
                theirs.rule == outcome.rule && (are_own || theirs.runs_as == outcome.runs_as)
            })
        };
        let is_withheld = stranger.is_some() && in_groups.iter().any(|(_, it)| it.is_none());
        nearest.iter().any(is_same) && !is_withheld
    }

    /// `None` if it is not settled, or another shape speaks for it.
    fn outcome(&self, witness: &Request, gaps: &mut Gaps) -> Option<Outcome> {
        let outcome = self.policy.settled(witness, gaps)?;
        let direct = self.shape.detour.map(|detour| (detour.direct)(witness));
        let direct = direct.and_then(|direct| self.policy.decide(&direct, Detail::Verdict));
        let is_repeated = direct.is_some_and(|direct| {
            outcome.decision != Decision::Allow
                || (direct.decision, &direct.runs_as) == (outcome.decision, &outcome.runs_as)
        });
        (!is_repeated).then_some(outcome)
    }

    fn entry(&self, subject: Subject, mut extent: Extent, fate: &Fate) -> Entry {
        let unruled = fate.rule.is_none().then_some(&extent.witness);
        let outcome = unruled.and_then(|witness| self.policy.decide(witness, Detail::Reason));
        extent.secondary &= self.policy.system.is_repeated(&extent.witness);
        Entry {
            subject,
            allows: fate.allows,
            runs_as: fate.runs_as.clone(),
            grant: Grant {
                extent,
                rule: fate.rule,
                reason: outcome.map(|outcome| outcome.story.reason),
            },
        }
    }
}
