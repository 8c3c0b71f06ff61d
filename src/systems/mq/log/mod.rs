//! A queue manager's error log, events, activity trace and status displays, and what they leave unsaid.

mod caller;
mod causes;
mod clues;
mod display;
mod doubts;
mod error_log;
mod event;
mod forms;
mod names;
mod options;
mod pcf;
#[cfg(test)]
mod tests;
mod trace;

use self::clues::{ADDRESS, CHANNEL, CONNECT_CALL, USER_EVENT, USER_FAILED, gate_of};
pub(super) use self::forms::FORMAT;
pub(super) use self::names::Fronts;
use super::Mq;
use crate::broker::Policy;
use crate::broker::log::{Check, Diagnosis, Evidence, Lack, LoggedRequest, Replay, Unreadable};
use crate::model::{Decision, Name, Outcome, Request, System};
use crate::systems::channels::{Gate, is_connection};
use crate::systems::objects::resolve::OBJECT;
use crate::systems::objects::{Authorities, ObjectType};

/// Whether the name in such a record is that of the topic object at which a walk started.
fn names_topic_object(id: &str, action: &str) -> bool {
    [clues::OBJECT, clues::DISPLAY].contains(&id)
        && Authorities::WALKED.words().any(|word| word == action)
}

impl Replay for Mq {
    fn qmgr(&self) -> Option<&str> {
        self.qmgr_name()
    }

    fn assumption(&self, evidence: Evidence) -> Option<&'static str> {
        match evidence {
            Evidence::Trace | Evidence::TraceSummary => Some(
                "the id in an activity trace is the one that was checked, after any mapping by the channel",
            ),
            Evidence::Snapshot => Some(
                "the USERID in a display is the id that was checked, unless a CHSTATUS of the same channel and address gives another",
            ),
            Evidence::Log | Evidence::Event | Evidence::Report => None,
        }
    }

    fn doubt(&self, policy: &Policy, check: &Check) -> Option<Unreadable> {
        doubts::other_id(self, policy, check)
    }

    fn infer(&self, id: &str, check: &mut Check) {
        // The same request over another channel is the same.
        check
            .clues
            .retain(|(key, _)| ![CHANNEL, ADDRESS].contains(key));
        names::widen(self, check);
        if id == USER_EVENT {
            doubts::infer_adoption(self, check);
        }
        let qmgr = check.qmgr.as_deref().or(self.qmgr_name());
        let action = check.actions.first().map(String::as_str);
        if check.object_type.is_none() {
            let object_type = match action {
                Some("connect" | "altusr" | "system") => Some("qmgr"),
                Some("put" | "get" | "browse") => Some("queue"),
                Some("pub" | "sub" | "resume") => Some("topic"),
                _ => (qmgr.is_some() && check.name.as_deref() == qmgr).then_some("qmgr"),
            };
            check.object_type = object_type.map(str::to_owned);
        }
        if check.name.is_none() && check.object_type.as_deref() == Some("qmgr") {
            // A request may leave the name of the queue manager empty.
            check.name = Some(qmgr.unwrap_or_default().to_owned());
        }
        if let Some(name) = &mut check.name
            && action.is_some_and(|action| names_topic_object(id, action))
        {
            let object = std::mem::take(name);
            check.set(OBJECT, Some(&object));
        }
    }

    fn list_lacks(&self, request: &Request, missing: &mut Vec<Lack>) {
        Lack::name_action(missing, "the authority");
        // A partner queue manager asserts no user.
        if request.prop("qmname").is_some() {
            missing.retain(|lack| lack.key != Lack::USER.key);
        }
        if is_connection(request) && request.host.is_none() {
            missing.push(Lack::HOST);
        }
    }

    /// Old releases leave the type out, and nearly all of their refusals are about queues.
    fn likely_types(&self) -> &'static [&'static str] {
        &["queue"]
    }

    fn with_each_action(&self, id: &str, request: &Request) -> Vec<Request> {
        let Some(object_type) = ObjectType::parse(&request.object_type) else {
            return Vec::new();
        };
        let with_action = |action: &str| {
            let mut request = request.clone();
            request.action = action.into();
            if names_topic_object(id, action) {
                let object = std::mem::take(&mut request.name);
                request.set_prop(OBJECT, &object);
            }
            request
        };
        // `crt` is held on a whole type, so no record about one object means it.
        let actions = object_type.authorities() - Authorities::CRT;
        actions.words().map(with_action).collect()
    }

    fn settle(&self, policy: &Policy, logged: &LoggedRequest) -> Option<Outcome> {
        if logged.is_failed_login {
            let reason = "the password is tested before any authority, so the rules were not asked";
            return Some(Outcome {
                decision: Decision::Deny,
                ..Outcome::unasked(reason.to_owned())
            });
        }
        let is_by_address = gate_of(logged.id) == Some(Gate::AddressList);
        is_by_address.then(|| doubts::blocked_address(self, policy, logged))?
    }

    fn mismatch(
        &self,
        _: &Policy,
        logged: &LoggedRequest,
        tried: &[(Request, Decision)],
    ) -> Option<String> {
        doubts::mismatch(self, logged, tried).map(str::to_owned)
    }

    fn remarks(&self, logged: &LoggedRequest) -> Vec<String> {
        doubts::remarks(self, logged)
    }

    fn stem<'r>(&self, request: &'r Request) -> Option<&'r str> {
        names::stem(self, request)
    }

    fn rules_for(&self, request: &Request) -> Vec<Name> {
        match ObjectType::parse(&request.object_type) {
            Some(ObjectType::Qmgr) => vec![Name::default()],
            Some(ObjectType::Topic) => {
                let path = self.oam.topics.path(&request.name);
                path.flat_map(|node| names::profiles(self, ObjectType::Topic, &node.name))
                    .collect()
            }
            Some(object_type) => names::profiles(self, object_type, &request.name),
            None => Vec::new(),
        }
    }

    fn diagnose(&self, policy: &Policy, logged: &LoggedRequest) -> Option<Diagnosis> {
        causes::diagnose(self, policy, logged)
    }

    /// A changed record counts at once. Only groups and CONNAUTH wait for a refresh.
    fn likely_causes(&self, logged: &LoggedRequest) -> Vec<String> {
        if is_connection(&logged.request) {
            return Vec::new();
        }
        let (user, refresh) = (logged.request.who(), self.refresh_advice());
        let mut causes = vec![
            logged.in_other_groups(),
            format!(
                "{user} joined a group after the queue manager had looked, which needs `{refresh}`"
            ),
        ];
        if logged.id == CONNECT_CALL {
            causes.push(
                "a password or a channel record refused the connection; the error log says which"
                    .to_owned(),
            );
        }
        if logged.id == USER_FAILED {
            causes.push(format!(
                "the queue manager's host does not know {user}, or the password was wrong"
            ));
        }
        causes
    }
}
