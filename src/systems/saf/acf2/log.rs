//! ACF2's ACF04056, and the records of its ACFRPTRV report.

use jiff::civil::{Date, DateTime};

use crate::broker::log::fields::{after, before, filled, word_after};
use crate::broker::log::splitter::{Mark, Message, Splitter};
use crate::broker::log::{
    Check, Evidence, Format, Period, Reader, Record, Seen, Unreadable, unwrapped,
};
use crate::model::Name;
use crate::systems::saf::names::type_code;

pub(in crate::systems::saf) const LOG: Format = Format {
    writer: "ACF2",
    messages: "ACF04056 and the records of ACFRPTRV",
    reader: || Box::<Log>::default(),
};

/// Opens the last line of a report's record.
const WHOLE_NAME: &str = "RESOURCE NAME:";
const UID_COLUMNS: usize = 24;
/// How far below its first line the rest of a report's record may stand, past a page heading.
const MOST_LINES: usize = 16;

const DISPOSITIONS: [(&str, &str); 3] = [
    ("RULE", "an entry of a rule set decided"),
    (
        "NO-RULE",
        "ACF2 found a rule set, but no entry that matched",
    ),
    ("NO-REC", "ACF2 found no rule set"),
];

#[derive(Default)]
struct Log {
    splitter: Splitter,
    report: Option<Reported>,
}

/// A record of the report, as far as it has been read.
struct Reported {
    line: usize,
    /// Where its first line starts, and so where the UID does.
    margin: usize,
    has_disposition: bool,
    has_whole_name: bool,
    check: Check,
    seen: Seen,
}

impl Reader for Log {
    fn line(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        let messages = self.splitter.line(number, line, mark);
        records.extend(messages.iter().map(violation));
        let line = unwrapped(line).replace('\u{a0}', " ");
        if let Some(next) = Reported::start(number, &line) {
            records.extend(self.report.replace(next).map(Reported::record));
        } else if let Some(report) = &mut self.report
            && number <= report.line + MOST_LINES
            && !report.has_whole_name
        {
            report.read(&line);
        } else if line.contains(WHOLE_NAME) {
            let why = "this is the end of a record whose start is missing or not recognised";
            records.push(Record::new(number, "ACFRPTRV", Unreadable::new(why).into()));
        }
    }

    fn end(&mut self, records: &mut Vec<Record>) {
        records.extend(self.splitter.end(mark).iter().map(violation));
        records.extend(self.report.take().map(Reported::record));
    }
}

fn mark(_: &str, rest: &str) -> Option<Mark> {
    rest.starts_with("ACCESS TO RESOURCE ")
        .then_some(Mark::Text)
}

fn violation(message: &Message) -> Record {
    let record = |event| Record::new(message.line, "ACF04056", event);
    let text = before(&message.text, "AUTHORIZED");
    let Some(code) = word_after(text, " TYPE ") else {
        let unread = Unreadable {
            may_be_use: false,
            ..Unreadable::new("the message is cut short before the type of its resource")
        };
        return record(unread.into());
    };
    let mut check = Check {
        name: filled(word_after(text, "RESOURCE ")),
        user: filled(word_after(text, " BY ")),
        ..Check::refused(None, Some("resource"))
    };
    check.set("type", Some(type_code(code)));
    record(check.into())
}

/// `RMQQ-MQP1.PAY.IN` as its type and its name.
fn resource(word: &str) -> Option<(&str, &str)> {
    let (code, name) = word.split_once('-')?;
    (code.len() == 4 && code.starts_with('R') && !name.is_empty()).then(|| (type_code(code), name))
}

/// `yy.ddd`.
fn day(word: &str) -> Option<(i16, i16)> {
    let (year, day) = word.split_once('.')?;
    if year.len() != 2 || day.len() != 3 {
        return None;
    }
    let year: i16 = year.parse().ok()?;
    let century = if year < 70 { 2000 } else { 1900 };
    Some((century + year, day.parse().ok()?))
}

/// `hh.mm` on that day.
fn moment((word, (year, day)): (&str, (i16, i16))) -> Option<DateTime> {
    let (hour, minute) = word.split_once(['.', ':'])?;
    let date = Date::new(year, 1, 1).ok()?.with().day_of_year(day).build();
    let time = jiff::civil::Time::new(hour.parse().ok()?, minute.parse().ok()?, 0, 0);
    Some(date.ok()?.to_datetime(time.ok()?))
}

impl Reported {
    fn start(number: usize, line: &str) -> Option<Self> {
        let words = || line.split_whitespace();
        let verdict = words().find(|word| ["*VIO", "VIO", "LOG", "TRC"].contains(word))?;
        let (word, (code, name)) = words().find_map(|word| Some((word, resource(word)?)))?;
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
            has_whole_name: false,
            check,
            seen: Seen {
                evidence: Evidence::Report,
                ..Seen::default()
            },
        };
        report.read(line);
        Some(report)
    }

    fn read(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().collect();
        if let Some(name) = after(line, WHOLE_NAME) {
            self.has_whole_name = true;
            self.check.name = filled(Some(name.trim())).or(self.check.name.take());
            return;
        }
        // The date is followed by the month and day, the time, the job and the logonid.
        if self.check.day.is_none() {
            let mut dated = words.iter().copied().skip_while(|word| day(word).is_none());
            self.check.day = dated.next().and_then(day);
            let time = dated.nth(1).zip(self.check.day).and_then(moment);
            self.seen.period = time.map(Period::at);
            self.seen.program = dated.next().map(Name::from);
            self.check.user = filled(dated.next());
        }
        let disposition = |word: &&str| DISPOSITIONS.iter().find(|(known, _)| known == word);
        if !self.has_disposition
            && let Some(&(disposition, meaning)) = words.iter().find_map(disposition)
        {
            self.has_disposition = true;
            self.check.remark = Some(meaning.to_owned());
            if let Some((uid, rest)) = self.split_uid(line, disposition) {
                self.check.uid = filled(Some(uid));
                if rest.split_whitespace().nth(3) == Some(disposition) {
                    self.check.set("source", rest.split_whitespace().next());
                }
            }
        }
        // A mail may have wrapped the service onto a line of its own.
        if self.has_disposition
            && self.check.actions.is_empty()
            && (words.len() == 1 || line.contains("RULE") || line.contains("NO-REC"))
        {
            let service = match words.last() {
                Some(&"READ") => "read",
                Some(&"UPDT") => "update",
                Some(&"ADD") => "add",
                Some(&"DEL") => "delete",
                Some(&"EXEC") => "execute",
                _ => return,
            };
            self.check.actions.push(service.to_owned());
        }
    }

    /// A UID may hold blanks, so it is cut by column. That fails where the blanks were squeezed.
    fn split_uid<'l>(&self, line: &'l str, disposition: &str) -> Option<(&'l str, &'l str)> {
        let words_before =
            |text: &str| text.split_whitespace().position(|word| word == disposition);
        if let Some(columns) = line.get(self.margin..)
            && let Some((uid, rest)) = columns.split_at_checked(UID_COLUMNS)
            && rest.starts_with(' ')
            && line.contains("  ")
            && matches!(words_before(rest), Some(2 | 3))
        {
            return Some((uid.trim_end(), rest));
        }
        match words_before(line) {
            Some(4) => line.trim_start().split_once(' '),
            _ => None,
        }
    }

    fn record(self) -> Record {
        Record {
            line: self.line,
            id: "ACFRPTRV",
            event: self.check.into(),
            seen: self.seen,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LOG;
    use crate::broker::log::testing::{gives, read};

    #[test]
    fn acf2_violations_have_no_service_but_the_report_has() {
        gives(
            &LOG,
            "09.30 JOB1 ACF04056 ACCESS TO RESOURCE MQP1.IN TYPE RMQQ BY KIM NOT AUTHORIZED",
            &["- KIM ? resource MQP1.IN type=MQQ"],
        );
        let report = "> RMQQ-MQP1.I                 *VIO  RMQQ-MQP1\n> FIN  KIM                 TERM1    SYSA ACF9CAUT NO-RULE     -     DIRECTRY UPDT\n> 24.074 03/14 09.30    JOB1  KIM   K KIM    0   0  20   0  16\n>\n> RESOURCE NAME: MQP1.IN\nRMQQ-MQP1.OUT LOG RMQQ-MQP1\nFINLEE TERM1 SYSA ACF9CAUT RULE - -\nREAD\n24.074 03/14 09.30 JOB1 LEE";
        assert_eq!(
            read(&LOG, report),
            [
                "- KIM update resource MQP1.IN FIN  KIM type=MQQ source=TERM1",
                "+ LEE read resource MQP1.OUT FINLEE type=MQQ source=TERM1"
            ]
        );
    }
}
