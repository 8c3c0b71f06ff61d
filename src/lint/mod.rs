//! The lint rules for every system, and the run that turns all findings into one report.

pub(crate) mod baseline;
mod contradictions;
mod general;
mod ignores;
mod marks;
pub(crate) mod paths;
mod run;
mod statement;

use std::collections::BTreeSet;
use std::sync::LazyLock;

pub(crate) use run::{Asked, Levels, Linter, Report, Reported, Subject};

use crate::broker::Policy;
pub(crate) use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::source::closest;
use crate::systems::{PRODUCTS, estate};

/// Every rule, under the heading that the reference gives it. One that products share stands with the first.
pub(crate) fn groups() -> &'static [(&'static str, Vec<&'static Rule>)] {
    static GROUPS: LazyLock<Vec<(&str, Vec<&Rule>)>> = LazyLock::new(|| {
        let mut seen = BTreeSet::new();
        let of_products = PRODUCTS.iter().flat_map(|product| product.rules).copied();
        let all = [("Every system", general::RULES)]
            .into_iter()
            .chain(of_products)
            .chain([("Across queue managers", estate::lint::RULES)]);
        all.filter_map(|(heading, rules)| {
            let new: Vec<_> = rules
                .iter()
                .copied()
                .filter(|rule| seen.insert(rule.name))
                .collect();
            (!new.is_empty()).then_some((heading, new))
        })
        .collect()
    });
    &GROUPS
}

pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    groups().iter().flat_map(|(_, rules)| rules).copied()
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
    let of_product = policy.product.rules.iter().flat_map(|(_, rules)| *rules);
    // Backwards, so that the general rules know what those of a system have explained.
    for &rule in general::RULES.iter().chain(of_product).rev() {
        let found = rule.findings(&context);
        context
            .explained
            .extend(found.iter().flat_map(|finding| &finding.explains));
        all.extend(found.into_iter().map(|finding| (rule, finding)));
    }
    all
}
