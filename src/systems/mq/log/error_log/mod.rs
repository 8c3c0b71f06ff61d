//! `AMQERR01.LOG`, its one-line form on a container's console, and its JSON form.

mod checks;
mod message;
mod passwords;
mod quotes;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use self::message::{Fields, id_at, json_string};
use self::passwords::Failure;
use super::clues::{
    BLOCKED, BLOCKED_ADDRESS, BLOCKED_USER, DISPLAY, OBJECT, TOPIC_STRING, USER_FAILED,
};
use super::event::WARNING;
use crate::broker::log::splitter::{Mark, Marks, Message, Messages};
use crate::broker::log::{Check, Event, Period, Record};
use crate::syntax::text::starts_with_any;

const WARNED: &str = "AMQ9787";

type ReadCheck = fn(&Fields<'_>, id: &str) -> Check;

/// The records of checks that rules decide, each with the way to read it.
const CHECKS: &[(&str, ReadCheck)] = &[
    (OBJECT, |fields, id| fields.object(id)),
    (DISPLAY, |fields, id| fields.object(id)),
    (TOPIC_STRING, |fields, id| fields.object(id)),
    (USER_FAILED, |fields, _| fields.failed_user()),
    (BLOCKED_USER, |fields, id| fields.channel(id)),
    (BLOCKED, |fields, id| fields.channel(id)),
    (BLOCKED_ADDRESS, |fields, id| fields.channel(id)),
];

/// Words by which a record is known without its id. The first that it holds counts.
const PHRASES: [(&str, &str); 8] = [
    (
        "insufficient authority to access topic string",
        TOPIC_STRING,
    ),
    ("insufficient authority to display", DISPLAY),
    ("has insufficient authority", OBJECT),
    ("User ID initialization failed", USER_FAILED),
    ("The call to initialize the User ID", USER_FAILED),
    ("mapped to a userid which should be blocked", BLOCKED_USER),
    ("' was blocked from address", BLOCKED),
    ("' authentication failed", passwords::REJECTED),
];

/// Refusals that no rule about access decides, and whether AMQ9557 follows them.
const OTHERS: [(&str, &str, bool); 8] = [
    ("AMQ5653", "a user that is not defined", true),
    ("AMQ9519", "a channel that is not defined", false),
    ("AMQ9636", WRONG_CERTIFICATE, false),
    ("AMQ9637", "a missing certificate", false),
    (WARNED, WARNING, false),
    ("AMQ8135", AT_CLIENT, false),
    ("AMQ7077", AT_CLIENT, false),
    ("AMQ4036", AT_CLIENT, false),
];
const WRONG_CERTIFICATE: &str = "a certificate that does not fit the channel's SSLPEER";
const AT_CLIENT: &str = "a refusal as the client sees it, which names nothing";

/// How many records may stand between a refusal and the AMQ9557 that is its effect.
const MOST_HELD: usize = 16;
/// A failed password is answered a second late, and many clients may fail in that time.
const MOST_HELD_FOR_PASSWORD: usize = 256;

#[derive(Default)]
pub(super) struct ErrorLog {
    /// Clients that connect at the same time leave their pairs of records interleaved, so the
    /// records wait from the first one on whose AMQ9557 may still come.
    held: VecDeque<Held>,
}

struct Held {
    cause: Cause,
    awaits_effect: bool,
}

enum Cause {
    Record(Record),
    Password(Box<Failure>),
}

impl Messages for ErrorLog {
    const MARKS: Marks = mark;

    fn rest(&mut self) -> Option<Record> {
        Some(match self.held.pop_front()?.cause {
            Cause::Record(record) => record,
            Cause::Password(failure) => failure.record(),
        })
    }

    fn take(&mut self, message: &Message, records: &mut Vec<Record>) {
        let fields = Fields::new(&message.text);
        let Some(id) = id_of(&fields) else {
            return;
        };
        if passwords::IDS.contains(&id) {
            self.add_failure(Failure::new(message.line, id, &fields));
        } else if (id != USER_FAILED || !self.finds_cause(&fields))
            && let Some(record) = record(message.line, id, &fields)
        {
            self.held.push_back(Held {
                awaits_effect: may_be_cause(&record),
                cause: Cause::Record(record),
            });
        }
        while let Some(first) = self.held.front() {
            let most = match first.cause {
                Cause::Record(_) => MOST_HELD,
                Cause::Password(_) => MOST_HELD_FOR_PASSWORD,
            };
            if first.awaits_effect && self.held.len() <= most {
                break;
            }
            records.extend(self.rest());
        }
    }
}

impl ErrorLog {
    fn add_failure(&mut self, next: Failure) {
        let mut failures = self
            .held
            .iter_mut()
            .rev()
            .filter_map(|held| match &mut held.cause {
                Cause::Password(failure) if held.awaits_effect => Some(failure),
                _ => None,
            });
        match failures.find(|failure| failure.goes_on_in(&next)) {
            Some(failure) => failure.add(next),
            None => self.held.push_back(Held {
                cause: Cause::Password(next.into()),
                awaits_effect: true,
            }),
        }
    }

    /// Whether a held record is why this user id failed.
    fn finds_cause(&mut self, failure: &Fields<'_>) -> bool {
        // Some records name another id or none, and then only other connections may stand between.
        let mut is_near = true;
        let mut nameless = None;
        let effect = failure.failed_user();
        for (back, held) in self.held.iter_mut().rev().enumerate() {
            let is_named = match &mut held.cause {
                Cause::Password(password) => held
                    .awaits_effect
                    .then(|| password.leads_to(failure))
                    .flatten(),
                Cause::Record(record) => {
                    is_near &= may_be_cause(record);
                    match record.event {
                        _ if !held.awaits_effect || back >= MOST_HELD => None,
                        Event::Other(_) => Some(false),
                        _ => explains(record, failure, &effect, is_near).then_some(true),
                    }
                }
            };
            match is_named {
                Some(true) => {
                    held.add_effect(failure);
                    return true;
                }
                Some(false) if is_near && back < MOST_HELD => nameless = Some(held),
                _ => {}
            }
        }
        nameless.map(|held| held.add_effect(failure)).is_some()
    }
}

impl Held {
    fn add_effect(&mut self, effect: &Fields<'_>) {
        self.awaits_effect = false;
        if let Cause::Password(failure) = &mut self.cause {
            failure.add_effect(effect);
        }
    }
}

fn may_be_cause(record: &Record) -> bool {
    match &record.event {
        Event::Check(check) if record.id == OBJECT => {
            check.actions.iter().all(|action| action == "connect")
                && matches!(check.object_type.as_deref(), None | Some("qmgr"))
        }
        Event::Check(check) => record.id != USER_FAILED && check.actions == ["connect"],
        _ => other(record.id).is_some_and(|(.., is_cause)| is_cause),
    }
}

fn other(id: &str) -> Option<(&'static str, &'static str, bool)> {
    OTHERS.into_iter().find(|(listed, ..)| *listed == id)
}

/// Whether `cause` names the user whose id failed. If so, it was about connecting, whatever it left out.
fn explains(cause: &mut Record, failure: &Fields<'_>, effect: &Check, is_near: bool) -> bool {
    let Event::Check(check) = &mut cause.event else {
        return false;
    };
    let is_cause = effect.allowed.is_some()
        && match cause.id {
            OBJECT if is_near => check.user.as_ref().is_some_and(|user| failure.names(user)),
            _ => check.user.is_some() && check.user == effect.user && !check.actions.is_empty(),
        };
    if is_cause && cause.id == OBJECT {
        (check.clues, check.remark) = (effect.clues.clone(), effect.remark.clone());
        (check.actions, check.object_type) = (vec!["connect".to_owned()], Some("qmgr".to_owned()));
    }
    is_cause
}

/// Whether a line starts a message, in any of the log's forms.
pub(super) fn starts_message(line: &str) -> bool {
    match line.as_bytes().first() {
        Some(b'A') => line.starts_with("AMQ") && id_at(line).is_some(),
        Some(b'{' | b'"') => line.trim_start_matches(['{', ' ']).starts_with("\"ibm_"),
        Some(b'0'..=b'9') => {
            let second = line
                .split(' ')
                .nth(1)
                .filter(|word| word.starts_with("AMQ"));
            second.and_then(id_at).is_some() || line.contains(" - Process(")
        }
        _ => false,
    }
}

fn mark(before: &str, rest: &str) -> Option<Mark> {
    let opens = |starts: &[&str]| starts_with_any(rest, starts);
    if opens(&["{\"", "{ \"", "[{\"", "Process(", "-----"]) {
        return Some(Mark::Start);
    }
    // In the one-line form the inserts come last, with commas between them.
    if opens(&["CommentInsert", "ArithInsert", "RemoteHost(", "QMgr("]) && !before.ends_with(", ") {
        return Some(Mark::Field);
    }
    let mut word = rest
        .as_bytes()
        .array_windows::<3>()
        .take_while(|[first, ..]| *first != b' ');
    let id = word.position(|letters| letters == b"AMQ");
    if id.and_then(|at| id_at(rest.get(at..)?)).is_some() {
        return Some(Mark::Id);
    }
    let text = rest.trim_start_matches(['"', '\'', '`']);
    let is_explanation = text.starts_with("The call") && is_after_heading(before);
    let openers = [
        "Entity '",
        "The inbound channel '",
        "Queue Manager User ID init",
        "The call to initialize the User",
    ];
    let is_password = text.starts_with("User ID '") && !before.ends_with("the ");
    (!is_explanation && (is_password || starts_with_any(text, &openers))).then_some(Mark::Text)
}

/// Whether `EXPLANATION:` is followed by no more than what a collector puts before each line.
fn is_after_heading(before: &str) -> bool {
    const LONGEST_PREFIX_WORDS: usize = 8;
    let words = before.rsplit(' ').take(LONGEST_PREFIX_WORDS + 2);
    words
        .take_while(|word| !word.contains('\'') && !word.contains("AMQ9557"))
        .any(|word| word.ends_with("EXPLANATION:"))
}

fn id_of(fields: &Fields<'_>) -> Option<&'static str> {
    let stated = json_string(fields.whole, "ibm_messageId")
        .or_else(|| json_string(fields.whole, "ibm_messageID"));
    let stated = stated.as_deref().or_else(|| id_at(&fields.text));
    let checks = CHECKS.iter().map(|(id, _)| *id);
    let mut known = checks
        .chain(OTHERS.map(|(id, ..)| id))
        .chain(passwords::IDS);
    let by_id = stated.and_then(|stated| known.find(|id| stated.starts_with(id)));
    let is_held = |(phrase, _): &(&str, &str)| fields.text.contains(phrase);
    // An id that a mail's prose mentions may stand before the text of another message.
    match by_id {
        Some(id @ (WARNED | BLOCKED_USER)) => Some(id),
        _ => PHRASES
            .into_iter()
            .find(is_held)
            .map(|(_, id)| id)
            .or(by_id),
    }
}

fn record(line: usize, id: &'static str, fields: &Fields<'_>) -> Option<Record> {
    let Some((_, read)) = CHECKS.iter().find(|(known, _)| *known == id) else {
        return other(id).map(|(_, about, _)| Record::new(line, id, Event::Other(about)));
    };
    let check = Check {
        qmgr: fields.qmgr(),
        ..read(fields, id)
    };
    let mut record = Record::new(line, id, check.into());
    record.seen.period = fields.time().map(Period::at);
    Some(record)
}
