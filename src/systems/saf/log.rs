//! The violations that a security manager logs, and what they leave unsaid.

use super::Zos;
use super::manager::Level;
use crate::broker::Policy;
use crate::broker::log::{Lack, LoggedRequest, Replay};
use crate::model::{Decision, Detail, Request};

impl Replay for Zos {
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

    fn likely_causes(&self, logged: &LoggedRequest) -> Vec<String> {
        vec![self.manager.likely_cause(logged)]
    }
}
