//! Which policies and files a run of `lint` takes.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Args, Coverage, estate, settings};
use crate::broker::{BuildError, Policy};
use crate::cli::Output;
use crate::lint::{Linter, Subject, paths};
use crate::load::config::{self, Config};
use crate::load::{self, LoadError, Options, files};
use crate::report::lint::Fault;
use crate::source::Place;
use crate::systems::mq::Mq;

pub(super) fn lint_all(
    args: &Args,
    config: Option<&Config>,
    linter: &mut Linter,
    output: &Output,
) -> anyhow::Result<Coverage> {
    let reading = &args.policy.reading;
    let flags = reading.on_top_of(Options::default());
    let with_files = |options: Options| {
        let mut options = reading.on_top_of(options);
        options.files.extend_from_slice(&args.policy.files);
        options
    };
    let names_nothing = args.paths.is_empty() && args.policy.files.is_empty();
    let names_nothing = names_nothing && args.policy.estate.is_none();
    let named = match (&reading.policy, config) {
        _ if args.policy.estate.is_some() => Vec::new(),
        (Some(name), _) => vec![(name.as_str(), config::named(name)?)],
        (None, Some(config)) if names_nothing => config.tables()?,
        _ => Vec::new(),
    };
    let mut coverage = Coverage::default();
    if let Some(folder) = &args.policy.estate {
        estate::lint(folder, reading, linter, &mut coverage, output)?;
    }
    let mut run = Run {
        linter,
        coverage,
        progress: progress()?,
        queue_managers: 0,
    };
    let walks_here = names_nothing && named.is_empty();
    if named.is_empty() && !args.policy.files.is_empty() {
        run.unnamed(with_files(Options::default()), None);
    }
    for (table, policies) in named {
        run.queue_managers = 0;
        for (name, options) in policies.iter().cloned() {
            let subject = Subject {
                name: Some(name),
                flags: with_files(Options::default()),
                ..Subject::default()
            };
            run.policy(&with_files(options), subject, None);
        }
        if policies.len() > 1 && run.queue_managers > 1 {
            estate::lint_table((table, policies), &args.policy, run.linter, output);
        }
    }
    let exclusions = settings::exclusions(config)?;
    let here = walks_here.then(|| PathBuf::from("."));
    for path in args.paths.iter().chain(&here) {
        if path.is_dir() {
            run.folder(path, &exclusions, &flags);
        } else {
            run.unnamed(fragment(path, &flags), None);
        }
    }
    Ok(run.coverage)
}

fn fragment(path: &Path, flags: &Options) -> Options {
    Options {
        files: vec![path.to_owned()],
        fragment: true,
        ..flags.clone()
    }
}

/// Draws only if standard error is a terminal.
fn progress() -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{spinner} linting policy {pos}")?;
    Ok(ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear))
}

struct Run<'a> {
    linter: &'a mut Linter,
    coverage: Coverage,
    progress: ProgressBar,
    /// How many of the present table's policies can have routes, and can be read again as an estate.
    queue_managers: usize,
}

impl Run<'_> {
    /// `met` is the one file of a policy that a walk has come upon, and that may be none.
    fn policy(&mut self, options: &Options, subject: Subject, met: Option<&Path>) {
        let is_repeatable = !options
            .files
            .iter()
            .any(|path| files::is_standard_input(path));
        self.progress.inc(1);
        let read = match met {
            Some(path) => load::read_met(path, options),
            None => load::read(options).map(Some),
        };
        match read {
            Ok(Some(policy)) => {
                let has_routes = policy.system_as::<Mq>().is_some();
                self.queue_managers += usize::from(has_routes && is_repeatable);
                self.lint(policy, options, subject);
            }
            Ok(None) => self.coverage.skipped.extend(met.map(files::display_name)),
            Err(LoadError::Build(BuildError::SeveralQueueManagers(names)))
                if options.qmgr.is_none() && is_repeatable =>
            {
                for name in names {
                    let (mut options, mut subject) = (options.clone(), subject.clone());
                    options.qmgr = Some(name.clone());
                    subject.flags.qmgr = Some(name);
                    self.policy(&options, subject, met);
                }
            }
            Err(error) => self.fault(&error, options, &subject),
        }
    }

    fn lint(&mut self, mut policy: Policy, options: &Options, subject: Subject) {
        self.coverage.skipped.extend(policy.passed_over.drain(..));
        self.linter
            .lint(&policy, subject.as_linted(&policy, options));
    }

    fn fault(&mut self, error: &LoadError, options: &Options, subject: &Subject) {
        let message = match (&subject.name, error, options.files.as_slice()) {
            (Some(name), ..) => format!("policy `{name}`: {error}"),
            (_, LoadError::Build(_), [path]) => format!("{}: {error}", files::display_name(path)),
            _ => error.to_string(),
        };
        let start = |file: String| Some(Place { file, line: 1 });
        let place = match (error, options.files.as_slice()) {
            (LoadError::Malformed { place, .. }, _) => Some(place.clone()),
            (
                LoadError::Unreadable { path, .. }
                | LoadError::UnknownLanguage(path)
                | LoadError::NoPolicyFile(path),
                _,
            ) => start(path.clone()),
            (_, [path]) => start(files::display_name(path)),
            _ => None,
        };
        let fault = Fault { message, place };
        if self.coverage.faults.last() != Some(&fault) {
            self.coverage.faults.push(fault);
        }
    }

    /// The policy that the flags alone make.
    fn unnamed(&mut self, flags: Options, met: Option<&Path>) {
        let subject = Subject {
            flags: flags.clone(),
            ..Subject::default()
        };
        self.policy(&flags, subject, met);
    }

    fn folder(&mut self, folder: &Path, exclusions: &Gitignore, flags: &Options) {
        let exclusions = exclusions.clone();
        let mut walk = ignore::WalkBuilder::new(folder);
        // Only what is committed may count, or CI and a laptop would lint different files.
        walk.require_git(false)
            .hidden(false)
            .git_global(false)
            .git_exclude(false)
            .ignore(false);
        walk.sort_by_file_path(Path::cmp)
            .filter_entry(move |entry| {
                let path = paths::absolute(entry.path());
                let is_below = path.starts_with(exclusions.path()) && !exclusions.is_empty();
                let is_excluded = is_below
                    && exclusions
                        .matched_path_or_any_parents(&path, path.is_dir())
                        .is_ignore();
                !is_excluded && entry.file_name() != ".git"
            });
        for entry in walk.build() {
            let path = match &entry {
                Ok(entry) if entry.path().is_file() => entry.path(),
                Ok(entry) => {
                    if entry.path_is_symlink() && entry.depth() > 0 {
                        self.coverage
                            .skipped
                            .insert(files::display_name(entry.path()));
                    }
                    continue;
                }
                Err(error) => {
                    let (message, place) = (error.to_string(), None);
                    self.coverage.faults.push(Fault { message, place });
                    continue;
                }
            };
            let path = path.strip_prefix(".").unwrap_or(path);
            self.unnamed(fragment(path, flags), Some(path));
        }
    }
}
