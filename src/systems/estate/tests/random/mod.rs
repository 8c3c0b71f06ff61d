//! Holds the search to a simulation of single messages, on small random estates.

mod dice;
mod drawing;
mod dumps;
mod model;
mod opening;
mod simulation;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use self::model::{Model, USERS, Word};
use self::simulation::{Simulation, Target};
use super::read;
use crate::broker::estate::{ADMINISTER, Holders, REACH, Subject};
use crate::model::{Decision, Detail, Request};
use crate::systems::estate::Network;
use crate::testing::seeded;

/// The queue manager that a user is connected to, the user, and where it wants to get.
type Question = (Word, Word, Target);

/// All that each user gets to.
fn reached(model: &Model, takes_uncertain_steps: bool) -> BTreeSet<Question> {
    let start = || Simulation::new(model, takes_uncertain_steps);
    let qmgrs = || model.qmgrs.iter().map(|qmgr| qmgr.name).enumerate();
    let by_administrators =
        Vec::from_iter(qmgrs().map(|(at, _)| start().send_as_administrator(at)));
    let mut all = BTreeSet::new();
    for (at, from) in qmgrs() {
        for (user, _) in USERS {
            let mut targets = match user {
                "mqm" => BTreeSet::from([(from, None)]),
                _ => start().send_as_user(at, user),
            };
            for (at, name) in qmgrs().flat_map(|_| qmgrs()) {
                if targets.contains(&(name, None)) {
                    targets.extend(&by_administrators[at]);
                }
            }
            all.extend(targets.into_iter().map(|target| (from, user, target)));
        }
    }
    all
}

fn simulate(model: &Model) -> BTreeMap<Question, Decision> {
    let (surely, perhaps) = (reached(model, false), reached(model, true));
    let mut verdicts = BTreeMap::new();
    for on in &model.qmgrs {
        let local = on.queues.iter().filter(|it| it.1.kind.is_local());
        for queue in local.map(|it| Some(*it.0)).chain([None]) {
            for from in &model.qmgrs {
                for question in USERS.map(|(user, _)| (from.name, user, (on.name, queue))) {
                    let decision = match (surely.contains(&question), perhaps.contains(&question)) {
                        (true, _) => Decision::Allow,
                        (false, true) => Decision::Unknown,
                        (false, false) => Decision::Deny,
                    };
                    verdicts.insert(question, decision);
                }
            }
        }
    }
    verdicts
}

fn request(user: Word, queue: Option<Word>) -> Request {
    match queue {
        Some(name) => Request::new(user, REACH, "queue", name),
        None => Request::new(user, ADMINISTER, "qmgr", ""),
    }
}

/// The best that any row of the lists says of a user, or of just its groups.
fn listed(lists: &[Holders], (from, user, (on, queue)): Question) -> Decision {
    let groups = USERS.iter().find(|it| it.0 == user).unwrap().1;
    let rows = lists.iter().flat_map(|list| &list.holders).filter(|row| {
        row.from == from
            && row.request.name == queue.unwrap_or_default()
            && row.request.qmgr.as_deref() == Some(on)
            && match &row.subject {
                Subject::Everyone => true,
                Subject::User(name, _) => name == user,
                // One more group may keep a message out of the dead-letter queue.
                Subject::Groups(all) => all == groups,
                Subject::Client { .. } | Subject::Stranger { .. } => false,
            }
    });
    let best = rows.map(|row| row.decision);
    (best.max_by_key(|it| *it == Decision::Allow)).unwrap_or(Decision::Deny)
}

fn compare(model: &Model, verdicts: &BTreeMap<Question, Decision>) -> Result<(), String> {
    let files = dumps::files(model);
    let control = if model.checks_cluster_names {
        "rqmname"
    } else {
        "xmitq"
    };
    let estate = read(&files, &[("mq.cluster-queue-access-control", control)]);
    assert!(estate.unusable.is_empty(), "{:?}", estate.unusable);
    let network = Network::new(&estate);
    let everything = [Some("**"), None];
    let who_can = everything.map(|queue| network.who_can(&request("", queue), &[]).unwrap());
    let what_can = BTreeMap::from(USERS.map(|(user, _)| {
        let lists = everything.map(|queue| network.what_can(&request(user, queue)).unwrap());
        (user, lists)
    }));
    for (&question, &expected) in verdicts {
        let (from, user, (on, queue)) = question;
        let request = Request {
            qmgr: Some(on.into()),
            from: Some(from.into()),
            ..request(user, queue)
        };
        let answer = |detail| network.answer(&request, detail).unwrap();
        let verdicts = [
            ("check", answer(Detail::Verdict).decision),
            ("who-can", listed(&who_can, question)),
            ("what-can", listed(&what_can[user], question)),
        ];
        if verdicts.iter().any(|it| it.1 != expected) {
            let lines = files.iter().flat_map(|file| file.1.lines());
            let lines = lines.filter(|line| !line.starts_with('*') || line.contains("name:"));
            let legs = answer(Detail::Trace).route.legs.into_iter();
            let legs = legs.map(|it| format!("{} {}: {}; {}\n", it.on, it.id, it.step, it.because));
            return Err(format!(
                "{question:?} under {control} is {expected} when simulated, but {verdicts:?}\n{}{}",
                String::from_iter(legs),
                Vec::from_iter(lines).join("\n")
            ));
        }
    }
    Ok(())
}

/// The arguments of [`drawing::draw`].
fn estates() -> impl Strategy<Value = (usize, bool, Vec<u64>)> {
    let features = prop::collection::vec(any::<u64>().no_shrink(), 0..48);
    ((2..=4usize).no_shrink(), any::<bool>(), features)
}

#[test]
fn the_search_agrees_with_a_simulation() {
    let met = RefCell::new(Vec::new());
    proptest!(seeded(16), |((size, by_name, features) in estates())| {
        let model = drawing::draw(size, by_name, &features);
        let verdicts = simulate(&model);
        compare(&model, &verdicts).map_err(TestCaseError::fail)?;
        for ((from, user, (on, queue)), decision) in &verdicts {
            if from != on && verdicts[&(*from, *user, (*from, None))] == Decision::Deny {
                met.borrow_mut().push((queue.is_some(), *decision));
            }
        }
    });
    // The estates are worth something only if ordinary users get each answer from afar.
    for is_queue in [true, false] {
        for decision in [Decision::Allow, Decision::Unknown, Decision::Deny] {
            let times = met
                .borrow()
                .iter()
                .filter(|it| **it == (is_queue, decision))
                .count();
            assert!(times > 0, "no {decision} where is_queue is {is_queue}");
        }
    }
}
