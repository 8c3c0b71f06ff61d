//! Lint rules, one to a file, and the run that turns their findings into one report.

pub(crate) mod baseline;
mod channel;
mod context;
mod finding;
mod general;
mod ignores;
mod marks;
mod mq;
pub(crate) mod paths;
mod qpid;
mod rule;
mod run;
mod statement;
#[cfg(test)]
pub(crate) mod testing;
mod zos;

pub(crate) use context::{Context, Witness};
pub(crate) use finding::Finding;
pub(crate) use rule::{Example, Rule, Severity};
pub(crate) use run::{Levels, Linter, Report, Reported, Subject};

use crate::load::Policy;
use crate::source::closest;

/// Every rule, under the heading that the reference gives it.
pub(crate) const GROUPS: [(&str, &[&Rule]); 5] = [
    ("Every system", general::RULES),
    ("IBM MQ authority records", mq::RULES),
    ("IBM MQ channels", channel::RULES),
    ("IBM MQ for z/OS, ACF2 and RACF", zos::RULES),
    ("Apache Qpid", qpid::RULES),
];

pub(crate) fn rules() -> impl DoubleEndedIterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

#[derive(Debug, thiserror::Error)]
#[error("{}; {}", self.message(), self.help())]
pub(crate) struct UnknownRule(String);

impl UnknownRule {
    fn message(&self) -> String {
        format!("unknown lint rule `{}`", self.0)
    }

    fn help(&self) -> String {
        match closest(&self.0, rules().map(|rule| rule.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`authz lint --list` names them all".to_owned(),
        }
    }
}

pub(crate) fn rule_named(name: &str) -> Result<&'static Rule, UnknownRule> {
    let found = rules().find(|rule| rule.name == name);
    found.ok_or_else(|| UnknownRule(name.to_owned()))
}

/// What every rule finds in one policy, before ignore comments and levels.
fn findings(policy: &Policy) -> Vec<(&'static Rule, Finding)> {
    let mut context = Context::new(policy);
    let mut all = Vec::new();
    // Backwards, so that the general rules know what those of a system have explained.
    for rule in rules().rev() {
        let mut found = Vec::new();
        (rule.check)(&context, &mut found);
        context
            .explained
            .extend(found.iter().flat_map(|finding| &finding.explains));
        all.extend(found.into_iter().map(|finding| (rule, finding)));
    }
    all
}
