//! `lint --estate`: each queue manager as a whole policy, and then the rules across them.

use std::path::Path;

use super::Coverage;
use crate::broker::estate::Member;
use crate::cli::policy_args::{PolicyArgs, ReadingArgs};
use crate::cli::{Output, progress, scope};
use crate::lint::{Asked, Linter, Subject};
use crate::load::Options;
use crate::load::estate::Entries;
use crate::report::layout;
use crate::report::lint::Fault;

pub(super) fn lint(
    folder: &Path,
    reading: &ReadingArgs,
    linter: &mut Linter,
    coverage: &mut Coverage,
    output: &Output,
) -> anyhow::Result<()> {
    let options = reading.for_estate()?;
    let loaded = scope::read(Entries::in_folder(folder, &options)?)?;
    let estate = &loaded.estate;
    loaded.notes.iter().for_each(|note| output.note(note));
    let is_wanted = |name: &str| options.qmgr.as_deref().is_none_or(|qmgr| qmgr == name);
    // A fatal error is a finding here, as it is with `-f`.
    let refused = loaded.refused.iter().map(|(member, _)| member);
    let members = estate.members.iter().chain(refused);
    let members = Vec::from_iter(members.filter(|member| is_wanted(&member.name)));
    let unusable = Vec::from_iter(estate.unusable.iter().filter(|it| is_wanted(&it.name)));
    if let (Some(qmgr), [], []) = (&options.qmgr, &members[..], &unusable[..]) {
        estate.find(qmgr)?;
    }
    for fault in unusable {
        if members.iter().all(|member| member.name != fault.name) {
            coverage.faults.push(Fault {
                message: fault.to_string(),
                place: Some(fault.place.clone()),
            });
            linter.mind_unread(fault.unread());
        }
    }
    let within = members.iter().flat_map(|it| &it.policy.passed_over);
    (coverage.skipped).extend(estate.passed_over.iter().chain(within).cloned());
    let subject_of = |member: &Member| {
        let flags = Options {
            estate: Some(folder.to_owned()),
            ..flags_for(member, reading)
        };
        let subject = Subject {
            name: reading.policy.clone(),
            flags,
            ..Subject::default()
        };
        is_wanted(&member.name).then(|| subject.as_linted(&member.policy, &options))
    };
    let bar = progress::over("linting", members.len());
    let refused = loaded.refused.iter();
    let refused = refused.filter_map(|(it, _)| Some((&it.policy, subject_of(it)?)));
    linter.lint_all(refused.collect(), || bar.inc(1));
    linter.lint_estate(estate, subject_of, || bar.inc(1));
    Ok(())
}

/// The rules across the policies of a table with `each`, which have been linted one by one.
pub(super) fn lint_table(
    (name, policies): (&str, Vec<(String, Options)>),
    args: &PolicyArgs,
    linter: &mut Linter,
    output: &Output,
) {
    let (reading, skipped) = (&args.reading, "the rules across queue managers leave out");
    let loaded = match args.table_entries(policies).and_then(scope::read) {
        Ok(loaded) => loaded,
        Err(error) => return output.note(&format!("{skipped} policy `{name}`: {error}")),
    };
    let estate = &loaded.estate;
    // If none is left, the table may well hold versions of the same queue managers.
    let is_worth_telling = output.verbose || !estate.members.is_empty();
    if let Some(first) = estate.unusable.first().filter(|_| is_worth_telling) {
        let count = layout::count(estate.unusable.len(), "queue manager");
        output.note(&format!("{skipped} {count} of policy `{name}`: {first}"));
    }
    let subject_of = |member: &Member| {
        let subject = Subject {
            name: Some(name.to_owned()),
            flags: Options {
                files: args.files.clone(),
                ..flags_for(member, reading)
            },
            ..Subject::default()
        };
        (reading
            .qmgr
            .as_ref()
            .is_none_or(|qmgr| member.name == *qmgr))
        .then_some(subject)
    };
    linter.lint_across(estate, subject_of, Asked::AsTable);
}

fn flags_for(member: &Member, reading: &ReadingArgs) -> Options {
    Options {
        qmgr: Some(member.name.to_string()),
        ..reading.on_top_of(Options::default())
    }
}
