//! Loading one policy for a command that asks it questions, and telling what is amiss in it.

use std::mem::ManuallyDrop;

use anyhow::bail;

use super::Output;
use crate::broker::{Policy, Reading};
use crate::load::{self, Options};
use crate::report::{diagnostic, layout};
use crate::source::{Diagnostic, Kind, Scope};
use crate::syntax::paste;

/// Past these, the rest wait for `-v` or `lint`.
const MOST_ERRORS: usize = 10;
const MOST_WARNINGS: usize = 5;

/// Reads a policy, tells what is amiss in it, and fails if no verdict could be trusted.
///
/// The process ends with the command, so the policy is never freed: that would take a fifth as long again.
pub(super) fn load(options: &Options, output: &Output) -> anyhow::Result<ManuallyDrop<Policy>> {
    let policy = load::read(options)?;
    tell(&policy, options, output)?;
    Ok(ManuallyDrop::new(policy))
}

pub(super) fn is_worth_telling(found: &Diagnostic, output: &Output) -> bool {
    match found.kind {
        Kind::Remark(_) => false,
        Kind::NotKnowable | Kind::Unread(Scope::Object) => output.verbose,
        _ => true,
    }
}

pub(super) fn tell_passed_over(name: &str, output: &Output) {
    output.note(&format!(
        "passed over `{name}`, which holds no broker statement"
    ));
}

/// Tells what is amiss in a policy, and fails if no verdict could be trusted.
pub(super) fn tell(policy: &Policy, options: &Options, output: &Output) -> anyhow::Result<()> {
    let all = policy.diagnostics.list.iter();
    let (errors, others): (Vec<_>, Vec<_>) = all.partition(|found| options.is_fatal(policy, found));
    let is_fatal = !errors.is_empty();
    let worth_telling = others
        .into_iter()
        .filter(|found| is_worth_telling(found, output));
    let (mut told, most) = match is_fatal {
        true => (errors, MOST_ERRORS),
        false => (worth_telling.collect(), MOST_WARNINGS),
    };
    let first_file = told.iter().find_map(|found| policy.file(found.span.file));
    let errors = layout::count(told.len(), "error");
    let hidden = layout::cut(&mut told, most, output.verbose);
    for found in told {
        output.tell(&diagnostic::of_load(&policy.sources, found, is_fatal));
    }
    if let Some(hidden) = hidden {
        output.note(&format!("{hidden} more; `-v` shows them all"));
    }
    if is_fatal {
        if let Some(file) = first_file
            && file.reading != Reading::Paste
            && paste::looks_like_mail(&file.source.text)
        {
            output
                .note("this looks like a mail; `--dialect paste` takes the rules out of its prose");
        }
        bail!("no answer, because the policy has {errors}");
    }
    if policy.diagnostics.statements.is_empty() && policy.diagnostics.list.is_empty() {
        output.note("the files hold no rule, so this answer is for a new system");
    }
    if let Some(assumed) = policy.assumed_of_members() {
        output.note(&format!("assumed: {assumed}"));
    }
    if output.verbose {
        let files = layout::count(policy.files.len(), "file");
        let skipped = layout::count(policy.diagnostics.skipped, "statement");
        output.note(&format!(
            "read {files} as {}; skipped {skipped} not about access",
            policy.system().name()
        ));
        for name in &policy.passed_over {
            tell_passed_over(name, output);
        }
    }
    Ok(())
}
