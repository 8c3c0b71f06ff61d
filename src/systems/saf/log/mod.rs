//! The violations that a security manager logs, and what they leave unsaid.

mod acf2;
mod racf;
#[cfg(test)]
mod tests;

use super::Zos;
use super::acf2::Acf2;
use super::manager::Level;
use crate::broker::Policy;
use crate::broker::log::splitter::MessageReader;
use crate::broker::log::{Format, Lack, LoggedRequest, Replay};
use crate::model::{Decision, Detail, Request};

pub(super) const ACF2: Format = Format {
    writer: "ACF2",
    messages: "ACF04056 and the records of ACFRPTRV",
    reader: || Box::<acf2::Log>::default(),
};

pub(super) const RACF: Format = Format {
    writer: "RACF",
    messages: "ICH408I",
    reader: || Box::<MessageReader<racf::Log>>::default(),
};

impl Replay for Zos {
    fn list_lacks(&self, request: &Request, missing: &mut Vec<Lack>) {
        Lack::name_action(missing, "the service or access level");
        if self.under::<Acf2>().is_some() && request.uid.is_none() {
            missing.push(Lack::new("uid", "the UID string (give `--uid`)"));
        }
    }

    fn with_each_action(&self, _: &str, request: &Request) -> Vec<Request> {
        let needs = self.manager().vocabulary().needs();
        let asked_by_mq = needs.filter(|(_, level)| *level != Level::Execute);
        asked_by_mq
            .map(|(action, _)| Request {
                action: action.into(),
                ..request.clone()
            })
            .collect()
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
        let user = logged.request.who();
        vec![match self.under::<Acf2>() {
            Some(_) => format!("{user} has another UID string or other roles on the live system"),
            None => logged.in_other_groups(),
        }]
    }
}
