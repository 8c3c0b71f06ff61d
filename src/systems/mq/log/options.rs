//! From the options of an open or a subscription to the requests that MQ checks.
//!
//! The values are those of `cmqc.h`, and the short words those that `amqsevt` prints.

use super::pcf::{Fields, Key};
use crate::model::Request;
use crate::systems::objects::resolve::{AT_QMGR, OBJECT};
use crate::systems::objects::{Authorities, ObjectType};

/// A value, its short word and its constant.
type Bit = (i64, &'static str, &'static str);

const OUTPUT: i64 = 0x10;
const CONTEXT_AND_USER: i64 = 0x1F00;

/// All other options need no authority.
#[rustfmt::skip]
const OPEN: [(Bit, Authorities); 12] = [
    ((0x1, "in_as_q", "MQOO_INPUT_AS_Q_DEF"), Authorities::GET),
    ((0x2, "in_shared", "MQOO_INPUT_SHARED"), Authorities::GET),
    ((0x4, "in_excl", "MQOO_INPUT_EXCLUSIVE"), Authorities::GET),
    ((0x8, "brw", "MQOO_BROWSE"), Authorities::BROWSE),
    ((OUTPUT, "out", "MQOO_OUTPUT"), Authorities::PUT),
    ((0x20, "inq", "MQOO_INQUIRE"), Authorities::INQ),
    ((0x40, "set", "MQOO_SET"), Authorities::SET),
    ((0x100, "passid", "MQOO_PASS_IDENTITY_CONTEXT"), Authorities::PASSID),
    ((0x200, "passall", "MQOO_PASS_ALL_CONTEXT"), Authorities::PASSALL),
    ((0x400, "setid", "MQOO_SET_IDENTITY_CONTEXT"), Authorities::SETID),
    ((0x800, "setall", "MQOO_SET_ALL_CONTEXT"), Authorities::SETALL),
    ((0x1000, "altusr", "MQOO_ALTERNATE_USER_AUTHORITY"), Authorities::ALTUSR),
];

const ALTER: Bit = (0x1, "alter", "MQSO_ALTER");
const CREATE: Bit = (0x2, "create", "MQSO_CREATE");
const RESUME: Bit = (0x4, "resume", "MQSO_RESUME");
const MANAGED: Bit = (0x20, "managed", "MQSO_MANAGED");
const SET_IDENTITY: Bit = (0x40, "setid", "MQSO_SET_IDENTITY_CONTEXT");
const ALTERNATE_USER: Bit = (0x4_0000, "altusr", "MQSO_ALTERNATE_USER_AUTHORITY");
const WILDCARD_CHAR: Bit = (0x10_0000, "wc_char", "MQSO_WILDCARD_CHAR");

/// As a record gives them. The words count only where the number is missing.
#[derive(Clone, Copy)]
pub(super) enum Options<'a> {
    Number(i64),
    Words(&'a str),
}

impl<'a> Options<'a> {
    pub fn of(fields: &'a Fields, key: Key) -> Option<Self> {
        let words = || fields.get(key).map(Self::Words);
        fields.number(key).map(Self::Number).or_else(words)
    }

    /// Those of the open that an MQPUT1 makes.
    pub fn of_put1(fields: &Fields) -> Option<Self> {
        let options = fields.number(Key::PutOptions)?;
        Some(Self::Number(options & CONTEXT_AND_USER | OUTPUT))
    }

    fn has(self, (value, word, constant): Bit) -> bool {
        match self {
            Self::Number(number) => number & value != 0,
            Self::Words(words) => (words.split([' ', ',', '[', ']'])).any(|given| {
                given.eq_ignore_ascii_case(word) || given.eq_ignore_ascii_case(constant)
            }),
        }
    }

    pub fn to_open(self) -> Authorities {
        let given = OPEN.into_iter().filter(|(bit, _)| self.has(*bit));
        given.map(|(_, authority)| authority).collect()
    }

    /// Creating covers resuming.
    pub fn to_subscribe(self) -> Authorities {
        let creates = self.has(CREATE) || self.has(ALTER);
        let all = [
            (creates, Authorities::SUB),
            (!creates && self.has(RESUME), Authorities::RESUME),
            (self.has(SET_IDENTITY), Authorities::SETID),
            (self.has(ALTERNATE_USER), Authorities::ALTUSR),
        ];
        all.into_iter()
            .filter_map(|(is_asked, it)| is_asked.then_some(it))
            .collect()
    }

    pub fn is_managed(self) -> bool {
        self.has(MANAGED)
    }

    /// Whether a subscription's string means something else than it would under the usual wildcards.
    pub fn changes_wildcards(self, string: &str) -> bool {
        self.has(WILDCARD_CHAR) && string.contains(['*', '?', '#', '+', '%'])
    }
}

pub(super) const OTHER_WILDCARDS: &str =
    "the subscription has character wildcards, which are not modelled";

/// What was opened, under the name that the program gave.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub object_type: ObjectType,
    /// For a topic, its string.
    pub name: &'a str,
    /// The topic object that the string continues, or the other queue manager that has the queue.
    pub qualifier: Option<&'a str>,
}

impl<'a> Target<'a> {
    pub const QMGR: Target<'static> = Target::new(ObjectType::Qmgr, "");

    pub const fn new(object_type: ObjectType, name: &'a str) -> Self {
        Self {
            object_type,
            name,
            qualifier: None,
        }
    }

    pub fn is_named(self) -> bool {
        match self.object_type {
            ObjectType::Qmgr => true,
            ObjectType::Topic => !self.name.is_empty() || self.qualifier.is_some(),
            other => other.takes_name(self.name),
        }
    }

    /// It names no asker.
    pub fn request(self, authority: Authorities) -> Request {
        let request = Request::new("", authority.word(), self.object_type.word(), self.name);
        match (self.object_type, self.qualifier) {
            (ObjectType::Topic, Some(object)) => request.property(OBJECT, object),
            (ObjectType::Queue, Some(qmgr)) => request.property(AT_QMGR, qmgr),
            _ => request,
        }
    }

    /// What an open or a subscription with these authorities needs. `None` if they do not fit the type.
    pub fn needs(self, mut authorities: Authorities) -> Option<Needs> {
        let as_other = authorities.any(Authorities::ALTUSR);
        authorities = authorities - Authorities::ALTUSR;
        let is_topic = self.object_type == ObjectType::Topic;
        if is_topic && authorities.any(Authorities::PUT) {
            authorities = (authorities - Authorities::PUT) | Authorities::PUB;
        }
        // The context of a publication is checked on some topic object, which no record names.
        let context = match is_topic {
            true => authorities - Authorities::WALKED,
            false => Authorities::NONE,
        };
        let own = authorities - context;
        if own.is_empty() || !(authorities - self.object_type.authorities()).is_empty() {
            return None;
        }
        let on_qmgr = (context & Authorities::SET_CONTEXT).each();
        let named = own.each().map(|authority| self.request(authority));
        let any_topic = Target::new(ObjectType::Topic, "");
        Some(Needs {
            named: named
                .chain(on_qmgr.map(|it| Target::QMGR.request(it)))
                .collect(),
            unnamed: context.each().map(|it| any_topic.request(it)).collect(),
            as_other,
        })
    }
}

/// The checks of one call.
pub(super) struct Needs {
    pub named: Vec<Request>,
    /// Their objects are not known.
    pub unnamed: Vec<Request>,
    /// They are asked of an alternate user, and `altusr` of the caller.
    pub as_other: bool,
}

/// The `MQOT_` constant of an object that can be opened.
pub(super) fn object_type(fields: &Fields, key: Key) -> Option<ObjectType> {
    Some(match (fields.number(key), fields.word(key).as_str()) {
        (Some(1 | 1002..=1005), _)
        | (None, "queue" | "aliasqueue" | "localqueue" | "modelqueue" | "remotequeue") => {
            ObjectType::Queue
        }
        (Some(2), _) | (None, "namelist") => ObjectType::Namelist,
        (Some(3), _) | (None, "process") => ObjectType::Process,
        (Some(5), _) | (None, "queuemgr") => ObjectType::Qmgr,
        (Some(8), _) | (None, "topic") => ObjectType::Topic,
        _ => return None,
    })
}

/// MQ opens these for a subscriber, who needs no authority on them.
pub(super) fn is_managed(queue: &str) -> bool {
    queue.starts_with("SYSTEM.MANAGED.")
}

/// What the reader of a managed queue has asked, of a topic that the queue does not tell.
pub(super) fn some_subscription() -> Vec<Request> {
    let topic = Target::new(ObjectType::Topic, "");
    [Authorities::SUB, Authorities::RESUME]
        .map(|it| topic.request(it))
        .into()
}
