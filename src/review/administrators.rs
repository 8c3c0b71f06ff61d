//! The administrators and the channels of an estate, from the search over routes.

use super::{distinct, named, unsettled};
use crate::analysis::grouped;
use crate::broker::estate::{self, ADMINISTER, Cited, Estate, Holder, Leg, Member, Subject};
use crate::model::{Decision, Name, Request};
use crate::report::review::facts::{Administrator, Kind, Link, Standing, Step, Who};
use crate::source::Place;
use crate::systems::estate::Network;

/// A subject that gets to more queue managers than these has one row for all, with one route.
const MOST_ROUTES: usize = 4;

#[derive(Default)]
pub(super) struct Routes {
    pub administrators: Vec<Administrator>,
    pub links: Vec<Link>,
    pub gaps: Vec<String>,
    /// A gap for each queue manager whose administrators are not settled.
    pub unsettled: Vec<(String, String)>,
    pub assumptions: Vec<String>,
}

pub(super) fn by_routes(estate: &Estate, only: Option<&Member>) -> Routes {
    let network = Network::new(estate);
    let qmgr = only.map(|member| member.name.clone());
    let mut links = network.links();
    links.retain(|link| qmgr.is_none() || link.from == qmgr || link.to == qmgr);
    let mut routes = Routes {
        links: links.into_iter().map(|it| link(estate, it)).collect(),
        ..Routes::default()
    };
    let request = Request {
        qmgr,
        ..Request::new("", ADMINISTER, "qmgr", "")
    };
    match network.who_can(&request, &[]) {
        Ok(found) => {
            routes.administrators = administrators(estate, &found.holders);
            let elsewhere = || {
                let all = Request {
                    qmgr: None,
                    ..request.clone()
                };
                let found = only.and_then(|_| network.who_can(&all, &[]).ok());
                found.unwrap_or_default().holders
            };
            routes.unsettled = unsettled::gaps(&found.holders, elsewhere);
            (routes.gaps, routes.assumptions) = (found.gaps, found.assumptions);
        }
        Err(error) => (routes.gaps).push(format!("administrators may be missing: {error}")),
    }
    routes
}

fn target(holder: &Holder) -> &str {
    holder.request.qmgr.as_deref().unwrap_or(&holder.from)
}

fn standing(holder: &Holder) -> Standing {
    match (holder.decision, holder.is_privileged) {
        (Decision::Allow, true) => Standing::Direct,
        (Decision::Allow, false) => Standing::Indirect,
        _ => Standing::Perhaps,
    }
}

fn administrators(estate: &Estate, holders: &[Holder]) -> Vec<Administrator> {
    // Those who stay on one queue manager share a row with those who do the same on another.
    let alike = grouped(holders, |&it| {
        let way = (it.from == target(it)).then_some(&it.route.summary);
        (&it.subject, standing(it), way)
    });
    let mut rows: Vec<Vec<&Holder>> = Vec::new();
    for (first, mut same) in alike {
        same.sort_by_key(|it| (&it.from, it.route.legs.len()));
        let by_origin = Vec::from_iter(same.chunk_by(|a, b| a.from == b.from));
        // One open receiver makes a possible route from every other queue manager.
        let is_everywhere = standing(first) == Standing::Perhaps && by_origin.len() > MOST_ROUTES;
        if is_everywhere || first.from == target(first) {
            rows.push(same);
            continue;
        }
        for routes in by_origin {
            let each = if routes.len() > MOST_ROUTES {
                routes.len()
            } else {
                1
            };
            rows.extend(routes.chunks(each).map(<[_]>::to_vec));
        }
    }
    Vec::from_iter(rows.iter().filter_map(|row| administrator(estate, row)))
}

fn administrator(estate: &Estate, holders: &[&Holder]) -> Option<Administrator> {
    let first = holders.first()?;
    let called = |shows: &str, id| Some(format!("{shows} as {id}").trim_start().to_owned());
    let (kind, condition) = match &first.subject {
        Subject::Everyone => (Kind::Everyone, None),
        Subject::Groups(_) => (Kind::Group, None),
        Subject::User(_, groups) if groups.is_empty() => (Kind::User, None),
        Subject::User(_, groups) => (
            Kind::User,
            Some(format!("in group {}", groups.join(" and "))),
        ),
        Subject::Client { shows, id, .. } => (Kind::Client, called(shows, id)),
        Subject::Stranger { shows, id, .. } => (Kind::Sender, called(shows, id)),
    };
    let step = |leg: &Leg| Step {
        qmgr: leg.on.to_string(),
        id: leg.id.clone(),
        step: leg.step.clone(),
        because: leg.because.clone(),
        settled: leg.standing == estate::Standing::Sure,
        rule: place(estate, leg.rule),
    };
    let names = |name: fn(&Holder) -> &str| {
        let all = distinct(holders.iter().map(|it| name(it)));
        all.into_iter().filter_map(named).collect()
    };
    Some(Administrator {
        who: Who {
            kind,
            subject: first.subject.name(),
        },
        condition,
        standing: standing(first),
        from: names(|it| if it.from == target(it) { "" } else { &it.from }),
        qmgrs: names(target),
        steps: first.route.legs.iter().map(step).collect(),
    })
}

fn place(estate: &Estate, rule: Option<Cited>) -> Option<Place> {
    let Cited { member, span } = rule?;
    Some(estate.members.get(member)?.policy.sources.place(span))
}

fn link(estate: &Estate, link: estate::Link) -> Link {
    let texts = |names: Vec<Name>| names.into_iter().map(String::from).collect();
    let end = |qmgr: Name| named(&qmgr).unwrap_or("this queue manager".to_owned());
    Link {
        from: link.from.map(end),
        to: link.to.map(end),
        channel: link.channel.into(),
        clusters: texts(link.clusters),
        runs_as: texts(link.runs_as),
        administers: link.administers,
        rule: place(estate, link.rule),
    }
}
