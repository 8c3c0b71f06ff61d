//! A few askers who stand for all, where a system can tell that many fare alike.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::budget::{Budget, Stop};
use super::cells::{Cell, Search, witness};
use super::{Direction, Evaluator, Gaps};
use crate::model::{Field, Name, Request, Shape, Test};

/// Whether the system sums up askers for this shape. Other shapes then judge what it sums up.
pub(super) fn has_standing(policy: Evaluator<'_>, shape: &Shape) -> bool {
    let stranger = Request::new("stranger", "", "", "").groups(&[]);
    policy.system.standing(shape, &stranger).is_some()
}

/// Whether the tests pick out some askers, and say nothing else.
pub(super) fn is_personal(tests: &[Test]) -> bool {
    !tests.is_empty() && tests.iter().all(|(field, _)| field.is_subject())
}

/// One for each policy.
type Standings = Option<Vec<u64>>;

pub(super) struct Askers<'a> {
    policies: &'a [Evaluator<'a>],
    shape: &'a Shape,
    known: RefCell<HashMap<Request, Standings>>,
}

impl<'a> Askers<'a> {
    pub fn new(policies: &'a [Evaluator<'a>], shape: &'a Shape) -> Self {
        Self {
            policies,
            shape,
            known: RefCell::default(),
        }
    }

    /// One for each way in which a user in any number of groups can stand in the policies.
    pub fn among(
        &self,
        regions: &[impl AsRef<[Test]>],
        budget: &Budget,
    ) -> Result<Vec<Request>, Stop> {
        let mut alone = self.shape.clone();
        alone.dimensions.retain(|it| it.field == Field::User);
        alone.identities = 1;
        let (mut users, mut groups) = (Vec::new(), Vec::new());
        Search::new(&alone, &[], regions, budget).each_cell(&mut |cell| {
            match cell.point.groups.as_deref() {
                None | Some([]) => users.push(asker(&cell.point.user, Vec::new())),
                Some(named) => groups.push(asker("stranger", named.to_vec())),
            }
            Ok(())
        })?;
        // Rights add up, so a group can stand in for any other that gives as much.
        let mut lists = vec![asker("stranger", Vec::new())];
        for group in self.distinct(groups) {
            budget.spend(Budget::WITNESS * lists.len())?;
            let longer = Vec::from_iter(lists.iter().map(|list| joined(list, &group)));
            lists = self.distinct(lists.into_iter().chain(longer));
        }
        let users = self.distinct(users);
        let all = users
            .iter()
            .flat_map(|user| lists.iter().map(|list| joined(user, list)));
        Ok(self.distinct(all))
    }

    /// Whether one that [`Self::among`] gave has a standing in every policy.
    pub fn is_summed_up(&self, asker: &Request) -> bool {
        self.known.borrow().get(asker).is_some_and(Option::is_some)
    }

    fn distinct(&self, askers: impl IntoIterator<Item = Request>) -> Vec<Request> {
        let (mut seen, mut known) = (HashSet::default(), self.known.borrow_mut());
        let standings = |asker: &Request| {
            let all = self.policies.iter();
            all.map(|it| it.system.standing(self.shape, asker))
                .collect()
        };
        let is_new = |asker: &Request| {
            let standings = known.entry(asker.clone()).or_insert_with_key(standings);
            standings
                .clone()
                .is_none_or(|standings| seen.insert(standings))
        };
        askers.into_iter().filter(is_new).collect()
    }
}

fn asker(user: &str, groups: Vec<Name>) -> Request {
    Request {
        user: user.into(),
        groups: Some(groups),
        ..Request::default()
    }
}

/// The user of `first`, in the groups of both.
pub(super) fn joined(first: &Request, second: &Request) -> Request {
    let mut both = asker(&first.user, first.groups.clone().unwrap_or_default());
    for group in second.groups.iter().flatten() {
        if !both.groups.iter().flatten().any(|own| own == group) {
            both.add_group(group);
        }
    }
    both
}

/// Whether a few askers show that nothing changes within `tests`, where to try each pair of groups would take long.
pub(super) fn is_steady(
    policies: [Evaluator<'_>; 2],
    shape: &Shape,
    tests: &[Test],
    near: &[impl AsRef<[Test]>],
    budget: &Budget,
) -> Result<bool, Stop> {
    // The policies of the property tests are small, and must meet this too.
    const FEWEST_REGIONS: usize = if cfg!(test) { 1 } else { 40 };
    let [_, new] = policies;
    let is_for_anyone = !tests.iter().any(|(field, _)| field.is_subject());
    if near.len() < FEWEST_REGIONS
        || !is_for_anyone
        || shape.detour.is_some()
        || !has_standing(new, shape)
    {
        return Ok(false);
    }
    let mut compare = |cell: &Cell<'_>| {
        let (witness, gaps) = (witness(shape, cell.point), &mut Gaps::default());
        match policies.map(|policy| policy.settled(&witness, gaps)) {
            [Some(old), Some(new)] if Direction::between(&old, &new).is_none() => Ok(()),
            _ => Err(Stop::Found),
        }
    };
    let askers = Askers::new(&policies, shape).among(near, budget)?;
    let searched = askers.iter().try_for_each(|asker| {
        let search = Search {
            asker: Some(asker),
            ..Search::new(shape, tests, near, budget)
        };
        search.each_cell(&mut compare)
    });
    match searched {
        Err(Stop::Found) => Ok(false),
        other => other.map(|()| true),
    }
}
