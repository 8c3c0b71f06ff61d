use super::{Context, Finding, Severity, undecided};
use crate::broker::Policy;

/// A lint rule with its manual. `--list`, `--explain` and the rule reference all print this text.
#[derive(Debug)]
pub(crate) struct Rule {
    /// In kebab case, for the mistake and never for the cure. Also the name of its file.
    pub name: &'static str,
    pub severity: Severity,
    /// What is found, in lower case, without a period, in at most 70 characters.
    pub summary: &'static str,
    /// Why it matters and what to do, in whole sentences of Markdown.
    pub reason: &'static str,
    /// Gives a finding of this rule.
    pub bad: Example,
    /// The same policy, mended. It gives no finding of this rule, and nothing in it is refused.
    pub good: Example,
    pub check: fn(&Context<'_>, &mut Vec<Finding>),
}

impl Rule {
    /// What it finds, with all that the files do not bear out marked as undecided.
    pub fn findings(&self, context: &Context<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        (self.check)(context, &mut findings);
        Self::weigh(context.policy, findings)
    }

    /// The same marks, for what one rule across queue managers has found in this policy.
    pub fn weigh(policy: &Policy, findings: Vec<Finding>) -> Vec<Finding> {
        undecided::weigh(policy, findings)
    }

    /// The level of one of its findings, where `authz.toml` gives none.
    pub fn severity_of(&self, finding: &Finding) -> Severity {
        match finding.is_minor {
            true => Severity::Note,
            false => finding.severity.unwrap_or(self.severity),
        }
    }
}

/// A whole policy, as `authz lint -f FILE... OPTIONS` takes it.
#[derive(Debug)]
pub(crate) struct Example {
    /// Names and texts. A file is not given with `-f` if `options` names it or its folder.
    pub files: &'static [(&'static str, &'static str)],
    pub options: &'static [&'static str],
}

impl Example {
    pub const fn new(files: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            files,
            options: &[],
        }
    }

    pub const fn options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    /// The words that follow `authz lint`.
    pub fn arguments(&self) -> Vec<&'static str> {
        let names = self.files.iter().map(|(name, _)| *name);
        let is_named = |name: &str| name.split('/').any(|part| self.options.contains(&part));
        let policy = names.filter(|name| !is_named(name));
        let files = policy.flat_map(|name| ["-f", name]);
        files.chain(self.options.iter().copied()).collect()
    }
}
