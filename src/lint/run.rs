//! Many policies to one report, in which one cause gives one finding.

mod across;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

pub(crate) use self::across::Asked;
use super::baseline::{self, Baseline, Identity};
use super::general::{MALFORMED_IGNORE, UNUSED_IGNORE};
use super::ignores::Ignores;
use super::statement::Statements;
use super::{Finding, Rule, Severity, contradictions, paths};
use crate::broker::Policy;
use crate::load::Options;
use crate::model::Unread;
use crate::source::{FileId, Sources, Span};

/// The severities that `authz.toml` gives. `None` turns a rule off.
pub(crate) type Levels = BTreeMap<&'static str, Option<Severity>>;

/// A policy that was linted, as `authz check` would name it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subject {
    /// Its name in `authz.toml`.
    pub name: Option<String>,
    /// The flags that come on top of `name`, or else all of them.
    pub flags: Options,
    /// `authz check` would answer nothing until a refused statement is mended.
    pub is_refused: bool,
}

impl Subject {
    /// A witness must be asked of the policy as it was linted: without the refused statements.
    pub fn as_linted(&self, policy: &Policy, options: &Options) -> Self {
        let is_refused = |keep_going| {
            let options = Options {
                keep_going,
                strict: options.strict && self.name.is_some(),
                ..Options::default()
            };
            options.first_fatal(policy).is_some()
        };
        let mut subject = self.clone();
        subject.is_refused = is_refused(true);
        subject.flags.keep_going |= !subject.is_refused && is_refused(options.keep_going);
        subject
    }
}

#[derive(Debug)]
pub(crate) struct Reported {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Its spans are those of [`Report::sources`].
    pub finding: Finding,
    /// The policies that have it. The witness is for the first.
    pub subjects: Vec<Arc<Subject>>,
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    /// Each file once, however many policies share it.
    pub sources: Sources,
    /// By file name, place and rule.
    pub findings: Vec<Reported>,
    pub files_read: usize,
    pub files_skipped: usize,
    pub ignored: usize,
    pub in_baseline: usize,
    /// Findings of the baseline that are no longer found.
    pub mended: usize,
    /// Of all policies, each once.
    pub unread: BTreeSet<Unread>,
    statements: Statements,
    /// The files that the rules across queue managers have seen, with no member unread.
    in_whole_estate: BTreeSet<FileId>,
}

struct LintedFile {
    ignores: Ignores,
    /// Some run saw it as part of a whole policy.
    is_in_whole: bool,
}

#[derive(Default)]
pub(crate) struct Linter {
    levels: Levels,
    report: Report,
    /// By path, and for `--with` by text. The length tells two decodings of one file apart.
    ids: BTreeMap<(PathBuf, usize), FileId>,
    files: BTreeMap<FileId, LintedFile>,
    /// What earlier policies found, and where in the report; `None` if a comment silenced it.
    seen: BTreeMap<(Span, &'static str), Vec<Option<usize>>>,
}

impl Linter {
    pub fn new(levels: Levels) -> Self {
        Self {
            levels,
            ..Self::default()
        }
    }

    pub fn lint(&mut self, policy: &Policy, subject: Subject) {
        self.record(policy, super::findings(policy), subject);
    }

    /// As [`Self::lint`] for each, on several threads. `tick` is called after each.
    pub fn lint_all(&mut self, policies: Vec<(&Policy, Subject)>, tick: impl Fn() + Sync) {
        let each = policies.par_iter().with_max_len(1);
        let found = each.map(|(policy, _)| super::findings(policy));
        let found: Vec<_> = found.inspect(|_| tick()).collect();
        for ((policy, subject), findings) in policies.into_iter().zip(found) {
            self.record(policy, findings, subject);
        }
    }

    /// Lists something that no policy stands for.
    pub fn mind_unread(&mut self, unread: Unread) {
        self.report.unread.insert(unread);
    }

    fn record(
        &mut self,
        policy: &Policy,
        mut findings: Vec<(&'static Rule, Finding)>,
        subject: Subject,
    ) {
        let ids = self.take_in(policy);
        let moved = |span: Span| {
            let id = ids.get(span.file.0 as usize);
            debug_assert!(id.is_some(), "a span lies in no file of its policy");
            id.map_or(span, |id| Span::new(*id, span.range()))
        };
        let statements = policy.diagnostics.statements.iter().copied();
        self.report.statements.add(statements.map(moved));
        self.report
            .unread
            .extend(policy.unread.listed().into_iter().cloned());
        contradictions::settle(&mut findings, |rule, finding| self.severity(rule, finding));
        for (_, finding) in &mut findings {
            finding.span = moved(finding.span);
            for (span, _) in &mut finding.labels {
                *span = moved(*span);
            }
        }
        self.enter(findings, subject);
    }

    /// The spans of these are those of the report.
    fn enter(&mut self, findings: Vec<(&'static Rule, Finding)>, subject: Subject) {
        let subject = Arc::new(subject);
        let mut by_place: BTreeMap<_, (&Rule, BTreeMap<String, Finding>)> = BTreeMap::new();
        for (rule, finding) in findings {
            if finding.is_withdrawn {
                self.is_ignored(rule, finding.span);
                continue;
            }
            let place = by_place.entry((finding.span, rule.name));
            let (_, here) = place.or_insert((rule, BTreeMap::new()));
            here.entry(finding.message.clone()).or_insert(finding);
        }
        for (place, (rule, here)) in by_place {
            // A message may name the queue manager, so between policies only the place is compared.
            let mut positions = self.seen.remove(&place).unwrap_or_default();
            for (index, finding) in here.into_values().enumerate() {
                match positions.get(index) {
                    Some(Some(position)) => self.merge(*position, rule, finding, &subject),
                    Some(None) => {}
                    None => positions.push(self.add(rule, finding, Some(&subject))),
                }
            }
            self.seen.insert(place, positions);
        }
    }

    /// The ids that the policy's files have in the report.
    fn take_in(&mut self, policy: &Policy) -> Vec<FileId> {
        let mut ids = Vec::new();
        for (own, source) in policy.sources.iter() {
            // A line of the members has a source, and is no file of the policy.
            let what_if = policy.file(own).map(|file| file.what_if);
            let path = match what_if == Some(true) {
                true => PathBuf::from(&source.text),
                false => paths::absolute(Path::new(&source.name)),
            };
            let known = self.ids.entry((path, source.text.len()));
            let id = *known.or_insert_with(|| {
                self.report.files_read += usize::from(what_if == Some(false));
                self.report.sources.add(Arc::clone(source))
            });
            let linted = self.files.entry(id).or_insert_with(|| LintedFile {
                ignores: Ignores::of(id, source),
                is_in_whole: false,
            });
            linted.is_in_whole |= !policy.settings.fragment;
            ids.push(id);
        }
        ids
    }

    fn severity(&self, rule: &Rule, finding: &Finding) -> Option<Severity> {
        match (self.levels.get(rule.name), finding.severity) {
            // What is not proven stays a note, however gravely its rule is taken.
            (Some(Some(_)), Some(Severity::Note)) => Some(Severity::Note),
            (Some(level), _) => *level,
            (None, _) => Some(rule.severity_of(finding)),
        }
    }

    /// Whether a comment silences the rule here. That comment then counts as used.
    fn is_ignored(&mut self, rule: &'static Rule, span: Span) -> bool {
        let (source, statements) = (self.report.sources.file(span.file), &self.report.statements);
        let file = self.files.get_mut(&span.file);
        file.is_some_and(|file| file.ignores.silence(rule, span, source, statements))
    }

    fn add(
        &mut self,
        rule: &'static Rule,
        finding: Finding,
        subject: Option<&Arc<Subject>>,
    ) -> Option<usize> {
        if self.is_ignored(rule, finding.span) {
            self.report.ignored += 1;
            return None;
        }
        let severity = self.severity(rule, &finding)?;
        let subjects = subject.into_iter().cloned().collect();
        self.report.findings.push(Reported {
            rule,
            severity,
            finding,
            subjects,
        });
        Some(self.report.findings.len() - 1)
    }

    /// The policy in which it is gravest speaks for all.
    fn merge(&mut self, position: usize, rule: &Rule, finding: Finding, subject: &Arc<Subject>) {
        let severity = self.severity(rule, &finding);
        let known = self.report.findings.get_mut(position);
        let (Some(known), Some(severity)) = (known, severity) else {
            return;
        };
        if severity > known.severity {
            (known.severity, known.finding) = (severity, finding);
            known.subjects.insert(0, Arc::clone(subject));
        } else {
            known.subjects.push(Arc::clone(subject));
        }
    }

    pub fn finish(mut self, files_skipped: usize) -> Report {
        let mut late = Vec::new();
        for (id, file) in &mut self.files {
            let malformed = file.ignores.malformed.drain(..);
            late.extend(malformed.map(|found| (&MALFORMED_IGNORE, found)));
            // The finding that it is meant for may need the rest of the policy.
            let severity = (!file.is_in_whole).then_some(Severity::Note);
            let has_run = |rule: &str| {
                !across::needs_estate(rule) || self.report.in_whole_estate.contains(id)
            };
            let unused = file.ignores.unused(has_run);
            late.extend(unused.map(|found| (&UNUSED_IGNORE, Finding { severity, ..found })));
        }
        for (rule, finding) in late {
            self.add(rule, finding, None);
        }
        let mut report = self.report;
        report.files_skipped = files_skipped;
        report.findings.retain(|it| !it.finding.is_withdrawn);
        report
            .findings
            .sort_by_key(|Reported { rule, finding, .. }| {
                let file = report.sources.file(finding.span.file);
                (&file.name, finding.span, rule.name)
            });
        report
    }
}

impl Report {
    /// What a baseline that lies in `folder` knows this finding by.
    pub fn identity(&self, reported: &Reported, folder: &Path) -> Identity {
        let span = reported.finding.span;
        let statement =
            baseline::statement_text(self.sources.file(span.file), span, &self.statements);
        self.identity_by(statement, reported, folder)
    }

    fn identity_by(&self, statement: String, reported: &Reported, folder: &Path) -> Identity {
        let Reported { rule, finding, .. } = reported;
        let about = (finding.asker.clone()).filter(|_| statement.contains(['$', '%']));
        let file = self.sources.file(finding.span.file);
        Identity {
            about: finding.about.clone().or(about),
            aggravated: finding.severity == Some(Severity::Error)
                && rule.severity < Severity::Error,
            file: paths::relative(folder, Path::new(&file.name)),
            rule: rule.name.to_owned(),
            statement,
        }
    }

    /// Puts this run's findings in place of those that `baseline` has for the same files.
    pub fn record_in(&self, baseline: &mut Baseline, folder: &Path) {
        let is_covered = self.covering(folder);
        baseline.retain(|it| !is_covered(it) && folder.join(&it.file).exists());
        for reported in &self.findings {
            // One that is kept although its rule has run in part must not count twice.
            baseline.take(&self.identity(reported, folder));
        }
        for reported in &self.findings {
            baseline.add(self.identity(reported, folder), 1);
        }
    }

    /// Leaves out the findings that `baseline` has accepted.
    pub fn subtract(&mut self, mut baseline: Baseline, folder: &Path) {
        let mut findings = std::mem::take(&mut self.findings);
        let all = findings.len();
        findings.retain(|reported| {
            let span = reported.finding.span;
            let marked = baseline::marked_text(self.sources.file(span.file), span);
            !baseline.take(&self.identity_by(marked, reported, folder))
        });
        findings.retain(|reported| !baseline.take(&self.identity(reported, folder)));
        self.in_baseline = all - findings.len();
        self.findings = findings;
        self.mended = baseline.left(self.covering(folder));
    }

    /// Tells whether this run would have made a finding of a baseline in `folder`, were it still there.
    fn covering(&self, folder: &Path) -> impl Fn(&Identity) -> bool + use<> {
        let mut read: BTreeMap<String, bool> = BTreeMap::new();
        for (id, file) in self.sources.iter() {
            let name = paths::relative(folder, Path::new(&file.name));
            *read.entry(name).or_default() |= self.in_whole_estate.contains(&id);
        }
        move |accepted| {
            let in_estate = read.get(&accepted.file);
            in_estate.is_some_and(|in_estate| *in_estate || !across::needs_estate(&accepted.rule))
        }
    }
}
