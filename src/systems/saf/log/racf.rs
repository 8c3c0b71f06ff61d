//! RACF's ICH408I.

use crate::broker::log::fields::{bracketed, filled, word_after};
use crate::broker::log::splitter::{Mark, Marks, Message, Messages};
use crate::broker::log::{Check, Event, Record};

#[derive(Default)]
pub(super) struct Log;

impl Messages for Log {
    const MARKS: Marks = mark;

    fn take(&mut self, message: &Message, records: &mut Vec<Record>) {
        records.extend(record(message));
    }
}

/// The id is no mark, since each line of a message may repeat it.
fn mark(_: &str, rest: &str) -> Option<Mark> {
    (rest.starts_with("USER(") || rest.starts_with("JOB(")).then_some(Mark::Text)
}

fn record(message: &Message) -> Option<Record> {
    let text = &message.text;
    let event = match text.split_once(" CL(") {
        _ if text.contains("LOGON/JOB INITIATION") => Event::Other("a failed logon"),
        Some((before, _)) => match bracketed(text, "CL")? {
            class if class.contains("MQ") || class.contains("MX") => {
                check(text, before, class).into()
            }
            _ => Event::Other("a class that MQ does not use"),
        },
        None => return None,
    };
    Some(Record {
        line: message.line,
        id: "ICH408I",
        event,
    })
}

fn check(text: &str, before_class: &str, class: &str) -> Check {
    // A console may put a time, a job or a line number between the name and its class.
    let words = || {
        before_class
            .rsplit(' ')
            .take_while(|word| !word.ends_with(')'))
    };
    let is_name = |word: &&str| word.contains('.') && word.contains(char::is_alphabetic);
    let intent = bracketed(text, "INTENT").map(str::to_ascii_lowercase);
    let held = bracketed(text, "ALLOWED").map(|level| match word_after(text, " FROM ") {
        Some(profile) => format!("the user had {level} access, from {profile}"),
        None => format!("the user had {level} access"),
    });
    let mut check = Check {
        allowed: Some(text.contains("TEMPORARY ACCESS ALLOWED")),
        user: filled(bracketed(text, "USER")),
        group: filled(bracketed(text, "GROUP")),
        name: filled(words().find(is_name).or(words().next())),
        remark: text
            .contains("PROFILE NOT FOUND")
            .then(|| "no profile covered the resource".to_owned())
            .or(held),
        ..Check::refused(intent.as_deref(), Some("resource"))
    };
    check.set("class", Some(class));
    check
}
