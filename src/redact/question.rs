//! What is asked of a policy, and what must stay of the answer.

use std::mem::{Discriminant, discriminant};

use super::settings::{Rename, value};
use super::vocabulary::Vocabulary;
use crate::broker::Policy;
use crate::broker::log::{Diagnosis, LoggedRequest, Programs, Trial};
use crate::model::{Decision, Detail, Name, Outcome, Request};
use crate::source::{FileId, Span};

#[derive(Default)]
pub(crate) struct Question {
    /// Normalized.
    pub requests: Vec<Request>,
    pub records: Vec<LoggedRequest>,
}

/// A place that does not rest on a file's name, or on the length of its lines.
pub(super) type Line = (FileId, usize);

pub(super) fn line_of(policy: &Policy, span: Span) -> Line {
    let file = policy.sources.file(span.file);
    (span.file, file.line_of(span.range().start))
}

impl Question {
    /// Its requests are those that the records are known to be about.
    pub fn of_log(records: Vec<LoggedRequest>, policy: &Policy) -> Self {
        let subject = |record| Trial::of(record, policy).subject().cloned();
        let requests = records.iter().filter_map(subject).collect();
        Self { requests, records }
    }

    pub(super) fn every_request(&self) -> impl Iterator<Item = &Request> {
        let logged = self.records.iter().flat_map(LoggedRequest::requests);
        self.requests.iter().chain(logged)
    }

    pub(super) fn renamed(&self, vocabulary: &Vocabulary, rename: Rename<'_>) -> Self {
        let mut renamed = Self::default();
        for request in &self.requests {
            (renamed.requests).push(renamed_request(request, vocabulary, rename));
        }
        for record in &self.records {
            let request = renamed_request(&record.request, vocabulary, rename);
            let clue =
                |(key, text): &(&'static str, String)| (*key, value(key, text, vocabulary, rename));
            let clues = record.clues.iter().map(clue).collect();
            // A sentence cannot be replaced word by word.
            let is_unchanged = request == record.request && clues == record.clues;
            renamed.records.push(LoggedRequest {
                remark: record.remark.clone().filter(|_| is_unchanged),
                other_qmgr: record.other_qmgr.as_deref().map(&mut *rename),
                missing: record.missing.clone(),
                others: (record.others).map(|other| renamed_request(other, vocabulary, rename)),
                // These are not needed to explain a verdict.
                programs: Programs::default(),
                asides: Vec::new(),
                request,
                clues,
                ..*record
            });
        }
        renamed
    }

    /// All of the answers that redaction must not change. `rename` is applied to the ids in them.
    pub(super) fn answers(&self, policy: &Policy, rename: Rename<'_>) -> Option<Answers> {
        let mut answers = Answers::default();
        for request in &self.requests {
            let outcome = policy.decide(request, Detail::Reason).ok()?;
            answers.verdicts.push(Answer::of(policy, &outcome, rename));
            for related in policy.system().related(request) {
                let outcome = policy.decide(&related.request, Detail::Verdict).ok();
                answers.related.push(outcome.map(|it| it.decision));
            }
        }
        for record in &self.records {
            let trial = Trial::of(record, policy);
            (answers.verdicts).push(Answer::of(policy, &trial.outcome(policy), rename));
            let diagnosis = record.diagnose(policy).as_ref().map(discriminant);
            answers.causes.push((diagnosis, trial.overcome_by(policy)));
        }
        Some(answers)
    }
}

fn renamed_request(request: &Request, vocabulary: &Vocabulary, rename: Rename<'_>) -> Request {
    let mut renamed = request.clone();
    let optional = [&mut renamed.uid, &mut renamed.channel]
        .into_iter()
        .flatten();
    let groups = renamed.groups.iter_mut().flatten();
    for name in optional
        .chain(groups)
        .chain([&mut renamed.user, &mut renamed.name])
    {
        *name = rename(name).into();
    }
    for (key, text) in &mut renamed.props {
        *text = value(key, text, vocabulary, rename).into();
    }
    renamed.host = (request.host).and_then(|host| rename(&host.to_string()).parse().ok());
    renamed
}

#[derive(Default, PartialEq)]
pub(super) struct Answers {
    verdicts: Vec<Answer>,
    related: Vec<Option<Decision>>,
    causes: Vec<(Option<Discriminant<Diagnosis>>, Option<&'static str>)>,
}

#[derive(PartialEq)]
struct Answer {
    decision: Decision,
    logged: bool,
    runs_as: Option<Name>,
    rule: Option<Line>,
    doubts: Vec<Option<Line>>,
    assumptions: usize,
}

impl Answer {
    fn of(policy: &Policy, outcome: &Outcome, rename: Rename<'_>) -> Self {
        let line = |span: Option<Span>| span.map(|span| line_of(policy, span));
        Self {
            decision: outcome.decision,
            logged: outcome.logged,
            runs_as: outcome.runs_as.as_deref().map(|id| rename(id).into()),
            rule: line(outcome.rule),
            assumptions: outcome.story.assumptions.len(),
            doubts: Vec::from_iter(outcome.doubts.iter().map(|doubt| line(doubt.origin))),
        }
    }
}
