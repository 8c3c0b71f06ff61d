//! Who would lose something on little evidence.

use std::collections::{BTreeMap, BTreeSet};

use super::holdings::Holdings;
use super::sweep::{asking, kind};
use crate::model::{Name, Request};
use crate::systems::oam::{Asker, EntityKind, SecurityPolicy};
use crate::systems::objects::{Authorities as A, ObjectType};

/// Past these, members are counted.
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Sightings {
    /// The users who were seen to do more than hold a connection, and whether a trace shows them.
    pub at_work: BTreeMap<Name, bool>,
    /// Those with a handle whose open the trace lacks.
    pub began_earlier: BTreeSet<Name>,
    /// The grants that a reader would need to back a message out, with the queue that was read and its backout queue.
    backouts: BTreeMap<usize, (Name, Name)>,
}

impl Sightings {
    pub fn note_backout(&mut self, holdings: &Holdings<'_>, asker: &Asker, request: &Request) {
        if kind(request) != Some((ObjectType::Queue, A::GET)) {
            return;
        }
        let queues = &holdings.mq.objects.queues;
        // A consumer of an alias takes its backout settings from the target.
        let bases = (queues.possible(&request.name))
            .flat_map(|queue| queues.possible(queue.target_queue().unwrap_or(&request.name)));
        for backout in bases.filter_map(|queue| queue.backout_queue()) {
            let moving = request.clone().named(backout);
            let backings = (A::OUTPUT.each()).map(|it| holdings.backing(&asking(&moving, it)));
            for place in backings.flat_map(|it| it.places) {
                holdings.granting(&place, asker.entities.iter(), |grant, _| {
                    let names = || (request.name.clone(), backout.into());
                    self.backouts.entry(grant).or_insert_with(names);
                });
            }
        }
    }
}

fn backouts(holdings: &Holdings<'_>, grants: &[usize], seen: &Sightings) -> Vec<String> {
    let caveat = |grant: &usize| {
        let (queue, backout) = seen.backouts.get(grant)?;
        let entity = &holdings.all.get(*grant)?.record.entity;
        Some(format!(
            "{entity} reads {queue}, and loses what it would need to move a failing message to its backout queue {backout}"
        ))
    };
    Vec::from_iter(BTreeSet::from_iter(grants.iter().filter_map(caveat)))
}

pub(super) fn of(holdings: &Holdings<'_>, grants: &[usize], seen: &Sightings) -> Vec<String> {
    let accounts = &holdings.mq.oam.accounts;
    let held = grants.iter().filter_map(|at| holdings.all.get(*at));
    let (at_work, mut caveats) = (&seen.at_work, backouts(holdings, grants, seen));
    for entity in BTreeSet::from_iter(held.map(|held| &held.record.entity)) {
        if accounts.is_public(entity) {
            caveats.push(format!(
                "{entity} stands for every user, also those who were not seen"
            ));
            continue;
        }
        let users = match entity.kind {
            EntityKind::Principal => vec![&entity.name],
            _ => accounts.members_of(&entity.name).collect(),
        };
        if users.iter().all(|user| at_work.get(*user) != Some(&true)) {
            caveats.push(format!(
                "{entity} was seen only in status displays, which miss brief opens such as the inquiry that JMS makes to connect; trace it first"
            ));
        }
        if users.iter().any(|user| seen.began_earlier.contains(*user)) {
            caveats.push(format!(
                "{entity} has a program that began before the trace, which so lacks what that did at its start; restart it while tracing"
            ));
        }
        let absent = users.iter().filter(|user| !at_work.contains_key(**user));
        let mut absent = Vec::from_iter(absent.map(ToString::to_string));
        if absent.len() > MOST_NAMED {
            let more = absent.split_off(MOST_NAMED).len();
            absent.push(format!("and {more} more"));
        }
        if !absent.is_empty() {
            let absent = absent.join(", ");
            caveats.push(format!(
                "{entity} also has members who were not seen at work: {absent}"
            ));
        }
        if (entity.kind, accounts.security_policy)
            == (EntityKind::Principal, SecurityPolicy::Unstated)
        {
            caveats.push(format!(
                "MQ on Unix takes this from the whole primary group of {}, unless qm.ini has SecurityPolicy=user",
                entity.name
            ));
        }
    }
    caveats
}
