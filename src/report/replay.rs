//! The refusals of a log, each beside what the files say.

mod stock;

use serde_json::{Value, json};

pub(crate) use self::stock::{
    closing, nothing_found, passed_over, summary, unread_json, unread_line, unread_outcome,
};
use super::explain::Explanation;
use super::layout::{self, Markup, joined};
use super::verdict::{self, VerdictJson};
use super::{command, escape};
use crate::broker::Policy;
use crate::broker::log::{Diagnosis, Evidence, Lack, LoggedRequest, Period, Trial};
use crate::model::{Decision, Outcome, Request};

const DISAGREEMENT: &str = "The log says deny, but the files say allow. Likely causes";

pub(crate) struct Replayed<'a> {
    pub entry: &'a LoggedRequest,
    pub trial: Trial,
    pub outcome: Outcome,
    /// What lets the operation through all the same, so that it needs no fix.
    pub overcome_by: Option<&'static str>,
    pub diagnosis: Option<Diagnosis>,
    /// `None` if the record says too little.
    pub explanation: Option<Explanation>,
}

/// What the record lacks, as a clause.
pub(crate) fn lacking(entry: &LoggedRequest) -> Option<String> {
    let fields: Vec<_> = entry.missing.iter().map(|lack| lack.what).collect();
    let (last, others) = fields.split_last()?;
    Some(match others {
        [] => format!("the record does not give {last}"),
        _ => format!("the record does not give {} or {last}", others.join(", ")),
    })
}

impl Replayed<'_> {
    fn title(&self) -> String {
        let (id, line) = (&self.entry.id, self.entry.line);
        match self.entry.count {
            1 => format!("{id} on line {line}"),
            count => format!("{id}, {count} times from line {line}"),
        }
    }

    /// The programs and the time. A message has its time beside it, for whoever pasted it.
    fn circumstances(&self) -> Option<String> {
        let entry = self.entry;
        let is_message = matches!(entry.evidence, Evidence::Log | Evidence::Report);
        let programs = entry
            .programs
            .listed()
            .map(|names| format!("Program {names}"));
        let parts = Vec::from_iter(
            programs
                .into_iter()
                .chain(entry.period.map(|it| it.to_string())),
        );
        (!parts.is_empty() && (!is_message || entry.is_failed_login))
            .then(|| layout::sentence(&parts.join(", ")))
    }

    fn cause(&self) -> Option<&String> {
        match &self.diagnosis {
            Some(Diagnosis::Cause(cause)) => Some(cause),
            _ => None,
        }
    }

    fn is_disputed(&self) -> bool {
        (self.entry.decision, self.outcome.decision) == (Some(Decision::Deny), Decision::Allow)
    }

    /// The cause that the record shows, and why else the live system may have refused what the files allow.
    fn causes(&self, policy: &Policy) -> Vec<String> {
        let mut causes = Vec::from_iter(self.cause().cloned());
        if self.is_disputed() {
            causes.extend(self.entry.changed.map(|changed| {
                let (time, line) = (Period::at(changed.time), changed.line);
                format!(
                    "a rule for this object was changed after the refusal, at {time} (line {line})"
                )
            }));
            causes.push("the files are out of date: they differ from the rules that were live when the record was written".to_owned());
            causes.extend(self.entry.likely_causes(policy));
        }
        causes
    }

    fn remarks(&self, policy: &Policy) -> Vec<String> {
        let harmless = |what| {
            format!("this violation need not be a refusal: MQ goes on to {what}, which allow it")
        };
        let mut remarks = Vec::from_iter(self.overcome_by.map(harmless));
        remarks.extend(self.entry.other_qmgr.iter().map(|other| {
            format!("the record is from queue manager {other}, but the files are about another")
        }));
        if let Some(remark) = &self.entry.remark {
            remarks.push(format!("the log says that {remark}"));
        }
        // Where the cause is known, more of the request would lead nowhere.
        let is_settled =
            self.entry.evidence == Evidence::Event && matches!(self.trial, Trial::Settled(_));
        remarks.extend(lacking(self.entry).filter(|_| self.cause().is_none() && !is_settled));
        remarks.extend(policy.replay().remarks(self.entry));
        if let Trial::AllOf(tried) = &self.trial {
            let asked = self.trial.outcome(policy).story.reason;
            remarks.push(format!(
                "the record lists what was asked, not what was missing: {asked}"
            ));
            if tried.iter().filter(|(_, it)| *it == Decision::Deny).count() > 1 {
                remarks.push(
                    "the first is explained here; `authz grant --log` takes them all".to_owned(),
                );
            }
        }
        if let Some(object_type) = self.entry.assumed_type(policy) {
            remarks.push(format!("the object is taken to be a {object_type}"));
        }
        if let (Trial::OneOf(_), Some(only)) = (&self.trial, &self.explanation) {
            remarks.push(format!(
                "the files allow all that it could be about but `{}`",
                only.request.action
            ));
        }
        Vec::from_iter(remarks.iter().map(|remark| layout::sentence(remark)))
    }

    /// For a record that says too little: what it does say, and how to ask in full.
    fn stated(&self, markup: Markup) -> String {
        let request = &self.entry.request;
        let who = match self.entry.lacks(Lack::USER) {
            true => "a user".to_owned(),
            false => request.who(),
        };
        let what = [&request.action, &request.object_type, &request.name].map(|word| word.as_str());
        let what = joined(what.into_iter().filter(|word| !word.is_empty()), " ");
        let claim = match (self.entry.is_failed_login, request.host) {
            (true, _) => format!("{who} failed the password check"),
            _ if what.is_empty() => format!("{who} was refused"),
            (_, Some(host))
                if self.entry.evidence == Evidence::Event && self.entry.lacks(Lack::NAME) =>
            {
                format!("a caller from {host} was refused")
            }
            _ => format!("{who} was refused: {what}"),
        };
        let mut text = verdict::with_reason(markup, &self.outcome, &claim);
        if let Trial::OneOf(tried) = &self.trial
            && let Some((example, _)) = tried
                .iter()
                .find(|(_, decision)| *decision != Decision::Allow)
        {
            text += &markup.paragraph(&format!(
                "For the reasons and a fix, put one request in place of `--log`: {}",
                command::request(example)
            ));
        }
        text
    }

    pub fn render(&self, policy: &Policy, markup: Markup, verbose: bool) -> String {
        let (title, causes) = (self.title(), self.causes(policy));
        let lead = if self.is_disputed() {
            DISAGREEMENT
        } else {
            "Cause"
        };
        let causes = markup.list(lead, &causes);
        let seen = self
            .circumstances()
            .map_or(String::new(), |it| markup.paragraph(&it));
        let mut text = match markup {
            Markup::Text => {
                layout::heading(&format!("== {title}")) + &seen + causes.trim_start_matches('\n')
            }
            Markup::Markdown => format!("\n## {}\n{seen}{causes}", escape::markdown(&title)),
        };
        text.extend(
            self.remarks(policy)
                .iter()
                .map(|remark| markup.paragraph(remark)),
        );
        text.push('\n');
        match &self.explanation {
            Some(explanation) => text + &explanation.render(policy, markup, verbose),
            None => text + &self.stated(markup),
        }
    }

    /// The keys of `explain --format json`, and those about the record.
    pub fn json(&self, policy: &Policy) -> serde_json::Result<Value> {
        let mut value = match &self.explanation {
            Some(explanation) => serde_json::to_value(explanation.json(policy))?,
            None => serde_json::to_value(VerdictJson::new(&policy.sources, &self.outcome))?,
        };
        let missing: Vec<&str> = self.entry.missing.iter().map(|lack| lack.key).collect();
        let mut request = serde_json::to_value(&self.entry.request)?;
        if let Some(fields) = request.as_object_mut() {
            fields.retain(|key, _| !missing.contains(&key.as_str()));
        }
        if let Some(fields) = value.as_object_mut() {
            fields.entry("request").or_insert(request);
            fields.entry("steps").or_insert(json!([]));
            fields
                .entry("unread")
                .or_insert(json!(policy.unread.listed()));
            let (period, programs) = (self.entry.period, &self.entry.programs.names);
            let asked = match &self.trial {
                Trial::AllOf(tried) => tried.as_slice(),
                _ => &[],
            };
            let each = |(request, decision): &(Request, Decision)| json!({ "request": request, "decision": decision });
            let about = [
                ("evidence", json!(self.entry.evidence)),
                ("first", json!(period.map(|it| it.first.to_string()))),
                ("last", json!(period.map(|it| it.last.to_string()))),
                (
                    "programs",
                    json!(Vec::from_iter(programs.iter().map(|it| it.as_str()))),
                ),
                ("asked", json!(Vec::from_iter(asked.iter().map(each)))),
                ("count", json!(self.entry.count)),
                ("line", json!(self.entry.line)),
                ("message", json!(self.entry.id)),
                ("log_decision", json!(self.entry.decision)),
                ("missing", json!(missing)),
                ("remarks", json!(self.remarks(policy))),
                ("causes", json!(self.causes(policy))),
            ];
            fields.extend(about.map(|(key, value)| (key.to_owned(), value)));
        }
        Ok(value)
    }
}
