//! An event message to the refusal that it reports. The fields are those of IBM's "Event message descriptions".

use super::caller::{CUT_SHORT, Caller, peer};
use super::clues::{
    ADDRESS_EVENT, CLOSE_EVENT, EITHER_ID, FINAL_ID, Fault, MAY_BE_WHOLE, NO_ACCESS_EVENT, UNNAMED,
    USER_EVENT, WALKED,
};
use super::options::{OTHER_WILDCARDS, Options, Target, object_type};
use super::pcf::{Fields, Key, Message, NOT_AUTHORIZED};
use crate::broker::log::fields::moment;
use crate::broker::log::{
    Change, Check, Event, Evidence, Others, Period, Record, Seen, Unreadable,
};
use crate::systems::objects::{Authorities, ObjectType};

pub(super) const WARNING: &str = "a WARN(YES) record, which blocks nothing";
const NO_OBJECT: &str = "the event does not say what was asked of which object";
const NO_USER: &str = "the event names no user";

const BLOCKED: (i64, &str) = (2577, "channelblocked");
const BLOCKED_WARNING: (i64, &str) = (2578, "channelblockedwarning");
const CHANGES: [(i64, &str); 5] = [
    (2367, "configcreateobject"),
    (2368, "configchangeobject"),
    (2369, "configdeleteobject"),
    (2412, "commandmqsc"),
    (2413, "commandpcf"),
];

/// The error says why no request can be made.
type Read = fn(&Fields, &Caller) -> Result<Check, &'static str>;

/// The `MQRQ_` constants, each with the way to read its event.
const QUALIFIERS: [(i64, &str, Read); 11] = [
    (1, "Conn Not Authorized", |_, caller| {
        on_qmgr(caller, Authorities::CONNECT)
    }),
    (2, "Open Not Authorized", open),
    (3, CLOSE_EVENT, close),
    (4, COMMAND_EVENT, |_, _| {
        Err("the event names no object, but the error log does")
    }),
    (17, "Sub Not Authorized", subscription),
    (18, "Sub Dest Not Authorized", destination),
    (20, "Sys Conn Not Authorized", |_, caller| {
        on_qmgr(caller, Authorities::CONNECT | Authorities::SYSTEM)
    }),
    (21, ADDRESS_EVENT, blocked),
    (22, USER_EVENT, blocked),
    (23, NO_ACCESS_EVENT, blocked),
    (29, "CSP Not Authorized", password),
];
const COMMAND_EVENT: &str = "Cmd Not Authorized";

pub(super) fn record(message: &Message) -> Record {
    let (fields, caller) = (&message.header, Caller::of(&message.header));
    let (id, event) = event(message, &caller);
    let time = fields.get(Key::Created).and_then(|time| moment(&[time]));
    Record {
        seen: Seen {
            evidence: Evidence::Event,
            period: time.map(Period::at),
            program: caller.program,
            repeats: 0,
        },
        ..Record::new(fields.line, id, event)
    }
}

fn event(message: &Message, caller: &Caller) -> (&'static str, Event) {
    const ANY: &str = "Event";
    let fields = &message.header;
    let has_reason = |reason| fields.is(Key::EventReason, reason);
    let is_refusal = has_reason(NOT_AUTHORIZED) || has_reason(BLOCKED);
    if !is_refusal {
        let is_whole = fields.number(Key::EventReason).is_some()
            || (fields.has(Key::EventReason) && fields.has(Key::Qmgr));
        let event = match is_whole {
            false => caller.unread(CUT_SHORT).into(),
            true if has_reason(BLOCKED_WARNING) => Event::Other(WARNING),
            true if CHANGES.into_iter().any(has_reason) => change(fields, caller),
            true => Event::Other("something other than access"),
        };
        return (ANY, event);
    }
    let is_given = |(number, name, _): &(i64, &str, Read)| {
        fields.is(
            Key::Qualifier,
            (*number, super::pcf::Folded::new(name).as_str()),
        )
    };
    let (id, read) = match QUALIFIERS.into_iter().find(is_given) {
        Some((_, id, _)) if message.is_cut => (id, Err(CUT_SHORT)),
        Some((_, id, read)) => (id, read(fields, caller)),
        None if fields.has(Key::Qualifier) => (ANY, Err("its reason qualifier is not known")),
        None => (ANY, Err(CUT_SHORT)),
    };
    let command = fields.get(Key::Command).filter(|_| id == COMMAND_EVENT);
    let unread = |why| Unreadable {
        detail: command.map(|command| format!("the command `{command}` was refused")),
        may_be_use: false,
        ..caller.unread(why)
    };
    (id, read.map_or_else(|why| unread(why).into(), Event::from))
}

/// It is never applied, but may explain why the files now allow what was refused.
fn change(fields: &Fields, caller: &Caller) -> Event {
    let object_type = object_type(fields, Key::RecordType).or(object_type(fields, Key::ObjectType));
    match object_type.zip(fields.get(Key::Profile)) {
        Some((object_type, profile)) => Event::Change(Box::new(Change {
            object_type: object_type.word(),
            name: if object_type == ObjectType::Qmgr {
                ""
            } else {
                profile
            }
            .into(),
            qmgr: caller.qmgr.clone(),
        })),
        None => Event::Other(Change::ABOUT),
    }
}

fn on_qmgr(caller: &Caller, authorities: Authorities) -> Result<Check, &'static str> {
    refusal(caller, Target::QMGR, authorities)
}

fn refusal(caller: &Caller, target: Target<'_>, asked: Authorities) -> Result<Check, &'static str> {
    caller.user.as_ref().ok_or(NO_USER)?;
    let needs = target
        .needs(asked)
        .filter(|_| target.is_named())
        .ok_or(NO_OBJECT)?;
    let mut check = if needs.as_other {
        let requests = needs
            .named
            .into_iter()
            .chain([Target::QMGR.request(Authorities::ALTUSR)]);
        caller.check(Some(false), requests, Others::Instead)
    } else {
        caller.was_refused(needs.named)
    };
    check.flag(EITHER_ID, needs.as_other);
    check.flag(UNNAMED, !needs.unnamed.is_empty());
    Ok(check)
}

fn queue<'f>(fields: &'f Fields, caller: &Caller, key: Key) -> Target<'f> {
    let is_other = |qmgr: &&str| caller.qmgr.as_deref() != Some(qmgr);
    Target {
        qualifier: fields.get(Key::ObjectQmgr).filter(is_other),
        ..Target::new(ObjectType::Queue, fields.get(key).unwrap_or_default())
    }
}

fn on_topic(fields: &Fields, caller: &Caller, asked: Authorities) -> Result<Check, &'static str> {
    let string = fields.get(Key::TopicString).unwrap_or_default();
    let topic = Target {
        qualifier: fields.get(Key::TopicName),
        ..Target::new(ObjectType::Topic, string)
    };
    let mut check = refusal(caller, topic, asked)?;
    check.flag(
        MAY_BE_WHOLE,
        topic.qualifier.is_some() && !string.is_empty(),
    );
    check
        .asides
        .extend(fields.owned(Key::TopicsTried).map(|tried| (WALKED, tried)));
    Ok(check)
}

fn open(fields: &Fields, caller: &Caller) -> Result<Check, &'static str> {
    let asked = Options::of(fields, Key::OpenOptions)
        .ok_or(NO_OBJECT)?
        .to_open();
    let names = [
        (ObjectType::Queue, Key::Queue),
        (ObjectType::Process, Key::ProcessName),
        (ObjectType::Namelist, Key::Namelist),
        (ObjectType::Topic, Key::TopicString),
        (ObjectType::Topic, Key::TopicName),
    ];
    let stated = object_type(fields, Key::ObjectType);
    let fits = |(object_type, key): &(ObjectType, Key)| {
        fields.get(*key).is_some() && stated.is_none_or(|stated| stated == *object_type)
    };
    match names.into_iter().find(fits) {
        Some((ObjectType::Queue, key)) => refusal(caller, queue(fields, caller, key), asked),
        Some((ObjectType::Topic, _)) => on_topic(fields, caller, asked),
        Some((object_type, key)) => refusal(
            caller,
            Target::new(object_type, fields.get(key).unwrap_or_default()),
            asked,
        ),
        None if stated == Some(ObjectType::Qmgr) => on_qmgr(caller, asked),
        // The name may stand after the program's, so without that the event may have lost it.
        None if !fields.has(Key::ObjectType) && fields.has(Key::Program) => on_qmgr(caller, asked),
        None => Err(NO_OBJECT),
    }
}

fn close(fields: &Fields, caller: &Caller) -> Result<Check, &'static str> {
    match fields.get(Key::Queue) {
        Some(name) if fields.get(Key::Subscription).is_none() => refusal(
            caller,
            Target::new(ObjectType::Queue, name),
            Authorities::DLT,
        ),
        _ => on_topic(fields, caller, Authorities::SUB),
    }
}

fn subscription(fields: &Fields, caller: &Caller) -> Result<Check, &'static str> {
    let options = Options::of(fields, Key::SubOptions).ok_or(NO_OBJECT)?;
    if options.changes_wildcards(fields.get(Key::TopicString).unwrap_or_default()) {
        return Err(OTHER_WILDCARDS);
    }
    on_topic(fields, caller, options.to_subscribe())
}

fn destination(fields: &Fields, caller: &Caller) -> Result<Check, &'static str> {
    let subscribing = Options::of(fields, Key::SubOptions).map(Options::to_subscribe);
    let subscribing = subscribing.unwrap_or(Authorities::NONE);
    let asked = match Options::of(fields, Key::OpenOptions) {
        Some(options) => options.to_open(),
        // A resume opens the queue for the subscriber too, to hand it back.
        None if subscribing.any(Authorities::RESUME) => {
            Authorities::PUT | Authorities::GET | Authorities::BROWSE
        }
        None => Authorities::PUT,
    };
    let carried = subscribing & (Authorities::SETID | Authorities::ALTUSR);
    let key = if fields.has(Key::Destination) {
        Key::Destination
    } else {
        Key::Queue
    };
    refusal(caller, queue(fields, caller, key), asked | carried)
}

fn password(fields: &Fields, caller: &Caller) -> Result<Check, &'static str> {
    // `User Identifier` is often only the client's login.
    let mut check = caller.was_refused([Target::QMGR.request(Authorities::CONNECT)]);
    check.user = fields.owned(Key::Login);
    check.is_failed_login = true;
    let fault = if check.user.is_some() {
        Fault::Rejected
    } else {
        Fault::Untold
    };
    check.flag(fault.clue(), true);
    Ok(check)
}

fn blocked(fields: &Fields, caller: &Caller) -> Result<Check, &'static str> {
    let (address, host) = peer(fields.get(Key::Connection).ok_or(CUT_SHORT)?);
    let mut check = Check {
        user: fields.owned(Key::ClientUser),
        name: fields.owned(Key::Channel),
        address: address.map(|address| address.to_string()),
        qmgr: caller.qmgr.as_deref().map(str::to_owned),
        ..Check::refused(Some("connect"), Some("channel"))
    };
    let listed = || fields.get(Key::HostNames).and_then(|names| peer(names).1);
    check.set("hostname", host.or_else(listed));
    check.set("qmname", fields.get(Key::Partner));
    check.set("sslpeer", fields.get(Key::Peer));
    check.set("sslcerti", fields.get(Key::Issuer));
    check.add_clue(FINAL_ID, caller.user.as_deref());
    let other_id = caller
        .user
        .as_deref()
        .filter(|id| check.user.as_deref() != Some(id));
    check.remark = other_id.map(|id| format!("the channel would have run as {id}"));
    Ok(check)
}
