//! The verdict on one `reach` or `administer`.

use super::goal::{Aim, Goal};
use super::graph::{Edge, Fact, Node, Obstacle, Step};
use super::mover::Traveller;
use super::receivers::ids_of;
use super::search::Search;
use super::site::Site;
use super::topology::Topology;
use super::wording::{self, Told};
use crate::broker::estate::{Answer, Route, Standing};
use crate::model::{Decision, Detail, Name, Request, RequestError, System};
use crate::systems::channels::as_admitted;
use crate::systems::channels::property::PARTNER;
use crate::systems::objects::queue::QueueKind;

pub(super) const RUNNING: &str =
    "channels, listeners, services and the command server run, or can be started";
pub(super) const NO_OTHERS: &str =
    "no other queue manager takes part, and nobody has sudo or the web console";
pub(super) const NO_IMPOSTORS: &str =
    "nobody else calls a receiver from the address or with the certificate of its partner";
pub(super) const NO_PROGRAMS: &str = "no report, reply or application passes the message on";

pub(super) fn decision(standing: Standing) -> Decision {
    match standing {
        Standing::Sure => Decision::Allow,
        Standing::Open => Decision::Unknown,
        Standing::Refused => Decision::Deny,
    }
}

/// The ways in which an asker starts on `site`: as itself, or as each id that its channel may run as.
pub(super) fn departures(
    site: &Site<'_>,
    asker: &Request,
) -> Result<Vec<(Traveller, Edge)>, RequestError> {
    let asking = |action, object_type, name| Request {
        props: asker.props.clone(),
        qmgr: None,
        from: None,
        ..asker.asking(action, object_type, name)
    };
    let Some(channel) = &asker.channel else {
        let local = site
            .mq
            .normalize(&asking("connect", "qmgr", ""))?
            .asking("", "", "");
        let traveller = Traveller {
            asker: local,
            is_client: false,
        };
        return Ok(vec![(
            traveller,
            Edge {
                steps: Vec::new(),
                to: Node::Start(site.at),
            },
        )]);
    };
    let connection = site
        .mq
        .normalize(&asking("connect", "channel", channel))?
        .into_owned();
    let is_partner = connection
        .prop(PARTNER)
        .is_some_and(|name| !name.is_empty());
    let receives = is_partner
        || site
            .objects()
            .channels
            .possible(channel)
            .any(|it| it.receives());
    let admitted = as_admitted(site.mq, &connection);
    let mut ids = ids_of(site, &connection);
    if ids.is_empty() {
        ids.push(Name::default());
    }
    let departure = |id: Name| {
        let asker = match &admitted {
            Some(admitted) if admitted.user == id || id.is_empty() => admitted.asking("", "", ""),
            _ => Request::new(&id, "", "", ""),
        };
        let (fact, to) = match receives {
            true => (
                Fact::Received(channel.clone(), id.clone()),
                Node::calling(site.at, channel, id),
            ),
            false => (Fact::Connects(channel.clone(), id), Node::Start(site.at)),
        };
        let steps = vec![site.ask(fact, connection.clone())];
        (
            Traveller {
                asker,
                is_client: true,
            },
            Edge { steps, to },
        )
    };
    Ok(ids.into_iter().map(departure).collect())
}

/// Refuses a question about a queue on which no message can come to rest.
pub(super) fn require_local(site: &Site<'_>, goal: &Goal) -> Result<(), RequestError> {
    let definition = goal
        .queue()
        .and_then(|name| Some((name, site.objects().queues.known(name)?)));
    let Some((name, queue)) = definition else {
        return Ok(());
    };
    let instead = match &queue.kind {
        QueueKind::Local(_) => return Ok(()),
        QueueKind::Model(_) => "a model queue".to_owned(),
        QueueKind::Alias(alias) => format!("an alias for {}", alias.target.text()),
        QueueKind::Remote(remote) => format!(
            "a remote definition of {} on {}",
            remote.name.text(),
            remote.qmgr.text()
        ),
    };
    Err(RequestError(format!(
        "`reach` is about the queue where a message lands, and `{name}` is {instead}; ask `put` to learn who may open it"
    )))
}

/// `request` names both queue managers, which are `from` and `on`.
pub(super) fn answer(
    (topology, search): (&Topology<'_>, &Search),
    request: Request,
    (from, on): (&Site<'_>, &Site<'_>),
    detail: Detail,
) -> Result<Answer, RequestError> {
    let goal = search.goal();
    let (mut best, mut leaving) = (None, Vec::new());
    for (traveller, first) in departures(from, &request)? {
        let mut exploration = search.explore(topology, &traveller, first);
        while let Some(arrival) = exploration.next() {
            let is_end = match &arrival.node {
                Node::Stuck(_, message) => {
                    let path = exploration.path(&arrival);
                    if let [
                        before @ ..,
                        Step {
                            fact: Fact::Stops(Obstacle::Leaves(channel)),
                            at,
                            ..
                        },
                    ] = path.as_slice()
                        && !before.iter().any(Step::is_refused)
                    {
                        leaving.push((channel.clone(), *at));
                    }
                    goal.aim != Aim::Administration && goal.is_address_of(message, on.name)
                }
                node => goal.target(node).is_some(),
            };
            if is_end {
                if best.as_ref().is_none_or(|(cost, _)| arrival.cost < *cost) {
                    best = Some((arrival.cost, exploration.path(&arrival)));
                }
                break;
            }
        }
    }
    let (standing, mut steps) = best.map_or((Standing::Refused, Vec::new()), |(cost, steps)| {
        (cost.standing(), steps)
    });
    let is_stopped_at_once = || {
        steps
            .iter()
            .find(|it| it.check.is_some())
            .is_some_and(Step::is_refused)
    };
    // That most people may not put to the command queue is no news.
    if detail == Detail::Verdict
        || (goal.aim == Aim::Administration && request.channel.is_none() && is_stopped_at_once())
    {
        steps.clear();
    }
    let mut told = wording::tell(topology, &request, steps);
    let is_ungrouped = request.channel.is_none() && !from.mq.asker(&request).groups_known;
    let decision = decision(standing);
    let reason = reason(&told.route, standing, goal, (from, on));
    if decision == Decision::Deny && is_ungrouped && goal.aim != Aim::Administration {
        let user = &request.user;
        told.assumptions.push(format!(
            "{user} is not in group mqm (nobody gave its groups; `--members` does)"
        ));
    }
    if decision == Decision::Deny {
        leaving.sort();
        leaving.dedup();
        let left = leaving
            .iter()
            .filter_map(|(channel, at)| Some((channel, topology.site(*at)?.name)));
        told.notes = Vec::from_iter(left.map(|(channel, qmgr)| {
            format!(
                "A route leaves the estate by channel {channel} of {qmgr}, and is not followed."
            )
        }));
    }
    assume(&mut told, decision, topology);
    Ok(Answer {
        claim: claim(&request, decision, &told.route, goal, (from.name, on.name)),
        request,
        decision,
        reason,
        route: told.route,
        assumptions: told.assumptions,
        notes: told.notes,
    })
}

fn assume(told: &mut Told, decision: Decision, topology: &Topology<'_>) {
    if decision != Decision::Deny {
        let is_direct = told.route.legs.len() <= 1;
        return told
            .assumptions
            .extend((!is_direct).then(|| RUNNING.to_owned()));
    }
    told.assumptions.extend(scripts(topology));
    told.assumptions
        .extend([NO_OTHERS, NO_PROGRAMS].map(str::to_owned));
}

/// The assumption that scripts define everything, if there are any.
pub(super) fn scripts(topology: &Topology<'_>) -> Option<String> {
    let mut scripted = topology.sites().filter(|site| !site.is_whole());
    scripted.next().map(|_| {
        "files that are no dump define every alias, channel, subscription and service".to_owned()
    })
}

fn reason(
    route: &Route,
    standing: Standing,
    goal: &Goal,
    (from, on): (&Site<'_>, &Site<'_>),
) -> String {
    let first = route.legs.iter().find(|leg| leg.standing == standing);
    let place = |name: &str| {
        if name.is_empty() {
            String::new()
        } else {
            format!("on {name}, ")
        }
    };
    match (standing, first) {
        (Standing::Sure, Some(only)) if route.legs.len() == 1 => only.because.clone(),
        (Standing::Sure, _) => format!("by {}", route.summary),
        (Standing::Open, Some(leg)) => format!(
            "{}one step is open, \"{}\": {}",
            place(&leg.on),
            leg.step,
            leg.because
        ),
        (Standing::Refused, Some(leg)) if leg.witness.is_none() => {
            format!("{}{}", place(&leg.on), leg.because)
        }
        (Standing::Refused, Some(leg)) if leg.id.is_empty() => {
            format!("{}it is not {}: {}", place(&leg.on), leg.step, leg.because)
        }
        (Standing::Refused, Some(leg)) => format!(
            "{}{} may not {}: {}",
            place(&leg.on),
            leg.id,
            leg.step,
            leg.because
        ),
        _ if goal.aim == Aim::Administration => {
            "no authority that is held, and no message that can be sent, leads there".to_owned()
        }
        _ if from.at == on.at => "no definition leads there".to_owned(),
        _ => format!("no definition leads there from {}", from.name),
    }
}

pub(super) fn claim(
    request: &Request,
    decision: Decision,
    route: &Route,
    goal: &Goal,
    (from, on): (&str, &str),
) -> String {
    let mut who = request.who();
    if from != on {
        who += &format!(" on {from}");
    }
    let there = if on.is_empty() {
        String::new()
    } else {
        format!(" on {on}")
    };
    let qmgr = if on.is_empty() {
        "the queue manager"
    } else {
        on
    };
    let what = match goal.aim {
        Aim::Administration => format!("administer {qmgr}"),
        Aim::Queues(_) => format!("get a message onto {}{there}", request.name),
        Aim::Topics(_) => format!("get a message onto topic {}{there}", request.name),
    };
    match (decision, &route.runs_as) {
        (Decision::Allow, Some(id)) if *id != request.user => format!("{who} can {what}, as {id}"),
        (Decision::Allow, _) => format!("{who} can {what}"),
        (Decision::Deny, _) => format!("{who} cannot {what}"),
        (Decision::Unknown, _) => format!("the files do not settle whether {who} can {what}"),
    }
}
