//! What one record of use says about each grant.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::backing::{Backing, Place};
use super::holdings::{Held, Holdings};
use crate::broker::Policy;
use crate::broker::log::{Evidence, Lack, LoggedRequest};
use crate::broker::usage::{Agreement, Marks, why};
use crate::model::{Decision, Detail, Name, Request, System};
use crate::systems::mq::Mq;
use crate::systems::oam::{Asker, sufficient};
use crate::systems::objects::{Authorities as A, ObjectType};

const UNGROUPED: &str = "a user whose groups are not known may hold it; `--members` gives them";
const MODEL: &str = "a queue that the files do not define may have been made from this model";
const ADRIFT: &str = "the files do not give the topic string of its object";
const IMPLIED: &str = "a wider context option was used, which implies this one";
const NO_OPTIONS: &str = "a record does not show all that its object was opened for";

/// The calls on a handle. They are records only where its open was not seen.
const CALLS: [&str; 4] = ["MQGET", "MQPUT", "MQINQ", "MQSET"];
/// `DISPLAY QSTATUS`, which has no context options.
const QUEUE_STATUS: &str = "AMQ8450";
/// Each option implies those before it (IBM MQ, "Authorizations for MQI calls").
const CONTEXT: [A; 4] = [A::PASSID, A::PASSALL, A::SETID, A::SETALL];

/// Which of a user's grants a use may be behind, whatever their profiles.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Sweep {
    All,
    /// Those that this authority on some object of the type could need.
    Any(ObjectType, A),
    /// These authorities on topic objects that could lie anywhere.
    Adrift(A),
    /// This authority on queues that could be models.
    Models(A),
}

pub(super) struct Ledger<'a> {
    pub holdings: Holdings<'a>,
    /// The users who were seen to do more than hold a connection, and whether a trace shows them.
    pub at_work: BTreeMap<Name, bool>,
    /// What has been marked already, so that no use costs a pass over all grants.
    swept: HashSet<(Name, Sweep)>,
    opened_to_all: HashSet<Place>,
    /// Whether each user may hold grants beside those of known groups.
    may_hold_more: HashMap<Name, bool>,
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
            at_work: BTreeMap::new(),
            swept: HashSet::default(),
            opened_to_all: HashSet::default(),
            may_hold_more: HashMap::default(),
        }
    }

    pub fn open_all(&mut self, user: Option<&str>, why: &'static str, marks: &mut Marks) {
        match user.filter(|user| !user.is_empty()) {
            Some(user) => {
                let asker = self.holdings.mq.oam.accounts.asker(user, None);
                self.sweep(&asker, Sweep::All, why, marks);
            }
            None if self.swept.insert((Name::default(), Sweep::All)) => {
                (self.holdings.each()).for_each(|(grant, _)| marks.leave_open(grant, why));
            }
            None => {}
        }
    }

    pub fn record(&mut self, used: &LoggedRequest, marks: &mut Marks) -> Agreement {
        let mq = self.holdings.mq;
        let asker = mq.asker(&used.request);
        if mq.oam.accounts.privileged_entity(&asker).is_some() {
            return Agreement::Allowed;
        }
        let is_blank = [Lack::USER, Lack::ACTION, Lack::TYPE].map(|it| used.lacks(it));
        if is_blank.contains(&true) || used.request.channel.is_some() {
            self.open_all(Some(&used.request.user), why::VAGUE, marks);
            return Agreement::Allowed;
        }
        self.see(&asker, used, marks);
        let readings = self.readings(used);
        if readings.is_empty() {
            self.deny(&asker, used, marks);
            return Agreement::Denied;
        }
        // A display shows the queue behind an alias, and each name that leads there gets the credit.
        let mut named = readings.iter().filter(|it| !it.is_model);
        let first = named.next().map(|it| &it.request);
        let is_told = used.decision.is_some()
            && named.all(|it| first.is_some_and(|first| kind(first) == kind(&it.request)));
        for reading in &readings {
            let request = &reading.request;
            let doubt = match reading.decision {
                None => {
                    self.sweep_for(&asker, request, why::VAGUE, marks);
                    continue;
                }
                _ if reading.is_model => Some(MODEL),
                _ if !is_told => Some(why::VAGUE),
                Some(Decision::Allow) => None,
                Some(_) => Some(why::UNSETTLED),
            };
            // Where the groups are open, each that would do is marked, and nothing else is in doubt.
            if reading.decision == Some(Decision::Unknown) && asker.groups_known {
                self.sweep_for(&asker, request, why::UNSETTLED, marks);
            }
            self.mark(&asker, request, doubt, marks);
            let (untold, why) = untold(used, request);
            for authority in untold.each() {
                let action = authority.word().into();
                self.mark(
                    &asker,
                    &Request {
                        action,
                        ..request.clone()
                    },
                    Some(why),
                    marks,
                );
            }
        }
        if let (None, Some((_, authority))) = (first, kind(&used.request)) {
            self.sweep(&asker, Sweep::Models(authority), MODEL, marks);
        }
        Agreement::Allowed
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
        let is_traced = self.at_work.entry(asker.user.clone()).or_insert_with(|| {
            (self.holdings.of_asker(asker)).for_each(|(grant, _)| marks.see_holder(grant));
            (self.holdings.perhaps_of(asker)).for_each(|(grant, _)| marks.may_see_holder(grant));
            false
        });
        *is_traced |= !is_snapshot;
    }

    /// The files or the members are not those in force, so any grant that would fit may be the one.
    fn deny(&mut self, asker: &Asker, used: &LoggedRequest, marks: &mut Marks) {
        for request in used.requests() {
            self.sweep_for(asker, request, why::DENIED, marks);
            for place in self.holdings.backing(request).places {
                self.open_to_all(place, why::DENIED, marks);
            }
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
        let Backing { places, walked } = self.holdings.backing(request);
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

    fn open_to_all(&mut self, place: Place, why: &'static str, marks: &mut Marks) {
        if !self.opened_to_all.contains(&place) {
            let holders = self.holdings.holders(&place).into_iter();
            (self.holdings).granting(&place, holders, |grant, _| marks.leave_open(grant, why));
            self.opened_to_all.insert(place);
        }
    }

    fn sweep_for(
        &mut self,
        asker: &Asker,
        request: &Request,
        why: &'static str,
        marks: &mut Marks,
    ) {
        let sweep = kind(request).map_or(Sweep::All, |(of, authority)| Sweep::Any(of, authority));
        self.sweep(asker, sweep, why, marks);
    }

    fn sweep(&mut self, asker: &Asker, sweep: Sweep, why: &'static str, marks: &mut Marks) {
        let holdings = &self.holdings;
        let is_privileged = holdings.mq.oam.accounts.privileged_entity(asker).is_some();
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

impl Sweep {
    fn takes(self, held: &Held<'_>, holdings: &Holdings<'_>) -> bool {
        let (on, name, objects) = (
            held.shelf.object_type,
            &held.profile.name,
            &holdings.mq.objects,
        );
        match self {
            Self::All => true,
            // The queue may be at another queue manager, or an alias for a topic.
            Self::Any(ObjectType::Queue, asked)
                if asked.any(A::OUTPUT) && on != ObjectType::Queue =>
            {
                held.authority == asked || (asked, held.authority) == (A::PUT, A::PUB)
            }
            Self::Any(of, asked) => on == of && held.authority.any(sufficient(asked)),
            Self::Adrift(asked) => {
                on == ObjectType::Topic && held.authority.any(asked) && holdings.is_adrift(name)
            }
            Self::Models(asked) => {
                (on, held.authority) == (ObjectType::Queue, asked)
                    && !objects.lists_every_queue
                    && objects.queues.known(name).is_none()
            }
        }
    }
}

fn kind(request: &Request) -> Option<(ObjectType, A)> {
    ObjectType::parse(&request.object_type).zip(A::action(&request.action).map(|(_, it)| it))
}

/// The further authorities that the same open may have been checked for, and why.
fn untold(used: &LoggedRequest, request: &Request) -> (A, &'static str) {
    let Some((object_type, asked)) = kind(request) else {
        return (A::NONE, NO_OPTIONS);
    };
    let context = CONTEXT.into_iter();
    let (untold, why) = match used.id {
        id if CALLS.contains(&id) => (A::ALLMQI - A::CONNECT - A::WALKED, NO_OPTIONS),
        QUEUE_STATUS if asked == A::PUT => (context.collect(), NO_OPTIONS),
        _ if CONTEXT.contains(&asked) => (context.take_while(|it| *it != asked).collect(), IMPLIED),
        _ => (A::NONE, NO_OPTIONS),
    };
    ((untold & object_type.authorities()) - asked, why)
}
