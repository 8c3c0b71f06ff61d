//! The grants that are at work where no program's trace looks.

use std::collections::BTreeSet;

use super::holdings::Holdings;
use crate::broker::usage::Marks;
use crate::model::{Decision, Name, Request, System, Varying};
use crate::systems::channels::census;
use crate::systems::objects::channel::PutAuthority;
use crate::systems::objects::resolve::AT_QMGR;
use crate::systems::objects::{Authorities as A, ObjectType};

const COMMANDS: &str = "no trace or display shows an authority for commands in use";
const AGENT: &str = "a receiving channel runs under it, and need not be traced";
const UNGROUPED_AGENT: &str =
    "a receiving channel runs as an id whose groups are not known; `--members` gives them";
const SENDER: &str = "a channel with PUTAUT(CTX) checks it for the id in each message";
const SUBSCRIPTION: &str = "the queue manager checks it for the SUBUSER of a subscription";
const CONDITIONAL: &str = "it is granted only under a condition of a script";

pub(super) fn mark(holdings: &Holdings<'_>, marks: &mut Marks) {
    for (grant, held) in holdings.each() {
        if !held.authority.any(A::ALLMQI) {
            marks.hide(grant, COMMANDS);
        } else if held.record.known().is_none() {
            marks.leave_open(grant, CONDITIONAL);
        }
    }
    mark_agents(holdings, marks);
    mark_subscriptions(holdings, marks);
}

fn mark_agents(holdings: &Holdings<'_>, marks: &mut Marks) {
    let Holdings { mq, policy, .. } = *holdings;
    let needed = A::CONNECT | A::INQ | A::ALTUSR | A::PUB | A::OUTPUT;
    let receivers = || mq.objects.channels.states().filter(|(_, it)| it.receives());
    let own = receivers().map(|(_, channel)| Name::from(channel.mca_user.text()));
    let (mapped, are_all) = mapped_ids(holdings);
    let are_all = are_all && receivers().all(|(_, channel)| channel.mca_user.known().is_some());
    // Without it an agent delivers nothing, as under an id that is only there to lock a channel.
    let may_deliver = |id: &Name| {
        let request = Request::new(id, A::SETALL.word(), ObjectType::Qmgr.word(), "");
        !id.is_empty() && policy.verdict_as_read(&request) != Decision::Deny
    };
    for id in BTreeSet::from_iter(own.chain(mapped))
        .into_iter()
        .filter(may_deliver)
    {
        let asker = mq.oam.accounts.asker(&id, None);
        if mq.oam.accounts.is_surely_privileged(&asker) {
            continue;
        }
        let own = holdings
            .of_asker(&asker)
            .filter(|(_, it)| it.authority.any(needed));
        own.for_each(|(grant, _)| marks.hide(grant, AGENT));
        let open = holdings
            .perhaps_of(&asker)
            .filter(|(_, it)| it.authority.any(needed));
        open.for_each(|(grant, _)| marks.leave_open(grant, UNGROUPED_AGENT));
    }
    let asks_sender = receivers().any(|(_, channel)| {
        let how = &channel.put_authority;
        !how.is_surely(PutAuthority::Default) && !how.is_surely(PutAuthority::OnlyMca)
    });
    for (grant, held) in holdings.each() {
        if asks_sender && held.authority.any(A::OUTPUT | A::PUB) {
            marks.hide(grant, SENDER);
        } else if !are_all && held.authority.any(needed) {
            marks.leave_open(
                grant,
                "the files do not give every id that a receiving channel runs as",
            );
        }
    }
}

/// The ids that a receiving channel may be admitted under, and whether they are all.
fn mapped_ids(Holdings { mq, policy, .. }: &Holdings<'_>) -> (Vec<Name>, bool) {
    let (mut ids, mut are_all) = (Vec::new(), true);
    for census in census::of_receivers(policy, *mq) {
        are_all &= census.connections.is_some();
        for mut connection in census.connections.into_iter().flatten() {
            (connection.user, connection.groups) = (Name::default(), None);
            let normal = mq.normalize(&connection).ok();
            let cases = normal.and_then(|it| Varying::of(|run| mq.decide(&it, run)));
            are_all &= cases.is_some();
            let admitted = cases
                .iter()
                .flat_map(Varying::possible)
                .filter(|it| it.allow);
            ids.extend(admitted.filter_map(|verdict| verdict.runs_as.clone()));
        }
    }
    (ids, are_all)
}

fn mark_subscriptions(holdings: &Holdings<'_>, marks: &mut Marks) {
    let mq = holdings.mq;
    for (_, subscription) in mq.objects.subscriptions.states() {
        let (user, queue) = (subscription.user.text(), subscription.destination.text());
        if user.is_empty() || queue.is_empty() {
            continue;
        }
        let mut put = Request::new(user, A::PUT.word(), ObjectType::Queue.word(), queue);
        put.set_prop(AT_QMGR, subscription.destination_qmgr.text());
        let asker = mq.asker(&put);
        let counts = |entity: &&_| {
            asker.entities.contains(entity) || mq.oam.accounts.may_count_for(&asker, entity)
        };
        for place in holdings.backing(&put).places {
            let holders = holdings.holders(&place).into_iter().filter(counts);
            holdings.granting(&place, holders, |grant, _| marks.hide(grant, SUBSCRIPTION));
        }
    }
}
