//! Turns many verdicts, by one fix on top of another.

use foldhash::HashMap;

use super::{Bystanders, Fate, Item, Proposal, Subject, media};
use crate::analysis::distinct;
use crate::broker::Policy;
use crate::broker::fix::{Fix, Goal, Manner, Medium, NoFix, least};
use crate::model::{Decision, Detail, Name, Request};

pub(super) struct Task<'a> {
    pub policy: &'a Policy,
    pub wanted: Decision,
    /// Requests that the change may not open.
    pub forbidden: &'a [Request],
    pub typed: &'a [Name],
    pub medium: Option<Medium>,
}

/// What a fix must do to each verdict of its batch.
#[derive(Clone, Copy)]
enum Demand {
    Turn,
    /// Turn it, or at least leave it open. That is printed, and said not to be proven.
    Loosen,
    /// Nothing yet, since a second fix follows.
    Nothing,
}

struct Progress<'a> {
    task: &'a Task<'a>,
    medium: Medium,
    /// All fixes so far, as one. Its `diff` is that of the last.
    made: Option<Fix>,
    count: usize,
    refusals: HashMap<Request, NoFix>,
}

impl Task<'_> {
    pub fn propose(&self, subjects: Vec<Subject>) -> Proposal {
        let requests = Vec::from_iter(subjects.iter().filter_map(Subject::request));
        let mut best: Option<(usize, Progress<'_>)> = None;
        for medium in media(self.policy, self.medium) {
            let progress = self.run(medium, &requests);
            let unmet = progress.pending(requests.iter().copied().cloned()).len();
            if best.as_ref().is_none_or(|(least, _)| unmet < *least) {
                best = Some((unmet, progress));
            }
            if unmet == 0 {
                break;
            }
        }
        let Some((_, progress)) = best else {
            return Proposal::default();
        };
        let fates = Vec::from_iter(requests.iter().map(|request| progress.fate(request)));
        let assumptions = assumptions(progress.current(), &requests);
        let remarks = distinct(
            requests
                .iter()
                .filter_map(|it| self.policy.broker.query_name(it)),
        );
        let mut fix = progress.made;
        if let Some(fix) = fix.as_mut().filter(|_| progress.count > 1) {
            fix.diff = self.policy.diff(&fix.after);
        }
        let bystanders = fix.as_ref().map(|fix| {
            let askers = Vec::from_iter(requests.iter().map(|request| &request.user));
            Bystanders::of(self.policy, fix, &askers)
        });
        let item = |(subject, fate)| Item { subject, fate };
        Proposal {
            bystanders: bystanders.unwrap_or_default(),
            items: subjects.into_iter().zip(fates).map(item).collect(),
            assumptions,
            remarks,
            fix,
            ..Proposal::default()
        }
    }

    fn run(&self, medium: Medium, requests: &[&Request]) -> Progress<'_> {
        let mut progress = Progress {
            task: self,
            medium,
            made: None,
            count: 0,
            refusals: HashMap::default(),
        };
        let pending = progress.pending(requests.iter().copied().cloned());
        for batch in self.policy.broker.batches(pending, self.wanted) {
            progress.turn(batch);
        }
        progress
    }
}

impl Progress<'_> {
    fn current(&self) -> &Policy {
        self.made
            .as_ref()
            .map_or(self.task.policy, |fix| &fix.after)
    }

    fn pending(&self, requests: impl Iterator<Item = Request>) -> Vec<Request> {
        let is_unmet =
            |request: &Request| self.current().verdict_as_read(request) != self.task.wanted;
        requests.filter(is_unmet).collect()
    }

    fn turn(&mut self, batch: Vec<Request>) {
        let batch = self.pending(batch.into_iter());
        if batch.is_empty() {
            return;
        }
        let current = self.current();
        let found = self.fix(current, &batch, Demand::Turn).or_else(|why| {
            let loosened = self.fix(current, &batch, Demand::Loosen);
            loosened.or_else(|_| self.in_two_steps(&batch).ok_or(why))
        });
        match (found, batch.as_slice()) {
            (Ok(fix), _) => {
                self.made = Some(joined(self.made.take(), fix));
                self.count += 1;
            }
            (Err(why), [only]) => drop(self.refusals.insert(only.clone(), why)),
            (Err(_), _) => self.split(batch),
        }
    }

    /// Those that no rule can carry spoil a batch. The rest still go together.
    fn split(&mut self, batch: Vec<Request>) {
        let (current, size) = (self.current(), batch.len());
        let has_candidates = |request: &Request| {
            let outcome = current.decide_as_read(request, Detail::Trace);
            outcome.is_ok_and(|outcome| {
                let goal = Goal::new(current, request, &outcome, self.task.wanted);
                current.broker.candidates(&goal).is_ok()
            })
        };
        let (mut fit, mut alone): (Vec<_>, _) = batch.into_iter().partition(has_candidates);
        match fit.len() < size {
            true => self.turn(fit),
            false => alone.append(&mut fit),
        }
        alone.into_iter().for_each(|one| self.turn(vec![one]));
    }

    /// A client may have to be let in before it can be given authority.
    fn in_two_steps(&self, batch: &[Request]) -> Option<Fix> {
        let before = self.current();
        let first = self.fix(before, batch, Demand::Nothing).ok()?;
        let second = self.fix(&first.after, batch, Demand::Turn).ok()?;
        let mut both = joined(Some(first), second);
        both.diff = before.diff(&both.after);
        Some(both)
    }

    fn fix(&self, policy: &Policy, batch: &[Request], demand: Demand) -> Result<Fix, NoFix> {
        let wanted = self.task.wanted;
        let nothing = || NoFix("nothing is asked".to_owned());
        let (request, along) = batch.split_first().ok_or_else(nothing)?;
        let outcome = policy.decide_as_read(request, Detail::Trace);
        let outcome = outcome.map_err(|error| NoFix(error.0))?;
        let is_met =
            |after: &Policy, request: &Request| match (after.verdict_as_read(request), demand) {
                (_, Demand::Nothing) => true,
                (Decision::Unknown, Demand::Loosen) => {
                    policy.verdict_as_read(request) != Decision::Unknown
                }
                (decision, _) => decision == wanted,
            };
        let shortfall = |after: &Policy| {
            let unmet = batch.iter().find(|request| !is_met(after, request))?;
            Some(reason(after, unmet))
        };
        let attempt = |manner| {
            let goal = Goal {
                along,
                manner,
                typed: self.task.typed,
                ..Goal::new(policy, request, &outcome, wanted)
            };
            self.respecting_denials(least(&goal, Some(self.medium), &shortfall)?)
        };
        match wanted {
            Decision::Allow => attempt(Manner::ByHabit).or_else(|_| attempt(Manner::InLanguage)),
            _ => attempt(Manner::InLanguage),
        }
    }

    fn respecting_denials(&self, fix: Fix) -> Result<Fix, NoFix> {
        let is_opened = |request: &&Request| {
            ![Decision::Deny, self.task.policy.verdict_as_read(request)]
                .contains(&fix.after.verdict_as_read(request))
        };
        let Some(opened) = self.task.forbidden.iter().find(is_opened) else {
            return Ok(fix);
        };
        Err(NoFix(format!(
            "to {} would let {} {}, which is expected to be denied",
            fix.change.summary(),
            opened.who(),
            fix.after.system().describe(opened)
        )))
    }

    fn fate(&self, request: &Request) -> Fate {
        let (before, after, wanted) = (self.task.policy, self.current(), self.task.wanted);
        let last = match after.decide(request, Detail::Reason) {
            Ok(outcome) => outcome,
            Err(error) => return Fate::Refused(error.0),
        };
        match (after.verdict_as_read(request), last.decision) {
            (_, decision) if decision == wanted && before.verdict_as_read(request) == wanted => {
                Fate::AlreadySo
            }
            (_, decision) if decision == wanted => Fate::Changed,
            (read, _) if [wanted, Decision::Unknown].contains(&read) => {
                Fate::Open(last.story.reason)
            }
            _ => Fate::Refused(match self.refusals.get(request) {
                Some(NoFix(why)) => why.clone(),
                None => last.story.reason,
            }),
        }
    }
}

fn assumptions(policy: &Policy, requests: &[&Request]) -> Vec<String> {
    let traces = requests
        .iter()
        .filter_map(|it| policy.decide_as_read(it, Detail::Trace).ok());
    distinct(traces.flat_map(|outcome| outcome.story.assumptions))
}

fn reason(policy: &Policy, request: &Request) -> String {
    match policy.decide_as_read(request, Detail::Reason) {
        Ok(outcome) => outcome.story.reason,
        Err(error) => error.0,
    }
}

/// `next` was made on top of `earlier`, so only the texts of its `after` tell the edits of both.
pub(super) fn joined(earlier: Option<Fix>, next: Fix) -> Fix {
    let Some(Fix {
        change,
        mut caveats,
        ..
    }) = earlier
    else {
        return next;
    };
    caveats.retain(|caveat| !next.caveats.contains(caveat));
    caveats.extend(next.caveats);
    let mut change = change.and(next.change);
    change.edits = None;
    Fix {
        change,
        caveats,
        ..next
    }
}
