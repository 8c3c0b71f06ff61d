//! The violations that a security manager logs, and what they leave unsaid.

use super::Zos;
use super::classes::Protects;
use super::manager::Level;
use super::names::split_first;
use crate::broker::Policy;
use crate::broker::log::{Diagnosis, Lack, LoggedRequest, Replay};
use crate::model::{Decision, Detail, Name, Request};

/// The clue of a record that names a job in place of a user.
pub(super) const JOB: &str = "job";

impl Replay for Zos {
    fn qmgr(&self) -> Option<&str> {
        self.site.known_qmgr().map(Name::as_str)
    }

    fn list_lacks(&self, request: &Request, missing: &mut Vec<Lack>) {
        Lack::name_action(missing, "the service or access level");
        missing.extend(self.manager.lack(request));
    }

    fn with_each_action(&self, _: &str, request: &Request) -> Vec<Request> {
        let needs = self.manager.vocabulary().needs();
        let asked_by_mq = needs.filter(|(_, level)| *level != Level::Execute);
        let with_action = |(action, _): (&str, _)| Request {
            action: action.into(),
            ..request.clone()
        };
        asked_by_mq.map(with_action).collect()
    }

    fn overcome_by(&self, policy: &Policy, request: &Request) -> Option<&'static str> {
        let failed = policy.decide(request, Detail::Verdict).ok()?;
        if failed.decision != Decision::Deny {
            return None;
        }
        let (next, what) = self.next_try(request, failed.rule.is_some())?;
        (policy.decide(&next, Detail::Verdict).ok()?.decision == Decision::Allow).then_some(what)
    }

    fn diagnose(&self, _: &Policy, logged: &LoggedRequest) -> Option<Diagnosis> {
        let job = logged.clue(JOB)?;
        let undefined = "RACF then checks an undefined user, who has only each profile's UACC";
        let (qualifier, _) = split_first(&logged.request.name);
        let class = self.site.class(Protects::Administration).0;
        let cause = match logged.request.prop("class") {
            _ if !(job.ends_with("MSTR") || job.ends_with("CHIN")) => format!(
                "job {job} runs without a user id that RACF knows. {undefined}. Give the job an id, with USER= or a STARTED profile"
            ),
            Some("MQCMDS") => format!(
                "the record names job {job} and no user, so the command came with a blank user id, as a message without context does. {undefined}. Have the sender put it with its context"
            ),
            _ => format!(
                "the record names job {job} and no user, which normally comes from a blank alternate user id. {undefined}. Have the program fill in AlternateUserId, or the sender the message's UserIdentifier. `RLIST {class} {qualifier}.ALTERNATE.USER.-BLANK- AUTHUSER` shows who may use a blank one"
            ),
        };
        Some(Diagnosis::Cause(cause))
    }

    fn likely_causes(&self, logged: &LoggedRequest) -> Vec<String> {
        vec![
            LoggedRequest::not_taken_up(self),
            self.manager.likely_cause(logged),
        ]
    }
}
