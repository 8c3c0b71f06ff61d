//! The words for each kind of step, whatever went before it.

use std::fmt;

use super::graph::{Carried, Caveat, Fact, Obstacle, Power};
use crate::model::Request;
use crate::systems::channels::property::{HOST_NAME, LOGIN, PEER, PEER_ISSUER};
use crate::systems::channels::regions::ANY_CERTIFICATE;

/// The cells of one row. Where one is empty, the evaluator's verdict on the step's check fills it.
#[derive(Default)]
pub(super) struct Phrase {
    pub step: String,
    pub because: String,
    /// What the route's summary says of it, if anything.
    pub tag: String,
}

fn phrase(step: impl Into<String>, because: impl Into<String>) -> Phrase {
    Phrase {
        step: step.into(),
        because: because.into(),
        tag: String::new(),
    }
}

impl Phrase {
    fn tagged(self, tag: impl Into<String>) -> Self {
        let tag = tag.into();
        Self { tag, ..self }
    }
}

/// " on QMB", or nothing for a blank name.
pub(super) fn on(qmgr: &str) -> String {
    match qmgr {
        "" => String::new(),
        _ => format!(" on {qmgr}"),
    }
}

/// `None` for a step that people need not see.
pub(super) fn of(fact: &Fact) -> Option<Phrase> {
    Some(match fact {
        Fact::Chooses(_) | Fact::TakenAsLocal(_) => return None,
        Fact::Asks | Fact::AsksAhead => Phrase::default(),
        Fact::HoldsPut(put) => phrase(
            format!("put to queue {}", put.name),
            "it has the authority, and this route avoids what stops a plain put",
        )
        .tagged(format!("put on {}", put.name)),
        Fact::GoesOn => phrase("goes on", ""),
        Fact::Alias(alias, target) => phrase(
            format!("resolves to {target}"),
            format!("{alias} is an alias"),
        ),
        Fact::AliasForTopic(alias, topic) => phrase(
            format!("published on topic {topic}"),
            format!("{alias} is an alias for a topic"),
        ),
        Fact::Remote(name, queue, qmgr) => phrase(
            format!("resolves to {queue}{}", on(qmgr)),
            format!("{name} is a remote queue"),
        ),
        Fact::QmgrAlias(alias, qmgr) => {
            let to = if qmgr.is_empty() { "any member" } else { qmgr };
            phrase(
                format!("resolves to {to}"),
                format!("{alias} is a queue manager alias"),
            )
        }
        Fact::Advertised(queue, host) => phrase(
            format!("resolves to {queue} on {host}"),
            "it is a cluster queue there",
        ),
        Fact::WritesHeader(queue) => phrase(
            "write its routing header",
            "that names any address and any id",
        )
        .tagged(format!("own header on {queue}")),
        Fact::Sent(queue, channel, _) => phrase(
            format!("sent over channel {channel}"),
            format!("it drains {queue}"),
        ),
        Fact::Received(channel, _) => phrase(format!("received by channel {channel}"), "")
            .tagged(format!("channel {channel}")),
        Fact::Connects(channel, _) => phrase(format!("connect over channel {channel}"), "")
            .tagged(format!("channel {channel}")),
        Fact::Streams(queue, copy) => phrase(
            format!("copied to {copy}"),
            format!("it is the STREAMQ of {queue}"),
        )
        .tagged(format!("stream to {copy}")),
        Fact::BacksOut(queue, to) => {
            phrase(format!("backed out of {queue} to {to}"), "").tagged(format!("backout to {to}"))
        }
        Fact::DeadLetter(queue, meant) => {
            let meant = meant.as_deref().unwrap_or("a queue that does not exist");
            phrase(
                format!("diverted to {queue}"),
                format!("the channel cannot put to {meant}"),
            )
            .tagged("dead letter")
        }
        Fact::Retries => phrase("retried by the dead-letter handler", "").tagged("a retry"),
        Fact::Delivers(subscription, queue, _) => {
            let subscription = format!("subscription {subscription}");
            phrase(
                format!("delivered to {queue}"),
                format!("{subscription} takes the topic"),
            )
            .tagged(subscription)
        }
        Fact::Propagates(qmgr) => {
            phrase(format!("published on {qmgr} too"), "").tagged("a shared topic")
        }
        Fact::Escalates(power) => of_power(power),
        Fact::Stops(obstacle) => phrase("stops", obstacle.to_string()),
    })
}

fn of_power(power: &Power) -> Phrase {
    const BECOME: &str = "become administrator";
    match power {
        Power::Privileged => phrase("be administrator", ""),
        Power::Authority(effect) => phrase(BECOME, *effect),
        Power::Redirects(queue) => phrase(
            format!("point {queue} anywhere"),
            "only its own name is checked",
        ),
        Power::Commands(Carried::Chosen) => {
            phrase("run a command", "the sender chose the id in the message")
                .tagged("a command as mqm")
        }
        Power::Commands(_) => {
            phrase("run a command", "it runs as the id in the message").tagged("a command")
        }
        Power::Triggers(queue) => phrase(
            BECOME,
            format!("the monitor of {queue} runs what a message names"),
        )
        .tagged("a trigger monitor"),
        Power::ForgesRecords => phrase("write authority records", ""),
        Power::SharesHost(host) => {
            phrase(format!("act on the same host, {host}"), "").tagged("the same host")
        }
        Power::Sends => phrase("send any address and id", "an administrator can"),
        Power::DefinesSender => phrase("define a sender under any name", "").tagged("a new sender"),
        Power::Unforeseen => phrase("may lead anywhere", "").tagged("an unknown step"),
    }
}

/// What a connection brings: "from an address like 10.0.0.1 with a password".
pub(super) fn shows(connection: &Request) -> String {
    let host = connection
        .host
        .map(|host| format!("from an address like {host}"));
    let parts = [
        (HOST_NAME, "from a host like"),
        (PEER, "with a certificate like"),
        (PEER_ISSUER, "issued by"),
    ];
    let part = |(key, words)| match connection.prop(key)? {
        ANY_CERTIFICATE if key == PEER => Some("with a certificate".to_owned()),
        value => Some(format!("{words} {value}")),
    };
    let login = connection.prop(LOGIN).map(|_| "with a password".to_owned());
    let all = host.into_iter().chain(parts.into_iter().filter_map(part));
    Vec::from_iter(all.chain(login)).join(" ")
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conditional => f.write_str("a script's condition or variable bears on it"),
            Self::SeveralPartners => {
                f.write_str("CONNAME does not tell which of several receivers it is")
            }
            Self::Exit(keyword) => write!(f, "a {keyword} can change the message or refuse it"),
            Self::Caller => f.write_str("it turns on the sender's address or certificate"),
            Self::SomeIds => f.write_str("the channel may also run as an id that is refused"),
            Self::Unseen(what) => {
                write!(f, "the files are no whole dump, and do not define {what}")
            }
            Self::Opaque(qmgr) => write!(f, "it may go to {qmgr}, whose routes are not known"),
            Self::Ungrouped(id) => write!(
                f,
                "nobody gave the groups of {id}, which may be in mqm; give `--members`, `-g` or `--no-groups`"
            ),
            Self::Other(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchQueue(name) => write!(f, "there is no queue {name} (reason 2085)"),
            Self::PutDisabled(name) => write!(f, "{name} has PUT(DISABLED)"),
            Self::NoTarget(name) => write!(f, "{name} leads to no queue that holds messages"),
            Self::Loop(name) => write!(f, "{name} leads back to itself"),
            Self::NoRoute(qmgr) => write!(f, "no transmission queue leads to {qmgr} (reason 2087)"),
            Self::NoTransmissionQueue(name) => write!(f, "{name} is no transmission queue"),
            Self::Undrained(name) => write!(f, "no channel sends what is on {name}"),
            Self::Leaves(channel) => write!(f, "channel {channel} leaves the estate"),
            Self::LeavesCluster(qmgr) => {
                write!(f, "{qmgr} is in none of its clusters in this estate")
            }
            Self::TlsAtOneEnd(channel) => {
                write!(f, "channel {channel} has SSLCIPH at one end only")
            }
            Self::Harmless => {
                f.write_str("commands run as the id in the message, which gains nothing by them")
            }
        }
    }
}
