//! `lint --estate`: each queue manager as a whole policy.

use std::path::Path;

use super::Coverage;
use crate::cli::policy_args::ReadingArgs;
use crate::cli::{Output, progress, scope};
use crate::lint::{Linter, Subject};
use crate::load::Options;
use crate::load::estate::Entries;

pub(super) fn lint(
    folder: &Path,
    reading: &ReadingArgs,
    linter: &mut Linter,
    coverage: &mut Coverage,
    output: &Output,
) -> anyhow::Result<()> {
    let options = reading.options()?;
    let loaded = scope::read(Entries::in_folder(folder, &options)?)?;
    let estate = &loaded.estate;
    loaded.notes.iter().for_each(|note| output.note(note));
    let is_wanted = |name: &str| options.qmgr.as_deref().is_none_or(|qmgr| qmgr == name);
    // A fatal error is a finding here, as it is with `-f`.
    let refused = loaded.refused.iter().map(|(member, _)| member);
    let members = estate.members.iter().chain(refused);
    let members = Vec::from_iter(members.filter(|member| is_wanted(&member.name)));
    if let (Some(qmgr), []) = (&options.qmgr, members.as_slice()) {
        estate.find(qmgr)?;
    }
    for fault in estate.unusable.iter().filter(|it| is_wanted(&it.name)) {
        if members.iter().all(|member| member.name != fault.name) {
            coverage.faults.push(fault.to_string());
            linter.mind_unread(fault.unread());
        }
    }
    let within = members.iter().flat_map(|it| &it.policy.passed_over);
    (coverage.skipped).extend(estate.passed_over.iter().chain(within).cloned());
    let policies = Vec::from_iter(members.iter().map(|member| {
        let flags = Options {
            estate: Some(folder.to_owned()),
            qmgr: Some(member.name.to_string()),
            ..reading.on_top_of(Options::default())
        };
        let subject = Subject {
            name: reading.policy.clone(),
            flags,
            ..Subject::default()
        };
        (&member.policy, subject.as_linted(&member.policy, &options))
    }));
    let bar = progress::over("linting", policies.len());
    linter.lint_all(policies, || bar.inc(1));
    Ok(())
}
