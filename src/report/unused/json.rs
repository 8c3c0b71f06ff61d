//! The answer of `unused`, for scripts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Report;
use super::coverage::Coverage;
use crate::broker::fix::NoFix;
use crate::broker::log::Evidence;
use crate::broker::usage::{Grant, Standing};
use crate::model::Unread;
use crate::report::fix::FixJson;
use crate::source::Place;

#[derive(Serialize)]
pub(crate) struct UnusedJson<'a> {
    complete: bool,
    evidence: EvidenceJson<'a>,
    grants: Vec<GrantJson<'a>>,
    denied: Vec<String>,
    change: Option<FixJson<'a>>,
    no_change: Option<&'a str>,
    unread: Vec<Unread>,
}

#[derive(Serialize)]
struct EvidenceJson<'a> {
    files: &'a [String],
    kinds: BTreeSet<Evidence>,
    uses: usize,
    first: Option<String>,
    last: Option<String>,
    users: BTreeSet<&'a str>,
    programs: BTreeSet<&'a str>,
    more_programs: bool,
    limits: Vec<&'static str>,
    assumptions: &'a [&'static str],
    passed_over: &'a BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
struct GrantJson<'a> {
    holder: &'a str,
    authority: &'a str,
    object: &'a str,
    rule: Place,
    standing: &'static str,
    reason: Option<&'static str>,
    /// The first that leaves it undecided.
    record: Option<Place>,
}

impl<'a> Report<'a> {
    pub fn json(&self) -> UnusedJson<'a> {
        let (policy, log, survey) = (self.policy, self.log, self.survey);
        let coverage = Coverage::of(log, survey);
        let listed = policy.unread.listed().into_iter().chain(&survey.unread);
        let of_policy = BTreeSet::from_iter(listed).into_iter().cloned();
        let made = self.tighter.and_then(|it| it.as_ref().ok());
        UnusedJson {
            complete: survey.is_complete(),
            evidence: EvidenceJson {
                files: &log.files,
                uses: coverage.records,
                first: coverage.period.map(|period| period.first.to_string()),
                last: coverage.period.map(|period| period.last.to_string()),
                limits: coverage.limits(),
                kinds: coverage.kinds,
                users: coverage.users,
                programs: coverage.programs,
                more_programs: coverage.has_more_programs,
                assumptions: &log.assumptions,
                passed_over: &log.passed_over,
            },
            grants: survey.grants.iter().map(|it| self.grant(it)).collect(),
            denied: self.denied(),
            change: made.map(|made| FixJson::new(policy, made)),
            no_change: (self.tighter.and_then(|it| it.as_ref().err()))
                .map(|NoFix(why)| why.as_str()),
            unread: of_policy
                .chain(log.unread.iter().map(|it| log.listed(it)))
                .collect(),
        }
    }

    fn grant(&self, (grant, standing): &'a (Grant, Standing)) -> GrantJson<'a> {
        let (standing, reason, at) = match *standing {
            Standing::Used => ("used", None, None),
            Standing::Unused => ("unused", None, None),
            Standing::Unseen => ("holder-not-seen", None, None),
            Standing::Undecided(why, at) => ("undecided", Some(why), at),
            Standing::Unobservable(why) => ("not-observable", Some(why), None),
        };
        GrantJson {
            holder: &grant.holder,
            authority: &grant.authority,
            object: &grant.object,
            rule: self.policy.sources.place(grant.rule),
            standing,
            reason,
            record: at.map(|(file, line)| Place {
                file: self.log.file(file).to_owned(),
                line,
            }),
        }
    }
}
