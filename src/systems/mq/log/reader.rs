//! `AMQERR01.LOG`, its one-line form on a container's console, and its JSON form.
//!
//! The text is translated, so the id and the inserts come first, and then what stands in quotes.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::quotes::{self, quoted};
use crate::broker::log::fields::{after, before, bracketed, filled, word_after};
use crate::broker::log::splitter::{Mark, Marks, Message, MessageReader, Messages};
use crate::broker::log::{Check, Event, Format, Record};
use crate::syntax::text::{before_any, starts_with_any};

const OBJECT: &str = "AMQ8077";
const DISPLAY: &str = "AMQ8245";
pub(super) const TOPIC_STRING: &str = "AMQ8009";
pub(super) const USER_FAILED: &str = "AMQ9557";
pub(super) const BLOCKED_USER: &str = "AMQ9776";
pub(super) const BLOCKED: &str = "AMQ9777";
pub(super) const BLOCKED_ADDRESS: &str = "AMQ9782";
const WARNED: &str = "AMQ9787";

/// The clues: the id that a client asserted, that of its password, and the one that it came to.
pub(super) const ASSERTED: &str = "asserted";
pub(super) const LOGIN: &str = "login";
pub(super) const FINAL_ID: &str = "final id";
/// The reason code, unless it is 2035.
pub(super) const REASON: &str = "reason";
/// The refusal was that of a client, which came over some channel.
pub(super) const CLIENT: &str = "client";
pub(super) const CUT_NAME: &str = "cut name";

pub(in crate::systems::mq) const FORMAT: Format = Format {
    writer: "IBM MQ",
    messages: "AMQ8077, AMQ8245, AMQ8009, AMQ9557, AMQ9776, AMQ9777 and AMQ9782",
    reader: || Box::<MessageReader<Log>>::default(),
};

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
    ("' authentication failed", "AMQ5534"),
];

/// Refusals that no rule about access decides, and whether AMQ9557 follows them.
const OTHERS: [(&str, &str, bool); 13] = [
    ("AMQ5534", "a wrong password", true),
    ("AMQ5540", "a missing password", true),
    ("AMQ9791", "a missing password", true),
    ("AMQ5653", "a user that is not defined", true),
    ("AMQ5530", "a call to LDAP that failed", true),
    ("AMQ5531", "a name that LDAP does not find", true),
    ("AMQ9519", "a channel that is not defined", false),
    ("AMQ9636", WRONG_CERTIFICATE, false),
    ("AMQ9637", "a missing certificate", false),
    (WARNED, "a WARN(YES) record, which blocks nothing", false),
    ("AMQ8135", AT_CLIENT, false),
    ("AMQ7077", AT_CLIENT, false),
    ("AMQ4036", AT_CLIENT, false),
];
const WRONG_CERTIFICATE: &str = "a certificate that does not fit the channel's SSLPEER";
const AT_CLIENT: &str = "a refusal as the client sees it, which names nothing";

/// How many records may stand between a refusal and the AMQ9557 that is its effect.
const MOST_HELD: usize = 16;

#[derive(Default)]
pub(super) struct Log {
    /// Clients that connect at the same time leave their pairs of records interleaved, so the
    /// records wait from the first one on whose AMQ9557 may still come.
    held: VecDeque<Held>,
}

struct Held {
    record: Record,
    awaits_effect: bool,
}

impl Messages for Log {
    const MARKS: Marks = mark;

    fn rest(&mut self) -> Option<Record> {
        Some(self.held.pop_front()?.record)
    }

    fn take(&mut self, message: &Message, records: &mut Vec<Record>) {
        let fields = Fields::new(&message.text);
        let Some((id, event)) = fields.event() else {
            return;
        };
        if id != USER_FAILED || !self.finds_cause(&fields) {
            let line = message.line;
            let record = Record::new(line, id, event);
            let awaits_effect = may_be_cause(&record);
            self.held.push_back(Held {
                record,
                awaits_effect,
            });
        }
        while (self.held.front()).is_some_and(|it| !it.awaits_effect || self.held.len() > MOST_HELD)
        {
            records.extend(self.rest());
        }
    }
}

impl Log {
    /// Whether a held record is why this user id failed.
    fn finds_cause(&mut self, failure: &Fields<'_>) -> bool {
        // A record about a password gives no user, so only other connections may stand between.
        let mut is_near = true;
        let mut nameless = None;
        for held in self.held.iter_mut().rev() {
            is_near &= may_be_cause(&held.record);
            if !held.awaits_effect {
                continue;
            } else if explains(&mut held.record, failure, is_near) {
                held.awaits_effect = false;
                return true;
            } else if is_near && matches!(held.record.event, Event::Other(_)) {
                nameless = Some(held);
            }
        }
        nameless.map(|held| held.awaits_effect = false).is_some()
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
fn explains(cause: &mut Record, failure: &Fields<'_>, is_near: bool) -> bool {
    let Event::Check(check) = &mut cause.event else {
        return false;
    };
    let effect = failure.failed_user();
    let is_named = |user: &String| {
        (1..=3).any(|at| failure.insert(at).as_ref() == Some(user))
            || quoted(&failure.text).any(|quoted| quoted == user)
    };
    let is_cause = failure.other_reason().is_none()
        && match cause.id {
            OBJECT if is_near => check.user.as_ref().is_some_and(is_named),
            _ => check.user.is_some() && check.user == effect.user && !check.actions.is_empty(),
        };
    if is_cause && cause.id == OBJECT {
        (check.clues, check.remark) = (effect.clues, effect.remark);
        (check.actions, check.object_type) = (vec!["connect".to_owned()], Some("qmgr".to_owned()));
    }
    is_cause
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
    let id = before_any(rest, &[' ']).find("AMQ");
    if id.and_then(|at| id_at(rest.get(at..)?)).is_some() {
        return Some(Mark::Id);
    }
    let text = rest.trim_start_matches(['"', '\'', '`']);
    let is_explanation = before.ends_with("EXPLANATION: ") && text.starts_with("The call");
    let openers = [
        "Entity '",
        "The inbound channel '",
        "Queue Manager User ID init",
        "The call to initialize the User",
    ];
    let is_password = text.starts_with("User ID '") && !before.ends_with("the ");
    (!is_explanation && (is_password || starts_with_any(text, &openers))).then_some(Mark::Text)
}

/// `AMQ8077` of `AMQ8077W:`.
fn id_at(text: &str) -> Option<&str> {
    let (id, rest) = text.split_at_checked(7)?;
    let rest = rest.strip_prefix(['I', 'W', 'E', 'S', 'T']).unwrap_or(rest);
    (id.bytes().skip(3).all(|byte| byte.is_ascii_digit()) && rest.trim_start().starts_with(':'))
        .then_some(id)
}

struct Fields<'a> {
    whole: &'a str,
    /// From the id on, or the `message` of the JSON form.
    text: Cow<'a, str>,
}

fn json_string(object: &str, key: &str) -> Option<String> {
    let rest = after(object, &format!("\"{key}\""))?;
    let value = rest.trim_start().strip_prefix(':')?;
    let mut values = serde_json::Deserializer::from_str(value).into_iter();
    values.next()?.ok()
}

impl<'a> Fields<'a> {
    fn new(whole: &'a str) -> Self {
        let id = whole
            .match_indices("AMQ")
            .find_map(|(at, _)| whole.get(at..).filter(|rest| id_at(rest).is_some()));
        let message = json_string(whole, "message").map(Cow::Owned);
        Self {
            whole,
            text: message.unwrap_or(id.unwrap_or(whole).into()),
        }
    }

    fn field(&self, key: &str, json_key: &str) -> Option<String> {
        // A ticket may have lost the closing bracket.
        let next = [" CommentInsert", " ArithInsert", " AMQ"];
        let value = bracketed(self.whole, key).map(|value| next.into_iter().fold(value, before));
        filled(value)
            .or_else(|| filled(json_string(self.whole, json_key).as_deref().map(str::trim)))
    }

    fn insert(&self, number: usize) -> Option<String> {
        let json_key = format!("ibm_commentInsert{number}");
        self.field(&format!("CommentInsert{number}"), &json_key)
    }

    fn value(&self, number: usize) -> Option<String> {
        self.insert(number)
            .or_else(|| filled(quoted(&self.text).nth(number - 1)))
    }

    fn event(&self) -> Option<(&'static str, Event)> {
        let stated = json_string(self.whole, "ibm_messageId")
            .or_else(|| json_string(self.whole, "ibm_messageID"));
        let stated = stated.as_deref().or_else(|| id_at(&self.text));
        let mut known = CHECKS
            .iter()
            .map(|(id, _)| *id)
            .chain(OTHERS.map(|(id, ..)| id));
        let by_id = stated.and_then(|stated| known.find(|id| stated.starts_with(id)));
        let is_held = |(phrase, _): &(&str, &str)| self.text.contains(phrase);
        let by_phrase = PHRASES.into_iter().find(is_held).map(|(_, id)| id);
        // An id that a mail's prose mentions may stand before the text of another message.
        let id = match by_id {
            Some(id @ (WARNED | BLOCKED_USER)) => id,
            _ => by_phrase.or(by_id)?,
        };
        let Some((_, read)) = CHECKS.iter().find(|(known, _)| *known == id) else {
            return other(id).map(|(_, about, _)| (id, Event::Other(about)));
        };
        let mut check = read(self, id);
        check.qmgr = self.field("QMgr", "ibm_serverName");
        Some((id, check.into()))
    }

    /// The reason code of an AMQ9557, unless it is that of a refusal.
    fn other_reason(&self) -> Option<String> {
        let code = |text: &str| {
            let words = text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty());
            let is_code =
                |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
            filled(words.take(6).find(is_code))
        };
        let in_json = || {
            code(before_any(
                after(self.whole, "\"ibm_arithInsert2\"")?,
                &[',', '}'],
            ))
        };
        let in_text = || code(after(&self.text, "CompCode").or(after(&self.text, "Reason "))?);
        let reason = bracketed(self.whole, "ArithInsert2").and_then(code);
        let reason = reason.or_else(in_json).or_else(in_text)?;
        (reason != "2035").then_some(reason)
    }

    fn failed_user(&self) -> Check {
        let mut check = Check {
            user: self.value(1),
            ..Check::refused(Some("connect"), Some("qmgr"))
        };
        let told = |mark| filled(quoted(after(&self.text, mark)?).next());
        let login = self.insert(2).or_else(|| told("in the MQCSP block was"));
        let asserted = self.insert(3).or_else(|| told("in the UID header was"));
        let reason = self.other_reason();
        // With another reason, the log does not say what the rules would have decided.
        check.allowed = reason.is_none().then_some(false);
        check.remark = (asserted.as_ref())
            .filter(|asserted| check.user.as_ref() != Some(asserted))
            .map(|asserted| format!("the client asserted {asserted}"));
        check.add_clue(CLIENT, Some("yes"));
        check.add_clue(LOGIN, login.as_deref());
        check.add_clue(ASSERTED, asserted.as_deref());
        check.add_clue(REASON, reason.as_deref());
        check
    }

    fn object(&self, id: &str) -> Check {
        let sentence = before(&self.text, "EXPLANATION");
        let object = self.insert(2).or_else(|| unquoted_object(sentence));
        // The user may have no quotes, and then the object has the first.
        let told = || filled(quoted(after(sentence, " authority to")?).next());
        let object = object
            .or_else(|| quotes::broken_name(after(sentence, " object")?))
            .or_else(told)
            .or_else(|| filled(quoted(sentence).nth(1)))
            .or_else(|| bare_object(sentence));
        let typed = object
            .as_deref()
            .and_then(|object| object.strip_suffix(']')?.rsplit_once('['));
        let (name, object_type) = match typed {
            _ if id == TOPIC_STRING => (object, Some("topic".to_owned())),
            Some((name, word)) => (
                filled(Some(quotes::name(name.trim()))),
                Some(word.to_ascii_lowercase()),
            ),
            None => (filled(object.as_deref().map(quotes::name)), None),
        };
        let explained = || {
            let text = self.text.replace("/ ", "/");
            let listed = |mark| filled(word_after(&text, mark));
            listed("are unauthorized: ").or_else(|| listed("were requested: "))
        };
        let implied = if id == DISPLAY { "dsp" } else { "" };
        let listed = self.insert(3).or_else(explained);
        let words = listed
            .as_deref()
            .unwrap_or(implied)
            .split(['/', ' ', '.', ',']);
        let is_action =
            |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase());
        Check {
            user: self
                .insert(1)
                .or_else(|| entity(sentence))
                .or_else(|| self.value(1)),
            actions: words.filter(is_action).map(str::to_owned).collect(),
            object_type,
            name,
            ..Check::refused(None, None)
        }
    }

    fn channel(&self, id: &str) -> Check {
        let mut check = Check::refused(Some("connect"), Some("channel"));
        let (name, peer) = match id {
            BLOCKED_ADDRESS => (None, self.value(1)),
            _ => (self.value(1), self.value(2)),
        };
        check.name = filled(name.as_deref().map(quotes::name));
        // The peer is an address, a name, or `name (address)`.
        let is_address = |part: &&str| part.parse::<std::net::IpAddr>().is_ok();
        let parts = peer.iter().flat_map(|peer| peer.split([' ', '(', ')']));
        let (addresses, names): (Vec<_>, Vec<_>) =
            parts.filter(|part| !part.is_empty()).partition(is_address);
        check.address = filled(addresses.first().copied())
            .or_else(|| self.field("RemoteHost", "ibm_remoteHost"));
        let inserted = self.insert(3);
        let active = inserted.as_deref().unwrap_or(&self.text);
        let value = |key| bracketed(active, key).filter(|value| !value.is_empty());
        check.user = filled(value("CLNTUSER"));
        let hostname = value("ADDRESS").or(names.first().copied());
        check.set("hostname", hostname.filter(|name| !is_address(name)));
        check.set("qmname", value("QMNAME"));
        let mut is_cut = false;
        for key in ["SSLPEER", "SSLCERTI"] {
            let Some(name) = value(key) else { continue };
            let is_closed =
                after(active, name).is_some_and(|rest| rest.trim_start().starts_with(')'));
            // Of a name that is cut short, the attributes before the last are whole.
            let cut = before(name, "'.").rsplit_once(',').map(|(whole, _)| whole);
            let name = if is_closed { Some(name) } else { cut };
            check.set(&key.to_ascii_lowercase(), name);
            is_cut |= !is_closed;
        }
        check.add_clue(FINAL_ID, value("MCAUSER"));
        check.add_clue(CUT_NAME, is_cut.then_some("yes"));
        check.remark = match value("MCAUSER") {
            _ if is_cut => Some("the certificate's name is longer than it shows".to_owned()),
            Some(user) if check.user.as_deref() != Some(user) => {
                Some(format!("the channel would have run as {user}"))
            }
            _ => None,
        };
        check
    }
}

/// The user of an English message, whichever of its quotes are left.
fn entity(sentence: &str) -> Option<String> {
    let (name, _) = after(sentence, "Entity ")?.split_once(" has insufficient")?;
    filled(Some(name.trim_matches(['\'', '"', ' ', '*'])))
}

/// `NAME [type]`, where no quotes set it apart.
fn unquoted_object(sentence: &str) -> Option<String> {
    let (typed, _) = sentence.split_once(']')?;
    let (start, word) = typed.rsplit_once(" [")?;
    let name = start.trim_end_matches('\'').rsplit([' ', '\'']).next()?;
    let is_type = word.chars().all(char::is_alphabetic);
    is_type.then(|| format!("{name} [{word}]"))
}

/// A name with neither quotes nor a type.
fn bare_object(sentence: &str) -> Option<String> {
    let rest = after(sentence, "topic string ").or_else(|| after(sentence, " object "))?;
    filled(Some(
        before(rest, ". ")
            .trim()
            .trim_end_matches('.')
            .trim_matches(['\'', '"']),
    ))
}
