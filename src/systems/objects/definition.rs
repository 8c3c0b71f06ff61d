//! One object, and those of its attributes that bear on access.

use std::sync::LazyLock;

use crate::model::{Doubt, Name};
use crate::source::Span;
use crate::syntax::mq::Unknown;

pub(super) struct Kept {
    pub keyword: &'static str,
    pub nouns: &'static [&'static str],
    /// The legal words, the built-in default first. Empty for text, whose default is blank.
    pub choices: &'static [&'static str],
}

const fn kept(
    nouns: &'static [&'static str],
    keyword: &'static str,
    choices: &'static [&'static str],
) -> Kept {
    Kept {
        keyword,
        nouns,
        choices,
    }
}

const QUEUES: &[&str] = &["QLOCAL", "QALIAS", "QREMOTE", "QMODEL"];
const SWITCH: &[&str] = &["ENABLED", "DISABLED"];
const INHERITED: &[&str] = &["ASPARENT", "ENABLED", "DISABLED"];

#[rustfmt::skip]
pub(super) static KEPT: [Kept; 33] = [
    kept(&["QMGR"], "CHLAUTH", SWITCH),
    kept(&["QMGR"], "CONNAUTH", &[]),
    kept(&["QMGR"], "REVDNS", SWITCH),
    kept(&["QMGR"], "CHAD", &["DISABLED", "ENABLED"]),
    kept(&["QMGR"], "SCYCASE", &["UPPER", "MIXED"]),
    kept(&["QMGR"], "DEADQ", &[]),
    kept(&["QMGR"], "DEFXMITQ", &[]),
    kept(&["CHANNEL"], "CHLTYPE", &[
        "SVRCONN", "RCVR", "RQSTR", "CLUSRCVR", "CLUSSDR", "SDR", "SVR", "CLNTCONN", "AMQP", "MQTT",
    ]),
    kept(&["CHANNEL"], "MCAUSER", &[]),
    kept(&["CHANNEL"], "SSLCIPH", &[]),
    kept(&["CHANNEL"], "SSLCAUTH", &["REQUIRED", "OPTIONAL", "NEVER"]),
    kept(&["CHANNEL"], "SSLPEER", &[]),
    kept(&["CHANNEL"], "SCYEXIT", &[]),
    kept(&["CHANNEL"], "PUTAUT", &["DEF", "CTX", "ONLYMCA", "ALTMCA"]),
    kept(&["AUTHINFO"], "AUTHTYPE", &["IDPWOS", "IDPWLDAP", "CRLLDAP", "OCSP"]),
    kept(&["AUTHINFO"], "ADOPTCTX", &["NO", "YES"]),
    kept(&["AUTHINFO"], "CHCKCLNT", &["OPTIONAL", "NONE", "REQUIRED", "REQDADM"]),
    kept(&["AUTHINFO"], "AUTHORMD", &["OS", "SEARCHGRP", "SEARCHUSR", "SRCHGRPSN"]),
    kept(&["QALIAS"], "TARGET", &[]),
    kept(&["QALIAS"], "TARGTYPE", &["QUEUE", "TOPIC"]),
    kept(&["QREMOTE"], "RNAME", &[]),
    kept(&["QREMOTE"], "RQMNAME", &[]),
    kept(&["QREMOTE"], "XMITQ", &[]),
    kept(&["QLOCAL", "QMODEL"], "USAGE", &["NORMAL", "XMITQ"]),
    kept(&["QLOCAL", "QMODEL"], "BOQNAME", &[]),
    kept(QUEUES, "CLUSTER", &[]),
    kept(QUEUES, "PUT", SWITCH),
    kept(QUEUES, "GET", SWITCH),
    kept(&["TOPIC"], "TOPICSTR", &[]),
    kept(&["TOPIC"], "CLUSTER", &[]),
    kept(&["TOPIC"], "WILDCARD", &["PASSTHRU", "BLOCK"]),
    kept(&["TOPIC"], "PUB", INHERITED),
    kept(&["TOPIC"], "SUB", INHERITED),
];

pub(super) fn kept_on(noun: &str, keyword: &str) -> Option<&'static Kept> {
    let mut all = KEPT.iter();
    all.find(|kept| kept.keyword == keyword && kept.nouns.contains(&noun))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute {
    /// Without trailing blanks, so empty if blank. If `unknown` is set, this is the expression.
    pub text: Name,
    /// The parameter that set it, and its whole command. `None` for a stock value.
    pub span: Option<Span>,
    pub command: Option<Span>,
    pub unknown: Option<Box<Unknown>>,
}

impl Attribute {
    /// That this unknown value is as `claim` says, as in "is `DISABLED`".
    pub fn doubt(&self, claim: &str) -> Option<Doubt> {
        let whether = || format!("`{}` {claim}", self.text);
        let unknown = self.unknown.as_ref();
        unknown.map(|unknown| Doubt::new(whether(), unknown.remedy(), self.span))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    /// `QLOCAL`, `QALIAS`, `TOPIC`, `CHANNEL` and so on.
    pub noun: &'static str,
    /// The command that made it; `None` for a stock object.
    pub span: Option<Span>,
    attributes: Vec<(&'static str, Attribute)>,
}

impl Definition {
    /// An object with nothing but the built-in defaults.
    pub(super) fn plain(noun: &'static str) -> Self {
        Self {
            noun,
            span: None,
            attributes: Vec::new(),
        }
    }

    /// `None` if it has its built-in default.
    pub fn attribute(&self, keyword: &str) -> Option<&Attribute> {
        let found = self.attributes.iter().find(|(own, _)| *own == keyword);
        found.map(|(_, attribute)| attribute)
    }

    /// The attribute's text, or else its built-in default.
    pub fn text(&self, keyword: &str) -> &str {
        let default = || kept_on(self.noun, keyword)?.choices.first().copied();
        let own = self.attribute(keyword).map(|own| own.text.as_str());
        own.or_else(default).unwrap_or_default()
    }

    /// Whether the attribute is `word`. One that is not known is put to `run`.
    pub fn has(&self, keyword: &str, word: &str, run: &mut crate::model::Run<'_>) -> bool {
        let attribute = self.attribute(keyword).filter(|own| own.unknown.is_some());
        match attribute.and_then(|own| own.doubt(&format!("is {word}"))) {
            Some(doubt) => run.suppose(&doubt),
            None => self.text(keyword) == word,
        }
    }

    /// Whether the attribute is `word` or is not known.
    pub fn may_have(&self, keyword: &str, word: &str) -> bool {
        self.text(keyword) == word || self.is_unknown(keyword)
    }

    pub fn is_unknown(&self, keyword: &str) -> bool {
        self.attribute(keyword)
            .is_some_and(|own| own.unknown.is_some())
    }

    pub(super) fn with(mut self, changes: &[(&'static str, Attribute)]) -> Self {
        let is_changed = |keyword| changes.iter().any(|(own, _)| *own == keyword);
        self.attributes.retain(|(keyword, _)| !is_changed(*keyword));
        self.attributes.extend_from_slice(changes);
        self
    }
}

/// The objects of a new queue manager that bear on access.
pub(super) static STOCK: LazyLock<Vec<(&str, Definition)>> = LazyLock::new(|| {
    let object = |noun, name, attributes: &[(&'static str, &str)]| {
        let stock = |&(keyword, text): &(&'static str, &str)| {
            let attribute = Attribute {
                text: text.into(),
                span: None,
                command: None,
                unknown: None,
            };
            (keyword, attribute)
        };
        let attributes: Vec<_> = attributes.iter().map(stock).collect();
        (name, Definition::plain(noun).with(&attributes))
    };
    let channel = |name, kind| object("CHANNEL", name, &[("CHLTYPE", kind)]);
    let passwords = |name, kind, check| {
        let attributes = [("AUTHTYPE", kind), ("ADOPTCTX", "YES"), ("CHCKCLNT", check)];
        object("AUTHINFO", name, &attributes)
    };
    let open_topic = |name, string| {
        let attributes = [("TOPICSTR", string), ("PUB", "ENABLED"), ("SUB", "ENABLED")];
        object("TOPIC", name, &attributes)
    };
    vec![
        object(
            "QMGR",
            "",
            &[("CONNAUTH", "SYSTEM.DEFAULT.AUTHINFO.IDPWOS")],
        ),
        passwords("SYSTEM.DEFAULT.AUTHINFO.IDPWOS", "IDPWOS", "REQDADM"),
        passwords("SYSTEM.DEFAULT.AUTHINFO.IDPWLDAP", "IDPWLDAP", "REQUIRED"),
        channel("SYSTEM.DEF.SVRCONN", "SVRCONN"),
        channel("SYSTEM.AUTO.SVRCONN", "SVRCONN"),
        channel("SYSTEM.DEF.RECEIVER", "RCVR"),
        channel("SYSTEM.AUTO.RECEIVER", "RCVR"),
        channel("SYSTEM.DEF.REQUESTER", "RQSTR"),
        channel("SYSTEM.DEF.CLUSRCVR", "CLUSRCVR"),
        channel("SYSTEM.DEF.CLUSSDR", "CLUSSDR"),
        channel("SYSTEM.DEF.SENDER", "SDR"),
        channel("SYSTEM.DEF.SERVER", "SVR"),
        channel("SYSTEM.DEF.CLNTCONN", "CLNTCONN"),
        channel("SYSTEM.DEF.AMQP", "AMQP"),
        object("QLOCAL", "SYSTEM.DEFAULT.LOCAL.QUEUE", &[]),
        object("QALIAS", "SYSTEM.DEFAULT.ALIAS.QUEUE", &[]),
        object("QREMOTE", "SYSTEM.DEFAULT.REMOTE.QUEUE", &[]),
        object("QMODEL", "SYSTEM.DEFAULT.MODEL.QUEUE", &[]),
        object("QMODEL", "SYSTEM.MQEXPLORER.REPLY.MODEL", &[]),
        object("QLOCAL", "SYSTEM.ADMIN.COMMAND.QUEUE", &[]),
        object(
            "QLOCAL",
            "SYSTEM.CLUSTER.TRANSMIT.QUEUE",
            &[("USAGE", "XMITQ")],
        ),
        open_topic("SYSTEM.BASE.TOPIC", ""),
        open_topic("SYSTEM.BROKER.ADMIN.STREAM", "SYSTEM.BROKER.ADMIN.STREAM"),
        object(
            "TOPIC",
            "SYSTEM.ADMIN.TOPIC",
            &[("TOPICSTR", "$SYS/MQ"), ("WILDCARD", "BLOCK")],
        ),
        object("TOPIC", "SYSTEM.DEFAULT.TOPIC", &[]),
        object("TOPIC", "SYSTEM.BROKER.DEFAULT.STREAM", &[]),
        object("TOPIC", "SYSTEM.BROKER.DEFAULT.SUBPOINT", &[]),
    ]
});

/// The object that a `DEFINE` without `LIKE` copies. `variety` is its CHLTYPE or AUTHTYPE.
pub(super) fn default_object(noun: &str, variety: &str) -> &'static str {
    match (noun, variety) {
        ("QLOCAL", _) => "SYSTEM.DEFAULT.LOCAL.QUEUE",
        ("QALIAS", _) => "SYSTEM.DEFAULT.ALIAS.QUEUE",
        ("QREMOTE", _) => "SYSTEM.DEFAULT.REMOTE.QUEUE",
        ("QMODEL", _) => "SYSTEM.DEFAULT.MODEL.QUEUE",
        ("TOPIC", _) => "SYSTEM.DEFAULT.TOPIC",
        (_, "SVRCONN") => "SYSTEM.DEF.SVRCONN",
        (_, "RCVR") => "SYSTEM.DEF.RECEIVER",
        (_, "RQSTR") => "SYSTEM.DEF.REQUESTER",
        (_, "CLUSRCVR") => "SYSTEM.DEF.CLUSRCVR",
        (_, "CLUSSDR") => "SYSTEM.DEF.CLUSSDR",
        (_, "SDR") => "SYSTEM.DEF.SENDER",
        (_, "SVR") => "SYSTEM.DEF.SERVER",
        (_, "CLNTCONN") => "SYSTEM.DEF.CLNTCONN",
        (_, "AMQP") => "SYSTEM.DEF.AMQP",
        (_, "IDPWOS") => "SYSTEM.DEFAULT.AUTHINFO.IDPWOS",
        (_, "IDPWLDAP") => "SYSTEM.DEFAULT.AUTHINFO.IDPWLDAP",
        _ => "",
    }
}
