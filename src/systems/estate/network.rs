//! The questions that can be put to an estate as a whole.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::answer::{answer, claim, departures, require_local};
use super::changes;
use super::goal::{Aim, Goal};
use super::holders::{canvass, list, within_limit};
use super::links::Mapper;
use super::search::{Manner, Search};
use super::site::Site;
use super::subjects::{Found, reached_by};
use super::topology::Topology;
use crate::broker::Policy;
use crate::broker::estate::{
    Answer, Estate, Holders, Link, Route, RouteChanges, Subject, Unusable, normalized,
};
use crate::model::{Decision, Detail, Name, Request, RequestError};
use crate::source::closest;
use crate::systems::oam::profile::is_generic;

/// A file of requests may name any number of goals, and memory must not grow with it.
const MOST_SEARCHES: usize = 64;

pub(crate) struct Network<'e> {
    pub(super) members: Vec<(&'e str, &'e Policy)>,
    pub(super) unusable: &'e [Unusable],
    pub(super) topology: Topology<'e>,
    searches: Mutex<HashMap<(Goal, Manner), Arc<Search>>>,
}

impl<'e> Network<'e> {
    pub fn new(estate: &'e Estate) -> Self {
        let members = estate
            .members
            .iter()
            .map(|it| (it.name.as_str(), &it.policy));
        Self::of(members.collect(), &estate.unusable)
    }

    pub fn of_one(policy: &'e Policy) -> Self {
        Self::of(vec![(policy.qmgr().unwrap_or_default(), policy)], &[])
    }

    pub(super) fn of(members: Vec<(&'e str, &'e Policy)>, unusable: &'e [Unusable]) -> Self {
        Self {
            topology: Topology::new(&members, unusable),
            members,
            unusable,
            searches: Mutex::default(),
        }
    }

    /// Whether any member is a queue manager whose routes are modelled.
    pub fn has_routes(&self) -> bool {
        self.topology.sites().next().is_some()
    }

    /// The member of this name. `None` for one of which no route is known.
    pub(super) fn site(&self, name: &str) -> Result<Option<&Site<'e>>, RequestError> {
        let mut sites = self.topology.sites();
        let nameless = sites.find(|site| site.name.is_empty());
        if let Some(site) = self.topology.named(name).or(nameless) {
            return Ok(Some(site));
        }
        if self.topology.opaque.iter().any(|opaque| opaque == name) {
            return Ok(None);
        }
        let near = closest(name, self.topology.sites().map(|site| site.name));
        let hint = match (near, self.members.as_slice()) {
            (Some(near), _) => format!("; did you mean `{near}`?"),
            (None, [_]) => "; give the files of all queue managers with `--estate`".to_owned(),
            (None, _) => String::new(),
        };
        Err(RequestError(format!(
            "the files hold no queue manager `{name}`{hint}"
        )))
    }

    /// The aim of a request, and the request with its words in normal form.
    fn read(&self, asked: &Request) -> Result<(Aim, Request), RequestError> {
        let mut request = normalized(asked);
        if !self.has_routes() && self.unusable.is_empty() {
            let action = &request.action;
            return Err(RequestError(format!(
                "`{action}` is for IBM MQ on Linux, Unix and Windows"
            )));
        }
        let aim = Aim::of(&request)?;
        request.object_type = aim.object_type().word().into();
        if let (Some(named), Some(other)) = (&request.qmgr, &asked.qmgr)
            && named != other
        {
            return Err(RequestError(format!(
                "two queue managers are named, `{named}` and `{other}`"
            )));
        }
        Ok((aim, request))
    }

    fn search(&self, goal: Goal, manner: Manner) -> Arc<Search> {
        let mut all = self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() >= MOST_SEARCHES {
            all.clear();
        }
        let search = all.entry((goal.clone(), manner));
        Arc::clone(search.or_insert_with(|| Search::new(&self.topology, goal, manner).into()))
    }

    /// The verdict on `reach` or `administer`. Without `qmgr`, it is one for each queue manager that has the object.
    pub fn answers(&self, request: &Request, detail: Detail) -> Result<Vec<Answer>, RequestError> {
        let (aim, request) = self.read(request)?;
        if request.qmgr.is_some() || self.members.len() + self.unusable.len() == 1 {
            return self.answer(&request, detail).map(|answer| vec![answer]);
        }
        let goal = Goal { at: None, aim };
        let names = self.hosts_of(&goal)?;
        let on = |name: &Name| Request {
            qmgr: Some(name.clone()),
            ..request.clone()
        };
        names
            .par_iter()
            .map(|name| self.answer(&on(name), detail))
            .collect()
    }

    /// The queue managers that may have what the goal names. It is a slip if none has.
    fn hosts_of(&self, goal: &Goal) -> Result<Vec<Name>, RequestError> {
        let sites = || self.topology.sites().filter(|site| goal.covers(site.at));
        let has_it = |site: &&Site<'_>| {
            let is_defined =
                |name: &Name| site.objects().queues.may_exist(name) || !site.is_whole();
            goal.queue().is_none_or(is_defined) && require_local(site, goal).is_ok()
        };
        let opaque = self.topology.opaque.iter().filter(|_| goal.at.is_none());
        let names = sites().filter(has_it).map(|site| Name::from(site.name));
        let names = Vec::from_iter(names.chain(opaque.cloned()));
        let Some(queue) = goal.queue().filter(|_| names.is_empty()) else {
            return Ok(names);
        };
        sites().try_for_each(|site| require_local(site, goal))?;
        let defined = sites().flat_map(|site| site.objects().queues.names());
        let near = closest(queue, defined.map(Name::as_str));
        let hint = near
            .map(|near| format!("; did you mean `{near}`?"))
            .unwrap_or_default();
        Err(RequestError(format!(
            "there is no local queue `{queue}`{hint}"
        )))
    }

    /// The verdict for the queue manager that the request names, or for the only one.
    pub fn answer(&self, request: &Request, detail: Detail) -> Result<Answer, RequestError> {
        let (aim, mut request) = self.read(request)?;
        if matches!(aim, Aim::Queues(_)) && is_generic(&request.name) {
            let name = &request.name;
            return Err(RequestError(format!(
                "`{name}` is a pattern, not the name of one queue; `who-can` takes patterns"
            )));
        }
        let on = match (&request.qmgr, self.members.as_slice(), self.unusable) {
            (Some(name), ..) => name.clone(),
            (None, [(only, _)], []) => (*only).into(),
            _ => {
                return Err(RequestError(
                    "name the queue manager, with `-m` or the key `qmgr`".to_owned(),
                ));
            }
        };
        let from = request.from.clone().unwrap_or(on.clone());
        let sites = (self.site(&from)?, self.site(&on)?);
        let named = |name: &Name| Some(name.clone()).filter(|name| !name.is_empty());
        (request.from, request.qmgr) = (named(&from), named(&on));
        let goal = Goal {
            at: sites.1.map(|site| [site.at].into()),
            aim,
        };
        let (Some(start), Some(end)) = sites else {
            let (route, opaque) = (
                Route::default(),
                if sites.1.is_none() { &on } else { &from },
            );
            return Ok(Answer {
                claim: claim(&request, Decision::Unknown, &route, &goal, (&from, &on)),
                request,
                decision: Decision::Unknown,
                reason: self.why_opaque(opaque),
                route,
                assumptions: Vec::new(),
                notes: Vec::new(),
            });
        };
        if from != on && start.at == end.at {
            return Err(RequestError(
                "`--from` needs the files of both queue managers; give them with `--estate`"
                    .to_owned(),
            ));
        }
        require_local(end, &goal)?;
        let ask = |manner| {
            let search = self.search(goal.clone(), manner);
            answer(
                (&self.topology, &search),
                request.clone(),
                (start, end),
                detail,
            )
        };
        match ask(Manner::Permitted)? {
            // Only a denial needs the ways that are refused, which are far more.
            found if found.decision == Decision::Deny && detail > Detail::Verdict => {
                ask(Manner::Thorough)
            }
            found => Ok(found),
        }
    }

    fn why_opaque(&self, name: &str) -> String {
        match self.unusable.iter().find(|it| it.name == name) {
            Some(fault) => fault.to_string(),
            None => format!("{name} is on z/OS, where routes are not modelled"),
        }
    }

    /// The sites that `name` means, which is all if there is none, and the gaps that the others leave.
    fn sites(&self, name: Option<&Name>) -> Result<(Vec<&Site<'e>>, Vec<String>), RequestError> {
        Ok(match name {
            None => (
                self.topology.sites().collect(),
                self.topology
                    .opaque
                    .iter()
                    .map(|it| self.why_opaque(it))
                    .collect(),
            ),
            Some(name) => match self.site(name)? {
                Some(site) => (vec![site], Vec::new()),
                None => (Vec::new(), vec![self.why_opaque(name)]),
            },
        })
    }

    /// The rows that `find` gives for the queue managers that the request sets out from.
    fn survey(
        &self,
        request: &Request,
        find: impl FnOnce(&Search, &[&Site<'e>]) -> Result<Vec<Option<Vec<Found>>>, RequestError>,
    ) -> Result<Holders, RequestError> {
        let (aim, request) = self.read(request)?;
        let (mut starts, from_gaps) = self.sites(request.from.as_ref())?;
        let (ends, mut gaps) = self.sites(request.qmgr.as_ref())?;
        let only = ends.first().filter(|_| request.qmgr.is_some());
        let goal = Goal {
            at: only.map(|site| [site.at].into()),
            aim,
        };
        self.hosts_of(&goal)?;
        starts.retain(|_| !ends.is_empty());
        let found = find(
            &Search::new(&self.topology, goal, Manner::Permitted),
            &starts,
        )?;
        let mut all = list(&self.topology, &starts, &found);
        gaps.extend(from_gaps);
        gaps.sort();
        gaps.dedup();
        all.gaps.splice(..0, gaps);
        Ok(all)
    }

    /// Everyone who passes `reach` or `administer`. Without `qmgr` or `from`, on and from any queue manager.
    ///
    /// The `permitted` groups are left out of those that are tried together, so that they hide no others.
    pub fn who_can(&self, request: &Request, permitted: &[Name]) -> Result<Holders, RequestError> {
        self.survey(request, |search, starts| {
            Ok(canvass((&self.topology, search), starts, permitted))
        })
    }

    /// Each target that the request's asker gets to. Its name may be a pattern.
    pub fn what_can(&self, request: &Request) -> Result<Holders, RequestError> {
        let asker = Request {
            props: request.props.clone(),
            ..request.asking("", "", "")
        };
        let subject = match (&asker.user, &asker.groups) {
            (user, Some(groups)) if user.is_empty() => Subject::Groups(groups.clone()),
            (user, _) => Subject::User(user.clone(), Vec::new()),
        };
        self.survey(request, |search, starts| {
            starts
                .iter()
                .try_for_each(|site| departures(site, &asker).map(drop))?;
            Ok(within_limit(starts, |site| {
                let reached = reached_by(&self.topology, search, site, &asker);
                let (subject, asker) = (subject.clone(), asker.clone());
                vec![Found {
                    subject,
                    asker,
                    reached,
                }]
            }))
        })
    }

    /// The routes that `new` opens and closes. `changed` names the queue managers that differ in any way.
    pub fn changes(&self, new: &Network<'_>, changed: &[Name]) -> RouteChanges {
        changes::between(&self.topology, &new.topology, changed)
    }

    pub fn links(&self) -> Vec<Link> {
        let (mapper, sites) = (
            Mapper::new(&self.topology),
            Vec::from_iter(self.topology.sites()),
        );
        sites
            .par_iter()
            .flat_map_iter(|site| mapper.links_of(site))
            .collect()
    }
}
