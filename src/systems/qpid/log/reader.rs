//! The log of qpidd, and the errors that its clients print.
//!
//! One refusal may leave four messages, each with a part of the request. They make one record.

use crate::broker::log::fields::{after, filled, word_after};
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
            a.properties
                .iter()
                .all(|(own, other)| own != key || other == value)
        };
        self.stage < next.stage
            && agree(a.allowed.as_ref(), b.allowed.as_ref())
            && agree(a.actions.first(), b.actions.first())
            && fields.iter().all(|(a, b)| agree(a.as_ref(), b.as_ref()))
            && b.properties.iter().all(is_same_key)
    }

    fn merge(&mut self, next: Self) {
        let (own, other) = (&mut self.check, next.check);
        own.allowed = own.allowed.or(other.allowed);
        own.implied_setting = own.implied_setting.or(other.implied_setting);
        own.name = own.name.take().or(other.name);
        own.address = own.address.take().or(other.address);
        if own.properties.is_empty() {
            own.properties = other.properties;
        }
        self.stage = next.stage;
        self.is_over_quota |= next.is_over_quota;
    }

    fn record(self) -> Record {
        let event = match self.is_over_quota {
            true => Event::Other("a quota that was used up"),
            false => self.check.into(),
        };
        Record {
            line: self.line,
            id: self.id,
            event,
        }
    }
}

fn mark(_: &str, rest: &str) -> Option<Mark> {
    let (word, next) = rest.split_once(' ')?;
    // A client puts the broker's words in quotes of its own.
    let is_start = match word.rsplit(['\'', '"', '(']).next()? {
        "ACL" => ["Allow id:", "Deny id:", "denied "]
            .iter()
            .any(|start| next.starts_with(start)),
        "Lookup" => next.starts_with("for id:"),
        "decision" => next.starts_with("is:") || next.starts_with("mode "),
        "denies" => next.starts_with("connection for host "),
        "Client" => next.starts_with("max "),
        "Connection" => next.starts_with("qpid."),
        _ => next.starts_with("cannot publish to "),
    };
    is_start.then_some(Mark::Text)
}

/// A name at the end of a message, without what a client or the broker puts after it.
fn last_word(word: &str) -> String {
    let is_position = word.starts_with('(');
    let end = ["')", "\")", "'", "\"", "(/"]
        .iter()
        .filter_map(|closer| word.find(closer))
        .min();
    let word = word.get(
        ..if is_position {
            0
        } else {
            end.unwrap_or(word.len())
        },
    );
    word.unwrap_or_default().trim_end_matches(',').to_owned()
}

fn draft(message: &Message) -> Option<Draft> {
    let text = message.text.as_str();
    let (first, rest) = text.split_once(' ')?;
    let first = first.rsplit(['\'', '"', '(']).next()?;
    let mut is_over_quota = false;
    let (stage, id, check) = match first {
        _ if rest.starts_with("cannot publish to ") => (
            Stage::Refused,
            "cannot publish",
            publish(first, after(rest, "publish to ")?)?,
        ),
        "Lookup" => (Stage::Lookup, "ACL Lookup", lookup(rest)?),
        "decision" => {
            let word = rest.trim_start_matches("is:").trim_start_matches("mode ");
            (
                Stage::Decision,
                "",
                Check {
                    allowed: Some(word.starts_with("allow")),
                    ..Check::default()
                },
            )
        }
        "ACL" if rest.starts_with("denied ") => (
            Stage::Refused,
            "ACL denied",
            denied(after(rest, "denied ")?)?,
        ),
        "ACL" => {
            let allowed = rest.starts_with("Allow");
            let check = Check {
                allowed: Some(allowed),
                ..fields(rest, "ObjectType:", " Name:")?
            };
            (
                Stage::Logged,
                if allowed { "ACL Allow" } else { "ACL Deny" },
                check,
            )
        }
        "denies" => (
            Stage::Refused,
            "denies connection",
            connection(word_after(rest, ", user "), word_after(rest, "host ")),
        ),
        "Client" => {
            is_over_quota = word_after(rest, "limit of ")? != "0";
            (Stage::Refused, "Client max", quota(rest)?)
        }
        _ => {
            let (id, reason) = rest.split_once(" closed by error: ")?;
            let is_refusal = reason.starts_with("connection-forced: User connection denied");
            (
                Stage::Closed,
                "connection denied",
                is_refusal.then(|| connection(None, client_of(id)))?,
            )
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

fn fields(text: &str, type_key: &str, name_key: &str) -> Option<Check> {
    Some(Check {
        user: filled(word_after(text, "id:")),
        name: word_after(text, name_key).map(str::to_owned),
        ..Check::refused(
            Some(word_after(text, "action:")?),
            Some(word_after(text, type_key)?),
        )
    })
}

fn lookup(text: &str) -> Option<Check> {
    let mut check = Check {
        allowed: None,
        ..fields(text, "objectType:", " name:")?
    };
    let rest = after(text, " with ")?;
    if let Some(key) = rest.strip_prefix("routing key ") {
        // An empty key is followed at once by the date or the category of the next line.
        let is_next_line = |word: &&str| {
            word.starts_with('[')
                || (word.len() == 10
                    && word
                        .split('-')
                        .filter_map(|part| part.parse::<u16>().ok())
                        .count()
                        == 3)
        };
        check.set(
            "routingkey",
            key.split(' ')
                .next()
                .filter(|word| !is_next_line(word))
                .or(Some("")),
        );
    } else {
        let pairs = rest
            .strip_prefix("params {")?
            .split(" }")
            .next()?
            .split(' ');
        pairs
            .filter_map(|pair| pair.split_once('='))
            .for_each(|(key, value)| check.set(key, Some(value)));
    }
    Some(check)
}

fn publish(user: &str, target: &str) -> Option<Check> {
    let (exchange, key) = match target.split(' ').take(4).collect::<Vec<_>>()[..] {
        ["with", "routing-key", key, ..] => ("".to_owned(), Some(key)),
        [exchange, "with", "routing-key", key] => (exchange.to_owned(), Some(key)),
        // A queue is reached through the nameless exchange, with its name as the key.
        ["queue", queue, ..] => ("".to_owned(), Some(queue)),
        // Without the broker's own words after it, this is a sentence of a mail.
        _ => return None,
    };
    let mut check = Check {
        user: filled(Some(user)),
        name: Some(exchange),
        implied_setting: (target.starts_with("queue ")
            && !target.starts_with("queue with routing-key"))
        .then_some(AMQP_1_0),
        ..Check::refused(Some("publish"), Some("exchange"))
    };
    check.set("routingkey", key.map(last_word).as_deref());
    Some(check)
}

/// What follows `ACL denied`.
fn denied(text: &str) -> Option<Check> {
    let words: Vec<_> = text.split(' ').take(8).collect();
    if let [user, "creating", "a", "federation", ..] = words[..] {
        return Some(Check {
            user: filled(Some(user)),
            name: Some(String::new()),
            ..Check::refused(Some("create"), Some("link"))
        });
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
        name: Some(String::new()),
        ..Check::refused(Some("create"), Some("connection"))
    }
}

/// The client's address in `qpid.BROKER:PORT-CLIENT:PORT`.
fn client_of(id: &str) -> Option<&str> {
    Some(
        id.rsplit_once('-')?
            .1
            .rsplit_once(':')?
            .0
            .trim_matches(['[', ']']),
    )
}

fn quota(text: &str) -> Option<Check> {
    let mut quoted = text.split('\'').skip(1).step_by(2);
    let (first, second) = (quoted.next()?, quoted.next());
    Some(match text.starts_with("max queue") {
        true => Check {
            user: filled(Some(first)),
            name: filled(second),
            ..Check::refused(Some("create"), Some("queue"))
        },
        false => connection(second, client_of(first)),
    })
}
