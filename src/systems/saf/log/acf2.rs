//! ACF2's ACF04056, and the records of its ACFRPTRV report.

use crate::broker::log::fields::{after, filled, unquoted, word_after};
use crate::broker::log::splitter::{Mark, Message, Splitter};
use crate::broker::log::{Check, Reader, Record};

const UID_COLUMNS: usize = 24;
/// How far below its first line the rest of a report's record may stand, past a page heading.
const MOST_LINES: usize = 16;

#[derive(Default)]
pub(super) struct Log {
    splitter: Splitter,
    report: Option<Reported>,
}

/// A record of the report, as far as it has been read.
struct Reported {
    line: usize,
    /// Where its first line starts, and so where the UID does.
    margin: usize,
    has_disposition: bool,
    check: Check,
}

impl Reader for Log {
    fn line(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        records.extend(
            self.splitter
                .line(number, line, mark)
                .iter()
                .filter_map(violation),
        );
        let line = unquoted(line).replace('\u{a0}', " ");
        if let Some(next) = Reported::start(number, &line) {
            records.extend(self.report.replace(next).map(Reported::record));
        } else if let Some(report) = self
            .report
            .as_mut()
            .filter(|own| number <= own.line + MOST_LINES)
        {
            report.read(&line);
        }
    }

    fn end(&mut self, records: &mut Vec<Record>) {
        records.extend(self.splitter.end(mark).iter().filter_map(violation));
        records.extend(self.report.take().map(Reported::record));
    }
}

fn mark(_: &str, rest: &str) -> Option<Mark> {
    rest.starts_with("ACCESS TO RESOURCE ")
        .then_some(Mark::Text)
}

/// `MQQ` of `RMQQ`, whose first letter is the storage class.
fn type_code(written: &str) -> &str {
    written
        .strip_prefix('R')
        .filter(|code| code.len() == 3)
        .unwrap_or(written)
}

fn violation(message: &Message) -> Option<Record> {
    let text = message.text.split("AUTHORIZED").next()?;
    let mut check = Check {
        name: filled(word_after(text, "RESOURCE ")),
        user: filled(word_after(text, " BY ")),
        ..Check::refused(None, Some("resource"))
    };
    check.set("type", Some(type_code(word_after(text, " TYPE ")?)));
    Some(Record {
        line: message.line,
        id: "ACF04056",
        event: check.into(),
    })
}

/// `RMQQ-MQP1.PAY.IN` as its type and its name.
fn resource(word: &str) -> Option<(&str, &str)> {
    let (code, name) = word.split_once('-')?;
    (code.len() == 4 && code.starts_with('R') && !name.is_empty()).then(|| (type_code(code), name))
}

/// `yy.ddd`.
fn day(word: &str) -> Option<(i16, i16)> {
    let (year, day) = word
        .split_once('.')
        .filter(|(year, day)| year.len() == 2 && day.len() == 3)?;
    let year: i16 = year.parse().ok()?;
    Some((
        year + if year < 70 { 2000 } else { 1900 },
        day.parse().ok()?,
    ))
}

impl Reported {
    fn start(number: usize, line: &str) -> Option<Self> {
        let verdict = line
            .split_whitespace()
            .find(|word| ["*VIO", "VIO", "LOG", "TRC"].contains(word))?;
        let (word, (code, name)) = line
            .split_whitespace()
            .find_map(|word| Some((word, resource(word)?)))?;
        let mut check = Check {
            allowed: (verdict != "TRC").then_some(verdict == "LOG"),
            name: Some(name.to_owned()),
            ..Check::refused(None, Some("resource"))
        };
        check.set("type", Some(code));
        let mut report = Self {
            line: number,
            margin: line.find(word)?,
            has_disposition: false,
            check,
        };
        report.read(line);
        Some(report)
    }

    fn read(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().collect();
        if let Some(name) = after(line, "RESOURCE NAME:") {
            self.check.name = filled(Some(name.trim())).or(self.check.name.take());
            return;
        }
        // The date is followed by the month and day, the time, the job and the logonid.
        if let Some(at) = words
            .iter()
            .position(|word| day(word).is_some())
            .filter(|_| self.check.day.is_none())
        {
            self.check.day = words.get(at).copied().and_then(day);
            self.check.user = filled(words.get(at + 4).copied());
        }
        if !self.has_disposition
            && let Some(disposition) = words
                .iter()
                .find(|word| ["RULE", "NO-RULE", "NO-REC"].contains(word))
        {
            self.has_disposition = true;
            self.disposition(line, disposition);
        }
        let services = [
            ("READ", "read"),
            ("UPDT", "update"),
            ("ADD", "add"),
            ("DEL", "delete"),
            ("EXEC", "execute"),
        ];
        // A mail may have wrapped the service onto a line of its own.
        if self.has_disposition
            && self.check.actions.is_empty()
            && (words.len() == 1 || line.contains("RULE") || line.contains("NO-REC"))
        {
            let service = services.iter().find(|(word, _)| words.last() == Some(word));
            self.check
                .actions
                .extend(service.map(|(_, action)| (*action).to_owned()));
        }
    }

    fn disposition(&mut self, line: &str, disposition: &str) {
        let meaning = match disposition {
            "NO-REC" => "ACF2 found no rule set",
            "NO-RULE" => "ACF2 found a rule set, but no entry that matched",
            _ => "an entry of a rule set decided",
        };
        self.check.remark = Some(meaning.to_owned());
        // A UID may hold blanks, so it is cut by column. That fails where the blanks were squeezed.
        let columns = line
            .get(self.margin..)
            .and_then(|rest| rest.split_at_checked(UID_COLUMNS));
        let is_whole = |(_, rest): &(&str, &str)| {
            let fields = rest.split_whitespace().position(|word| word == disposition);
            rest.starts_with(' ')
                && line.contains("  ")
                && fields.is_some_and(|count| (2..=3).contains(&count))
        };
        let (uid, rest) = match columns.filter(is_whole) {
            Some((uid, rest)) => (uid.trim_end(), rest),
            None if line.split_whitespace().position(|word| word == disposition) == Some(4) => {
                line.trim_start().split_once(' ').unwrap_or_default()
            }
            None => return,
        };
        self.check.uid = filled(Some(uid));
        let has_source = rest.split_whitespace().nth(3) == Some(disposition);
        self.check.set(
            "source",
            rest.split_whitespace().next().filter(|_| has_source),
        );
    }

    fn record(self) -> Record {
        Record {
            line: self.line,
            id: "ACFRPTRV",
            event: self.check.into(),
        }
    }
}
