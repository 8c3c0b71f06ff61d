//! The log of qpidd, and the errors that its clients print.
//!
//! One refusal may leave four messages, each with a part of the request. They make one record.

use crate::broker::log::fields::{after, before, filled, word_after};
use crate::broker::log::splitter::{Mark, Marks, Message, Messages};
use crate::broker::log::{Check, Event, Record};

const AMQP_1_0: (&str, &str) = ("amqp", "1.0");

/// The messages about one lookup, in their order.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Stage {
    Lookup,
    Decision,
    Logged,
    Refused,
    Closed,
}

struct Draft {
    line: usize,
    stage: Stage,
    id: &'static str,
    check: Check,
    /// It was refused for a count that only the running broker knows.
    is_over_quota: bool,
}

#[derive(Default)]
pub(super) struct Log {
    held: Option<Draft>,
}

impl Messages for Log {
    const MARKS: Marks = mark;

    fn rest(&mut self) -> Option<Record> {
        self.held.take().map(Draft::record)
    }

    fn take(&mut self, message: &Message, records: &mut Vec<Record>) {
        let Some(next) = draft(message) else {
            return;
        };
        match &mut self.held {
            Some(held) if held.is_continued_by(&next) => held.merge(next),
            _ if next.stage == Stage::Decision => {}
            _ => records.extend(self.held.replace(next).map(Draft::record)),
        }
    }
}

impl Draft {
    fn is_continued_by(&self, next: &Self) -> bool {
        fn agree<T: PartialEq>(a: Option<&T>, b: Option<&T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let (a, b) = (&self.check, &next.check);
        let fields = [
            (&a.user, &b.user),
            (&a.object_type, &b.object_type),
            (&a.name, &b.name),
            (&a.address, &b.address),
        ];
        let is_same_key = |(key, value): &(String, String)| {
            let mut known = a.properties.iter();
            known.all(|(known_key, known_value)| known_key != key || known_value == value)
        };
        self.stage < next.stage
            && agree(a.allowed.as_ref(), b.allowed.as_ref())
            && agree(a.actions.first(), b.actions.first())
            && fields.iter().all(|(a, b)| agree(a.as_ref(), b.as_ref()))
            && b.properties.iter().all(is_same_key)
    }

    fn merge(&mut self, next: Self) {
        let (held, more) = (&mut self.check, next.check);
        held.allowed = held.allowed.or(more.allowed);
        held.implied_setting = held.implied_setting.or(more.implied_setting);
        held.name = held.name.take().or(more.name);
        held.address = held.address.take().or(more.address);
        if held.properties.is_empty() {
            held.properties = more.properties;
        }
        self.stage = next.stage;
        self.is_over_quota |= next.is_over_quota;
    }

    fn record(self) -> Record {
        let event = match self.is_over_quota {
            true => Event::Other("a quota that was used up"),
            false => self.check.into(),
        };
        let Self { line, id, .. } = self;
        Record::new(line, id, event)
    }
}

/// The first word and the rest. A client puts the broker's words in quotes of its own.
fn split_first_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once(' ')?;
    Some((word.rsplit(['\'', '"', '(']).next()?, rest))
}

fn mark(_: &str, text: &str) -> Option<Mark> {
    let (word, rest) = split_first_word(text)?;
    let sequels: &[&str] = match word {
        "ACL" => &["Allow id:", "Deny id:", "denied "],
        "Lookup" => &["for id:"],
        "decision" => &["is:", "mode "],
        "denies" => &["connection for host "],
        "Client" => &["max "],
        "Connection" => &["qpid."],
        _ => &["cannot publish to "],
    };
    let is_start = sequels.iter().any(|sequel| rest.starts_with(sequel));
    is_start.then_some(Mark::Text)
}

/// A name at the end of a message, without what a client or the broker puts after it.
fn last_word(word: &str) -> String {
    if word.starts_with('(') {
        return String::new();
    }
    let name = ["'", "\"", "(/"].into_iter().fold(word, before);
    name.trim_end_matches(',').to_owned()
}

fn draft(message: &Message) -> Option<Draft> {
    let (first, rest) = split_first_word(&message.text)?;
    let mut is_over_quota = false;
    let (stage, id, check) = match first {
        _ if let Some(target) = rest.strip_prefix("cannot publish to ") => {
            (Stage::Refused, "cannot publish", publish(first, target)?)
        }
        "Lookup" => (Stage::Lookup, "ACL Lookup", lookup(rest)?),
        "decision" => (Stage::Decision, "", decision(rest)),
        "ACL" if let Some(what) = rest.strip_prefix("denied ") => {
            (Stage::Refused, "ACL denied", denied(what)?)
        }
        "ACL" => {
            let allowed = rest.starts_with("Allow");
            let id = if allowed { "ACL Allow" } else { "ACL Deny" };
            let check = fields(rest, Some(allowed), "ObjectType:", " Name:")?;
            (Stage::Logged, id, check)
        }
        "denies" => {
            let check = connection(word_after(rest, ", user "), word_after(rest, "host "));
            (Stage::Refused, "denies connection", check)
        }
        "Client" => {
            is_over_quota = word_after(rest, "limit of ")? != "0";
            (Stage::Refused, "Client max", quota(rest)?)
        }
        _ => {
            let (id, reason) = rest.split_once(" closed by error: ")?;
            if !reason.starts_with("connection-forced: User connection denied") {
                return None;
            }
            let check = connection(None, client_of(id));
            (Stage::Closed, "connection denied", check)
        }
    };
    Some(Draft {
        line: message.line,
        stage,
        id,
        check,
        is_over_quota,
    })
}

/// A refusal of this action on this type of object.
fn refused(user: Option<&str>, action: &str, object_type: &str, name: Option<&str>) -> Check {
    Check {
        user: filled(user),
        name: name.map(str::to_owned),
        ..Check::refused(Some(action), Some(object_type))
    }
}

fn fields(text: &str, allowed: Option<bool>, type_key: &str, name_key: &str) -> Option<Check> {
    let (user, name) = (word_after(text, "id:"), word_after(text, name_key));
    let (action, object_type) = (word_after(text, "action:")?, word_after(text, type_key)?);
    // A mail may put the whole message in quotes.
    let name = name.map(|name| before(name, "\"").trim_end_matches('\''));
    let check = refused(user, action, object_type, name);
    Some(Check { allowed, ..check })
}

fn decision(text: &str) -> Check {
    let word = text.trim_start_matches("is:").trim_start_matches("mode ");
    Check {
        allowed: Some(word.starts_with("allow")),
        ..Check::default()
    }
}

fn lookup(text: &str) -> Option<Check> {
    let mut check = fields(text, None, "objectType:", " name:")?;
    let rest = after(text, " with ")?;
    if let Some(rest) = rest.strip_prefix("routing key ") {
        // An empty key is followed at once by the date or the category of the next line.
        let word = before(rest, " ");
        let numbers = word.split('-').filter(|part| part.parse::<u16>().is_ok());
        let is_next_line = word.starts_with('[') || (word.len() == 10 && numbers.count() == 3);
        check.set("routingkey", Some(if is_next_line { "" } else { word }));
    } else {
        let pairs = before(rest.strip_prefix("params {")?, " }").split(' ');
        for (key, value) in pairs.filter_map(|pair| pair.split_once('=')) {
            check.set(key, Some(value));
        }
    }
    Some(check)
}

fn publish(user: &str, target: &str) -> Option<Check> {
    let (exchange, key) = match target.split(' ').take(4).collect::<Vec<_>>()[..] {
        ["with", "routing-key", key, ..] => ("", key),
        [exchange, "with", "routing-key", key] => (exchange, key),
        // A queue is reached through the nameless exchange, with its name as the key.
        ["queue", queue, ..] => ("", queue),
        // Without the broker's own words after it, this is a sentence of a mail.
        _ => return None,
    };
    let mut check = refused(Some(user), "publish", "exchange", Some(exchange));
    if target.starts_with("queue ") && !target.starts_with("queue with routing-key") {
        check.implied_setting = Some(AMQP_1_0);
    }
    check.set("routingkey", Some(&last_word(key)));
    Some(check)
}

/// What follows `ACL denied`.
fn denied(text: &str) -> Option<Check> {
    let words: Vec<_> = text.split(' ').take(8).collect();
    if let [user, "creating", "a", "federation", ..] = words[..] {
        return Some(refused(Some(user), "create", "link", Some("")));
    }
    let (what, rest) = words.split_at_checked(words.iter().position(|word| *word == "request")?)?;
    let (name, user) = match *rest {
        [_, "to", name, "from", user, ..] => (Some(name), user),
        [_, "from", user, ..] => (None, user),
        _ => return None,
    };
    let (action, object_type) = match *what {
        ["access"] => ("access", None),
        ["broker", "timestamp", "set"] => ("update", Some("broker")),
        ["broker", ..] => ("access", Some("broker")),
        [action] => (action, Some("queue")),
        [object_type, "query" | "bound"] => ("access", Some(object_type)),
        [_, "subscribe"] => ("consume", Some("queue")),
        [object_type, action] => (action, Some(object_type)),
        _ => return None,
    };
    let name = name.or((object_type == Some("broker")).then_some(""));
    let object_type = object_type.map(str::to_ascii_lowercase);
    Some(Check {
        user: Some(last_word(user)),
        implied_setting: object_type.is_none().then_some(AMQP_1_0),
        name: name.map(str::to_owned),
        ..Check::refused(Some(action), object_type.as_deref())
    })
}

fn connection(user: Option<&str>, address: Option<&str>) -> Check {
    Check {
        user: user.map(last_word),
        address: address.map(last_word),
        ..refused(None, "create", "connection", Some(""))
    }
}

/// The client's address in `qpid.BROKER:PORT-CLIENT:PORT`.
fn client_of(id: &str) -> Option<&str> {
    let (_, client) = id.rsplit_once('-')?;
    let (address, _port) = client.rsplit_once(':')?;
    Some(address.trim_matches(['[', ']']))
}

fn quota(text: &str) -> Option<Check> {
    let mut quoted = text.split('\'').skip(1).step_by(2);
    let (first, second) = (quoted.next()?, quoted.next());
    Some(match text.starts_with("max queue") {
        true => Check {
            name: filled(second),
            ..refused(Some(first), "create", "queue", None)
        },
        false => connection(second, client_of(first)),
    })
}
