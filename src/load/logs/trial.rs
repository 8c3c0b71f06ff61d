//! Puts a logged check to the policy. Where the record lacks the action or the type, each is tried.

use super::Entry;
use crate::load::Policy;
use crate::model::{Decision, Detail, Outcome, Request};
use crate::systems::Broker;
use crate::systems::mq::authority::ObjectType;
use crate::systems::mq::channels::{Blocker, as_admitted};

pub(crate) enum Trial {
    /// The request that the record must be about, normalized.
    Certain(Request),
    /// It is about one of these.
    OneOf(Vec<(Request, Decision)>),
    /// The little that it says is enough for this verdict.
    Settled(Box<Outcome>),
    /// It cannot be put to the policy, and why.
    Impossible(String),
}

impl Entry {
    pub fn trial(&self, policy: &Policy) -> Trial {
        if self.lacks("user") || self.lacks("name") {
            let unsettled =
                || Trial::Impossible("the record says too little to be replayed".to_owned());
            return self
                .blocked_address(policy)
                .map_or_else(unsettled, Trial::Settled);
        }
        let (mut tried, mut refusal) = (Vec::new(), None);
        for request in self.candidates(policy) {
            let normalized = policy
                .system()
                .normalize(&request)
                .map(|own| own.into_owned());
            match normalized
                .and_then(|own| Ok((policy.decide(&own, Detail::Verdict)?.decision, own)))
            {
                Ok((decision, request)) => tried.push((request, decision)),
                Err(error) => refusal = refusal.or(Some(error.0)),
            }
        }
        if let Some(why) = self.mismatch(policy, &tried) {
            return Trial::Impossible(why);
        }
        match tried.as_slice() {
            [] => Trial::Impossible(refusal.unwrap_or_default()),
            [(only, _)] => Trial::Certain(only.clone()),
            _ => Trial::OneOf(tried),
        }
    }

    /// The listener looks at the address before it knows a user or a channel.
    fn blocked_address(&self, policy: &Policy) -> Option<Box<Outcome>> {
        let host = self.request.host.filter(|_| self.id == "AMQ9782")?;
        let anyone = Request::new("anyone", "connect", "channel", "ANY").host(host);
        let outcome = policy.decide(&anyone, Detail::Trace).ok()?;
        let is_listed = outcome.decision == Decision::Deny
            && matches!(Blocker::of(&outcome), Blocker::AddressList);
        is_listed.then(|| outcome.into())
    }

    /// Why a verdict on these requests would not be one on what the record is about.
    fn mismatch(&self, policy: &Policy, tried: &[(Request, Decision)]) -> Option<String> {
        let (request, decision) = tried.first()?;
        let is_allowed = tried.iter().all(|(_, own)| *own == Decision::Allow)
            && self.logged == Some(Decision::Deny);
        match &policy.broker {
            Broker::Qpid(_)
                if is_allowed && self.is_amqp_1_0 && policy.settings.get("amqp").is_none() =>
            {
                Some(
                    "only a client of AMQP 1.0 meets this message; give `--set amqp=1.0`"
                        .to_owned(),
                )
            }
            Broker::Qpid(qpid) if is_allowed && self.lacks("props") => {
                let rule = policy.sources.place(qpid.rule_on_properties(request)?);
                Some(format!("it turns on the properties, which {rule} tests"))
            }
            Broker::Mq(mq) if *decision == Decision::Deny && as_admitted(mq, request).is_some() => {
                let cause = match self.id {
                    "AMQ9776" => {
                        "a BLOCKUSER record blocked the id, but none in the files does; it may be in group mqm (give `--members`), or the files are out of date"
                    }
                    "AMQ9777" => {
                        "a CHLAUTH record blocked the channel, but none in the files does; they may be out of date"
                    }
                    _ => return None,
                };
                Some(cause.to_owned())
            }
            _ => None,
        }
    }

    fn candidates(&self, policy: &Policy) -> Vec<Request> {
        let own = &self.request;
        let types = match &policy.broker {
            _ if !self.lacks("type") => vec![own.object_type.as_str()],
            Broker::Qpid(_) => vec!["exchange", "queue"],
            // Old releases leave the type out, and nearly all of their refusals are about queues.
            _ => vec!["queue"],
        };
        let actions = |object_type: &str| match &policy.broker {
            _ if !self.lacks("action") => vec![own.action.as_str()],
            Broker::Zos(zos) => zos
                .manager()
                .vocabulary()
                .levels
                .into_iter()
                .filter(|level| *level != "execute")
                .collect(),
            _ => {
                let all = ObjectType::parse(object_type)
                    .into_iter()
                    .flat_map(|own| own.authorities().words());
                // `crt` is held on a whole type, so no record about one object means it.
                all.filter(|word| *word != "crt").collect()
            }
        };
        let mut candidates = Vec::new();
        for object_type in types {
            for action in actions(object_type) {
                let mut request = Request {
                    action: action.into(),
                    object_type: object_type.into(),
                    ..own.clone()
                };
                if self.lacks("action")
                    && self.id != "AMQ8009"
                    && ["pub", "sub", "resume"].contains(&action)
                {
                    let object = std::mem::take(&mut request.name);
                    request.set_prop("object", &object);
                }
                candidates.push(request);
            }
        }
        candidates
    }
}

impl Trial {
    /// What the files say: the one verdict that all the requests share, or else unknown.
    pub fn outcome(&self, policy: &Policy) -> Outcome {
        let summary = |decision, reason| {
            let mut outcome = Outcome {
                decision,
                logged: false,
                rule: None,
                runs_as: None,
                doubts: Vec::new(),
                story: Default::default(),
            };
            outcome.story.reason = reason;
            outcome
        };
        match self {
            Self::Impossible(reason) => summary(Decision::Unknown, reason.clone()),
            Self::Settled(outcome) => (**outcome).clone(),
            Self::Certain(request) => policy
                .decide(request, Detail::Reason)
                .unwrap_or_else(|error| summary(Decision::Unknown, error.0)),
            Self::OneOf(tried) => {
                let verbs = [
                    (Decision::Deny, "deny"),
                    (Decision::Allow, "allow"),
                    (Decision::Unknown, "do not settle"),
                ];
                let groups: Vec<_> = verbs
                    .into_iter()
                    .filter_map(|(decision, verb)| {
                        let same = tried.iter().filter(|(_, own)| *own == decision);
                        let names: Vec<_> = same
                            .map(|(request, _)| Self::distinction(tried, request))
                            .collect();
                        (!names.is_empty())
                            .then(|| (decision, format!("{verb} {}", names.join(", "))))
                    })
                    .collect();
                let decision = match groups.as_slice() {
                    [(shared, _)] => *shared,
                    _ => Decision::Unknown,
                };
                let clauses: Vec<_> = groups.into_iter().map(|(_, clause)| clause).collect();
                summary(decision, format!("the files {}", clauses.join("; they ")))
            }
        }
    }

    /// On z/OS, what lets the operation through although the logged check fails.
    pub fn overcome_by(&self, policy: &Policy) -> Option<&'static str> {
        let (Broker::Zos(zos), Some(request)) = (&policy.broker, self.subject()) else {
            return None;
        };
        let failed = policy
            .decide(request, Detail::Verdict)
            .ok()
            .filter(|own| own.decision == Decision::Deny)?;
        let (next, what) = zos.next_try(request, failed.rule.is_some())?;
        (policy.decide(&next, Detail::Verdict).ok()?.decision == Decision::Allow).then_some(what)
    }

    fn distinction(tried: &[(Request, Decision)], request: &Request) -> String {
        match tried
            .iter()
            .all(|(other, _)| other.object_type == request.object_type)
        {
            true => request.action.to_string(),
            false => format!("{} {}", request.action, request.object_type),
        }
    }

    /// The request to explain in full: the certain one, or the only one that the files would refuse.
    pub fn subject(&self) -> Option<&Request> {
        match self {
            Self::Certain(request) => Some(request),
            Self::Settled(_) | Self::Impossible(_) => None,
            Self::OneOf(tried) => {
                let mut refused = tried
                    .iter()
                    .filter(|(_, decision)| *decision != Decision::Allow);
                refused
                    .next()
                    .filter(|_| refused.next().is_none())
                    .map(|(request, _)| request)
            }
        }
    }
}
