//! Everyone who gets to a goal, and all that one subject gets to.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::answer::{NO_IMPOSTORS, NO_OTHERS, NO_PROGRAMS, RUNNING, decision, scripts};
use super::checks::user;
use super::goal::Target;
use super::graph::{Caveat, Fact, MQM, Power, Step};
use super::search::Search;
use super::site::Site;
use super::subjects::{Canvass, Found, Named};
use super::topology::Topology;
use super::wording;
use crate::broker::estate::{Holder, Holders, Standing, Subject};
use crate::model::{Name, Request};

/// Past these, a list is of no use to anyone, and would not fit in memory for long.
const MOST_HOLDERS: usize = 200_000;

/// The subjects of each of `sites`, or `None` for those that came after the limit.
pub(super) fn canvass(
    (topology, search): (&Topology<'_>, &Search),
    sites: &[&Site<'_>],
    permitted: &[Name],
) -> Vec<Option<Vec<Found>>> {
    let named = &Named::new(topology);
    within_limit(sites, |site| {
        Canvass {
            topology,
            search,
            site,
            named,
            permitted,
        }
        .all()
    })
}

pub(super) fn within_limit(
    sites: &[&Site<'_>],
    find: impl Fn(&Site<'_>) -> Vec<Found> + Sync,
) -> Vec<Option<Vec<Found>>> {
    let count = AtomicUsize::new(0);
    let of_site = |site: &&Site<'_>| {
        (count.load(Ordering::Relaxed) <= MOST_HOLDERS).then(|| {
            let all = find(site);
            count.fetch_add(
                all.iter().map(|found| found.reached.len()).sum(),
                Ordering::Relaxed,
            );
            all
        })
    };
    let mut all: Vec<_> = sites.par_iter().map(of_site).collect();
    // Which ones were in time varies from run to run, and the answer must not.
    let mut kept = 0;
    for found in &mut all {
        if kept > MOST_HOLDERS {
            *found = None;
        }
        kept += found.as_ref().map_or(MOST_HOLDERS + 1, |all| {
            all.iter().map(|it| it.reached.len()).sum()
        });
    }
    all
}

pub(super) fn holder(
    topology: &Topology<'_>,
    from: &Site<'_>,
    found: &Found,
    target: &Target,
) -> Option<Holder> {
    let (standing, steps) = found.reached.get(target)?;
    let name = |site: &Site<'_>| Some(Name::from(site.name)).filter(|name| !name.is_empty());
    Some(Holder {
        subject: found.subject.clone(),
        from: from.name.into(),
        request: Request {
            qmgr: topology.site(target.at).and_then(name),
            from: name(from),
            ..target.asked_by(&found.asker)
        },
        decision: decision(*standing),
        is_privileged: matches!(
            steps.as_slice(),
            [Step {
                fact: Fact::Escalates(Power::Privileged),
                ..
            }]
        ),
        is_on_the_way: topology.is_transmission_queue(target.at, &target.name),
        route: wording::tell(topology, &found.asker, steps.clone()).route,
    })
}

/// The queue manager at whose missing definitions the route only guesses, as it would for nearly anyone.
pub(super) fn guess(steps: &[Step]) -> Option<usize> {
    let unseen = steps
        .iter()
        .find(|step| matches!(step.caveat, Some(Caveat::Unseen(_))));
    unseen.map(|step| step.at)
}

/// The id that a channel's caller runs as, if nobody gave its groups. Such a caller may do nearly anything.
fn ungrouped<'s>(site: &Site<'_>, subject: &'s Subject) -> Option<&'s Name> {
    let (Subject::Client { id, .. } | Subject::Stranger { id, .. }) = subject else {
        return None;
    };
    Some(id).filter(|id| *id != MQM && !site.mq.asker(&user(id)).groups_known)
}

/// What was found from each of `sites`, as rows.
pub(super) fn list(
    topology: &Topology<'_>,
    sites: &[&Site<'_>],
    found: &[Option<Vec<Found>>],
) -> Holders {
    let of_site = |(site, all): (&&Site<'_>, &Option<Vec<Found>>)| {
        let (mut holders, mut guessed, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for found in all.iter().flatten() {
            for (target, route) in &found.reached {
                match guess(&route.1) {
                    _ if route.0 == Standing::Open
                        && let Some(id) = ungrouped(site, &found.subject) =>
                    {
                        ids.push(id.clone());
                    }
                    Some(at) => guessed.push(at),
                    None => holders.extend(holder(topology, site, found, target)),
                }
            }
        }
        (holders, (guessed, ids))
    };
    let (holders, (guesses, ids)): (Vec<_>, (Vec<_>, Vec<_>)) =
        sites.par_iter().zip(found).map(of_site).unzip();
    let mut holders = holders.concat();
    holders.sort_by(|a, b| {
        let key = |it: &Holder| {
            (
                it.request.qmgr.clone(),
                it.request.name.clone(),
                it.from.clone(),
            )
        };
        key(a).cmp(&key(b)).then_with(|| a.subject.cmp(&b.subject))
    });
    let guessed = BTreeSet::from_iter(guesses.concat()).into_iter();
    let mut gaps = Vec::from_iter(guessed.filter_map(|at| topology.site(at)).map(|site| {
        let of = if site.name.is_empty() { "" } else { " of " };
        format!("the files{of}{} are no whole dump, and an object that they do not define may lead further", site.name)
    }));
    let ids = BTreeSet::from_iter(ids.concat());
    if let Some(first) = ids.first() {
        let more = Some(ids.len() - 1)
            .filter(|more| *more > 0)
            .map(|more| format!(" and {more} more"));
        let more = more.unwrap_or_default();
        gaps.push(format!("channels run as ids whose groups nobody gave ({first}{more}); give `--members`, or say `--no-groups`"));
    }
    if found.iter().any(Option::is_none) {
        gaps.insert(0, format!("there are over {MOST_HOLDERS} routes; narrow the question with a name, `-m` or `--from`"));
    }
    let unread = sites
        .iter()
        .filter_map(|site| site.policy.unread.unbounded().next());
    gaps.extend(unread.map(|piece| {
        format!(
            "{} was not read: {}",
            piece.listed.place, piece.listed.reason
        )
    }));
    let fixed = [RUNNING, NO_OTHERS, NO_IMPOSTORS, NO_PROGRAMS].map(str::to_owned);
    Holders {
        holders,
        gaps,
        assumptions: scripts(topology).into_iter().chain(fixed).collect(),
    }
}
