//! Puts a logged check to the policy. Where the record lacks the action or the type, each is tried.

use super::{Lack, LoggedRequest, Others};
use crate::broker::Policy;
use crate::model::{Decision, Detail, Name, Outcome, Request, Story};

const TOO_LITTLE: &str = "the record says too little to be replayed";

pub(crate) enum Trial {
    /// The request that the record must be about, normalized.
    Certain(Box<Request>),
    /// It is about at least one of these, and does not tell which.
    OneOf(Vec<(Request, Decision)>),
    /// One call asked for all of these, and was refused. It needs each that the files deny.
    AllOf(Vec<(Request, Decision)>),
    /// The little that it says is enough for this verdict.
    Settled(Box<Outcome>),
    /// It cannot be put to the policy, and why.
    Impossible(String),
}

impl Trial {
    pub fn of(logged: &LoggedRequest, policy: &Policy) -> Self {
        let broker = &*policy.broker;
        if let Some(outcome) = broker.settle(policy, logged) {
            return Self::Settled(outcome.into());
        }
        if logged.lacks(Lack::USER) || logged.lacks(Lack::NAME) {
            return Self::Impossible(TOO_LITTLE.to_owned());
        }
        let (mut tried, mut refusal) = (Vec::new(), None);
        for request in candidates(logged, policy) {
            let decided = broker.normalize(&request).and_then(|request| {
                let decision = policy.decide(&request, Detail::Verdict)?.decision;
                Ok((request.into_owned(), decision))
            });
            match decided {
                Ok(decided) => tried.push(decided),
                Err(error) => refusal = refusal.or(Some(error.0)),
            }
        }
        if let Some(why) = broker.mismatch(policy, logged, &tried) {
            return Self::Impossible(why);
        }
        let asks_all = matches!(logged.others, Others::Also(_));
        match tried.as_slice() {
            _ if asks_all && let Some(why) = refusal => Self::Impossible(why),
            [] => Self::Impossible(refusal.unwrap_or_else(|| TOO_LITTLE.to_owned())),
            [(only, _)] => Self::Certain(only.clone().into()),
            _ if asks_all => Self::AllOf(tried),
            _ => Self::OneOf(tried),
        }
    }

    /// Every request that was surely made, normalized. None, if the record does not tell which.
    pub fn asked(&self) -> Vec<&Request> {
        match self {
            Self::Certain(request) => vec![request],
            Self::AllOf(tried) => tried.iter().map(|(request, _)| request).collect(),
            Self::OneOf(_) | Self::Settled(_) | Self::Impossible(_) => Vec::new(),
        }
    }

    /// What the files say: the one verdict that all the requests share, or else unknown.
    pub fn outcome(&self, policy: &Policy) -> Outcome {
        match self {
            Self::Impossible(reason) => summary(Decision::Unknown, reason.clone()),
            Self::Settled(outcome) => (**outcome).clone(),
            Self::Certain(request) => policy
                .decide(request, Detail::Reason)
                .unwrap_or_else(|error| summary(Decision::Unknown, error.0)),
            Self::OneOf(tried) => summary_of_all(tried),
            Self::AllOf(tried) => Outcome {
                decision: weakest(tried).map_or(Decision::Unknown, |(_, decision)| *decision),
                ..summary_of_all(tried)
            },
        }
    }

    /// The request that the verdict on the record rests on, if there is one, and that verdict.
    ///
    /// Of alternatives that worked, the files need allow only one.
    pub fn verdict<'t>(
        &'t self,
        logged: &LoggedRequest,
        policy: &Policy,
    ) -> (Option<&'t Request>, Outcome) {
        let is_use = logged.decision == Some(Decision::Allow) && logged.others != Others::None;
        match self {
            Self::OneOf(tried)
                if is_use
                    && let Some((request, _)) =
                        tried.iter().find(|(_, it)| *it == Decision::Allow) =>
            {
                (
                    Some(request),
                    Self::Certain(request.clone().into()).outcome(policy),
                )
            }
            Self::AllOf(_) => (self.subject(), self.outcome(policy)),
            _ => (None, self.outcome(policy)),
        }
    }

    /// What lets the operation through although the logged check fails.
    pub fn overcome_by(&self, policy: &Policy) -> Option<&'static str> {
        policy.broker.overcome_by(policy, self.subject()?)
    }

    /// The request to explain in full: the certain one, or one that the files would refuse, if that was surely made.
    pub fn subject(&self) -> Option<&Request> {
        match self {
            Self::Certain(request) => Some(request),
            Self::AllOf(tried) => weakest(tried).map(|(request, _)| request),
            Self::Settled(_) | Self::Impossible(_) => None,
            Self::OneOf(tried) => {
                let is_refused = |(_, decision): &&(_, Decision)| *decision != Decision::Allow;
                let mut refused = tried.iter().filter(is_refused);
                match (refused.next(), refused.next()) {
                    (Some((only, _)), None) => Some(only),
                    _ => None,
                }
            }
        }
    }
}

/// The first that is denied, or else the first that is not settled, or else the first.
fn weakest(tried: &[(Request, Decision)]) -> Option<&(Request, Decision)> {
    let first = |wanted| tried.iter().find(|(_, decision)| *decision == wanted);
    first(Decision::Deny)
        .or_else(|| first(Decision::Unknown))
        .or(tried.first())
}

fn summary(decision: Decision, reason: String) -> Outcome {
    Outcome {
        decision,
        logged: false,
        rule: None,
        runs_as: None,
        doubts: Vec::new(),
        story: Story {
            reason,
            ..Story::default()
        },
    }
}

fn summary_of_all(tried: &[(Request, Decision)]) -> Outcome {
    let share = |field: fn(&Request) -> &Name| {
        tried
            .array_windows()
            .all(|[(a, _), (b, _)]| field(a) == field(b))
    };
    let shared = [
        share(|it| &it.object_type),
        share(|it| &it.name),
        share(|it| &it.user),
    ];
    let name = |(request, _): &(Request, Decision)| {
        let Request {
            user,
            action,
            object_type,
            name,
            ..
        } = request;
        let what = match shared {
            [true, true, _] => action.to_string(),
            [false, true, _] => format!("{action} {object_type}"),
            _ if object_type == "qmgr" => format!("{action} {object_type}"),
            _ => format!("{action} {object_type} {name}"),
        };
        if let [.., false] = shared {
            format!("{what} for {user}")
        } else {
            what
        }
    };
    let (mut shared, mut clauses) = (Decision::Unknown, Vec::new());
    for (decision, verb) in [
        (Decision::Deny, "deny"),
        (Decision::Allow, "allow"),
        (Decision::Unknown, "do not settle"),
    ] {
        let same = tried.iter().filter(|(_, verdict)| *verdict == decision);
        let names: Vec<_> = same.map(name).collect();
        if names.len() == tried.len() {
            shared = decision;
        }
        if !names.is_empty() {
            clauses.push(format!("{verb} {}", names.join(", ")));
        }
    }
    summary(shared, format!("the files {}", clauses.join("; they ")))
}

fn candidates(logged: &LoggedRequest, policy: &Policy) -> Vec<Request> {
    if logged.others != Others::None {
        return logged.requests().cloned().collect();
    }
    let of_type = |object_type: &&str| Request {
        object_type: (*object_type).into(),
        ..logged.request.clone()
    };
    let typed = match logged.lacks(Lack::TYPE) {
        true => policy.broker.likely_types().iter().map(of_type).collect(),
        false => vec![logged.request.clone()],
    };
    if !logged.lacks(Lack::ACTION) {
        return typed;
    }
    let with_each = |request| policy.broker.with_each_action(logged.id, request);
    typed.iter().flat_map(with_each).collect()
}
