//! The answers of `simulate` for scripts and spreadsheets, each written as soon as it is known.

use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Standing, Totals};
use crate::load::requests::Case;
use crate::model::{Decision, Outcome, Request, Unread};
use crate::report::verdict::VerdictJson;
use crate::report::{command, escape};
use crate::source::Sources;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Form {
    JsonLines,
    Json,
    Csv,
}

pub(crate) struct Stream {
    form: Form,
    /// Each answer has the key or column `qmgr`.
    is_estate: bool,
    is_started: bool,
    buffer: Vec<u8>,
}

#[derive(Serialize)]
struct AnswerJson<'a> {
    #[serde(flatten)]
    verdict: VerdictJson<'a>,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    qmgr: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    request: &'a Request,
    expect: Option<Decision>,
    status: Standing,
    /// Only what this verdict turns on, since there may be millions of answers.
    unread: Vec<&'a Unread>,
}

#[derive(Serialize)]
struct AnswerRow {
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    qmgr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    decision: Decision,
    expect: Option<Decision>,
    status: Standing,
    user: String,
    action: String,
    r#type: String,
    name: String,
    rule: Option<String>,
    logged: bool,
    runs_as: Option<String>,
    reason: String,
    command: String,
}

impl Stream {
    pub fn new(form: Form, is_estate: bool) -> Self {
        Self {
            form,
            is_estate,
            is_started: false,
            buffer: Vec::new(),
        }
    }

    /// One answer, after whatever must precede it.
    pub fn answer(&mut self, case: &Case, answer: &Answer<'_>) -> io::Result<&[u8]> {
        let (Answer { outcome, policy }, no_sources) = (answer, Sources::default());
        let sources = policy.map_or(&no_sources, |policy| &policy.sources);
        let qmgr = case.request.qmgr.as_deref().unwrap_or_default();
        let qmgr = self.is_estate.then_some(qmgr);
        let is_first = !std::mem::replace(&mut self.is_started, true);
        self.buffer.clear();
        if self.form == Form::Csv {
            let mut builder = csv::WriterBuilder::new();
            let mut writer = builder.has_headers(is_first).from_writer(&mut self.buffer);
            writer.serialize(AnswerRow::new(sources, qmgr, case, outcome))?;
            writer.flush()?;
        } else {
            if self.form == Form::Json {
                self.buffer
                    .write_all(if is_first { b"{\"results\": [\n" } else { b"," })?;
            }
            let answer = AnswerJson {
                verdict: VerdictJson::new(sources, outcome),
                line: case.line,
                qmgr,
                count: case.count,
                request: &case.request,
                expect: case.expect,
                status: Standing::of(case.expect, outcome.decision),
                unread: policy.map_or(Vec::new(), |it| it.unread.behind(&outcome.doubts)),
            };
            serde_json::to_writer(&mut self.buffer, &answer)?;
            self.buffer.push(b'\n');
        }
        Ok(&self.buffer)
    }

    /// What follows the last answer.
    pub fn end(self, unread: &[Unread], totals: &Totals) -> io::Result<String> {
        Ok(match self.form {
            Form::Json => format!(
                "], \"totals\": {}, \"unread\": {}}}\n",
                serde_json::to_string(totals)?,
                serde_json::to_string(unread)?
            ),
            Form::JsonLines | Form::Csv => String::new(),
        })
    }
}

impl AnswerRow {
    fn new(sources: &Sources, qmgr: Option<&str>, case: &Case, outcome: &Outcome) -> Self {
        let (request, cell) = (&case.request, escape::spreadsheet);
        Self {
            line: case.line,
            qmgr: qmgr.map(cell),
            count: case.count,
            decision: outcome.decision,
            expect: case.expect,
            status: Standing::of(case.expect, outcome.decision),
            user: cell(&request.user),
            action: cell(&request.action),
            r#type: cell(&request.object_type),
            name: cell(&request.name),
            rule: outcome
                .rule
                .map(|rule| cell(&sources.place(rule).to_string())),
            logged: outcome.logged,
            runs_as: outcome.runs_as.as_deref().map(cell),
            reason: cell(&outcome.story.reason),
            command: cell(&format!("check {}", command::request(request))),
        }
    }
}
