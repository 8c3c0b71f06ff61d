//! RACF's ICH408I.

use crate::broker::log::fields::{before, bracketed, filled, word_after};
use crate::broker::log::splitter::{Mark, Marks, Message, MessageReader, Messages};
use crate::broker::log::{Check, Event, Format, Record};
use crate::systems::saf::log::JOB;

pub(in crate::systems::saf) const LOG: Format = Format {
    writer: "RACF",
    messages: "ICH408I",
    reader: || Box::<MessageReader<Log>>::default(),
};

#[derive(Default)]
struct Log;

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
        Some((start, _)) => match before(bracketed(text, "CL")?, " ") {
            class if class.contains("MQ") || class.contains("MX") => {
                check(text, start, class).into()
            }
            _ => Event::Other("a class that MQ does not use"),
        },
        None => return None,
    };
    Some(Record::new(message.line, "ICH408I", event))
}

fn check(text: &str, before_class: &str, class: &str) -> Check {
    // A console may put a time, a job or a line number between the name and its class.
    let words = before_class.rsplit(' ');
    let mut words = words.take_while(|word| !word.ends_with(')'));
    let is_name = |word: &&str| word.contains('.') && word.contains(char::is_alphabetic);
    let intent = bracketed(text, "INTENT").map(str::to_ascii_lowercase);
    let remark = match (bracketed(text, "ALLOWED"), word_after(text, " FROM ")) {
        _ if text.contains("PROFILE NOT FOUND") => Some("no profile covered the resource".into()),
        (Some(level), Some(profile)) => {
            Some(format!("the user had {level} access, from {profile}"))
        }
        (level, _) => level.map(|level| format!("the user had {level} access")),
    };
    // A ticket may have lost the closing bracket.
    let id = |key| filled(bracketed(text, key).map(|id| before(id, " ")));
    let mut check = Check {
        allowed: Some(text.contains("TEMPORARY ACCESS ALLOWED")),
        user: id("USER"),
        group: id("GROUP"),
        name: filled(words.clone().find(is_name).or(words.next())),
        remark,
        ..Check::refused(intent.as_deref(), Some("resource"))
    };
    check.set("class", Some(class));
    if check.user.is_none() {
        check.add_clue(JOB, id("JOB").as_deref());
    }
    check
}

#[cfg(test)]
mod tests {
    use super::LOG;
    use crate::broker::log::testing::gives;

    #[test]
    fn racf_messages_survive_a_console() {
        let text = "09.30.01 JOB1 ICH408I USER(KIM     ) GROUP(PAY     ) NAME(K. KIM  )\n09.30.01 JOB1 ICH408I   MQP1.IN\n09.30.01 JOB1 ICH408I CL(MQQUEUE )\n INSUFFICIENT ACCESS AUTHORITY\n FROM MQP1.** (G)\n ACCESS INTENT(UPDATE )  ACCESS ALLOWED(READ   )\nICH408I JOB(A) STEP(B) MQP1.BATCH CL(MQCONN ) WARNING: INSUFFICIENT AUTHORITY - TEMPORARY ACCESS ALLOWED\nICH408I USER(KIM) GROUP(PAY) NAME(K) A.B CL(DATASET )";
        gives(
            &LOG,
            text,
            &[
                "- KIM update resource MQP1.IN PAY class=MQQUEUE",
                "+ ? ? resource MQP1.BATCH class=MQCONN",
                "a class that MQ does not use",
            ],
        );
    }
}
