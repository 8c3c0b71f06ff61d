//! The answers to many requests: totals, and a table for people.

pub(crate) mod stream;

use serde::Serialize;

use super::{command, layout};
use crate::broker::Policy;
use crate::load::requests::Case;
use crate::model::{Decision, Outcome};

pub(crate) const MOST_ROWS: usize = 200;

/// The answer to one request on one queue manager.
pub(crate) struct Answer<'p> {
    pub outcome: Outcome,
    /// The policy that its rule stands in. `None` for a queue manager that cannot be read.
    pub policy: Option<&'p Policy>,
}

/// How an answer stands to what was expected, the most urgent first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    Failed,
    /// Unknown, and not expected to be.
    Unsettled,
    Held,
    /// Nothing was expected.
    Answered,
}

impl Standing {
    pub fn of(expect: Option<Decision>, decision: Decision) -> Self {
        match expect {
            Some(expected) if expected == decision => Self::Held,
            _ if decision == Decision::Unknown => Self::Unsettled,
            Some(_) => Self::Failed,
            None => Self::Answered,
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Totals {
    pub requests: usize,
    allow: usize,
    deny: usize,
    unknown: usize,
    held: usize,
    pub failed: usize,
    pub unsettled: usize,
}

impl Totals {
    pub fn add(&mut self, expect: Option<Decision>, decision: Decision) {
        self.requests += 1;
        match decision {
            Decision::Allow => self.allow += 1,
            Decision::Deny => self.deny += 1,
            Decision::Unknown => self.unknown += 1,
        }
        match Standing::of(expect, decision) {
            Standing::Failed => self.failed += 1,
            Standing::Unsettled => self.unsettled += 1,
            Standing::Held => self.held += 1,
            Standing::Answered => {}
        }
    }

    /// The answer to the run as a whole.
    fn line(&self) -> String {
        let (allow, deny, unknown) = (self.allow, self.deny, self.unknown);
        let requests = layout::count(self.requests, "request");
        let counts = format!("{requests}: {allow} allow, {deny} deny, {unknown} unknown");
        let (word, look) = match (self.failed, self.unsettled, self.held) {
            (0, 0, 0) => return counts + "\n",
            (0, 0, _) => ("PASS", Decision::Allow),
            (0, ..) => ("UNKNOWN", Decision::Unknown),
            _ => ("FAIL", Decision::Deny),
        };
        let standings = layout::tally(&[
            (self.failed, "failed"),
            (self.unsettled, "not settled"),
            (self.held, "as expected"),
        ]);
        let style = layout::decision_style(look);
        format!("{style}{word}{style:#}  {standings} ({counts})\n")
    }
}

/// The first requests of each kind, which are all that the table can show.
#[derive(Default)]
pub(crate) struct Shortlist {
    failed: Vec<Case>,
    unsettled: Vec<Case>,
    others: Vec<Case>,
}

impl Shortlist {
    pub fn offer(&mut self, case: Case, decision: Decision) {
        let list = match Standing::of(case.expect, decision) {
            Standing::Failed => &mut self.failed,
            Standing::Unsettled => &mut self.unsettled,
            Standing::Held | Standing::Answered => &mut self.others,
        };
        if list.len() < MOST_ROWS {
            list.push(case);
        }
    }

    pub fn cases(self) -> impl Iterator<Item = Case> {
        let lists = [self.failed, self.unsettled, self.others];
        lists.into_iter().flatten().take(MOST_ROWS)
    }
}

/// Totals and a table. `verbose` gives the reason for every row, and not only for a surprise.
pub(crate) fn text(totals: &Totals, rows: &[(Case, Answer<'_>)], verbose: bool) -> String {
    let has_qmgr = rows.iter().any(|(case, _)| case.request.qmgr.is_some());
    let cells = rows.iter().map(|(case, Answer { outcome, policy })| {
        let standing = Standing::of(case.expect, outcome.decision);
        let result = match standing {
            Standing::Failed => format!("FAIL: {}", outcome.decision),
            _ => outcome.decision.to_string(),
        };
        let why = match (outcome.rule.zip(*policy), case.expect) {
            (_, Some(expected)) if standing != Standing::Held => {
                format!("expected {expected}; {}", outcome.story.reason)
            }
            _ if verbose || case.count.is_some() || outcome.decision == Decision::Unknown => {
                outcome.story.reason.clone()
            }
            (Some((rule, policy)), _) => layout::short_place(&policy.sources, rule),
            (None, _) if outcome.decision == Decision::Deny => "no rule allows it".to_owned(),
            (None, _) => outcome.story.reason.clone(),
        };
        let line = match case.count {
            Some(count @ 2..) => format!("{} ({count} times)", case.line),
            _ => case.line.to_string(),
        };
        let mut request = case.request.clone();
        let qmgr = request.qmgr.take().unwrap_or_default();
        // A record of a log may give neither an action nor a type.
        let words = command::request(&request)
            .trim_end_matches("'' ''")
            .trim_end()
            .to_owned();
        let mut cells = vec![line, result, words, why];
        cells.splice(1..1, has_qmgr.then(|| qmgr.to_string()));
        cells
    });
    let mut header = vec!["line", "result", "request", "why"];
    header.splice(1..1, has_qmgr.then_some("qmgr"));
    let mut text = totals.line() + "\n" + &layout::table(&header, cells);
    if totals.requests > rows.len() {
        let more = totals.requests - rows.len();
        text += &format!("\n{more} more are not shown; `--format jsonl` prints every answer.\n");
    }
    text
}
