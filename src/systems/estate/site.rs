//! One queue manager of the estate, with what routes need to know of it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::graph::{Caveat, Fact, Power, Step};
use super::triggers::Triggers;
use crate::broker::Policy;
use crate::broker::estate::Standing;
use crate::model::{Decision, Detail, Name, Request, Run, Varying};
use crate::source::Span;
use crate::systems::channels::census::may_have_others;
use crate::systems::channels::property::PARTNER;
use crate::systems::mq::Mq;
use crate::systems::oam::{Asker, Entity, Shelf, profile};
use crate::systems::objects::cluster::{Clusters, Membership};
use crate::systems::objects::deliveries::Delivery;
use crate::systems::objects::queue::QueueKind;
use crate::systems::objects::resolve::{Operation, is_always_local};
use crate::systems::objects::{Authorities, Definition, ObjectType, Objects, Router};

/// Stands for a cluster that the files do not name, and so may be any.
pub(super) const SOME_CLUSTER: &str = "?";

pub(super) struct Site<'e> {
    /// Its position in the estate.
    pub at: usize,
    pub name: &'e str,
    pub policy: &'e Policy,
    pub mq: &'e Mq,
    /// Its transmission queues and queue manager aliases: the names that lead to other queue managers.
    pub ways: Vec<&'e Name>,
    pub triggers: Triggers,
    pub deliveries: Vec<Delivery>,
    unseen_queues: OnceLock<Vec<Name>>,
    /// The unprivileged holders of `chg` on any object of each type.
    changers: BTreeSet<(ObjectType, &'e Entity)>,
}

impl<'e> Site<'e> {
    /// `None` for a policy of another system or platform.
    pub fn new(at: usize, name: &'e str, policy: &'e Policy) -> Option<Self> {
        let mq = policy.system_as::<Mq>().filter(|mq| !mq.is_on_zos)?;
        let queues = mq.objects.queues.states();
        let leading = queues.filter(|(_, it)| it.may_transmit() || it.as_qmgr_alias().is_some());
        let mut ways = Vec::from_iter(leading.map(|(name, _)| name));
        ways.dedup();
        let changing = mq.oam.records.iter().filter(|(.., record)| {
            record.possible().any(Authorities::CHG)
                && !mq.oam.accounts.is_privileged(&record.entity)
        });
        Some(Self {
            at,
            name,
            policy,
            mq,
            ways,
            triggers: Triggers::of(&mq.objects, name),
            deliveries: Router::new(mq.resolver(), &mq.oam.topics).deliveries(),
            unseen_queues: OnceLock::new(),
            changers: changing
                .map(|(of, _, record)| (of, &record.entity))
                .collect(),
        })
    }

    pub fn objects(&self) -> &'e Objects {
        &self.mq.objects
    }

    /// What its files lack does not exist.
    pub fn is_whole(&self) -> bool {
        self.objects().lists_every_queue && !self.mq.extent.lacks_objects()
    }

    /// Why anybody who gets there may be able to do anything, if that is so.
    pub fn blind_spot(&self) -> Option<Step> {
        let unforeseen = |rule| self.step(Fact::Escalates(Power::Unforeseen), rule);
        if let Some(piece) = self.policy.unread.unbounded().next() {
            let caveat = Caveat::Other("text that was not read could change any verdict there");
            return Some(unforeseen(Some(piece.span)).unless(caveat));
        }
        let unseen = || Caveat::Unseen("all authority records".into());
        self.mq
            .extent
            .lacks_records()
            .then(|| unforeseen(None).unless(unseen()))
    }

    /// Its files may lack the channel that makes it a partner, or a member of a cluster.
    pub fn may_hide_channels(&self) -> bool {
        self.is_undermined()
            || (!self.is_whole() && !self.mq.extent.has_queue_script && may_have_others(self.mq))
    }

    /// Its files hold text that could change any verdict.
    pub fn is_undermined(&self) -> bool {
        self.policy.unread.undermines()
    }

    pub fn step(&self, fact: Fact, rule: Option<Span>) -> Step {
        Step::new(self.at, fact, rule)
    }

    /// The step that stands or falls with the evaluator's verdict on `request`.
    pub fn ask(&self, fact: Fact, request: Request) -> Step {
        let (standing, rule) = match self.policy.decide(&request, Detail::Verdict) {
            Ok(outcome) => match outcome.decision {
                Decision::Allow => (Standing::Sure, outcome.rule),
                Decision::Deny => (Standing::Refused, outcome.rule),
                Decision::Unknown => (Standing::Open, None),
            },
            Err(_) => (Standing::Open, None),
        };
        Step {
            standing,
            check: Some(Arc::new(request)),
            ..self.step(fact, rule)
        }
    }

    /// As [`Self::ask`] for an open. A cluster queue that is shut here may be open on other members.
    pub fn ask_to_open(&self, fact: Fact, request: Request) -> Step {
        let step = self.ask(fact, request);
        let meets_shut_instance = |put: &Request| {
            let resolution = (self.mq.resolver()).resolve(Operation::of(put)?, &mut Run::quiet());
            let shut = self.objects().queues.known(resolution.inhibition?.object)?;
            Some(matches!(shut.kind, QueueKind::Local(_)) && shut.membership.clusters().is_some())
        };
        let cited = step
            .check
            .as_deref()
            .filter(|_| step.is_refused() && step.rule.is_some());
        match cited.and_then(meets_shut_instance) {
            Some(true) => self.by_authority_alone(step),
            _ => step,
        }
    }

    /// A `put` that was refused, judged again without what the queue's definition adds.
    pub fn by_authority_alone(&self, step: Step) -> Step {
        let Some(put) = step.check.clone().filter(|_| step.is_refused()) else {
            return step;
        };
        let (asker, oam) = (self.mq.asker(&put), &self.mq.oam);
        let cases = Varying::of(|run| {
            let verdict =
                oam.authorize(&asker, ObjectType::Queue, &put.name, Authorities::PUT, run);
            verdict.allow.then_some(verdict.rule)
        });
        let holds = |rule| self.step(Fact::HoldsPut(put.clone()), rule);
        match cases {
            Some(cases) if cases.possible().all(Option::is_none) => step,
            Some(cases) if cases.possible().all(Option::is_some) && !self.is_undermined() => {
                holds(cases.possible().find_map(|rule| *rule).flatten())
            }
            _ => holds(None).unless(Caveat::Other("the files do not settle who holds put there")),
        }
    }

    /// A connection without the parts that make no difference to it.
    pub fn essence(&self, connection: &Request) -> Request {
        let verdict = |request: &Request| {
            let outcome = self.policy.decide(request, Detail::Verdict).ok();
            outcome.map(|it| (it.decision, it.runs_as))
        };
        let (mut kept, wanted) = (connection.clone(), verdict(connection));
        if let Some((Decision::Unknown, _)) = wanted {
            return kept;
        }
        let keys = connection.props.iter().map(|(key, _)| key.as_str());
        for key in keys.filter(|key| *key != PARTNER) {
            kept = kept
                .without(key)
                .filter(|less| verdict(less) == wanted)
                .unwrap_or(kept);
        }
        let from_anywhere = Request {
            host: None,
            ..kept.clone()
        };
        if verdict(&from_anywhere) == wanted {
            from_anywhere
        } else {
            kept
        }
    }

    /// False if no record could give `chg` on such an object, which saves asking about each.
    pub fn may_change(&self, asker: &Asker, object_type: ObjectType) -> bool {
        let holds = |entity| self.changers.contains(&(object_type, entity));
        let mut holders = self.changers.iter().filter(|(of, _)| *of == object_type);
        asker.entities.iter().any(holds)
            || self.mq.oam.records.is_open(Shelf::objects(object_type))
            || ((!asker.groups_known || self.mq.oam.accounts.folds()) && holders.next().is_some())
    }

    /// Each value that an attribute of the queue manager may have, other than its default.
    pub fn attribute(&self, keyword: &'static str) -> impl Iterator<Item = &'e Name> + use<'e> {
        let states = self.objects().queue_managers.possible("");
        states.filter_map(move |qmgr| Some(&qmgr.unmodelled.get(keyword)?.value))
    }

    /// The clusters that an object is in.
    pub fn clusters(&self, membership: &Membership) -> Vec<Name> {
        let unnamed = || vec![SOME_CLUSTER.into()];
        match membership.clusters() {
            None => Vec::new(),
            Some((_, attribute)) if attribute.unknown().is_some() => unnamed(),
            // A uniform cluster's name is filled in from `qm.ini`.
            Some((_, attribute)) if attribute.text().contains('+') => unnamed(),
            Some((Clusters::One(cluster), _)) => vec![cluster.into()],
            Some((Clusters::Listed(namelist), _)) => {
                let mut lists = self.objects().plain(ObjectType::Namelist);
                let Some((_, list, true)) = lists.find(|(name, ..)| *name == namelist) else {
                    return if self.is_whole() {
                        Vec::new()
                    } else {
                        unnamed()
                    };
                };
                let names = list.get("NAMES").map_or("", |names| &names.value);
                let names = Vec::from_iter(names.split_terminator(',').map(Name::from));
                match names.iter().all(|name| ObjectType::Qmgr.takes_name(name)) {
                    true => names,
                    false => unnamed(),
                }
            }
        }
    }

    /// Names that records cover and no file defines, if such objects may exist all the same.
    ///
    /// A script is taken to define all of its objects, but for those that a record names in full.
    pub fn unseen(&self, object_type: ObjectType) -> Vec<Name> {
        if self.is_whole() {
            return Vec::new();
        }
        let defined = BTreeSet::from_iter(self.objects().names(object_type));
        let profiles = self.mq.oam.records.profiles(Shelf::objects(object_type));
        let telling = profiles
            .filter(|it| !self.mq.extent.has_queue_script || !profile::is_generic(&it.name));
        let names = telling.map(|it| Name::from(profile::example(&it.name, "X")));
        names.filter(|name| !defined.contains(name)).collect()
    }

    /// Queues that may exist although [`Objects::names`] lacks them.
    pub fn unseen_queues(&self) -> &[Name] {
        self.unseen_queues.get_or_init(|| {
            let mut names = self.unseen(ObjectType::Queue);
            names.retain(|name| !is_always_local(name));
            // A definition with a variable in its name may be that of any queue that a record covers.
            if !self.objects().queues.unnamed().is_empty() {
                let profiles = self
                    .mq
                    .oam
                    .records
                    .profiles(Shelf::objects(ObjectType::Queue));
                names.extend(profiles.map(|it| Name::from(profile::example(&it.name, "X"))));
            }
            names
        })
    }
}

/// Whether a keyword that `objects` only keeps has this value.
pub(super) fn has<T>(definition: &Definition<T>, keyword: &str, value: &str) -> bool {
    let kept = definition.unmodelled.get(keyword);
    kept.is_some_and(|kept| kept.value.eq_ignore_ascii_case(value))
}
