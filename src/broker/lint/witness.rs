use crate::broker::Policy;
use crate::model::{Detail, Outcome, Request};

/// A request that proves a finding, with the evaluator's answer.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    request: Request,
    outcome: Outcome,
}

impl Witness {
    /// The only way to make one. `None` if the request is not a legal one.
    pub(super) fn ask(policy: &Policy, request: &Request) -> Option<Self> {
        let request = policy.system().normalize(request).ok()?.into_owned();
        let outcome = policy.decide(&request, Detail::Verdict).ok()?;
        Some(Self { request, outcome })
    }

    /// Normalized, and with its groups stated.
    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }
}
