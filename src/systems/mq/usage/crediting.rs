//! What one record of use says about each grant.

use foldhash::{HashMap, HashSet};

use super::backing::{Backing, Place};
use super::caveats::Sightings;
use super::holdings::Holdings;
use super::sweep::{Sweep, asking, kind};
use super::untold::{self, ELSEWHERE, MODEL};
use crate::broker::Policy;
use crate::broker::log::{Evidence, Lack, LoggedRequest};
use crate::broker::usage::{Agreement, Marks, why};
use crate::model::{Decision, Detail, Name, Request, System};
use crate::systems::mq::Mq;
use crate::systems::oam::Asker;
use crate::systems::objects::{Authorities as A, ObjectType};

const UNGROUPED: &str = "a user whose groups are not known may hold it; `--members` gives them";
const ADRIFT: &str = "the files do not give the topic string of its object";
const NAMESAKE: &str =
    "a record may be of its holder, whose id it gives cut short or in another form";
const ALTERNATE: &str = "a user who holds altusr may have opened a queue for its holder";

pub(super) struct Ledger<'a> {
    pub holdings: Holdings<'a>,
    pub seen: Sightings,
    /// What has been marked already, so that no use costs a pass over all grants.
    swept: HashSet<(Name, Sweep)>,
    opened_to_all: HashSet<Place>,
    /// Whether each user may hold grants beside those of known groups.
    may_hold_more: HashMap<Name, bool>,
    namesakes: HashMap<Name, Vec<Name>>,
}

/// One of the requests that a record may be about, which the files do not deny.
struct Reading {
    request: Request,
    /// `None` if it names no object.
    decision: Option<Decision>,
    /// It is the model of which the record may name a dynamic queue.
    is_model: bool,
}

impl<'a> Ledger<'a> {
    pub fn new(mq: &'a Mq, policy: &'a Policy) -> Self {
        Self {
            holdings: Holdings::new(mq, policy),
            seen: Sightings::default(),
            namesakes: HashMap::default(),
            swept: HashSet::default(),
            opened_to_all: HashSet::default(),
            may_hold_more: HashMap::default(),
        }
    }

    pub fn open_all(&mut self, user: Option<&str>, why: &'static str, marks: &mut Marks) {
        match user.filter(|user| !user.is_empty()) {
            Some(user) => {
                let accounts = &self.holdings.mq.oam.accounts;
                let asker = accounts.asker(user, None);
                self.sweep(&asker, Sweep::All, why, marks);
                for other in self.namesakes(&asker) {
                    self.sweep(&accounts.asker(&other, None), Sweep::All, why, marks);
                }
            }
            None if self.swept.insert((Name::default(), Sweep::All)) => {
                (self.holdings.each()).for_each(|(grant, _)| marks.leave_open(grant, why));
            }
            None => {}
        }
    }

    fn namesakes(&mut self, asker: &Asker) -> Vec<Name> {
        let known = self.namesakes.entry(asker.user.clone());
        (known.or_insert_with(|| self.holdings.namesakes(&asker.user))).clone()
    }

    pub fn record(&mut self, used: &LoggedRequest, marks: &mut Marks) -> Agreement {
        let mq = self.holdings.mq;
        let asker = mq.asker(&used.request);
        if mq.oam.accounts.is_surely_privileged(&asker) {
            return Agreement::Allowed;
        }
        let is_blank = [Lack::USER, Lack::ACTION, Lack::TYPE].map(|it| used.lacks(it));
        if is_blank.contains(&true) || used.request.channel.is_some() {
            self.open_all(Some(&used.request.user), why::VAGUE, marks);
            return Agreement::Allowed;
        }
        self.see(&asker, used, marks);
        let mut is_allowed = self.attribute(&asker, used, None, marks);
        for user in self.namesakes(&asker) {
            let renamed = |request: &Request| Request {
                user: user.clone(),
                ..request.clone()
            };
            let theirs = LoggedRequest {
                request: renamed(&used.request),
                others: used.others.map(renamed),
                ..used.clone()
            };
            let other = mq.asker(&theirs.request);
            is_allowed |= self.attribute(&other, &theirs, Some(NAMESAKE), marks);
        }
        if is_allowed {
            return Agreement::Allowed;
        }
        self.deny(&asker, used, marks);
        Agreement::Denied
    }

    /// Marks what is behind a use, if it is this asker's, and tells whether the files may allow it.
    fn attribute(
        &mut self,
        asker: &Asker,
        used: &LoggedRequest,
        of_asker: Option<&'static str>,
        marks: &mut Marks,
    ) -> bool {
        for request in used.requests() {
            for (sweep, why) in untold::objects(&self.holdings, used, request) {
                self.sweep(asker, sweep, why, marks);
            }
        }
        self.mind_alternate_users(asker, used, marks);
        let readings = self.readings(used);
        // A display shows the queue behind an alias, and each name that leads there gets the credit.
        let mut named = readings.iter().filter(|it| !it.is_model);
        let first = named.next().map(|it| &it.request);
        let is_told = used.decision.is_some()
            && named.all(|it| first.is_some_and(|first| kind(first) == kind(&it.request)));
        for reading in &readings {
            let request = &reading.request;
            let doubt = match reading.decision {
                None => {
                    self.sweep_open(asker, used, request, why::VAGUE, marks);
                    continue;
                }
                _ if reading.is_model => Some(MODEL),
                _ if !is_told => Some(why::VAGUE),
                Some(Decision::Allow) => of_asker,
                Some(_) => Some(why::UNSETTLED),
            };
            // Where the groups are open, each that would do is marked, and nothing else is in doubt.
            if reading.decision == Some(Decision::Unknown) && asker.groups_known {
                self.sweep(asker, Sweep::like(request), why::UNSETTLED, marks);
            }
            self.mark(asker, request, doubt, marks);
            if let Some(routed) = untold::cluster_route(&self.holdings, request) {
                self.mark(asker, &routed, Some(ELSEWHERE), marks);
            }
            let (options, why) = untold::options(used, request);
            for authority in options.each() {
                self.mark(asker, &asking(request, authority), Some(why), marks);
            }
            self.seen.note_backout(&self.holdings, asker, request);
        }
        if let (None, Some((_, authority))) = (first, kind(&used.request)) {
            self.sweep(asker, Sweep::Undefined(authority), MODEL, marks);
        }
        !readings.is_empty()
    }

    /// MQ checks the grants of the alternate user, who may be anybody.
    fn mind_alternate_users(&mut self, asker: &Asker, used: &LoggedRequest, marks: &mut Marks) {
        let holdings = &self.holdings;
        let may_act_for_another = untold::may_be_for_another(used)
            && (holdings.of_asker(asker)).any(|(_, held)| held.authority == A::ALTUSR);
        for request in used.requests().filter(|_| may_act_for_another) {
            if used.lacks(Lack::NAME) {
                return self.open_all(None, ALTERNATE, marks);
            }
            self.open_to_all(used, request, ALTERNATE, marks);
        }
    }

    fn readings(&self, used: &LoggedRequest) -> Vec<Reading> {
        let Holdings { mq, policy, .. } = self.holdings;
        let reading = |(at, request): (usize, &Request)| {
            // What is no legal request, as one without a name, could be about any object of its type.
            let normal = mq.normalize(request).ok();
            let outcome =
                (normal.as_ref()).and_then(|it| policy.decide_as_read(it, Detail::Verdict).ok());
            let mut states = mq.objects.queues.possible(&request.name);
            Reading {
                is_model: at > 0
                    && request.object_type == ObjectType::Queue.word()
                    && request.name != used.request.name
                    && states.any(|queue| queue.is_model()),
                request: normal.map_or_else(|| request.clone(), |it| it.into_owned()),
                decision: outcome.map(|outcome| outcome.decision),
            }
        };
        let all = used.requests().enumerate().map(reading);
        all.filter(|it| it.decision != Some(Decision::Deny))
            .collect()
    }

    fn see(&mut self, asker: &Asker, used: &LoggedRequest, marks: &mut Marks) {
        let is_snapshot = used.evidence == Evidence::Snapshot;
        // `DISPLAY CHSTATUS` would show no more of the busiest program.
        if is_snapshot && used.request.action == A::CONNECT.word() {
            return;
        }
        let is_traced = self
            .seen
            .at_work
            .entry(asker.user.clone())
            .or_insert_with(|| {
                (self.holdings.of_asker(asker)).for_each(|(grant, _)| marks.see_holder(grant));
                (self.holdings.perhaps_of(asker))
                    .for_each(|(grant, _)| marks.may_see_holder(grant));
                false
            });
        *is_traced |= !is_snapshot;
        if untold::missed_its_open(used) {
            self.seen.began_earlier.insert(asker.user.clone());
        }
    }

    /// The files or the members are not those in force, so any grant that would fit may be the one.
    fn deny(&mut self, asker: &Asker, used: &LoggedRequest, marks: &mut Marks) {
        for request in used.requests() {
            self.sweep_open(asker, used, request, why::DENIED, marks);
            self.open_to_all(used, request, why::DENIED, marks);
        }
    }

    /// Credits the grants behind a request, or with a `doubt` leaves them open.
    fn mark(
        &mut self,
        asker: &Asker,
        request: &Request,
        doubt: Option<&'static str>,
        marks: &mut Marks,
    ) {
        let Backing {
            places,
            walked,
            varies,
        } = self.holdings.backing(request);
        if varies {
            self.sweep(asker, Sweep::like(request), why::UNSETTLED, marks);
        }
        let known = self.may_hold_more.entry(asker.user.clone());
        let may_hold_more =
            *known.or_insert_with(|| self.holdings.perhaps_of(asker).next().is_some());
        for place in places {
            let holdings = &self.holdings;
            holdings.granting(&place, asker.entities.iter(), |grant, is_sure| match doubt
                .or((!is_sure).then_some(why::UNSETTLED))
            {
                Some(why) => marks.leave_open(grant, why),
                None => marks.credit(grant),
            });
            if may_hold_more {
                let accounts = &holdings.mq.oam.accounts;
                let holders = holdings.holders(&place).into_iter();
                let open = holders.filter(|entity| accounts.may_count_for(asker, entity));
                holdings.granting(&place, open, |grant, _| marks.leave_open(grant, UNGROUPED));
            }
        }
        if !walked.is_empty() {
            self.sweep(asker, Sweep::Adrift(walked), ADRIFT, marks);
        }
    }

    /// Leaves open whatever anybody holds that would allow this open.
    fn open_to_all(
        &mut self,
        used: &LoggedRequest,
        request: &Request,
        why: &'static str,
        marks: &mut Marks,
    ) {
        let holdings = &self.holdings;
        let requests = untold::whole_open(used, request);
        for place in requests.flat_map(|request| holdings.backing(&request).places) {
            if self.opened_to_all.insert(place.clone()) {
                let holders = holdings.holders(&place).into_iter();
                holdings.granting(&place, holders, |grant, _| marks.leave_open(grant, why));
            }
        }
    }

    /// Leaves open whatever the asker holds that such an open could need, on any object.
    fn sweep_open(
        &mut self,
        asker: &Asker,
        used: &LoggedRequest,
        request: &Request,
        why: &'static str,
        marks: &mut Marks,
    ) {
        for request in untold::whole_open(used, request) {
            self.sweep(asker, Sweep::like(&request), why, marks);
        }
    }

    fn sweep(&mut self, asker: &Asker, sweep: Sweep, why: &'static str, marks: &mut Marks) {
        let holdings = &self.holdings;
        let is_privileged = holdings.mq.oam.accounts.is_surely_privileged(asker);
        if is_privileged || !self.swept.insert((asker.user.clone(), sweep)) {
            return;
        }
        for (grant, held) in holdings.of_asker(asker).chain(holdings.perhaps_of(asker)) {
            if sweep.takes(held, holdings) {
                marks.leave_open(grant, why);
            }
        }
    }
}
