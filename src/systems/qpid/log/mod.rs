//! The log of qpidd, and what its records leave unsaid.

mod reader;
#[cfg(test)]
mod tests;

use super::{Qpid, is_connection};
use crate::broker::Policy;
use crate::broker::log::splitter::MessageReader;
use crate::broker::log::{Format, Lack, LoggedRequest, Replay};
use crate::model::{Decision, Request};

pub(super) const FORMAT: Format = Format {
    writer: "qpidd",
    messages: "`ACL Deny`, `ACL denied`, `cannot publish` and `denies connection`",
    reader: || Box::<MessageReader<reader::Log>>::default(),
};

const ROUTING_KEY: Lack = Lack::new("routingkey", "the routing key");
const PROPERTIES: Lack = Lack::new(
    "props",
    "the properties, which qpidd logs only at level debug",
);

/// Whether qpidd always has properties for this lookup, which only its debug log shows.
fn presents_properties(request: &Request) -> bool {
    const ACTIONS: [&str; 7] = [
        "create", "delete", "bind", "unbind", "move", "redirect", "reroute",
    ];
    request.object_type != "link" && ACTIONS.contains(&request.action.as_str())
}

impl Replay for Qpid {
    fn list_lacks(&self, request: &Request, missing: &mut Vec<Lack>) {
        if is_connection(request) {
            missing.extend(request.host.is_none().then_some(Lack::HOST));
        } else if request.action == "publish" && request.prop(ROUTING_KEY.key).is_none() {
            missing.push(ROUTING_KEY);
        } else if request.props.is_empty() && presents_properties(request) {
            missing.push(PROPERTIES);
        }
    }

    fn likely_types(&self) -> &'static [&'static str] {
        &["exchange", "queue"]
    }

    fn mismatch(
        &self,
        policy: &Policy,
        logged: &LoggedRequest,
        tried: &[(Request, Decision)],
    ) -> Option<String> {
        let (request, _) = tried.first()?;
        if logged.decision != Some(Decision::Deny)
            || tried
                .iter()
                .any(|(_, decision)| *decision != Decision::Allow)
        {
            return None;
        }
        if let Some((key, value)) = logged.implied_setting
            && policy.settings.get(key).is_none()
        {
            return Some(format!(
                "only a client of AMQP {value} meets this message; give `--set {key}={value}`"
            ));
        }
        if !logged.lacks(PROPERTIES) {
            return None;
        }
        let rule = policy.sources.place(self.rule_on_properties(request)?);
        Some(format!("it turns on the properties, which {rule} tests"))
    }

    fn likely_causes(&self, logged: &LoggedRequest) -> Vec<String> {
        let user = logged.request.who();
        vec![format!(
            "{user} is in other groups in the live file, or sent properties that the log does not show"
        )]
    }
}
